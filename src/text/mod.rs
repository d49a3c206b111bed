//! Text in and out: decoding what people save, and writing numbers and names for people to read.

pub(crate) mod count;
pub(crate) mod decode;
pub(crate) mod escape;
pub(crate) mod suggest;
pub(crate) mod units;
