//! A `cargo bench` command that can be given again, and then finds its build as it left it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::kept_file::KeptFile;
use crate::os;
use crate::text::escape;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Invocation {
    /// The program, and any `+toolchain`.
    pub cargo: Vec<OsString>,
    /// What follows `bench`, without `--no-run`.
    pub options: Vec<OsString>,
    pub folder: PathBuf,
    /// How cargo's environment differs from ours. A variable without a value is removed.
    pub variables: Vec<(OsString, Option<OsString>)>,
    /// A Cargo.lock that must stay as it is.
    pub kept_lock_file: Option<PathBuf>,
}

/// What a program printed.
pub(super) struct Output {
    pub data: String,
    pub messages: String,
}

impl Invocation {
    /// The `cargo bench` that started this process.
    pub(super) fn of_this_process() -> Option<Self> {
        let cargo = dunce::canonicalize(env::var_os("CARGO")?).ok()?;
        // A runner may stand between cargo and this process.
        let start = os::start_of_ancestor(&cargo)?;
        let words = start.arguments.iter().map(String::as_str);
        let mut options = Vec::from_iter(words.take_while(|&word| word != "--"));
        let subcommand = options.iter().position(|word| !word.starts_with('-'))?;
        if options.remove(subcommand) != "bench" {
            return None;
        }
        let removed = env::vars_os().map(|(name, _)| (name, None));
        let set = (start.variables.into_iter()).map(|(name, value)| (name, Some(value)));
        Some(Self {
            cargo: vec![cargo.into()],
            options: options.into_iter().map(OsString::from).collect(),
            folder: start.folder,
            variables: removed.chain(set).collect(),
            kept_lock_file: None,
        })
    }

    /// Cargo with its folder and variables, and no subcommand yet.
    pub(super) fn cargo(&self) -> Command {
        let mut cargo = Command::new(&self.cargo[0]);
        cargo.args(&self.cargo[1..]).current_dir(&self.folder);
        self.set_variables(&mut cargo);
        cargo
    }

    pub(super) fn set_variables(&self, command: &mut Command) {
        for (name, value) in &self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    /// Runs `cargo bench`, with whatever `extend` adds. The error is the cause.
    pub(super) fn bench(
        &self,
        extend: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<Output, String> {
        let kept = self
            .kept_lock_file
            .as_deref()
            .map(KeptFile::new)
            .transpose();
        let _kept = kept.map_err(|cause| format!("cannot keep a copy of Cargo.lock: {cause}"))?;
        output(extend(self.cargo().arg("bench").args(&self.options)))
    }
}

/// Runs a program that must succeed. The error is the cause.
pub(super) fn output(command: &mut Command) -> Result<Output, String> {
    let name = Path::new(command.get_program()).file_name();
    let name = escape::terminal(&name.unwrap_or_default().to_string_lossy());
    let ended = (command.output()).map_err(|cause| format!("cannot run `{name}`: {cause}"))?;
    let [data, messages] =
        [ended.stdout, ended.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if ended.status.success() {
        return Ok(Output { data, messages });
    }
    let lines = Vec::from_iter(
        messages
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty()),
    );
    let start = lines.iter().position(|line| line.starts_with("error"));
    let cause = lines[start.unwrap_or(0)..].join(" ");
    Err(match cause.trim_start_matches("error: ") {
        "" => format!("`{name}` failed, for the cause given above"),
        cause => escape::terminal(cause),
    })
}
