//! Standard output, which carries data and nothing else.

use std::io::Write;

use crate::error::{Error, Kind, Result};

/// A reader that has gone is no fault, and mustn't hide a failed check that follows.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out
        .write_all(text.as_bytes())
        .and_then(|()| out.flush())
        .map_err(Error::output)
    {
        Err(error) if error.kind() == Kind::ClosedPipe => Ok(()),
        outcome => outcome,
    }
}
