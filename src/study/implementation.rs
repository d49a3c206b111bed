//! One entrant in a study.

use std::any::type_name;
use std::borrow::{Borrow, BorrowMut};
use std::marker::PhantomData;
use std::mem::needs_drop;
use std::panic::Location;

use super::calls::{Borrowing, Calls, Consuming, Converted, Mutating};
use super::lazy::{self, AnswerType};
use super::plan::{ImplementationPlan, site};
use crate::sources::Origin;

/// Makes an [`Implementation`] of a function, which is also its name and its listing in the book.
///
/// | write | for a function of | whose answer is |
/// | --- | --- | --- |
/// | `implementation!(f)` | `&Input` | what it returns, which may borrow from the input |
/// | `implementation!(consuming f)` | `Input` | what it returns |
/// | `implementation!(mutating f)` | `&mut Input` | what it returns |
/// | `implementation!(in_place f)` | `&mut Input`, returning nothing | the input afterwards |
///
/// A `Vec<T>` may be taken as `[T]`, a `String` as `str`, and so on through [`Borrow`]. A closure needs
/// a name, and its argument's type: `implementation!(in_place "stable", |keys: &mut [u64]| keys.sort())`.
///
/// The time of a call includes freeing what it returns, and doesn't include making its input.
/// An input is freed after its call, so a function must keep no reference to it outside its answer,
/// even if it takes `&'static Input`.
#[macro_export]
macro_rules! implementation {
    (consuming $($rest:tt)+) => { $crate::implementation!(@consuming $($rest)+) };
    (mutating $($rest:tt)+) => { $crate::implementation!(@mutating $($rest)+) };
    (in_place $($rest:tt)+) => { $crate::implementation!(@in_place $($rest)+) };
    // Only a named function's answer is sure to have a known type here.
    (@$manner:ident $($name:literal,)? $($segment:ident)::+ $(,)?) => {
        $crate::Implementation::unless_lazy(
            $crate::Implementation::$manner(::core::stringify!($($segment)::+), $($segment)::+),
            |answer| {
                #[allow(unused_imports)]
                use $crate::Eager as _;
                answer.is_iterator() || answer.is_future()
            },
        )$(.named($name))?
    };
    (@$manner:ident $name:literal, $function:expr $(,)?) => {
        $crate::Implementation::$manner("", $function).named($name)
    };
    (@$manner:ident $function:expr $(,)?) => {
        $crate::Implementation::$manner(::core::stringify!($function), $function)
    };
    ($($rest:tt)+) => { $crate::implementation!(@borrowing $($rest)+) };
}

/// One way to get an answer `O` from an input `I`. [`implementation!`] makes it.
#[must_use]
pub struct Implementation<I: 'static, O> {
    pub(super) plan: ImplementationPlan,
    pub(super) calls: Box<dyn Calls<I, O>>,
}

impl<I: 'static, O: 'static> Implementation<I, O> {
    /// Gives it another name than its function's.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.plan.name = Some(name.into());
        self
    }

    /// Says in a phrase how it works, for the book.
    pub fn summary(mut self, summary: impl Into<String>) -> Self {
        self.plan.summary = Some(summary.into());
        self
    }

    /// Leaves out the sizes above this one.
    pub fn up_to(mut self, size: u64) -> Self {
        self.plan.largest_size = size;
        self
    }

    /// Converts its answer to the type of the others'. This is never timed.
    pub fn map_answer<N>(self, convert: impl Fn(O) -> N + 'static) -> Implementation<I, N> {
        Implementation {
            plan: self.plan,
            calls: Box::new(Converted(self.calls, convert)),
        }
    }

    #[doc(hidden)]
    pub fn unless_lazy(mut self, is_lazy: impl FnOnce(AnswerType<O>) -> bool) -> Self {
        self.plan.is_lazy |= is_lazy(AnswerType(PhantomData)) && !lazy::is_data::<O>();
        self
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn borrowing<B: ?Sized + 'static, F: Fn(&'static B) -> O + 'static>(
        written: &str,
        function: F,
    ) -> Self
    where
        I: Borrow<B>,
    {
        let mut made = Self::new::<F, O>(written, Borrowing(function, PhantomData));
        made.plan.only_borrows = true;
        made
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn consuming<F: Fn(I) -> O + 'static>(written: &str, function: F) -> Self {
        Self::new::<F, O>(written, Consuming(function))
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn mutating<B: ?Sized + 'static, F: Fn(&mut B) -> O + 'static>(
        written: &str,
        function: F,
    ) -> Self
    where
        I: BorrowMut<B>,
    {
        let calls = Mutating(function, |_: &mut Vec<I>, answer| answer, PhantomData);
        let mut made = Self::new::<F, O>(written, calls);
        made.plan.hides_its_answer = size_of::<O>() == 0;
        made
    }

    /// `F` is the function, and `R` what it returns.
    #[track_caller]
    fn new<F, R>(written: &str, calls: impl Calls<I, O> + 'static) -> Self {
        let origin = Origin {
            type_name: type_name::<F>().into(),
            site: site(Location::caller()),
        };
        let mut plan = ImplementationPlan::new(written, origin);
        (plan.frees_answers, plan.is_lazy) = (needs_drop::<R>(), lazy::is_lazy::<R>());
        Self {
            plan,
            calls: Box::new(calls),
        }
    }
}

impl<I: 'static> Implementation<I, I> {
    #[doc(hidden)]
    #[track_caller]
    pub fn in_place<B: ?Sized + 'static, F: Fn(&mut B) + 'static>(
        written: &str,
        function: F,
    ) -> Self
    where
        I: BorrowMut<B>,
    {
        let changed = |inputs: &mut Vec<I>, ()| inputs.pop().expect("a call has an input");
        Self::new::<F, ()>(written, Mutating(function, changed, PhantomData))
    }
}
