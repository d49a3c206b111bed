//! Decides, from their probes, which rivals take turns and how.
//!
//! Data that only the last level of cache holds is lost during a rival's turn, and takes tens of
//! milliseconds to win back. No amount of untimed reading restores just what the call would have kept.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::probe::{LONGEST_WARMED, Probe};
use super::protocol::WarmUp;

/// A shorter call is never stopped.
pub(super) const LONGEST_WHOLE: Duration = Duration::from_millis(40);
/// How long a longer one runs before it is. Short turns are the more precise, but each costs the call
/// its caches, so they grow with its data.
const SLICES: RangeInclusive<Duration> = Duration::from_millis(15)..=Duration::from_millis(120);
const SLICE_FOR_A_MIB: Duration = Duration::from_millis(60);
/// Less is soon fetched again. Of more, a shared cache holds only the busiest part.
const CACHED_BYTES: RangeInclusive<u64> = 1 << 20..=16 << 20;
/// Rivals are alike if their memory and their probed times are within these factors. One spell may be
/// twice as fast as the next.
const LIKE_MEMORY: f64 = 1.25;
const LIKE_TIME: f64 = 2.0;
/// From this size on, glibc maps a block for the first call and grows the heap for the second. Only
/// the third finds its pages ready, as every sample of a short call does.
const MAPPED_BYTES: u64 = 128 << 10;
const MOST_COPIES: u32 = 4;
/// A rival's copies take no longer than this together. By then they have met many spells.
const COPIES_TIME: Duration = Duration::from_millis(1500);

/// How much a call stands to lose in a rival's turn.
#[derive(PartialEq)]
enum Data {
    Light,
    Cached,
    Large,
}

/// Whether it is timed undisturbed. Twins lose as much as each other in turns, and need the
/// precision. Looking alike isn't enough: a sweep and a search of one table can, and lose unequally.
pub(super) fn goes_apart(probe: &Probe, rivals: &[&Probe], may_be_twins: bool) -> bool {
    let is_within = |factor: f64, a: f64, b: f64| a.max(b) <= factor * a.min(b);
    let is_alike = |rival: &&Probe| {
        is_within(
            LIKE_MEMORY,
            probe.used_bytes as f64,
            rival.used_bytes as f64,
        ) && is_within(
            LIKE_TIME,
            probe.warm.as_secs_f64(),
            rival.warm.as_secs_f64(),
        )
    };
    match data(probe) {
        Data::Light => false,
        Data::Cached => !(may_be_twins && rivals.iter().all(is_alike)),
        Data::Large => rivals.iter().any(|rival| data(rival) != Data::Large),
    }
}

/// The length of its turns, if it is to be stopped and continued.
pub(super) fn slice(probe: &Probe) -> Option<Duration> {
    let wanted = SLICE_FOR_A_MIB.mul_f64(probe.used_bytes as f64 / f64::from(1 << 20));
    is_stoppable(probe).then(|| wanted.clamp(*SLICES.start(), *SLICES.end()))
}

/// What makes a single call as warm as its rivals' samples. A long one with little data needs only its
/// code and its statics made ready, which `primer` does in a fraction of the time.
pub(super) fn warm_up(probe: &Probe, primer: Option<&str>) -> WarmUp {
    let is_light = probe
        .bytes_on_one_core()
        .is_some_and(|bytes| bytes < *CACHED_BYTES.start());
    if primer.is_some() && is_light && probe.warm > LONGEST_WARMED && !probe.starts_slowly() {
        return WarmUp {
            primer: primer.map(String::from),
            ..WarmUp::default()
        };
    }
    let maps_memory = probe.peak_bytes.is_some_and(|bytes| bytes >= MAPPED_BYTES);
    WarmUp {
        primer: None,
        calls: 1 + u32::from(maps_memory),
        ends_in_its_turn: probe.warm <= LONGEST_WHOLE,
    }
}

/// How many short calls it takes to fetch its data back.
pub(super) fn calls_if_cold(probe: &Probe) -> u32 {
    match data(probe) {
        Data::Light => 2,
        Data::Cached | Data::Large => 10,
    }
}

/// How many processes time it in one visit. One call meets few of the machine's spells, and beside
/// much slower rivals some more cost little.
pub(super) fn copies(probe: &Probe, rivals: &[&Probe]) -> u32 {
    if probe.is_sampled() {
        return 1;
    }
    let total: Duration = rivals.iter().map(|rival| rival.warm).sum();
    let share = (total / rivals.len() as u32).min(COPIES_TIME);
    let fitting = share.div_duration_f64(probe.warm);
    (fitting as u32).clamp(1, MOST_COPIES)
}

/// How a call that can be stopped is timed, in words.
pub(super) fn method() -> String {
    format!(
        "in turns of {} to {} ms, or undisturbed where turns would cost it its caches",
        SLICES.start().as_millis(),
        SLICES.end().as_millis()
    )
}

fn is_stoppable(probe: &Probe) -> bool {
    probe.can_be_sliced() && probe.warm > LONGEST_WHOLE
}

fn data(probe: &Probe) -> Data {
    // Only a stopped call loses what it made itself. A short one reads just a part of large data, and
    // the same part each time.
    let bytes = match is_stoppable(probe) {
        true => probe.used_bytes,
        false => probe.kept_bytes.min(*CACHED_BYTES.end()),
    };
    match bytes {
        _ if CACHED_BYTES.contains(&bytes) => Data::Cached,
        _ if bytes < *CACHED_BYTES.start() => Data::Light,
        _ => Data::Large,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// Its milliseconds, and the MiB that it keeps between calls and uses during one.
    fn probe(milliseconds: u64, kept: u64, used: u64) -> Probe {
        Probe {
            warm: Duration::from_millis(milliseconds),
            kept_bytes: kept << 20,
            used_bytes: used << 20,
            ..Probe::default()
        }
    }

    fn apart<const N: usize>(probes: [Probe; N]) -> [bool; N] {
        let rivals = probes.each_ref();
        rivals.map(|probe| goes_apart(probe, &rivals, true))
    }

    #[test]
    fn a_cache_hungry_rival_goes_apart_from_unlike_ones() {
        for length in [1, 20, 500] {
            let probes = [0, 4, 64].map(|size| probe(length, size, size));
            assert_eq!(apart(probes), [false, true, true]);
        }
    }

    #[test]
    fn only_twins_take_turns_with_cached_data() {
        let other_code = probe(500, 8, 8);
        assert!(goes_apart(&other_code, &[&other_code; 2], false));
        assert_eq!(apart([probe(500, 8, 8), probe(700, 8, 9)]), [false; 2]);
        assert_eq!(apart([probe(500, 8, 8), probe(90, 8, 8)]), [true; 2]);
    }

    #[test]
    fn long_calls_on_large_data_take_turns_with_each_other() {
        assert_eq!(apart([probe(500, 0, 40), probe(5000, 0, 120)]), [false; 2]);
        assert_eq!(apart([probe(1, 40, 40), probe(9, 120, 120)]), [true; 2]);
    }

    #[test]
    fn a_calls_own_memory_is_at_risk_only_if_it_is_stopped() {
        assert_eq!(apart([probe(5, 0, 4), probe(5, 0, 0)]), [false; 2]);
        assert_eq!(apart([probe(90, 0, 4), probe(90, 0, 0)]), [true, false]);
    }

    #[test]
    fn single_calls_are_repeated_beside_slower_rivals() {
        let probes = [1, 20, 400, 900, 3700].map(|length| probe(length, 0, 0));
        let rivals = probes.each_ref();
        assert_eq!(rivals.map(|probe| copies(probe, &rivals)), [1, 4, 2, 1, 1]);
    }

    #[test]
    fn a_call_that_meets_many_spells_by_itself_is_not_repeated() {
        let probes = [300, 700, 1200, 20_000].map(|length| probe(length, 0, 0));
        let rivals = probes.each_ref();
        assert_eq!(rivals.map(|probe| copies(probe, &rivals)), [4, 2, 1, 1]);
    }

    #[test]
    fn only_a_long_light_call_on_one_core_warms_up_on_a_smaller_input() {
        let measured = |length, size| Probe {
            peak_bytes: Some(size << 20),
            ..probe(length, 0, size)
        };
        let threaded = Probe {
            uses_cores: true,
            ..measured(500, 0)
        };
        let slow_at_first = Probe {
            cold: Duration::from_millis(250),
            ..measured(120, 0)
        };
        let own_calls = |probe: Probe, primer| {
            let warm_up = warm_up(&probe, primer);
            assert_eq!(warm_up.primer.is_some(), warm_up.calls == 0);
            warm_up.calls
        };
        let probes = [
            measured(500, 0),
            measured(50, 0),
            measured(500, 2),
            threaded,
            slow_at_first,
            probe(500, 0, 0),
        ];
        assert_eq!(
            probes.map(|probe| own_calls(probe, Some("small"))),
            [0, 1, 2, 1, 1, 1]
        );
        assert_eq!(own_calls(measured(500, 0), None), 1);
    }

    #[test]
    fn the_method_chapter_gives_the_lengths_of_turns_that_are_used() {
        let (shortest, longest) = (SLICES.start().as_millis(), SLICES.end().as_millis());
        let lengths = format!("every {shortest} to {longest} ms");
        let chapter = include_str!("../../book/src/method.md");
        assert!(chapter.contains(&lengths), "it should say: {lengths}");
    }

    #[test]
    fn more_data_gets_longer_turns() {
        let slices = [(500, 0), (500, 1), (500, 64), (30, 4)]
            .map(|(length, size)| slice(&probe(length, 0, size)).map(|slice| slice.as_millis()));
        assert_eq!(slices, [Some(15), Some(60), Some(120), None]);
    }
}
