//! Text in and out: decoding what people save, and writing numbers and names for people to read.

pub(crate) mod count;
pub(crate) mod decode;
pub(crate) mod escape;
pub(crate) mod lines;
pub(crate) mod paths;
pub(crate) mod suggest;
pub(crate) mod units;

/// `eprintln!` that doesn't panic when nobody is reading.
#[cfg(feature = "study")]
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($message)*);
    }};
}
#[cfg(feature = "study")]
pub(crate) use say;
