//! Measures whole programs.

use std::io;
use std::process::{Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::lineup::{self, LONGEST_WHOLE};
use super::os::{self, Exit, Pinned};
use super::probe::{Answer, AnswerWriter, Probe};
use super::quiet::Lookout;
use super::tether::{Tether, Tethered};
use super::turns::{self, Contestant, Pace};
use crate::text::units;

/// A short program is run up to this often in a visit, which keeps the median.
const MOST_RUNS: u32 = 5;
/// The peak memory of a program that has no data.
const BARE_BYTES: u64 = 2 << 20;

#[derive(Clone)]
pub(crate) struct Program {
    /// The executable, then its arguments.
    pub words: Vec<String>,
    pub limit: Duration,
    /// Whether every run's output is read and must be the first one's.
    pub checks_output: bool,
    pub probe: Probe,
}

#[derive(Debug)]
pub(crate) enum Fault {
    CannotStart(io::Error),
    /// `reason` is fit to store. `complaint`, from its standard error, may hold a path.
    Failed {
        reason: String,
        complaint: String,
    },
    OutputChanged(Answer),
}

impl Program {
    /// Runs it once, alone, for its output, its memory and its habits.
    pub(crate) fn verify(
        words: Vec<String>,
        limit: Duration,
        checks_output: bool,
    ) -> Result<Self, Fault> {
        let mut program = Self {
            words,
            limit,
            checks_output,
            probe: Probe::default(),
        };
        let tether = Tether::new().map_err(Fault::CannotStart)?;
        let mut command = program.command();
        os::system().isolate_memory(&mut command);
        let mut run = Run::start(command.stderr(Stdio::piped()), &tether)?;
        let complaint = run.child.stderr.take().map(drain);
        let exit = run.finish(limit);
        // Whatever it left running would hold the pipes open.
        drop(tether);
        let exit = exit.map_err(|fault| match fault {
            Fault::Failed { reason, .. } => Fault::Failed {
                reason,
                complaint: collect(complaint).excerpt,
            },
            other => other,
        })?;
        program.probe = describe(&exit, exit.at - run.started);
        program.probe.answer = collect(run.output.take());
        Ok(program)
    }

    /// How often a visit runs it.
    pub(crate) fn runs(&self) -> u32 {
        (LONGEST_WHOLE.div_duration_f64(self.probe.warm) as u32).clamp(1, MOST_RUNS)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        let output = if self.checks_output {
            Stdio::piped()
        } else {
            Stdio::null()
        };
        command
            .args(&self.words[1..])
            .stdin(Stdio::null())
            .stdout(output)
            .stderr(Stdio::null());
        command
    }

    /// The length of its turns, if it is charged its processor time and so can be stopped.
    fn slice(&self) -> Option<Duration> {
        lineup::slice(&self.probe).filter(|_| self.probe.warm > 2 * LONGEST_WHOLE)
    }

    fn pace(&self, is_stoppable: bool) -> Pace {
        let length = self.probe.expected();
        match (self.runs(), self.slice()) {
            (1, Some(slice)) if is_stoppable => Pace::Sliced { length, slice },
            (1, _) => Pace::Whole,
            (runs, _) => Pace::Samples(runs),
        }
    }
}

/// How programs are timed here, in words.
pub(crate) fn method() -> String {
    let short = format!("the median of up to {MOST_RUNS} runs by the clock");
    match os::system().can_slice() {
        true => format!(
            "{short}, or for a long program that neither waits nor uses several cores, its processor time {}",
            lineup::method()
        ),
        false => format!("{short}, each whole"),
    }
}

fn describe(exit: &Exit, wall: Duration) -> Probe {
    let mut probe = Probe {
        cold: wall,
        warm: wall,
        waits: true,
        uses_cores: true,
        ..Probe::default()
    };
    if let Some(account) = &exit.account {
        let idle = wall.saturating_sub(account.main_thread_time + account.queued);
        probe.uses_cores = account.main_thread_time < account.time.mul_f64(0.99);
        // Ending is one wait.
        probe.waits = account.waits > 1 && idle > wall / 50;
        probe.peak_bytes = Some(account.peak_bytes);
        probe.used_bytes = account.peak_bytes.saturating_sub(BARE_BYTES);
        if probe.can_be_sliced() {
            probe.warm = account.time;
        }
    }
    probe
}

/// Adds a time to each rival's visits, or returns the first fault and whose it is.
pub(crate) fn visit(
    rivals: &mut [&mut Program],
    lookout: &mut Lookout,
) -> Result<(), (usize, Fault)> {
    let tether = Tether::new().map_err(|cause| (0, Fault::CannotStart(cause)))?;
    let probes = Vec::from_iter(rivals.iter().map(|program| &program.probe));
    let together = probes.iter().filter_map(|probe| probe.peak_bytes).sum();
    let take_turns = rivals.len() > 1 && crate::memory::can_hold(together);
    // Nothing tells whether programs share their code, and much of their memory is never read.
    let pace = |program: &Program| {
        program.pace(take_turns && !lineup::goes_apart(&program.probe, &probes, true))
    };
    let (all_cores, core) = (os::system().cores(), lookout.core());
    let runner = |program| Runner {
        program,
        tether: &tether,
        all_cores: &all_cores,
        pace: pace(program),
        run: None,
        samples: Vec::new(),
        outputs: Vec::new(),
    };
    let mut runners: Vec<Runner> = rivals.iter().map(|program| runner(program)).collect();
    let pinned = Pinned::to(core.as_slice());
    let times = turns::take_turns(&mut runners)?;
    drop(pinned);

    let outputs: Vec<_> = runners.into_iter().map(|runner| runner.outputs).collect();
    drop(tether);
    for (index, outputs) in outputs.into_iter().enumerate() {
        let mut answers = outputs.into_iter().map(|output| collect(Some(output)));
        if let Some(answer) = answers.find(|answer| *answer != rivals[index].probe.answer) {
            return Err((index, Fault::OutputChanged(answer)));
        }
    }
    for (program, time) in rivals.iter_mut().zip(times) {
        program.probe.visits.push(time);
    }
    Ok(())
}

struct Runner<'a> {
    program: &'a Program,
    tether: &'a Tether,
    all_cores: &'a [usize],
    pace: Pace,
    /// A run that is stopped between turns.
    run: Option<Run>,
    samples: Vec<f64>,
    outputs: Vec<JoinHandle<Answer>>,
}

impl Contestant for Runner<'_> {
    type Fault = Fault;

    fn pace(&self) -> Pace {
        self.pace
    }

    fn take_turn(&mut self, is_displaced: bool) -> Result<Option<Vec<f64>>, Fault> {
        let program = self.program;
        let mut run = match self.run.take() {
            Some(run) => {
                turns::resume(&run.child, is_displaced);
                run
            }
            None => {
                // A child starts on the cores that we have.
                let _unpinned = program.probe.uses_cores.then(|| Pinned::to(self.all_cores));
                Run::start(&mut program.command(), self.tether)?
            }
        };
        let exit = match self.pace {
            Pace::Sliced { slice, .. } => run.wait(slice, program.limit)?,
            _ => Some(run.finish(program.limit)?),
        };
        let Some(exit) = exit else {
            os::system().set_stopped(&run.child, true);
            self.run = Some(run);
            return Ok(None);
        };
        let time = match exit.account {
            Some(account) if program.slice().is_some() => account.time,
            _ => exit.at - run.started,
        };
        self.samples.push(time.as_nanos() as f64);
        self.outputs.extend(run.output.take());
        Ok((self.samples.len() == program.runs() as usize).then(|| self.samples.clone()))
    }
}

/// One process.
struct Run {
    child: Tethered,
    started: Instant,
    waited: Duration,
    output: Option<JoinHandle<Answer>>,
}

impl Run {
    fn start(command: &mut Command, tether: &Tether) -> Result<Self, Fault> {
        let started = Instant::now();
        let mut child = tether.spawn(command).map_err(Fault::CannotStart)?;
        let output = child.stdout.take().map(drain);
        Ok(Self {
            child,
            started,
            waited: Duration::ZERO,
            output,
        })
    }

    fn finish(&mut self, limit: Duration) -> Result<Exit, Fault> {
        loop {
            if let Some(exit) = self.wait(limit.min(Duration::from_secs(1)), limit)? {
                return Ok(exit);
            }
        }
    }

    fn wait(&mut self, patience: Duration, limit: Duration) -> Result<Option<Exit>, Fault> {
        let failed = |reason| Fault::Failed {
            reason,
            complaint: String::new(),
        };
        let began = Instant::now();
        let exit = os::system()
            .wait(&mut self.child, patience)
            .map_err(Fault::CannotStart)?;
        self.waited += began.elapsed().min(patience);
        match exit {
            Some(exit) if !exit.status.success() => {
                Err(failed(format!("it ended with {}", exit.status)))
            }
            None if self.waited >= limit => Err(failed(format!(
                "it was ended at the time limit of {}",
                units::time(limit.as_nanos() as f64)
            ))),
            exit => Ok(exit),
        }
    }
}

fn drain(mut pipe: impl io::Read + Send + 'static) -> JoinHandle<Answer> {
    thread::spawn(move || {
        let mut writer = AnswerWriter::default();
        let _ = io::copy(&mut pipe, &mut writer);
        writer.finish()
    })
}

fn collect(reader: Option<JoinHandle<Answer>>) -> Answer {
    reader
        .and_then(|reader| reader.join().ok())
        .unwrap_or_default()
}
