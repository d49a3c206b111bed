//! Runs a whole program, from its start to its exit.

use std::io;
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::Error;
use crate::measure::answer::{Answer, AnswerWriter};
use crate::measure::constants::SINGLE_CALLS;
use crate::measure::method::Method;
use crate::measure::os::{self, Exit};
use crate::measure::process::Process;
use crate::measure::runner::{Fault, Round, Runner, Running, Runs};
use crate::measure::sample::{LongRun, Sample};
use crate::results::model::Way;
use crate::text::{escape, say};

/// A short program runs up to this often in a round.
const MOST_RUNS: u32 = 5;
/// The peak memory of a program that has no data.
const BARE_BYTES: u64 = 2 << 20;

pub(crate) struct Program {
    /// What messages call it.
    pub id: String,
    /// The executable, then its arguments.
    pub words: Vec<String>,
    pub limit: Duration,
    /// Whether every run must print what the first did.
    pub checks_output: bool,
    /// Whether it may be stopped and continued.
    pub in_turns: bool,
    /// These two are known after its first run.
    pub output: Option<Answer>,
    pub peak_bytes: Option<u64>,
}

/// One process.
struct Run {
    process: Process,
    output: JoinHandle<Answer>,
}

impl Program {
    fn launch(&self, is_for_memory: bool) -> Result<Run, Fault> {
        let mut command = Command::new(&self.words[0]);
        // Always a pipe, since some programs do less when their output goes to /dev/null.
        (command.args(&self.words[1..]).stdin(Stdio::null())).stdout(Stdio::piped());
        if is_for_memory {
            os::system().isolate_memory(&mut command);
        }
        let mut process = Process::start(&mut command, self.limit).map_err(|cause| {
            let (id, program) = (escape::terminal(&self.id), escape::excerpt(&self.words[0]));
            Error::input(format!("{id}: cannot run `{program}`: {cause}"))
        })?;
        let mut pipe = process.child.stdout.take().expect("it is piped");
        let checks_output = self.checks_output;
        let output = thread::spawn(move || {
            let mut writer = AnswerWriter::default();
            let _ = match checks_output {
                true => io::copy(&mut pipe, &mut writer),
                false => io::copy(&mut pipe, &mut io::sink()),
            };
            writer.finish()
        });
        Ok(Run { process, output })
    }

    fn run_whole(&mut self, is_for_memory: bool) -> Result<Sample, Fault> {
        let mut run = self.launch(is_for_memory)?;
        let ended = run
            .process
            .finish()
            .map_err(|trouble| self.failed(trouble.into(), ""));
        let (exit, sample) = ended?;
        if is_for_memory {
            self.peak_bytes = exit.account.as_ref().map(|account| account.peak_bytes);
        }
        self.judge(run, &exit).map(|()| sample)
    }

    fn judge(&mut self, mut run: Run, exit: &Exit) -> Result<(), Fault> {
        if !exit.status.success() {
            let fault = Fault::Failed(format!("it ended with {}", exit.status));
            return Err(self.failed(fault, &run.process.log()));
        }
        // Whatever it left running would hold the pipe open.
        drop(run.process);
        let output = run.output.join().unwrap_or_default();
        if *self.output.get_or_insert_with(|| output.clone()) == output {
            return Ok(());
        }
        Err(Fault::Fatal(Error::check(escape::terminal(&format!(
            "{} printed something else in a later run, `{}`, so nothing was stored; --any-output allows that",
            self.id, output.excerpt
        )))))
    }

    /// Its `errors` are shown and never stored, as they may name a home folder.
    fn failed(&self, fault: Fault, errors: &str) -> Fault {
        if let Fault::Failed(cause) = &fault {
            let last = errors.lines().rfind(|line| !line.trim().is_empty());
            let saying = last.map(|line| format!(", saying `{}`", escape::excerpt(line)));
            let id = escape::terminal(&self.id);
            say!("{id} failed: {cause}{}", saying.unwrap_or_default());
        }
        fault
    }
}

impl Runner for Program {
    /// A program is as warm in its second run as it will ever be, so this has no length.
    fn long_run(&mut self, _: Duration) -> Result<LongRun, Fault> {
        let mut samples = vec![self.run_whole(true)?];
        let mut way = Way::Whole;
        if self.in_turns {
            samples.push(self.run_whole(false)?);
            way = Way::InTurns;
        }
        let bytes = self.peak_bytes.unwrap_or(0).saturating_sub(BARE_BYTES);
        Ok(LongRun {
            samples,
            way,
            bytes,
        })
    }

    fn start(&mut self, _: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        if let Some(slice) = method.slice() {
            return Ok(Box::new(Slices {
                program: self,
                run: None,
                slice,
                turns: method.step().div_duration_f64(slice),
            }));
        }
        let runs = ((2 * SINGLE_CALLS).div_duration_f64(method.step()) as u32).clamp(1, MOST_RUNS);
        Ok(Runs::new(runs, || self.run_whole(false)))
    }
}

/// One run, which is stopped between its turns.
struct Slices<'a> {
    program: &'a mut Program,
    run: Option<Run>,
    slice: Duration,
    turns: f64,
}

impl Running for Slices<'_> {
    fn turns(&self) -> f64 {
        self.turns
    }

    fn take_turn(&mut self) -> Result<Option<Sample>, Fault> {
        let mut run = match self.run.take() {
            Some(run) => run,
            None => self.program.launch(false)?,
        };
        let ended = run.process.run(Some(self.slice));
        match ended.map_err(|trouble| self.program.failed(trouble.into(), ""))? {
            Some((exit, sample)) => self.program.judge(run, &exit).map(|()| Some(sample)),
            None => {
                self.run = Some(run);
                Ok(None)
            }
        }
    }
}
