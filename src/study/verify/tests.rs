use std::sync::Mutex;

use super::*;
use crate::error::Error;
use crate::measure::probe::Probe;
use crate::measure::remote::Executable;
use crate::{Studies, Study, implementation};

struct Trial {
    filter: &'static str,
    longest: Duration,
    has_second_core: bool,
    /// Changes the probe of a short id, such as `slow/10`.
    alter: fn(&str, &mut Probe),
    is_faulty: fn(&str) -> bool,
}

const PLAIN: Trial = Trial {
    filter: "",
    longest: Duration::MAX,
    has_second_core: false,
    alter: |_, _| {},
    is_faulty: |_| false,
};

const TWO_CORES: Trial = Trial {
    has_second_core: true,
    ..PLAIN
};

#[derive(Debug)]
struct Verified {
    /// Who was asked about whom, sorted. A `+` marks one that was beside another.
    asked: Vec<String>,
    primers: Vec<String>,
    too_slow: usize,
}

fn short(id: &str) -> &str {
    id.trim_start_matches("echo/")
}

/// Every call takes a millisecond an item, and `slow` ten.
fn verified(trial: Trial) -> Result<Verified> {
    let study = Study::new("echo")
        .sizes("items", [10, 100])
        .inputs("echo", |count| count)
        .add(implementation!("first", |count: &u64| *count))
        .add(implementation!("slow", |count: &u64| *count))
        .add(implementation!("third", |count: &u64| *count));
    let studies = Studies::new().add(study);
    let mut grid = Grid::matching(&studies.plans()?, trial.filter)?.remove(0);
    let (asked, caller) = (Mutex::new(Vec::new()), thread::current().id());
    verify(
        &mut grid,
        trial.longest,
        trial.has_second_core,
        |id, witness| {
            let mark = if thread::current().id() == caller {
                ""
            } else {
                " +"
            };
            let by = short(witness.as_deref().unwrap_or("nobody"));
            asked
                .lock()
                .unwrap()
                .push(format!("{} by {by}{mark}", short(id)));
            let size: u64 = id.rsplit('/').next().unwrap().parse().unwrap();
            let time = Duration::from_millis(size * if id.contains("slow") { 10 } else { 1 });
            let mut probe = Probe {
                cold: time,
                warm: time,
                peak_bytes: Some(0),
                ..Probe::default()
            };
            (trial.alter)(short(id), &mut probe);
            if (trial.is_faulty)(short(id)) {
                return Err(Error::check(short(id)));
            }
            Ok(Case {
                executable: Executable::this(),
                id: id.into(),
                witness,
                primer: None,
                limit: time,
                probe,
            })
        },
    )?;
    let cells = || grid.rows.iter().flatten();
    let primers = cells().filter_map(|cell| cell.case.as_ref()?.primer.as_deref());
    let reasons = cells().filter_map(|cell| cell.outcome.as_ref()?.reason());
    let mut asked = asked.into_inner().unwrap();
    asked.sort();
    Ok(Verified {
        asked,
        primers: primers.map(|id| short(id).into()).collect(),
        too_slow: reasons.filter(|reason| reason.contains("too slow")).count(),
    })
}

fn beside_another(trial: Trial) -> Vec<String> {
    let mut asked = verified(trial).unwrap().asked;
    asked.retain(|line| line.ends_with('+'));
    asked
}

#[test]
fn rivals_are_checked_against_the_quickest_and_a_lone_one_gets_a_second_opinion() {
    let asked = |filter| verified(Trial { filter, ..PLAIN }).unwrap().asked;
    assert_eq!(
        asked("/100"),
        [
            "first/100 by nobody",
            "slow/100 by first/100",
            "third/100 by first/100"
        ]
    );
    assert_eq!(asked("slow/100"), ["slow/100 by third/100"]);
}

#[test]
fn a_quick_run_does_not_start_a_call_that_will_be_slow() {
    let longest = Duration::from_millis(300);
    let Verified {
        asked, too_slow, ..
    } = verified(Trial { longest, ..PLAIN }).unwrap();
    assert!(
        !asked.iter().any(|line| line.starts_with("slow/100")),
        "{asked:?}"
    );
    assert_eq!((asked.len(), too_slow), (5, 1));
}

#[test]
fn long_calls_go_in_twos_and_the_second_still_has_a_witness() {
    assert_eq!(beside_another(TWO_CORES), ["slow/100 by first/100 +"]);
    assert_eq!(beside_another(PLAIN), [""; 0]);
}

#[test]
fn a_call_goes_alone_if_it_may_be_short_or_want_all_the_cores_or_memory() {
    let alterations: [fn(&str, &mut Probe); 4] = [
        |_, probe| probe.warm /= 100,
        |id, probe| probe.uses_cores = id == "slow/10",
        |id, probe| probe.used_bytes = u64::from(id == "slow/10") << 50,
        |_, probe| probe.peak_bytes = None,
    ];
    for alter in alterations {
        assert_eq!(beside_another(Trial { alter, ..TWO_CORES }), [""; 0]);
    }
}

#[test]
fn either_of_two_can_fail_the_run_and_the_first_is_named() {
    let fault = |is_faulty| {
        verified(Trial {
            is_faulty,
            ..TWO_CORES
        })
        .unwrap_err()
        .to_string()
    };
    assert_eq!(fault(|id| id == "slow/100"), "slow/100");
    assert_eq!(fault(|id| id.ends_with("100")), "first/100");
}

#[test]
fn a_primer_is_a_smaller_case_whose_first_call_was_seen_to_be_no_slower() {
    let primers = |alter| verified(Trial { alter, ..PLAIN }).unwrap().primers;
    assert_eq!(primers(PLAIN.alter), ["first/10", "slow/10", "third/10"]);
    let remembers = |id: &str, probe: &mut Probe| probe.cold *= 1 + u32::from(id == "first/10");
    assert_eq!(primers(remembers), ["slow/10", "third/10"]);
    let too_long_to_repeat = |_: &str, probe: &mut Probe| {
        probe.cold *= 4;
        probe.warm *= 4;
    };
    assert_eq!(primers(too_long_to_repeat), ["first/10", "third/10"]);
}
