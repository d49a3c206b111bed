//! The ways in which a calibration times a workload: as a study does, with a rule switched off, or
//! in a plain loop.

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::workloads;
use crate::measure::method::Method;
use crate::measure::runner::{Fault, Round, Runner, Running, Runs};
use crate::measure::runners::worker::Worker;
use crate::measure::sample::{LongRun, Sample};
use crate::os::Pinned;
use crate::results::model::Way;

/// A plain loop goes round so many items, which no processor learns, for this long in a round.
const POOL_ITEMS: u64 = 500_000;
const LOOP: Duration = Duration::from_millis(250);

pub(super) type Work = fn(&[u64]) -> u64;

#[derive(Clone)]
pub(super) enum Trial {
    Study(Box<Worker>),
    /// On each of these cores in turn, and not on the quietest.
    AnyCore(Box<Worker>, Vec<usize>),
    /// In this process, by the clock.
    PlainLoop(Work, Rc<[Vec<u64>]>),
}

impl Trial {
    pub(super) fn plain_loop(work: Work, size: u64) -> Self {
        let pool = (0..POOL_ITEMS / size).map(|seed| workloads::random(size, seed));
        Self::PlainLoop(work, pool.collect())
    }
}

/// Goes round the pool a whole number of times.
fn plain_loop(work: Work, pool: &[Vec<u64>], length: Duration) -> Sample {
    let (started, mut calls) = (Instant::now(), 0);
    while started.elapsed() < length {
        for input in pool {
            black_box(work(black_box(input)));
        }
        calls += pool.len() as u64;
    }
    Sample::by_the_clock(calls, started.elapsed().as_nanos() as f64)
}

impl Runner for Trial {
    fn long_run(&mut self, length: Duration) -> Result<LongRun, Fault> {
        match self {
            Self::Study(worker) | Self::AnyCore(worker, _) => worker.long_run(length),
            Self::PlainLoop(work, pool) => Ok(LongRun {
                samples: vec![plain_loop(*work, pool, length)],
                way: Way::Whole,
                bytes: 0,
            }),
        }
    }

    fn start(&mut self, round: Round, method: &Method) -> Result<Box<dyn Running + '_>, Fault> {
        match self {
            Self::Study(worker) => worker.start(round, method),
            Self::AnyCore(worker, cores) => {
                let _pinned = Pinned::to(cores.iter().copied().cycle().nth(round.index));
                worker.start(round, method)
            }
            Self::PlainLoop(work, pool) => Ok(Runs::new(1, || Ok(plain_loop(*work, pool, LOOP)))),
        }
    }
}
