//! Runs a whole program, from its start to its exit.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::measure::answer::{Answer, AnswerWriter};
use crate::measure::constants::SINGLE_CALLS;
use crate::measure::method::Method;
use crate::measure::process::Process;
use crate::measure::runner::{Fault, Round, Runner, Running, Runs};
use crate::measure::sample::{LongRun, Sample};
use crate::os::command_line::ShellLine;
use crate::os::{self, Exit};
use crate::results::model::Way;
use crate::text::{escape, say};

/// A short program runs up to this often in a round.
const MOST_RUNS: u32 = 5;
/// The peak memory of a program that has no data.
const BARE_BYTES: u64 = 2 << 20;
/// A failure shows so much of the end of a program's errors.
const SHOWN_LINES: usize = 10;
const SHOWN_CHARACTERS: usize = 240;

/// How one benchmark is started.
#[derive(Clone, PartialEq)]
pub(crate) struct Launch {
    pub line: Line,
    /// Runs before each run, off the clock.
    pub prepare: Option<ShellLine>,
    pub stdin: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Line {
    /// The executable, then its arguments.
    Words(Vec<String>),
    Shell(ShellLine),
}

/// What holds for all of the programs.
#[derive(Clone)]
pub(crate) struct Options {
    pub limit: Duration,
    /// Whether every run must print what the first did.
    pub checks_output: bool,
    /// Whether they may be stopped and continued.
    pub in_turns: bool,
    /// The exit codes that are no failure.
    pub ok_exits: Vec<i32>,
}

/// The nanoseconds of one run.
pub(crate) struct Times {
    pub time: f64,
    /// Of all its threads and children, where the system tells.
    pub user_and_system: Option<[f64; 2]>,
}

pub(crate) struct Program {
    /// What messages call it.
    id: String,
    launch: Launch,
    options: Options,
    /// These two are known after its first run.
    pub output: Option<Answer>,
    pub peak_bytes: Option<u64>,
    /// The runs of every round that it began.
    rounds: Vec<Vec<(Sample, Option<[f64; 2]>)>>,
}

/// One process.
struct Run {
    process: Process,
    output: JoinHandle<Answer>,
    /// What its `--prepare` left running lives as long as the run.
    prepared: Option<Process>,
    preparing: Duration,
}

impl Program {
    pub(crate) fn new(id: String, launch: Launch, options: Options) -> Self {
        Self {
            id,
            launch,
            options,
            output: None,
            peak_bytes: None,
            rounds: Vec::new(),
        }
    }

    /// The single runs that these rounds are made of. The engine drops a round that was paused or
    /// cut short, so those that it kept are known by their totals.
    pub(crate) fn runs_of(&self, kept: &[Sample], way: Way) -> Vec<Times> {
        let rounds = self.rounds.iter().filter(|runs| {
            let total: Sample = runs.iter().map(|(sample, _)| sample).sum();
            kept.iter().any(|round| round.wall == total.wall)
        });
        let times = |&(sample, user_and_system): &(Sample, _)| Times {
            time: sample.time(way),
            user_and_system,
        };
        rounds.flatten().map(times).collect()
    }

    fn begin(&self, is_for_memory: bool) -> Result<Run, Fault> {
        let (started, limit) = (Instant::now(), self.options.limit);
        let prepare = self.launch.prepare.as_ref();
        let prepared = prepare.map(|line| run_hook("preparation", line, &self.id, limit));
        let (prepared, preparing) = (prepared.transpose()?, started.elapsed());

        let mut command = match &self.launch.line {
            Line::Shell(line) => line.command(),
            Line::Words(words) => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                command
            }
        };
        let input = self.launch.stdin.as_deref().map(open).transpose()?;
        // Always a pipe, since some programs do less when their output goes to /dev/null.
        (command.stdin(input.map_or(Stdio::null(), Stdio::from))).stdout(Stdio::piped());
        if is_for_memory {
            os::system().isolate_memory(&mut command);
        }
        let mut process = start(&mut command, false, &self.id, limit)?;
        let mut pipe = process.child.stdout.take().expect("it is piped");
        let checks_output = self.options.checks_output;
        let output = thread::spawn(move || {
            let mut writer = AnswerWriter::default();
            let _ = match checks_output {
                true => io::copy(&mut pipe, &mut writer),
                false => io::copy(&mut pipe, &mut io::sink()),
            };
            writer.finish()
        });
        Ok(Run {
            process,
            output,
            prepared,
            preparing,
        })
    }

    fn run_whole(&mut self, is_for_memory: bool) -> Result<Sample, Fault> {
        let mut run = self.begin(is_for_memory)?;
        let ended = run.process.finish();
        let (exit, sample) = ended.map_err(|why| shown(&self.id, why.into(), &mut run.process))?;
        if is_for_memory {
            self.peak_bytes = exit.account.as_ref().map(|account| account.peak_bytes);
        }
        self.judge(run, &exit, sample)
    }

    fn judge(&mut self, mut run: Run, exit: &Exit, mut sample: Sample) -> Result<Sample, Fault> {
        let code = exit.status.code();
        if code.is_none_or(|code| !self.options.ok_exits.contains(&code)) {
            let fault = Fault::Failed(format!("it ended with {}", exit.status));
            let fault = shown(&self.id, fault, &mut run.process);
            if let Some(code) = code {
                let codes = self.options.ok_exits.iter().map(|code| format!("{code},"));
                let codes = String::from_iter(codes);
                say!("if that is no failure, add --ok-exit {codes}{code}");
            }
            return Err(fault);
        }
        // Whatever it left running would hold the pipe open.
        drop((run.process, run.prepared));
        let output = run.output.join().unwrap_or_default();
        if *self.output.get_or_insert_with(|| output.clone()) != output {
            return Err(Fault::Fatal(Error::check(escape::terminal(&format!(
                "{} printed something else in a later run, `{}`, so nothing was stored; --any-output allows that",
                self.id, output.excerpt
            )))));
        }
        sample.untimed = run.preparing.as_nanos() as f64;
        let user_and_system = exit.account.as_ref().map(|account| {
            let user = account.time.saturating_sub(account.system_time);
            [user, account.system_time].map(|time| time.as_nanos() as f64)
        });
        if let Some(round) = self.rounds.last_mut() {
            round.push((sample, user_and_system));
        }
        Ok(sample)
    }
}

/// Runs a set-up, a preparation or a clean-up for the benchmark `id`. Dropping the process ends
/// whatever it left running.
pub(crate) fn run_hook(
    what: &str,
    line: &ShellLine,
    id: &str,
    limit: Duration,
) -> Result<Process, Fault> {
    let mut process = start(line.command().stdin(Stdio::null()), true, id, limit)?;
    let cause = match process.finish().map_err(Fault::from) {
        Ok((exit, _)) if exit.status.success() => return Ok(process),
        Ok((exit, _)) => format!("ended with {}", exit.status),
        Err(Fault::Failed(cause)) => format!("didn't finish: {cause}"),
        Err(fatal) => return Err(fatal),
    };
    let fault = Fault::Failed(format!("its {what} {cause}"));
    Err(shown(id, fault, &mut process))
}

fn start(
    command: &mut Command,
    logs_output: bool,
    id: &str,
    limit: Duration,
) -> Result<Process, Error> {
    Process::start_logging(command, logs_output, limit).map_err(|cause| {
        let program = escape::excerpt(&command.get_program().to_string_lossy());
        let id = escape::terminal(id);
        Error::input(format!("{id}: cannot run `{program}`: {cause}"))
    })
}

fn open(path: &Path) -> Result<File, Error> {
    let fault =
        |cause: io::Error| Error::file(path, format!("cannot read it for --stdin: {cause}"));
    match path.metadata().map_err(fault)?.is_file() {
        true => File::open(path).map_err(fault),
        false => Err(Error::file(
            path,
            "--stdin needs an ordinary file, since every run reads it from the start",
        )),
    }
}

/// Prints a failure with the end of the process's errors. Those are never stored, as they may name
/// a home folder.
fn shown(id: &str, fault: Fault, process: &mut Process) -> Fault {
    if let Fault::Failed(cause) = &fault {
        let log = process.log();
        let lines = Vec::from_iter(log.lines().filter(|line| !line.trim().is_empty()));
        let saying = if lines.is_empty() { "" } else { ", saying:" };
        say!("{} failed: {cause}{saying}", escape::terminal(id));
        for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            let cut = line.char_indices().nth_back(SHOWN_CHARACTERS);
            let end = cut.map_or((*line).into(), |(at, _)| format!("…{}", &line[at..]));
            say!("    {}", escape::terminal(&end.replace('\t', "    ")));
        }
    }
    fault
}

impl Runner for Program {
    /// A program is as warm in its second run as it will ever be, so this has no length.
    fn long_run(&mut self, _: Duration) -> Result<LongRun, Fault> {
        // These runs are no part of the round before them.
        self.rounds.push(Vec::new());
        let mut samples = vec![self.run_whole(true)?];
        let way = match (self.options.in_turns, &self.launch.prepare) {
            (false, _) => Way::Whole,
            // A preparation may change the files of a rival that is stopped halfway.
            (true, Some(_)) => Way::Apart,
            (true, None) => Way::InTurns,
        };
        if way != Way::Whole {
            samples.push(self.run_whole(false)?);
        }
        let bytes = self.peak_bytes.unwrap_or(0).saturating_sub(BARE_BYTES);
        Ok(LongRun {
            samples,
            way,
            bytes,
        })
    }

    fn start(&mut self, _: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        self.rounds.push(Vec::new());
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
            None => self.program.begin(false)?,
        };
        let ended = run.process.run(Some(self.slice));
        match ended.map_err(|why| shown(&self.program.id, why.into(), &mut run.process))? {
            Some((exit, sample)) => self.program.judge(run, &exit, sample).map(Some),
            None => {
                self.run = Some(run);
                Ok(None)
            }
        }
    }
}
