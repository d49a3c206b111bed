//! Runs an unchanged criterion benchmark. Each turn is a short run of its own.

pub(crate) mod command_line;

use std::cmp::min_by;
use std::path::Path;
use std::time::Duration;

use super::Executable;
use crate::error::Error;
use crate::import;
use crate::measure::constants::{RARE_CALLS, SAMPLES, SINGLE_CALLS};
use crate::measure::method::Method;
use crate::measure::process::Trouble;
use crate::measure::runner::{Fault, Round, Runner, Running, Runs};
use crate::measure::sample::{LongRun, Sample};
use crate::results::model::Way;
use command_line::Selector;

/// The warm-up and the measuring time of a short run.
const SHORT: [Duration; 2] = [Duration::from_millis(3), Duration::from_millis(10)];
/// A short run that takes this much longer than listing did has slow calls, or a group's own times.
const OVERRUN: Duration = Duration::from_millis(300);
/// A long run has up to so many samples, among which a rare, dear call stands out.
const MOST_SAMPLES: u32 = 1000;

/// How criterion is told how long to run.
#[derive(Clone, Copy, PartialEq)]
enum Flags {
    Times,
    /// All that versions before 0.4 take.
    WholeSeconds,
    /// `--quick` doubles the calls until 100 ms have passed, whatever times a group sets.
    Quick,
}

/// What a command decides about its criterion benchmarks.
#[derive(Clone)]
pub(crate) struct Settings {
    /// The user's own flags, each with its value in the same word. They replace ours.
    pub given: Vec<String>,
    /// Whether a benchmark may run more briefly than its group asks.
    pub may_hurry: bool,
    /// A round has as many short runs as fit in this.
    pub round: Duration,
    /// The longest that a short run may take, beyond 50 times its first.
    pub limit: Duration,
}

#[derive(Clone)]
pub(crate) struct Criterion {
    executable: Executable,
    selector: Selector,
    settings: Settings,
    flags: Flags,
    /// What its process takes to start and end.
    startup: Sample,
    short_run: Option<Duration>,
}

/// The benchmarks that the `filter` arguments select in a bench target, each with its id.
pub(crate) fn list(
    executable: &Executable,
    filter: &[String],
    settings: &Settings,
) -> Result<Vec<(String, Criterion)>, Fault> {
    let mut any = Criterion {
        executable: executable.clone(),
        selector: Selector::Prefix(String::new()),
        settings: settings.clone(),
        flags: Flags::Times,
        startup: Sample::default(),
        short_run: None,
    };
    let list = |any: &Criterion| {
        let arguments = [&any.arguments(SHORT, SAMPLES), filter].concat();
        command_line::list(executable, &arguments, folder()?.path())
    };
    let selectors;
    (selectors, any.startup) = list(&any).or_else(|_| {
        any.flags = Flags::WholeSeconds;
        list(&any)
    })?;
    let mut ids = Vec::new();
    for selector in selectors {
        if let Selector::Id(id) = selector {
            ids.push(id);
            continue;
        }
        // Only its results have a long id in full.
        let (home, some) = (
            folder()?,
            Criterion {
                selector,
                ..any.clone()
            },
        );
        some.run_briefly_into(home.path())?;
        let results = import::criterion_folder(home.path())?;
        ids.extend(results.measurements().map(|timed| timed.id.clone()));
    }
    let with_runner = |id: String| {
        let selector = Selector::Id(id.clone());
        (
            id,
            Criterion {
                selector,
                ..any.clone()
            },
        )
    };
    Ok(ids.into_iter().map(with_runner).collect())
}

fn folder() -> Result<tempfile::TempDir, Error> {
    tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))
}

/// One process: criterion's samples, and its whole life.
struct Run {
    samples: Vec<Sample>,
    life: Sample,
}

impl Criterion {
    /// Makes one short run, whose files stay in `home`.
    pub(crate) fn run_briefly_into(&self, home: &Path) -> Result<(), Fault> {
        let arguments = self.arguments(SHORT, SAMPLES);
        let life = command_line::run(
            &self.executable,
            &self.selector,
            &arguments,
            home,
            Duration::MAX,
        );
        Ok(life.map(drop)?)
    }

    fn arguments(&self, [warm_up, measuring]: [Duration; 2], samples: u32) -> Vec<String> {
        let seconds = |time: Duration| match self.flags {
            Flags::WholeSeconds => time.as_secs_f64().ceil(),
            _ => time.as_secs_f64(),
        };
        let ours = match self.flags {
            // The level is how far its last two samples may differ. If they may not, it uses all its time.
            Flags::Quick if warm_up > SINGLE_CALLS => vec![
                "--quick".into(),
                "--significance-level=1e-9".into(),
                format!("--measurement-time={}", seconds(warm_up + measuring)),
            ],
            Flags::Quick => vec!["--quick".into(), "--significance-level=0.5".into()],
            Flags::Times | Flags::WholeSeconds => vec![
                format!("--warm-up-time={}", seconds(warm_up)),
                format!("--measurement-time={}", seconds(measuring)),
                format!("--sample-size={samples}"),
            ],
        };
        let given = &self.settings.given;
        let name = |flag: &String| flag.split('=').next().map(String::from);
        let ours = ours
            .into_iter()
            .filter(|flag| !given.iter().any(|own| name(own) == name(flag)));
        // Nobody reads its statistics or plots.
        let no_analysis = ["--nresamples=10", "--noplot"].map(String::from);
        ours.chain(given.iter().cloned())
            .chain(no_analysis)
            .collect()
    }

    fn run(&self, times: [Duration; 2], samples: u32, limit: Duration) -> Result<Run, Trouble> {
        let home = folder().map_err(|error| Trouble::Other(error.into()))?;
        let arguments = self.arguments(times, samples);
        let life = command_line::run(
            &self.executable,
            &self.selector,
            &arguments,
            home.path(),
            limit,
        )?;
        let samples = import::criterion_samples(home.path())
            .map_err(|cause| Trouble::Other(Fault::Failed(cause.into())))?;
        let sample = |(calls, time): (f64, f64)| Sample::by_the_clock(calls as u64, time);
        Ok(Run {
            samples: samples.into_iter().map(sample).collect(),
            life,
        })
    }

    /// The first short run, which finds the flags that keep it short.
    fn first_run(&mut self) -> Result<Run, Trouble> {
        let (startup, limit) = (self.startup.length(), self.settings.limit);
        if self.settings.may_hurry && self.flags == Flags::Times {
            match self.run(SHORT, SAMPLES, 2 * startup + OVERRUN) {
                Err(Trouble::Overran(_)) => self.flags = Flags::Quick,
                ended => return ended,
            }
            let quick = self.run(SHORT, SAMPLES, limit)?;
            // `--quick` counts a closure's set-up towards its 100 ms, and then times a few cold calls.
            let timed = quick.samples.iter().sum::<Sample>().length();
            if quick.life.length().saturating_sub(startup) < (10 * timed).max(2 * SINGLE_CALLS) {
                return Ok(quick);
            }
            self.flags = Flags::Times;
        }
        self.run(SHORT, SAMPLES, limit)
    }

    /// A run of about `length`, after a sample that stands for the warm-up, which criterion hides.
    /// None where it can't be made any longer than the `short` one.
    fn longer_run(&self, short: &Run, length: Duration) -> Result<Option<Run>, Trouble> {
        let timing = short.life.length().saturating_sub(self.startup.length());
        let is_quick = self.flags == Flags::Quick;
        if is_quick && timing >= length / 2 {
            return Ok(None);
        }
        let samples =
            ((length / 2).div_duration_f64(timing / SAMPLES) as u32).clamp(SAMPLES, MOST_SAMPLES);
        // Disturbances only add time, while code that is still cold is slow in every short run.
        let mut first: Sample = short.samples.iter().sum();
        for _ in 0..(OVERRUN.div_duration_f64(short.life.length()) as u32).min(2) {
            let again = self.run(SHORT, SAMPLES, self.limit())?.samples.iter().sum();
            first = min_by(first, again, |a, b| {
                a.time(Way::Whole).total_cmp(&b.time(Way::Whole))
            });
        }
        first.untimed = (length / 2).as_nanos() as f64;
        let patience = match is_quick {
            true => 8 * length + 4 * short.life.length(),
            false => self.limit(),
        };
        let mut long = match self.run([length / 2; 2], samples, patience) {
            // Its group asks for more time than a long run has.
            Err(Trouble::Overran(_)) if is_quick => return Ok(None),
            ended => ended?,
        };
        // These come after the warm-up, so a trend among them is only the machine.
        fastrand::shuffle(&mut long.samples);
        long.samples.insert(0, first);
        Ok(Some(long))
    }

    fn limit(&self) -> Duration {
        (self.settings.limit).saturating_add(50 * self.short_run.unwrap_or_default())
    }

    fn runs_a_round(&self) -> u32 {
        let fitting = (self.settings.round).div_duration_f64(self.short_run.unwrap_or_default());
        (fitting as u32).clamp(1, SAMPLES)
    }
}

impl Runner for Criterion {
    fn long_run(&mut self, length: Duration) -> Result<LongRun, Fault> {
        let short = match self.short_run {
            None => self.first_run()?,
            Some(_) => self.run(SHORT, SAMPLES, self.limit())?,
        };
        self.short_run = Some(short.life.length());
        // Nothing is read from the parts of a short run: they differ by noise alone.
        let long = self.longer_run(&short, length)?.unwrap_or(Run {
            samples: vec![short.samples.iter().sum()],
            ..short
        });
        // Every start has waits and children of its own, such as `gnuplot --version`.
        let at_startup = 2.0 * self.startup.elsewhere + SINGLE_CALLS.as_nanos() as f64 / 4.0;
        let share = (long.life.elsewhere - at_startup).max(0.0) / long.life.wall;
        let with_share = |sample: Sample| Sample {
            elsewhere: sample.wall * share,
            ..sample
        };
        Ok(LongRun {
            bytes: 0,
            samples: Vec::from_iter(long.samples.into_iter().map(with_share)),
            way: if self.runs_a_round() > 1 {
                Way::InTurns
            } else {
                Way::Apart
            },
        })
    }

    fn start(&mut self, _: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        let of_rare_calls =
            Duration::from_nanos((method.time() * method.least_calls as f64) as u64);
        // criterion sizes its samples by the warm-up, so that holds a rare call too, and ends anywhere.
        let to_a_rare_call = of_rare_calls.mul_f64((1.0 + fastrand::f64()) / RARE_CALLS as f64);
        let times = [
            SHORT[0].max(method.warm_up.length()).max(to_a_rare_call),
            SHORT[1].max(of_rare_calls),
        ];
        let runs = if times == SHORT {
            self.runs_a_round()
        } else {
            1
        };
        Ok(Runs::new(runs, move || {
            Ok(self.run(times, SAMPLES, self.limit())?.samples.iter().sum())
        }))
    }
}
