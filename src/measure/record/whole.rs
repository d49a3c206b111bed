//! A round as one run of the user's command, whatever that is.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, PipeReader, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, thread};

use super::Benchmarks;
use crate::error::{Error, Result};
use crate::import;
use crate::measure::runner::{Fault, Runner};
use crate::measure::runners::criterion::command_line as criterion;
use crate::measure::runners::harness::Harness;
use crate::measure::{lock, signals};
use crate::os::{self, Tether};
use crate::results::model::Suite;
use crate::text::escape;

/// Runs the command for the first round.
pub(super) fn benchmarks(command: &[OsString]) -> std::result::Result<Benchmarks, Fault> {
    let (command, (first, timeless)) = (command.to_vec(), round(command)?);
    let ids = |suite: &Suite| Vec::from_iter(suite.measurements().map(|each| each.id.clone()));
    let known: HashSet<String> = ids(&first).into_iter().chain(timeless.clone()).collect();
    let runners = Harness::share(&first, move || {
        let (suite, _) = round(&command)?;
        match ids(&suite).iter().find(|id| !known.contains(*id)) {
            None => Ok(suite),
            Some(late) => Err(Fault::Fatal(Error::input(format!(
                "`{}` was missing from the first round; every round must run the same benchmarks",
                escape::excerpt(late)
            )))),
        }
    });
    // criterion's own report says why the others have no time.
    let timed = runners.into_iter().filter(|(_, runner)| runner.has_time());
    Ok(Benchmarks {
        runners: timed
            .map(|(id, runner)| (id, Box::new(runner) as Box<dyn Runner>))
            .collect(),
        suite: first,
        silent: timeless
            .into_iter()
            .map(|id| (id, criterion::NO_TIME.into()))
            .collect(),
    })
}

/// Returns what criterion wrote, and the benchmarks that took no time.
fn round(command: &[OsString]) -> Result<(Suite, Vec<String>)> {
    let shown = escape::excerpt(&command[0].to_string_lossy());
    let folder = tempfile::tempdir().map_err(|cause| Error::file(&env::temp_dir(), cause))?;
    let home = folder.path();
    let ended = run(command, home);
    signals::check()?;
    let (status, timeless) =
        ended.map_err(|cause| Error::input(format!("cannot run `{shown}`: {cause}")))?;
    if !status.success() {
        return Err(Error::input(format!("`{shown}` failed ({status})")));
    }
    if home
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
    {
        let cause = why_nothing(&timeless);
        return Err(Error::input(format!(
            "`{shown}` wrote no criterion results: {cause}"
        )));
    }
    Ok((import::criterion_folder(home)?, timeless))
}

/// Returns how it ended, and the benchmarks that took no time.
fn run(command: &[OsString], home: &Path) -> io::Result<(ExitStatus, Vec<String>)> {
    let (reader, writer) = io::pipe()?;
    let mut tether = Tether::new()?;
    let mut child = tether.spawn(
        Command::new(&command[0])
            .args(&command[1..])
            .env("CRITERION_HOME", home)
            .env(lock::RECORDING, "1")
            .stdin(if io::stdin().is_terminal() {
                Stdio::null()
            } else {
                Stdio::inherit()
            })
            .stdout(writer),
    )?;
    let relay = thread::spawn(move || relay(reader));
    let status = loop {
        if let Some(exit) = os::system().wait(&mut child, Duration::from_millis(100))? {
            break exit.status;
        } else if signals::check().is_err() {
            child.kill()?;
        }
    };
    // What the command left running would hold the pipe open, and write into this round.
    drop(tether);
    Ok((status, relay.join().unwrap_or_default()))
}

/// Shows the command's output as messages, since our own is for data.
fn relay(output: PipeReader) -> Vec<String> {
    let mut timeless = Vec::new();
    for mut line in BufReader::new(output)
        .split(b'\n')
        .map_while(io::Result::ok)
    {
        timeless.extend(
            criterion::timeless_benchmark(&String::from_utf8_lossy(&line)).map(String::from),
        );
        line.push(b'\n');
        let _ = io::stderr().write_all(&line);
    }
    timeless
}

fn why_nothing(timeless: &[String]) -> String {
    if let Some(id) = timeless.first() {
        return format!("in `{}`, {}", escape::excerpt(id), criterion::NO_TIME);
    }
    "check that its filter matches a benchmark, that its bench target has `harness = false`, \
         and that it leaves criterion's folder to CRITERION_HOME, as 0.3.3 and later do"
        .into()
}
