//! The numbers that decide how a benchmark is timed, each with its reason.

use std::ops::RangeInclusive;
use std::time::Duration;

const fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

// Calls.

/// Inputs are made in batches whose calls take this long, so that reading the clock adds about 1%.
pub(crate) const BATCH: Duration = Duration::from_micros(2);
/// A batch also stops growing at this time to make it, or at so many bytes, so it stays in the cache.
pub(crate) const LONGEST_MAKING: Duration = Duration::from_micros(10);
pub(crate) const BATCH_BYTES: usize = 16 << 10;
/// The scheduler's accounts take microseconds to read, so they are read this often.
pub(crate) const STRETCH: Duration = Duration::from_micros(100);

// The long run.

/// A cost that comes at least this often is counted.
pub(crate) const HORIZON: Duration = milliseconds(50);
/// At its shortest it holds four horizons, and at its longest three warm-ups of 0.5 s.
pub(crate) const LONG_RUN: RangeInclusive<Duration> = milliseconds(200)..=milliseconds(1500);
/// A long run that can't be this long would miss such a warm-up anyway, and has the shortest length.
pub(crate) const WARM_UP_RUN: Duration = milliseconds(1100);
/// The part of a budget that long runs share. The rest is for rounds.
pub(crate) const LONG_RUNS_SHARE: f64 = 0.25;
/// Answers are verified on this many seeds, or on as many as fit in [`VERIFYING`].
pub(crate) const VERIFIED_SEEDS: u64 = 8;
/// Enough for all the seeds of a short call, and no second call of a long one.
pub(crate) const VERIFYING: Duration = milliseconds(50);
/// A metric is taken on this many, whatever they cost, so that all rivals have the same seeds and an interval.
pub(crate) const METRIC_SEEDS: u64 = 5;
/// A stretch whose speed is off by this factor is not warm yet. The machine alone seldom does that twice.
pub(crate) const COLD: f64 = 1.3;
/// A sample that is this much slower than most holds a rare, dear call. The machine alone swings by 2.
pub(crate) const DEAR: f64 = 2.5;
/// A cost under this share of the time is ignored: rare calls, waiting, or the work of other threads.
pub(crate) const NEGLIGIBLE: f64 = 0.03;

// Rounds.

/// A machine changes speed within tens of milliseconds, so rivals' turns must lie closer than that.
pub(crate) const TURN: Duration = Duration::from_micros(500);
/// The fewest that criterion takes. More rounds are worth more than more samples.
pub(crate) const SAMPLES: u32 = 10;
/// A longer call is timed singly, as often as fits in [`SINGLE_CALLS`], which [`SAMPLES`] would exceed.
pub(crate) const LONGEST_SAMPLED: Duration = milliseconds(2);
pub(crate) const SINGLE_CALLS: Duration = milliseconds(20);
/// A long call is stopped after this, for a rival's turn. Refilling 1 MiB of cache is little beside it.
pub(crate) const SLICE: Duration = milliseconds(20);
/// A rival with more data runs apart, since the last level of cache is slow to win back.
pub(crate) const MOST_BYTES_IN_TURNS: u64 = 1 << 20;
/// So does one whose set-up keeps more. A new input is warm, but rivals' turns push a lasting structure out of the caches.
pub(crate) const MOST_SET_UP_BYTES_IN_TURNS: f64 = 32_768.0;
/// A rival with more ends before the next one starts, so that a round needs no more memory than a call.
pub(crate) const MOST_WAITING_BYTES: u64 = 256 << 20;
/// A shorter call always follows an untimed one, which pays for the heap's first page faults.
pub(crate) const ALWAYS_WARMED: Duration = milliseconds(100);
/// A round holds about this many of a benchmark's rare calls, so that one more or less matters little.
pub(crate) const RARE_CALLS: u64 = 4;
/// Rounds that are off from two long runs by this factor have missed something.
pub(crate) const DISAGREEMENT: f64 = 1.6;

// A run.

/// The fewest rounds that give an interval worth printing.
pub(crate) const FEWEST_ROUNDS: usize = 3;
/// Fewer rounds may all have met lucky link orders, and look more precise than they are.
pub(crate) const FEWEST_SETTLED_ROUNDS: usize = 10;
/// A half-width that finds a change of 3% nine times in ten.
pub(crate) const PRECISION: f64 = 0.015;
/// Rivals whose rounds cost more than this factor apart needn't have equally many.
pub(crate) const UNLIKE_COST: f64 = 4.0;
/// A round without turns is about this many times as noisy, and so is worth repeating more.
pub(crate) const NOISE_WITHOUT_TURNS: f64 = 2.0;
/// Where rounds have one link order, a claim needs this lead. Most loops move less with their address.
pub(crate) const LAYOUT_MARGIN: f64 = 0.1;
/// How many percent two builds may differ by through code layout alone, with a link order for each round.
#[cfg(feature = "notebook")]
pub(crate) const RELINKED_BUILDS_MARGIN: f64 = 2.0;
/// The same, where each build has one link order.
#[cfg(feature = "notebook")]
pub(crate) const FIXED_BUILDS_MARGIN: f64 = 5.0;
