//! Arithmetic that reads the same for one agent and for many side by side.
//!
//! Every operation is correctly rounded and none is fused, so all widths give the same bits.
//! Everything is `inline(always)`: vector instructions are enabled only in the dispatching caller.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::Simd;
use fearless_simd::prelude::*;

/// One `f32` for each of some number of agents.
pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// One yes or no for each lane.
    type Mask: Copy;

    /// As many lanes as `self`, all holding `value`.
    fn filled(self, value: f32) -> Self;
    /// The smaller of the two.
    fn at_most(self, limit: Self) -> Self;
    /// The larger of the two.
    fn at_least(self, limit: Self) -> Self;
    /// Where `self` is less than `other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `yes` where the mask holds, and `no` elsewhere.
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self;
}

/// A value in memory that can be read as the lanes `L`.
pub trait Stored<L> {
    /// Reads it.
    fn load(&self) -> L;
}

impl Lanes for f32 {
    type Mask = bool;

    #[inline(always)]
    fn filled(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn at_most(self, limit: f32) -> f32 {
        if self < limit { self } else { limit }
    }

    #[inline(always)]
    fn at_least(self, limit: f32) -> f32 {
        if self > limit { self } else { limit }
    }

    #[inline(always)]
    fn below(self, other: f32) -> bool {
        self < other
    }

    #[inline(always)]
    fn choose(mask: bool, yes: f32, no: f32) -> f32 {
        if mask { yes } else { no }
    }
}

impl Stored<f32> for f32 {
    #[inline(always)]
    fn load(&self) -> f32 {
        *self
    }
}

/// How many vectors advance together, so that one's latency hides behind the others' work.
pub const INTERLEAVE: usize = 4;

/// One value for each lane of [`INTERLEAVE`] vectors.
pub type Row<S> = [<S as Simd>::f32s; INTERLEAVE];

/// The first `K` vectors of a [`Row`].
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, const K: usize>([S::f32s; K]);

/// Builds an array of `K` vectors without a closure, which might not be inlined.
macro_rules! each_vector {
    ($k:ident => $value:expr) => {{
        let $k = 0;
        let mut vectors = [$value; K];
        let mut $k = 1;
        while $k < K {
            vectors[$k] = $value;
            $k += 1;
        }
        vectors
    }};
}

impl<S: Simd, const K: usize> Wide<S, K> {
    /// Zero in every lane.
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([S::f32s::splat(simd, 0.0); K])
    }

    /// Writes the lanes back.
    #[inline(always)]
    pub fn store(self, row: &mut Row<S>) {
        row[..K].copy_from_slice(&self.0);
    }
}

impl<S: Simd, const K: usize> Stored<Wide<S, K>> for Row<S> {
    #[inline(always)]
    fn load(&self) -> Wide<S, K> {
        Wide(each_vector!(k => self[k]))
    }
}

macro_rules! lanewise_operator {
    ($($operator:ident $method:ident),+) => {$(
        impl<S: Simd, const K: usize> $operator for Wide<S, K> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each_vector!(k => self.0[k].$method(other.0[k])))
            }
        }
    )+};
}

lanewise_operator!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd, const K: usize> Lanes for Wide<S, K> {
    type Mask = [S::mask32s; K];

    #[inline(always)]
    fn filled(self, value: f32) -> Self {
        Self([S::f32s::splat(self.0[0].token(), value); K])
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(each_vector!(k => self.0[k].min(limit.0[k])))
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(each_vector!(k => self.0[k].max(limit.0[k])))
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        each_vector!(k => self.0[k].simd_lt(other.0[k]))
    }

    #[inline(always)]
    fn choose(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(each_vector!(k => mask[k].select(yes.0[k], no.0[k])))
    }
}
