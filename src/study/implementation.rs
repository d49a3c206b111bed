//! One entrant in a study.

use std::any::type_name;
use std::borrow::{Borrow, BorrowMut};
use std::marker::PhantomData;
use std::mem::needs_drop;
use std::panic::Location;

use super::calls::{Borrowing, Calls, Consuming, Converted, Mutating, Prepared};
use super::lazy::{self, AnswerType};
use super::plan::{ImplementationPlan, SetUpPlan, site};
use super::typed::Function;
use crate::sources::Origin;

/// Makes an [`Implementation`] of a function, which is also its name and its listing in the book.
///
/// | write | for a function of | whose answer is |
/// | --- | --- | --- |
/// | `implementation!(f)` | `&Input` | what it returns, which may borrow from the input |
/// | `implementation!(consuming f)` | `Input` | what it returns |
/// | `implementation!(mutating f)` | `&mut Input` | what it returns |
/// | `implementation!(in_place f)` | `&mut Input`, returning nothing | the input afterwards |
/// | `implementation!(prepared set_up, f)` | `&State` or `&mut State`, and `&Input` | what it returns, which may borrow from both |
/// | `implementation!(prepared_anew set_up, f)` | the same | the same |
///
/// A `set_up` makes a `State` of an `&Input`, off the clock. With `prepared` it runs once, on the input of
/// seed 0, and all calls get that state; an answer must not depend on earlier calls. With
/// `prepared_anew` it runs before each call, on that call's input.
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
    (prepared $($rest:tt)+) => { $crate::implementation!(@@set_up false $($rest)+) };
    (prepared_anew $($rest:tt)+) => { $crate::implementation!(@@set_up true $($rest)+) };
    (@@set_up $is_anew:literal $name:literal, $($rest:tt)+) => {
        $crate::implementation!(@@set_up $is_anew $($rest)+).named($name)
    };
    (@@set_up $is_anew:literal $set_up:expr, $($segment:ident)::+ $(,)?) => {
        $crate::implementation!(@@unless_lazy
            $crate::implementation!(@@prepared $is_anew $set_up, $($segment)::+))
    };
    (@@set_up $is_anew:literal $set_up:expr, $function:expr $(,)?) => {
        $crate::implementation!(@@prepared $is_anew $set_up, $function)
    };
    (@@prepared $is_anew:literal $set_up:expr, $function:expr) => {{
        let function = $function;
        $crate::Implementation::prepared(
            [::core::stringify!($set_up), ::core::stringify!($function)],
            $is_anew,
            ::core::any::type_name_of_val(&function),
            $set_up,
            // A call here, unlike a bound, lets the function take `&State` too.
            move |state, input| function(state, input),
        )
    }};
    // Only a named function's answer is sure to have a known type here.
    (@@unless_lazy $made:expr) => {
        $crate::Implementation::unless_lazy($made, |answer| {
            #[allow(unused_imports)]
            use $crate::Eager as _;
            answer.is_iterator() || answer.is_future()
        })
    };
    (@$manner:ident $($name:literal,)? $($segment:ident)::+ $(,)?) => {
        $crate::implementation!(@@unless_lazy
            $crate::Implementation::$manner(::core::stringify!($($segment)::+), $($segment)::+)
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
    pub(super) function: Function<I, O>,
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
    pub fn map_answer<N>(mut self, convert: impl Fn(O) -> N + 'static) -> Implementation<I, N> {
        if self.plan.has_round_trip {
            self.plan.fault = Some("`.map_answer(…)` must come before `.undone_by(…)`");
        }
        Implementation {
            plan: self.plan,
            function: Function {
                calls: Box::new(Converted(self.function.calls, convert)),
                round_trip: None,
            },
        }
    }

    /// Verifies each answer by a round trip: `undo` must make the input of it again. The answers
    /// are then not compared with the rivals', which all need one too. This is never timed.
    pub fn undone_by<B: ?Sized, R>(mut self, undo: impl Fn(&B) -> R + 'static) -> Self
    where
        O: Borrow<B>,
        I: PartialEq<R>,
    {
        self.plan.has_round_trip = true;
        let round_trip = move |input: &I, answer: &O| *input == undo(answer.borrow());
        self.function.round_trip = Some(Box::new(round_trip));
        self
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
        made.plan.fault = (size_of::<O>() == 0).then_some(
            "this returns nothing, so its work can't be verified; write `in_place` for `mutating`",
        );
        made
    }

    /// `written` has the set-up and the function as the study wrote them. `F` only calls that function.
    #[doc(hidden)]
    #[track_caller]
    pub fn prepared<B, S, U, F>(
        written: [&str; 2],
        is_anew: bool,
        function_type: &str,
        set_up: U,
        function: F,
    ) -> Self
    where
        I: Borrow<B>,
        B: ?Sized + 'static,
        S: 'static,
        U: Fn(&'static B) -> S + 'static,
        F: Fn(&'static mut S, &'static B) -> O + 'static,
    {
        let calls = Prepared {
            set_up,
            function,
            is_anew,
            input: PhantomData,
        };
        let mut made = Self::new::<U, O>(written[1], calls);
        made.plan.set_up = Some(SetUpPlan {
            written: written[0].into(),
            origin: made.plan.origin.clone(),
            is_anew,
        });
        made.plan.origin.type_name = function_type.into();
        made.plan.only_borrows = !is_anew;
        made.plan.fault = (size_of::<O>() == 0).then_some(
            "this returns nothing, so its work can't be verified; return what it made, such as a slice of its buffer",
        );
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
            function: Function {
                calls: Box::new(calls),
                round_trip: None,
            },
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
