//! A worker process, as the engine sees it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::os;
use super::protocol::{JOB_VARIABLE, Job, REPLY_MARK, Reply};
use super::tether::{Tether, Tethered};
use super::turns;
use crate::error::{Error, Result};
use crate::text::{escape, units};

/// A program that holds studies, and how to start it.
#[derive(Clone, Debug)]
pub(crate) struct Executable {
    /// None for the running program.
    pub path: Option<PathBuf>,
    pub arguments: Vec<OsString>,
    /// None for the current folder.
    pub folder: Option<PathBuf>,
}

impl Executable {
    /// The running program, with the arguments that led it here.
    pub(crate) fn this() -> Self {
        Self {
            path: None,
            arguments: std::env::args_os().skip(1).collect(),
            folder: None,
        }
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = match &self.path {
            Some(path) => Command::new(path),
            None => os::system().this_program()?,
        };
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

pub(super) struct Remote {
    /// What messages call it.
    name: String,
    child: Tethered,
    replies: Receiver<Reply>,
    reader: JoinHandle<()>,
    /// The longest that one stage or turn may take.
    limit: Duration,
    waited: Duration,
    stage: String,
    panic: Option<String>,
}

impl Remote {
    pub(super) fn start(
        executable: &Executable,
        job: &Job,
        name: &str,
        limit: Duration,
        tether: &Tether,
    ) -> Result<Self> {
        let name = escape::terminal(name);
        let start = || -> io::Result<(Tethered, Receiver<Reply>, JoinHandle<()>)> {
            let mut command = executable.command()?;
            command
                .env(JOB_VARIABLE, serde_json::to_string(job)?)
                // Without it criterion runs cargo to ask. The job names the folder that is used.
                .env("CRITERION_HOME", std::env::temp_dir())
                .env_remove("CARGO_CRITERION_PORT")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            let mut child = tether.spawn(&mut command)?;
            let output = BufReader::new(child.stdout.take().expect("it is piped"));
            let (sender, replies) = channel();
            let reader = thread::Builder::new().stack_size(1 << 18).spawn(move || {
                for line in output.split(b'\n').map_while(io::Result::ok) {
                    let line = String::from_utf8_lossy(&line);
                    let reply = line.strip_prefix(REPLY_MARK).map(serde_json::from_str);
                    if let Some(reply) = reply {
                        let _ = sender
                            .send(reply.unwrap_or_else(|cause| Reply::Broken(cause.to_string())));
                    }
                }
            })?;
            Ok((child, replies, reader))
        };
        let (child, replies, reader) = start()
            .map_err(|cause| Error::input(format!("cannot start a process for {name}: {cause}")))?;
        Ok(Self {
            name,
            child,
            replies,
            reader,
            limit,
            waited: Duration::ZERO,
            stage: "starting".into(),
            panic: None,
        })
    }

    /// Its replies are read on this core from now on, since waking another for each turn would let
    /// this one fall idle.
    pub(super) fn meet_on(&self, core: usize, confines_it: bool) {
        os::system().pin_thread(&self.reader, core);
        if confines_it {
            os::system().pin_child(&self.child, core);
        }
    }

    /// Lets it take a turn. If it has ended, the next reply says how.
    pub(super) fn go(&mut self) {
        if let Some(orders) = &mut self.child.stdin {
            let _ = orders.write_all(b"\n");
        }
    }

    pub(super) fn stop(&self) {
        os::system().set_stopped(&self.child, true);
    }

    pub(super) fn resume(&self, is_displaced: bool) {
        turns::resume(&self.child, is_displaced);
    }

    pub(super) fn reply(&mut self) -> Result<Reply> {
        loop {
            if let Some(reply) = self.reply_within(self.limit)? {
                return Ok(reply);
            }
        }
    }

    pub(super) fn reply_within(&mut self, patience: Duration) -> Result<Option<Reply>> {
        // A second at a time, so that a run which was suspended isn't taken for a hang.
        let patience = patience.min(Duration::from_secs(1));
        let started = Instant::now();
        loop {
            match self
                .replies
                .recv_timeout(patience.saturating_sub(started.elapsed()))
            {
                Ok(Reply::Stage(stage)) => (self.stage, self.waited) = (stage, Duration::ZERO),
                Ok(Reply::Panicked(message)) => self.panic = Some(message),
                Ok(Reply::Broken(cause)) => {
                    return Err(Error::input(format!(
                        "cannot measure {}: {}",
                        self.name,
                        escape::terminal(&cause)
                    )));
                }
                Ok(Reply::Wrong {
                    answer,
                    expected,
                    witness,
                }) => return Err(self.wrong(&answer, &expected, witness)),
                Ok(reply) => {
                    self.waited = Duration::ZERO;
                    return Ok(Some(reply));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.ended()),
                Err(RecvTimeoutError::Timeout) => {
                    self.waited += patience;
                    return if self.waited < self.limit {
                        Ok(None)
                    } else {
                        Err(self.hung())
                    };
                }
            }
        }
    }

    pub(super) fn unexpected(&self, reply: &Reply) -> Error {
        Error::input(format!(
            "cannot measure {}: its process said {reply:?} out of turn",
            self.name
        ))
    }

    fn wrong(&self, answer: &str, expected: &str, witness: Option<String>) -> Error {
        let other = witness.map_or("the known answer is".into(), |witness| {
            format!("{witness} gives")
        });
        let alike = if answer == expected {
            " (they differ further on, or in what isn't printed)"
        } else {
            ""
        };
        Error::check(escape::terminal(&format!(
            "the answers disagree: {} gives {answer}, but {other} {expected}{alike}",
            self.name
        )))
    }

    fn ended(&mut self) -> Error {
        let status = self
            .child
            .wait()
            .map_or_else(|cause| cause.to_string(), |status| status.to_string());
        let (name, stage) = (&self.name, &self.stage);
        Error::check(match &self.panic {
            Some(panic) => format!(
                "{name} failed while {stage}: {}",
                escape::terminal(&panic.replacen('\n', " ", 1))
            ),
            None => format!("{name} failed while {stage}: its process ended with {status}"),
        })
    }

    fn hung(&self) -> Error {
        let limit = units::time(self.limit.as_nanos() as f64);
        Error::check(format!(
            "{} was still {} after {limit}, and was ended; if it needs longer, raise --time-limit",
            self.name, self.stage
        ))
    }
}
