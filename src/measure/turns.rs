//! One round of one group of rivals.

use std::time::{Duration, Instant};

use super::rival::Rival;
use super::runner::{Fault, Round, Runner, Running};
use super::sample::Sample;
use crate::os::Pinned;
use crate::results::model::Way;

/// Who follows whom in a round.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    ByLot,
    /// Forwards or backwards, by lot. Where only neighbours are compared, they so meet the same machine.
    #[cfg(feature = "notebook")]
    InLine,
}

/// A rival's part in a round.
struct Entry<'a> {
    rival: usize,
    running: Box<dyn Running + 'a>,
    turns_taken: u32,
    sample: Option<Sample>,
    spent: Duration,
}

/// A fault, and whose it is.
type Blame = (usize, Fault);

/// Times the rivals, and returns each one's index, its sample and what that cost.
///
/// Those that can take turns do, on `core`. Each of the others runs undisturbed, just before or after.
pub(super) fn play<'a, R: Runner + ?Sized + 'a>(
    rivals: impl IntoIterator<Item = (usize, &'a mut Rival<R>)>,
    index: usize,
    order: Order,
    core: Option<usize>,
) -> Result<Vec<(usize, Sample, Duration)>, Blame> {
    let mut rivals = Vec::from_iter(rivals);
    let round = Round {
        index,
        rivals: rivals.len(),
    };
    if order == Order::ByLot {
        fastrand::shuffle(&mut rivals);
    } else if fastrand::bool() {
        rivals.reverse();
    }
    let (in_turns, others): (Vec<_>, Vec<_>) =
        (rivals.into_iter()).partition(|(_, rival)| rival.method.way == Way::InTurns);
    let mut parties = Vec::from_iter(others.into_iter().map(|rival| vec![rival]));
    parties.insert(fastrand::usize(..=parties.len()), in_turns);

    let mut finished = Vec::new();
    for party in parties {
        let is_whole = |(_, rival): &(_, &mut Rival<R>)| rival.method.way == Way::Whole;
        // A process starts on the cores that we have.
        let _pinned = Pinned::to(core.filter(|_| !party.iter().any(is_whole)));
        let start = |(index, rival)| Entry::start(index, rival, round);
        let mut entries = party
            .into_iter()
            .map(start)
            .collect::<Result<Vec<_>, _>>()?;
        take_turns(&mut entries, order)?;
        finished.extend(entries);
    }
    let check = |mut entry: Entry| {
        entry.step(|running| running.check())?;
        let sample = entry.sample.expect("it has had its last turn");
        Ok((entry.rival, sample, entry.spent))
    };
    finished.into_iter().map(check).collect()
}

/// A rival with more turns has them more often, so that all span the same time. The order decides the rest.
fn take_turns(entries: &mut [Entry], order: Order) -> Result<(), Blame> {
    let count = entries.len() as f64;
    let moment = |(place, entry): (usize, &Entry)| {
        let within_lap = match order == Order::ByLot {
            true => fastrand::f64(),
            false => place as f64 / count,
        };
        match entry.sample {
            None => (f64::from(entry.turns_taken) + within_lap) / entry.running.turns(),
            Some(_) => f64::INFINITY,
        }
    };
    let mut moments = Vec::from_iter(entries.iter().enumerate().map(moment));
    while let Some(next) = (0..entries.len())
        .filter(|&index| moments[index].is_finite())
        .min_by(|&a, &b| moments[a].total_cmp(&moments[b]))
    {
        let entry = &mut entries[next];
        entry.sample = entry.step(|running| running.take_turn())?;
        entry.turns_taken += 1;
        moments[next] = moment((next, entry));
    }
    Ok(())
}

impl<'a> Entry<'a> {
    fn start<R: Runner + ?Sized>(
        index: usize,
        rival: &'a mut Rival<R>,
        round: Round,
    ) -> Result<Self, Blame> {
        let started = Instant::now();
        let running = rival.runner.start(round, &rival.method);
        Ok(Self {
            rival: index,
            running: running.map_err(|fault| (index, fault))?,
            turns_taken: 0,
            sample: None,
            spent: started.elapsed(),
        })
    }

    fn step<T>(
        &mut self,
        step: impl FnOnce(&mut dyn Running) -> Result<T, Fault>,
    ) -> Result<T, Blame> {
        let started = Instant::now();
        let outcome = step(&mut *self.running);
        self.spent += started.elapsed();
        outcome.map_err(|fault| (self.rival, fault))
    }
}
