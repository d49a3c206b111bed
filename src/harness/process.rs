//! Runs a program that can't outlive this one.

use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::measure::tether::Tether;

pub(crate) struct Ended {
    /// None if it ran past its limit.
    pub status: Option<ExitStatus>,
    pub output: String,
}

/// Which of a program's output to keep. The rest is shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    Data,
    Everything,
}

/// Runs `command` to its end or to the `limit`, and then ends whatever it left running.
pub(crate) fn run(command: &mut Command, keep: Keep, limit: Option<Duration>) -> io::Result<Ended> {
    // Unlike a pipe, a file needs no reader to run beside a benchmark.
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?);
    if keep == Keep::Everything {
        command.stderr(log.try_clone()?);
    }
    let tether = Tether::new()?;
    let mut child = tether.spawn(command)?;
    let status = match limit.filter(|_| cfg!(unix)) {
        None => Some(child.wait()?),
        Some(limit) => {
            let (sender, receiver) = mpsc::channel();
            thread::spawn(move || sender.send(child.wait()));
            receiver.recv_timeout(limit).ok().transpose()?
        }
    };
    drop(tether);

    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    Ok(Ended {
        status,
        output: String::from_utf8_lossy(&output).into_owned(),
    })
}
