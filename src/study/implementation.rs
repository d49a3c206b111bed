//! One entrant in a study.

use std::any::type_name;
use std::borrow::{Borrow, BorrowMut};
use std::panic::Location;

use super::calls::{Calls, Converted, Steps};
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
/// A `Vec<T>` may be taken as `[T]`, a `String` as `str`, and so on through [`Borrow`]. The last three
/// get a fresh clone for every call, which isn't timed. A closure needs a name, and its argument's
/// type: `implementation!(in_place "stable", |keys: &mut [u64]| keys.sort())`.
#[macro_export]
macro_rules! implementation {
    (consuming $($rest:tt)+) => { $crate::implementation!(@consuming $($rest)+) };
    (mutating $($rest:tt)+) => { $crate::implementation!(@mutating $($rest)+) };
    (in_place $($rest:tt)+) => { $crate::implementation!(@in_place $($rest)+) };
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
    #[track_caller]
    pub fn borrowing<B: ?Sized + 'static, F: Fn(&'static B) -> O + 'static>(
        written: &str,
        function: F,
    ) -> Self
    where
        I: Borrow<B>,
    {
        let call = move |input: &mut &'static B| function(input);
        Self::new::<F>(
            written,
            Steps::new(I::borrow, call, |_, answer| answer, true),
        )
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn consuming<F: Fn(I) -> O + 'static>(written: &str, function: F) -> Self
    where
        I: Clone,
    {
        let call =
            move |input: &mut Option<I>| function(input.take().expect("each call has its own"));
        Self::new::<F>(
            written,
            Steps::new(
                |input: &I| Some(input.clone()),
                call,
                |_, answer| answer,
                false,
            ),
        )
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn mutating<B: ?Sized, F: Fn(&mut B) -> O + 'static>(written: &str, function: F) -> Self
    where
        I: Clone + BorrowMut<B>,
    {
        let call = move |input: &mut I| function(input.borrow_mut());
        let mut made = Self::new::<F>(
            written,
            Steps::new(I::clone, call, |_, answer| answer, false),
        );
        made.plan.hides_its_answer = size_of::<O>() == 0;
        made
    }

    #[track_caller]
    fn new<F>(written: &str, calls: impl Calls<I, O> + 'static) -> Self {
        let origin = Origin {
            type_name: type_name::<F>().into(),
            site: site(Location::caller()),
        };
        Self {
            plan: ImplementationPlan::new(written, origin),
            calls: Box::new(calls),
        }
    }
}

impl<I: Clone + 'static> Implementation<I, I> {
    #[doc(hidden)]
    #[track_caller]
    pub fn in_place<B: ?Sized, F: Fn(&mut B) + 'static>(written: &str, function: F) -> Self
    where
        I: BorrowMut<B>,
    {
        let call = move |input: &mut I| function(input.borrow_mut());
        Self::new::<F>(
            written,
            Steps::new(I::clone, call, |input, ()| input, false),
        )
    }
}
