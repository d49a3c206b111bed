//! The crate's one error type.

#[cfg(feature = "study")]
mod diagnostic;

use std::fmt::{self, Display};
use std::{io, path::Path};

#[cfg(feature = "study")]
pub(crate) use diagnostic::Diagnostic;

/// Why a call was refused. Its message names the cause and, where there is one, the way out.
#[derive(Debug)]
pub struct Error {
    kind: Kind,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Message(String),
    #[cfg(feature = "study")]
    Faults(Vec<Diagnostic>),
}

impl std::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.cause {
            Cause::Message(message) => out.write_str(message),
            #[cfg(feature = "study")]
            Cause::Faults(faults) => faults.iter().enumerate().try_for_each(|(index, fault)| {
                write!(out, "{}{fault}", if index == 0 { "" } else { "\n" })
            }),
        }
    }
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
    /// The user has pressed Ctrl-C.
    Interrupted,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Input,
            cause: Cause::Message(message.into()),
        }
    }

    pub(crate) fn check(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Check,
            cause: Cause::Message(message.into()),
        }
    }

    pub(crate) fn interrupted() -> Self {
        Self {
            kind: Kind::Interrupted,
            cause: Cause::Message("the run was interrupted".into()),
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
            cause: Cause::Message(format!("cannot write the output: {cause}")),
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }
}

#[cfg(feature = "study")]
impl Error {
    /// Some faults in the user's files.
    pub(crate) fn faults(kind: Kind, faults: Vec<Diagnostic>) -> Self {
        let cause = Cause::Faults(faults);
        Self { kind, cause }
    }

    /// Fails with the faults, if there are any.
    pub(crate) fn fail_on(kind: Kind, faults: Vec<Diagnostic>) -> Result<()> {
        if faults.is_empty() {
            Ok(())
        } else {
            Err(Self::faults(kind, faults))
        }
    }

    pub(crate) fn is_faults(&self) -> bool {
        matches!(self.cause, Cause::Faults(_))
    }

    /// The faults that this error is made of, to be reported among others. Any other error stays one.
    pub(crate) fn into_faults(self) -> Result<Vec<Diagnostic>> {
        match self.cause {
            Cause::Faults(faults) => Ok(faults),
            Cause::Message(_) => Err(self),
        }
    }

    /// Prints it on standard error. Several faults are one a line, each starting with its own file.
    pub(crate) fn report(&self) {
        match &self.cause {
            Cause::Faults(faults) if faults.len() > 1 => crate::text::say!("error:\n{self}"),
            _ => crate::text::say!("error: {self}"),
        }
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
        Kind::Interrupted => 130,
    };
    error.report();
    ExitCode::from(code)
}
