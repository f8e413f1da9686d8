//! The operators, as steps on a stack. None calls the platform's maths.

use std::num::ParseFloatError;
use std::str::FromStr;

use exmex::{BinOp, MakeOperators, Operator};

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Number(f64),
    Variable(usize),
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Square,
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

impl Step {
    pub fn operands(self) -> usize {
        match self {
            Self::Number(_) | Self::Variable(_) => 0,
            Self::Negate | Self::Square | Self::Unary(_) => 1,
            _ => 2,
        }
    }
}

/// The value in each lane. Only the first `lanes` count.
#[inline(always)]
pub fn run<const N: usize>(
    steps: &[Step],
    variables: &[[f64; N]],
    stack: &mut [[f64; N]],
    lanes: usize,
) -> [f64; N] {
    #[inline(always)]
    fn join<const N: usize>(
        stack: &mut [[f64; N]],
        held: &mut usize,
        lanes: usize,
        apply: impl Fn(f64, f64) -> f64,
    ) {
        *held -= 1;
        if let [left, right] = &mut stack[*held - 1..*held + 1] {
            for (left, right) in left[..lanes].iter_mut().zip(right) {
                *left = apply(*left, *right);
            }
        }
    }
    let held = &mut 0;
    for step in steps {
        match *step {
            Step::Number(number) => (stack[*held], *held) = ([number; N], *held + 1),
            Step::Variable(place) => (stack[*held], *held) = (variables[place], *held + 1),
            Step::Add => join(stack, held, N, |a, b| a + b),
            Step::Subtract => join(stack, held, N, |a, b| a - b),
            Step::Multiply => join(stack, held, N, |a, b| a * b),
            Step::Divide => join(stack, held, N, |a, b| a / b),
            Step::Binary(apply) => join(stack, held, lanes, apply),
            Step::Negate => stack[*held - 1].iter_mut().for_each(|value| *value = -*value),
            Step::Square => stack[*held - 1].iter_mut().for_each(|value| *value *= *value),
            Step::Unary(apply) => {
                stack[*held - 1][..lanes].iter_mut().for_each(|value| *value = apply(*value))
            }
        }
    }
    stack[0]
}

/// The steps that leave one value on the stack.
#[derive(Clone, Debug, Default)]
pub struct Code(pub Vec<Step>);

impl FromStr for Code {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(vec![Step::Number(text.parse()?)]))
    }
}

impl Code {
    fn then(mut self, step: Step) -> Self {
        self.0.push(step);
        self
    }

    fn with(mut self, right: Self, step: Step) -> Self {
        self.0.extend(right.0);
        self.then(step)
    }

    fn raised_to(self, power: Self) -> Self {
        match *power.0 {
            [Step::Number(2.0)] => self.then(Step::Square),
            _ => self.with(power, Step::Binary(libm::pow)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Operators;

/// Stands for a minus sign, with a dummy before it. exmex's own would make `-x^2` positive.
pub const SIGN: &str = "0~";

macro_rules! functions {
    ($($one:literal => $unary:expr),+; $($two:literal => $binary:expr),+) => {
        pub const OF_ONE: &[&str] = &[$($one),+];
        pub const OF_TWO: &[&str] = &[$($two),+];

        impl MakeOperators<Code> for Operators {
            fn make<'a>() -> Vec<Operator<'a, Code>> {
                let infix = |prio, apply: fn(Code, Code) -> Code| BinOp { apply, prio, is_commutative: false };
                vec![
                    Operator::make_bin("+", infix(1, |a, b| a.with(b, Step::Add))),
                    Operator::make_bin("-", infix(1, |a, b| a.with(b, Step::Subtract))),
                    Operator::make_bin("*", infix(2, |a, b| a.with(b, Step::Multiply))),
                    Operator::make_bin("/", infix(2, |a, b| a.with(b, Step::Divide))),
                    Operator::make_bin("~", infix(3, |_, b| b.then(Step::Negate))),
                    Operator::make_bin("^", infix(4, Code::raised_to)),
                    Operator::make_unary("!", |a| a.then(Step::Negate)),
                    $(Operator::make_unary($one, |a| a.then(Step::Unary($unary))),)+
                    $(Operator::make_bin($two, infix(0, |a, b| a.with(b, Step::Binary($binary)))),)+
                ]
            }
        }
    };
}

functions! {
    "sin" => libm::sin, "cos" => libm::cos, "tan" => libm::tan,
    "asin" => libm::asin, "acos" => libm::acos, "atan" => libm::atan,
    "sinh" => libm::sinh, "cosh" => libm::cosh, "tanh" => libm::tanh,
    "exp" => libm::exp, "ln" => libm::log, "log" => libm::log, "log10" => libm::log10, "log2" => libm::log2,
    "sqrt" => libm::sqrt, "cbrt" => libm::cbrt, "abs" => libm::fabs,
    "floor" => libm::floor, "ceil" => libm::ceil, "round" => libm::round,
    "sign" => |x: f64| if x == 0.0 { x } else { x.signum() };
    // What is undefined stays so.
    "min" => |a: f64, b: f64| if b < a || b.is_nan() { b } else { a },
    "max" => |a: f64, b: f64| if b > a || b.is_nan() { b } else { a },
    "pow" => libm::pow, "atan2" => libm::atan2, "hypot" => libm::hypot,
    "mod" => |a, b| a - b * libm::floor(a / b)
}
