//! Asks cargo how it would start each program. This program stands in as their runner, and prints
//! the folder and variables that it is given.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use crate::error::{Error, Result};

/// The hidden command that prints [`describe_launch`].
const COMMAND: &str = "print-launch";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Launch {
    pub folder: PathBuf,
    pub variables: Vec<(OsString, OsString)>,
    /// The user's runner with its arguments, or nothing.
    pub runner: Vec<String>,
}

/// A line that says how this process was started in place of `program`.
pub(crate) fn describe_launch(program: &Path) -> Result<String> {
    let names_us = |value: &OsString| value.to_string_lossy().ends_with(&format!(" {COMMAND}"));
    let launch = Launch {
        folder: env::current_dir().map_err(|cause| Error::file(Path::new("."), cause))?,
        variables: env::vars_os()
            .filter(|(_, value)| !names_us(value))
            .collect(),
        runner: Vec::new(),
    };
    let line = serde_json::to_string(&(program, launch));
    Ok(line.map_err(|cause| Error::file(program, cause))? + "\n")
}

/// The launches of all that `cargo` has built for these target triples. The error is the cause.
pub(super) fn ask(
    cargo: &Invocation,
    triples: &[String],
) -> std::result::Result<HashMap<PathBuf, Launch>, String> {
    let mut cargo = cargo.clone();
    // Cargo refuses to be both quiet and verbose, or to be told twice about colours.
    cargo.options.retain(|option| {
        let name = option.to_str().and_then(|option| option.split('=').next());
        !matches!(name, Some("-q" | "--quiet" | "--color"))
    });
    let shown = cargo.bench(|cargo| cargo.args(["--no-run", "--verbose", "--color=never"]))?;
    let printed = run_through_us(&cargo, triples)?;
    let launches = (printed.lines()).filter_map(|line| serde_json::from_str(line).ok());
    let with_runner = |(program, launch): (PathBuf, Launch)| {
        let runner = runner(&shown.messages, &program).unwrap_or_default();
        (program, Launch { runner, ..launch })
    };
    Ok(launches.map(with_runner).collect())
}

fn run_through_us(cargo: &Invocation, triples: &[String]) -> std::result::Result<String, String> {
    let us = crate::os::path_for_others().map_err(|cause| cause.to_string())?;
    let us = us.display().to_string();
    let variables = Vec::from_iter(triples.iter().map(|triple| {
        let triple = triple.to_uppercase().replace(['-', '.'], "_");
        format!("CARGO_TARGET_{triple}_RUNNER")
    }));
    let setting = |runner: toml::Value| {
        (triples.iter()).map(move |triple| format!("--config=target.'{triple}'.runner={runner}"))
    };
    let as_list = cargo.bench(|command| {
        for variable in &variables {
            command.env_remove(variable);
        }
        command.args(setting(vec![&us, COMMAND].into()))
    });
    // A list can hold a path with spaces, but cargo won't let it replace a runner given as a string.
    let as_string = |_| {
        let runner = format!("{us} {COMMAND}");
        let is_setting = |option: &OsString| option.to_string_lossy().starts_with("--config");
        cargo.bench(|command| {
            if cargo.options.iter().any(is_setting) {
                command.args(setting(runner.into()))
            } else {
                // Cargo before 1.63 has no `--config`.
                command.envs(variables.iter().map(|name| (name, &runner)))
            }
        })
    };
    Ok(as_list.or_else(as_string)?.data)
}

/// Reads the words before `program` in cargo's line ``Executable `RUNNER ARGUMENTS PROGRAM` ``.
fn runner(messages: &str, program: &Path) -> Option<Vec<String>> {
    let program = program.to_str()?;
    let line = (messages.lines())
        .filter_map(|line| line.trim().strip_prefix("Executable `")?.strip_suffix('`'))
        .find(|line| line.trim_end_matches(['\'', '"']).ends_with(program))
        .filter(|&line| line != program)?;
    // Cargo quotes the arguments, but not the runner's own path.
    let mut spaces = line.match_indices(' ').map(|(at, _)| at);
    let end = (spaces.clone().find(|&at| Path::new(&line[..at]).is_file())).or(spaces.next())?;
    let mut words = shlex::split(&line[end..])?;
    words.pop();
    words.insert(0, line[..end].into());
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runner_is_read_whatever_spaces_its_words_hold() {
        let folder = tempfile::tempdir().unwrap();
        let script = folder.path().join("my runner").display().to_string();
        std::fs::write(&script, "").unwrap();
        let read = |command: &str| {
            let messages = format!("  Executable `env /t/other`\n  Executable `{command}`\n");
            runner(&messages, Path::new("/t/a b")).unwrap_or_default()
        };
        assert_eq!(read("/t/a b"), [""; 0]);
        assert_eq!(read("env 'A=1 2' '/t/a b'"), ["env", "A=1 2"]);
        assert_eq!(read(&format!("{script} -x '/t/a b'")), [&script, "-x"]);
    }
}
