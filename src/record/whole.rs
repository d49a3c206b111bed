//! A round as one run of the user's command, whatever that is.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, PipeReader, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::{fs, thread};

use super::rounds::Round;
use crate::error::{Error, Result};
use crate::harness::criterion;
use crate::import;
use crate::measure::tether::Tether;
use crate::text::escape;

/// Runs `command` with `home` as criterion's folder.
pub(super) fn round(command: &[OsString], home: &Path) -> Result<Round> {
    let shown = escape::excerpt(&command[0].to_string_lossy());
    fs::create_dir(home).map_err(|cause| Error::file(home, cause))?;
    let (status, timeless) = run(command, home)
        .map_err(|cause| Error::input(format!("cannot run `{shown}`: {cause}")))?;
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
    let silent = timeless.into_iter().map(|id| (id, criterion::NO_TIME));
    Ok(Round {
        passes: vec![import::criterion_folder(home)?],
        silent: silent.collect(),
    })
}

/// Returns how it ended, and the benchmarks that took no time.
fn run(command: &[OsString], home: &Path) -> io::Result<(ExitStatus, Vec<String>)> {
    let (reader, writer) = io::pipe()?;
    let tether = Tether::new()?;
    let mut child = tether.spawn(
        Command::new(&command[0])
            .args(&command[1..])
            .env("CRITERION_HOME", home)
            .env(crate::study::session::RECORDING, "1")
            .stdin(if io::stdin().is_terminal() {
                Stdio::null()
            } else {
                Stdio::inherit()
            })
            .stdout(writer),
    )?;
    let relay = thread::spawn(move || relay(reader));
    let status = child.wait()?;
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
