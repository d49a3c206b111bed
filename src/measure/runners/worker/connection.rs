//! A worker process, as the engine speaks to it.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use crate::error::Error;
use crate::measure::process::{Process, Trouble};
use crate::measure::protocol::{JOB_VARIABLE, Job, Order, REPLY_MARK, Reply, VERSION};
use crate::measure::runner::Fault;
use crate::measure::runners::Executable;
use crate::text::{escape, units};

pub(super) struct Connection {
    /// What messages call it.
    name: String,
    process: Process,
    /// None for a line that isn't a reply of this version.
    replies: Receiver<Option<Reply>>,
    stage: String,
    /// How much longer than one call's limit a reply may take.
    pub grant: Duration,
    /// In nanoseconds, once the worker has told it.
    pub set_up_time: Option<f64>,
}

impl Connection {
    pub(super) fn open(
        executable: &Executable,
        job: &Job,
        name: &str,
        limit: Duration,
    ) -> Result<Self, Fault> {
        let name = escape::terminal(name);
        let (process, replies) = start(executable, job, limit)
            .map_err(|cause| Error::input(format!("cannot start a process for {name}: {cause}")))?;
        let mut connection = Self {
            name,
            process,
            replies,
            stage: "starting".into(),
            grant: Duration::ZERO,
            set_up_time: None,
        };
        match connection.next(None)? {
            Some(Some(Reply::Version(VERSION))) => Ok(connection),
            _ => Err(Fault::Failed(
                "it was built with another version of benchbook, whose studies are timed differently; \
                 compare with a revision that uses this version"
                    .into(),
            )),
        }
    }

    /// If the worker has ended, the next reply says how.
    pub(super) fn send(&mut self, order: &Order) {
        let line = serde_json::to_string(order).expect("an order has no maps") + "\n";
        if let Some(orders) = &mut self.process.child.stdin {
            let _ = orders.write_all(line.as_bytes());
        }
    }

    /// Ends the worker, and so frees its memory.
    pub(super) fn close(&mut self) {
        let _ = self.process.child.kill();
        let _ = self.process.child.wait();
    }

    pub(super) fn await_readiness(&mut self) -> Result<(), Fault> {
        match self.reply()? {
            Reply::Waiting => Ok(()),
            other => Err(self.unexpected(&other)),
        }
    }

    pub(super) fn reply(&mut self) -> Result<Reply, Fault> {
        Ok(self.reply_within(None)?.expect("only a slice ends early"))
    }

    /// Without a reply within the `slice`, the worker is stopped until this is called again.
    pub(super) fn reply_within(&mut self, slice: Option<Duration>) -> Result<Option<Reply>, Fault> {
        loop {
            match self.next(slice)? {
                Some(Some(Reply::Stage(stage))) => self.stage = stage,
                Some(Some(Reply::SetUp(time))) => self.set_up_time = Some(time),
                Some(Some(Reply::Wrong(cause))) => {
                    return Err(Fault::Failed(escape::terminal(&cause)));
                }
                Some(Some(Reply::Broken(cause))) => return Err(self.broken(&cause)),
                Some(None) => return Err(self.broken("its process wrote a damaged reply")),
                reply => return Ok(reply.flatten()),
            }
        }
    }

    pub(super) fn unexpected(&self, reply: &Reply) -> Fault {
        self.broken(&format!("its process said {reply:?} out of turn"))
    }

    fn broken(&self, cause: &str) -> Fault {
        let (name, cause) = (&self.name, escape::terminal(cause));
        Error::input(format!("cannot measure {name}: {cause}")).into()
    }

    fn next(&mut self, slice: Option<Duration>) -> Result<Option<Option<Reply>>, Fault> {
        let receive = |_: &mut _, patience| match self.replies.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => None,
            received => Some(received),
        };
        let (name, stage) = (&self.name, &self.stage);
        match self.process.run_until(slice, receive) {
            Ok(None) => Ok(None),
            Ok(Some(Ok(reply))) => {
                self.process.grant(self.grant);
                Ok(Some(reply))
            }
            Ok(Some(Err(_))) => {
                let (exit, _) = self.process.finish()?;
                let cause = self.process.cause_of_death(exit.status);
                Err(Fault::Failed(format!(
                    "{name} failed while {stage}: {cause}"
                )))
            }
            Err(Trouble::Overran(limit)) => Err(Fault::Failed(format!(
                "{name} was still {stage} after {}, and was ended; if it needs longer, raise --time-limit",
                units::time(limit.as_nanos() as f64)
            ))),
            Err(Trouble::Other(fault)) => Err(fault),
        }
    }
}

fn start(
    executable: &Executable,
    job: &Job,
    limit: Duration,
) -> io::Result<(Process, Receiver<Option<Reply>>)> {
    let mut command = executable.command();
    command
        .env(JOB_VARIABLE, serde_json::to_string(job)?)
        // Without it criterion runs cargo to ask. The job names the folder that is used.
        .env("CRITERION_HOME", std::env::temp_dir())
        .env_remove("CARGO_CRITERION_PORT")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut process = Process::start(&mut command, limit)?;
    let output = BufReader::new(process.child.stdout.take().expect("it is piped"));
    let (sender, replies) = channel();
    thread::Builder::new().spawn(move || {
        for line in output.split(b'\n').map_while(io::Result::ok) {
            if let Some(reply) = line.strip_prefix(REPLY_MARK.as_bytes()) {
                let _ = sender.send(serde_json::from_slice(reply).ok());
            }
        }
    })?;
    Ok((process, replies))
}
