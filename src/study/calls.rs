//! The timed loops. Types are erased for a batch of calls, not for each.

use std::any::Any;
use std::borrow::{Borrow, BorrowMut};
use std::hint::black_box;
use std::marker::PhantomData;

/// Is handed one call, with its input ready, and makes it.
pub(super) type Around<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

/// Some inputs, and what a set-up has made of each.
pub(super) struct Batch<I> {
    /// A `Vec` of the set-up's type. It may borrow from the inputs, so it is dropped first.
    states: Option<Box<dyn Any>>,
    pub inputs: Vec<I>,
}

impl<I> Batch<I> {
    pub(super) fn of(inputs: impl IntoIterator<Item = I>) -> Self {
        Self {
            states: None,
            inputs: Vec::from_iter(inputs),
        }
    }

    pub(super) fn clear(&mut self) {
        self.states = None;
        self.inputs.clear();
    }
}

fn states<S: 'static>(states: &mut Option<Box<dyn Any>>) -> &mut Vec<S> {
    let states = states.as_mut().and_then(|states| states.downcast_mut());
    states.expect("the set-up comes first")
}

/// `shared` holds the one set-up that all the calls of a `prepared` function get.
pub(super) trait Calls<I: 'static, O> {
    /// Runs the set-up, if there is one, for each of the batch's inputs.
    fn set_up(&self, _batch: &mut Batch<I>, _around: Around) {}
    /// Makes so many calls, and frees each answer at once, as a plain loop would. A function that
    /// only borrows goes round the inputs; any other needs one for each call.
    fn run(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, calls: usize);
    /// Makes one call on the last input. The answer may borrow from both batches, so it must go first.
    fn call(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> O;
}

pub(super) struct Borrowing<B: ?Sized, F>(pub F, pub PhantomData<fn(&B)>);
pub(super) struct Consuming<F>(pub F);
/// The second function gives the answer, from the inputs and what the first returned.
pub(super) struct Mutating<B: ?Sized, F, A>(pub F, pub A, pub PhantomData<fn(&B)>);
pub(super) struct Prepared<B: ?Sized, U, F> {
    pub set_up: U,
    pub function: F,
    /// Whether each call has a set-up of its own.
    pub is_anew: bool,
    pub input: PhantomData<fn(&B)>,
}
/// Calls whose answer is converted afterwards.
pub(super) struct Converted<I, O, F>(pub Box<dyn Calls<I, O>>, pub F);

/// An answer may borrow from its input, and has one type for all inputs, so the borrow is called `'static`.
fn lend<I: Borrow<B>, B: ?Sized>(input: &I) -> &'static B {
    // SAFETY: every answer is dropped before its input is changed or freed, and `implementation!`
    // asks that a function keep no other reference to the input.
    unsafe { &*std::ptr::from_ref(input.borrow()) }
}

/// The same for what was set up, such as a buffer that holds the answer.
fn lend_state<S>(state: &mut S) -> &'static mut S {
    // SAFETY: every answer is dropped before the next call on its set-up, and before that is freed.
    unsafe { &mut *std::ptr::from_mut(state) }
}

fn once<R>(around: Around, call: impl FnOnce() -> R) -> R {
    let (mut call, mut result) = (Some(call), None);
    around(&mut || result = call.take().map(|call| black_box(call())));
    result.expect("`around` makes the call")
}

impl<I, B, O, F> Calls<I, O> for Borrowing<B, F>
where
    I: Borrow<B> + 'static,
    B: ?Sized + 'static,
    F: Fn(&'static B) -> O,
{
    fn run(&self, _: &mut Batch<I>, batch: &mut Batch<I>, calls: usize) {
        for input in batch.inputs.iter().cycle().take(calls) {
            black_box(self.0(lend(black_box(input))));
        }
    }

    fn call(&self, _: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> O {
        let input = batch.inputs.last().expect("a call has an input");
        once(around, || self.0(lend(black_box(input))))
    }
}

impl<I: 'static, O, F: Fn(I) -> O> Calls<I, O> for Consuming<F> {
    fn run(&self, _: &mut Batch<I>, batch: &mut Batch<I>, _: usize) {
        for input in batch.inputs.drain(..) {
            black_box(self.0(black_box(input)));
        }
    }

    fn call(&self, _: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> O {
        let input = batch.inputs.pop().expect("a call has an input");
        once(around, || self.0(black_box(input)))
    }
}

impl<I, B, R, O, F, A> Calls<I, O> for Mutating<B, F, A>
where
    I: BorrowMut<B> + 'static,
    B: ?Sized,
    F: Fn(&mut B) -> R,
    A: Fn(&mut Vec<I>, R) -> O,
{
    fn run(&self, _: &mut Batch<I>, batch: &mut Batch<I>, _: usize) {
        for input in &mut batch.inputs {
            black_box(self.0(black_box(input).borrow_mut()));
        }
    }

    fn call(&self, _: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> O {
        let input = batch.inputs.last_mut().expect("a call has an input");
        let returned = once(around, || self.0(black_box(input).borrow_mut()));
        self.1(&mut batch.inputs, returned)
    }
}

impl<I, B, S, O, U, F> Calls<I, O> for Prepared<B, U, F>
where
    I: Borrow<B> + 'static,
    B: ?Sized + 'static,
    S: 'static,
    U: Fn(&'static B) -> S,
    F: Fn(&'static mut S, &'static B) -> O,
{
    fn set_up(&self, batch: &mut Batch<I>, around: Around) {
        let set_up = |input: &I| once(around, || (self.set_up)(lend(black_box(input))));
        batch.states = Some(Box::new(Vec::from_iter(batch.inputs.iter().map(set_up))));
    }

    fn run(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, calls: usize) {
        let call = |state: &mut S, input: &I| {
            let (state, input) = (lend_state(black_box(state)), lend(black_box(input)));
            black_box((self.function)(state, input));
        };
        if self.is_anew {
            for (state, input) in states(&mut batch.states).iter_mut().zip(&batch.inputs) {
                call(state, input);
            }
        } else {
            let state = &mut states(&mut shared.states)[0];
            for input in batch.inputs.iter().cycle().take(calls) {
                call(state, input);
            }
        }
    }

    fn call(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> O {
        let states = match self.is_anew {
            true => states(&mut batch.states),
            false => states(&mut shared.states),
        };
        let (state, input) = (states.last_mut().zip(batch.inputs.last())).expect("a call has both");
        once(around, || {
            (self.function)(lend_state(black_box(state)), lend(black_box(input)))
        })
    }
}

impl<I: 'static, O, N, F: Fn(O) -> N> Calls<I, N> for Converted<I, O, F> {
    fn set_up(&self, batch: &mut Batch<I>, around: Around) {
        self.0.set_up(batch, around);
    }

    fn run(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, calls: usize) {
        self.0.run(shared, batch, calls);
    }

    fn call(&self, shared: &mut Batch<I>, batch: &mut Batch<I>, around: Around) -> N {
        self.1(self.0.call(shared, batch, around))
    }
}

/// A function that is called like any other, and does nothing.
pub(super) fn empty<I: 'static>() -> impl Calls<I, ()> {
    Borrowing(|_: &I| (), PhantomData)
}
