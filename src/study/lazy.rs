//! Tells an answer from an iterator, future or closure that only puts the work off.

use std::any::type_name;
use std::marker::PhantomData;

/// By its name, which shows the standard library's iterators inside other types too.
pub(super) fn is_lazy<O>() -> bool {
    let name = type_name::<O>();
    let lazy = [
        "core::iter::",
        "core::slice::iter::",
        "core::str::iter::",
        "core::future::",
        "dyn core::ops::function::",
        "core::cell::lazy::",
    ];
    // That is also the name of what an `async` function returns.
    name.ends_with("{{closure}}") || lazy.iter().any(|part| name.contains(part))
}

/// Iterators that are whole answers: a range, and a list that has been made.
pub(super) fn is_data<O>() -> bool {
    let data = ["core::ops::range::", "alloc::vec::into_iter::"];
    data.iter().any(|start| type_name::<O>().starts_with(start))
}

/// Lets [`implementation!`](crate::implementation) ask whether a type of the user's own is lazy.
/// Where the bound of one of its methods doesn't hold, the method of [`Eager`] is called.
#[doc(hidden)]
pub struct AnswerType<O>(pub(super) PhantomData<O>);

impl<O: Iterator> AnswerType<O> {
    #[doc(hidden)]
    pub fn is_iterator(&self) -> bool {
        true
    }
}

impl<O: Future> AnswerType<O> {
    #[doc(hidden)]
    pub fn is_future(&self) -> bool {
        true
    }
}

#[doc(hidden)]
pub trait Eager {
    fn is_iterator(&self) -> bool {
        false
    }

    fn is_future(&self) -> bool {
        false
    }
}

impl<O> Eager for AnswerType<O> {}
