use std::marker::PhantomData;

/// The name of a setting whose values are `T`s. [`settings!`](crate::settings) makes one for each
/// field, such as `Breeding::KEYS.population`, so that a typo does not compile.
#[derive(Debug)]
pub struct Key<T> {
    name: &'static str,
    kind: PhantomData<fn() -> T>,
}

impl<T> Key<T> {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self { name, kind: PhantomData }
    }

    /// The dotted path, such as `evolution.population`.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> AsRef<str> for Key<T> {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl<T> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<T> {}
