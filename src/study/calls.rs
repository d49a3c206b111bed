//! The timed loops. Types are erased for a batch of calls, not for each.

use std::borrow::{Borrow, BorrowMut};
use std::hint::black_box;
use std::marker::PhantomData;

/// Is handed one call, with its input ready, and makes it.
pub(super) type Around<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

pub(super) trait Calls<I: 'static, O> {
    /// Makes so many calls, and frees each answer at once, as a plain loop would. A function that
    /// only borrows goes round the inputs; any other needs one for each call.
    fn run(&self, inputs: &mut Vec<I>, calls: usize);
    /// Makes one call on the last input. The answer may borrow from it, so it must go first.
    fn call(&self, inputs: &mut Vec<I>, around: Around) -> O;
}

pub(super) struct Borrowing<B: ?Sized, F>(pub F, pub PhantomData<fn(&B)>);
pub(super) struct Consuming<F>(pub F);
/// The second function gives the answer, from the inputs and what the first returned.
pub(super) struct Mutating<B: ?Sized, F, A>(pub F, pub A, pub PhantomData<fn(&B)>);
/// Calls whose answer is converted afterwards.
pub(super) struct Converted<I, O, F>(pub Box<dyn Calls<I, O>>, pub F);

/// An answer may borrow from its input, and has one type for all inputs, so the borrow is called `'static`.
fn lend<I: Borrow<B>, B: ?Sized>(input: &I) -> &'static B {
    // SAFETY: every answer is dropped before its input is changed or freed, and `implementation!`
    // asks that a function keep no other reference to the input.
    unsafe { &*std::ptr::from_ref(input.borrow()) }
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
    fn run(&self, inputs: &mut Vec<I>, calls: usize) {
        for input in inputs.iter().cycle().take(calls) {
            black_box(self.0(lend(black_box(input))));
        }
    }

    fn call(&self, inputs: &mut Vec<I>, around: Around) -> O {
        let input = inputs.last().expect("a call has an input");
        once(around, || self.0(lend(black_box(input))))
    }
}

impl<I: 'static, O, F: Fn(I) -> O> Calls<I, O> for Consuming<F> {
    fn run(&self, inputs: &mut Vec<I>, _: usize) {
        for input in inputs.drain(..) {
            black_box(self.0(black_box(input)));
        }
    }

    fn call(&self, inputs: &mut Vec<I>, around: Around) -> O {
        let input = inputs.pop().expect("a call has an input");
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
    fn run(&self, inputs: &mut Vec<I>, _: usize) {
        for input in inputs {
            black_box(self.0(black_box(input).borrow_mut()));
        }
    }

    fn call(&self, inputs: &mut Vec<I>, around: Around) -> O {
        let input = inputs.last_mut().expect("a call has an input");
        let returned = once(around, || self.0(black_box(input).borrow_mut()));
        self.1(inputs, returned)
    }
}

impl<I: 'static, O, N, F: Fn(O) -> N> Calls<I, N> for Converted<I, O, F> {
    fn run(&self, inputs: &mut Vec<I>, calls: usize) {
        self.0.run(inputs, calls);
    }

    fn call(&self, inputs: &mut Vec<I>, around: Around) -> N {
        self.1(self.0.call(inputs, around))
    }
}

/// A function that is called like any other, and does nothing.
pub(super) fn empty<I: 'static>() -> impl Calls<I, ()> {
    Borrowing(|_: &I| (), PhantomData)
}
