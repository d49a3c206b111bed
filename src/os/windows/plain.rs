//! The counterparts of `unix.rs`, most of which Windows doesn't have or doesn't need.

use std::fs::{self, File};
use std::io;
use std::os::windows::io::{AsHandle, IntoRawHandle};
use std::path::Path;

use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};

pub(crate) const CONTINUE_SIGNAL: Option<i32> = None;

pub(crate) fn hang_up_signal() -> Option<i32> {
    None
}

pub(crate) enum AtExit {}

impl AtExit {
    pub(crate) fn run(_script: &str, _arguments: &[&Path]) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Copies of standard input and output, whose places `NUL` takes.
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    let input = File::from(io::stdin().as_handle().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_handle().try_clone_to_owned()?);
    let null = File::options().read(true).write(true).open(r"\\.\NUL")?;
    let null = null.into_raw_handle();
    for standard in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE] {
        // SAFETY: the handle is never closed.
        unsafe { SetStdHandle(standard, null) };
    }
    Ok((input, output))
}

/// Making a link takes a privilege that most users lack.
pub(crate) fn symlink(_target: &Path, _link: &Path) -> Option<io::Result<()>> {
    None
}

/// A user's home and temporary folders are private already.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
