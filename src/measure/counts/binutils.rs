//! Runs objdump and addr2line. They come with the C compiler that Rust links by, whereas crates for
//! the same work would add a fifth to every study's first build.

use std::process::{Command, Stdio};

use crate::error::{Error, Result};
use crate::text::escape;

/// Fails before any time is spent on measuring.
pub(super) fn check() -> Result<()> {
    let check = |tool| output(Command::new(tool).arg("--version")).map(drop);
    ["objdump", "addr2line"].into_iter().try_for_each(check)
}

pub(super) fn output(command: &mut Command) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    command.env("LC_ALL", "C").stdin(Stdio::null());
    let output = command.output().map_err(|cause| {
        Error::input(format!(
            "`--counts` needs {tool} ({cause}); install binutils, as with `sudo apt install binutils`, or leave out `--counts`"
        ))
    })?;
    if !output.status.success() {
        let cause = escape::terminal(String::from_utf8_lossy(&output.stderr).trim());
        return Err(Error::input(format!("{tool} failed: {cause}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
