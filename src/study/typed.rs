//! A study's typed half: its makers, its functions, and what it can say of inputs and answers.

use super::calls::Calls;

/// Makes the input of a seed.
pub(super) type Maker<I> = Box<dyn Fn(u64) -> I>;
pub(super) type OfInput<I, T> = Option<Box<dyn Fn(&I) -> T>>;
pub(super) type OfAnswer<I, O, T> = Box<dyn Fn(&I, &O) -> T>;

/// Its makers, functions and metrics are in the order of the [`Plan`](super::plan::Plan)'s.
pub(super) struct Typed<I: 'static, O, K> {
    pub makers: Vec<Maker<I>>,
    pub functions: Vec<Function<I, O>>,
    pub answers: Answers<I, O>,
    pub key: Box<dyn Fn(O) -> K>,
}

pub(super) struct Function<I: 'static, O> {
    pub calls: Box<dyn Calls<I, O>>,
    /// Whether undoing an answer gives the input back.
    pub round_trip: Option<OfAnswer<I, O, bool>>,
}

pub(super) struct Answers<I, O> {
    pub known: OfInput<I, Option<O>>,
    pub bytes: OfInput<I, usize>,
    pub elements: OfInput<I, usize>,
    pub metrics: Vec<OfAnswer<I, O, f64>>,
}
