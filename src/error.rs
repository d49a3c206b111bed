//! The crate's one error type.

use std::{fmt::Display, io, path::Path};

/// Why a call was refused. Its message names the cause and, where there is one, the way out.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: Kind,
    message: String,
}

/// Decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Bad usage or input, including input past a limit.
    Input,
    /// A check, claim or gate failed, or implementations disagree.
    Check,
    /// Whoever read our output has stopped, which is no fault.
    ClosedPipe,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Input,
            message: message.into(),
        }
    }

    pub(crate) fn check(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Check,
            message: message.into(),
        }
    }

    /// A fault in, or while reading or writing, the file at `path`.
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        let path = crate::text::escape::terminal(&path.to_string_lossy());
        Self::input(format!("{path}: {cause}"))
    }

    /// A failed write to standard output.
    pub(crate) fn output(cause: io::Error) -> Self {
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => Kind::ClosedPipe,
            _ => Kind::Input,
        };
        Self {
            kind,
            message: format!("cannot write the output: {cause}"),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }
}

/// Prints the error, if any, and gives the program's exit code.
#[cfg(feature = "study")]
pub(crate) fn exit_code(outcome: Result<()>) -> std::process::ExitCode {
    use std::process::ExitCode;

    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    let code = match error.kind() {
        Kind::ClosedPipe => return ExitCode::SUCCESS,
        Kind::Check => 1,
        Kind::Input => 2,
    };
    let message = error.to_string();
    // Several errors are one a line, each starting with its own file.
    crate::text::say!(
        "{}{message}",
        if message.contains('\n') {
            "error:\n"
        } else {
            "error: "
        }
    );
    ExitCode::from(code)
}
