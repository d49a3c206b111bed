use super::*;
use crate::results::model::{Allocations, Throughput};

fn sample() -> String {
    fixture_text("divan/0.1.txt")
}

#[test]
fn the_tree_gives_groups_rivals_and_inputs() {
    assert_eq!(
        layout(&read(&sample())),
        [
            "allocs::pushed: pushed @ 16 | 1024",
            "allocs::reserved: reserved @ 16 | 1024",
            "example::contended: contended @ t=1 | t=2",
            "? example: open_database | parse_config | slow",
            "example::upper: upper @ two words | x",
            "example::array: array @ 8 | 64",
            "example::collect: BTreeSet<u32> | HashSet<u32> @ 10 | 100",
            "example::empty: BTreeSet<u32> | Vec<u32>",
            "example::fibonacci::iterative: iterative @ 5 | 10 | 15",
            "example::fibonacci::recursive: recursive @ 5 | 10 | 15",
            "? example::search: binary | linear",
        ]
    );
}

#[test]
fn medians_counters_and_allocations_are_those_printed() {
    let suite = read(&sample());
    let pushed = find(&suite, "allocs::pushed::1024");
    assert_median(pushed, 10_680.0);
    assert_eq!(
        pushed.allocations,
        Some(Allocations {
            count: 9,
            bytes: 8192
        })
    );
    let throughput = |id| find(&suite, id).throughput;
    assert_eq!(
        throughput("allocs::reserved::16"),
        Some(Throughput::Bytes(128.0))
    );
    assert_eq!(
        throughput("example::search::linear"),
        Some(Throughput::Elements(999.6))
    );
    assert_eq!(
        find(&suite, "example::slow").outcome,
        Outcome::Skipped("ignored".into())
    );
}

#[test]
fn the_interval_covers_the_one_that_the_samples_would_give() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [5, 6, 10, 21, 100, 1000] {
        let mut samples = Vec::from_iter((0..count).map(|_| 100.0 + random.f64().powi(3) * 50.0));
        samples[0] = 9_000.0;
        samples.sort_by(f64::total_cmp);
        let (fastest, median) = (samples[0], crate::results::stats::median(&samples));
        let mean = samples.iter().sum::<f64>() / count as f64;
        let suite = read(&format!(
            "t  fastest │ slowest │ median │ mean │ samples │ iters\n\
             ╰─ f  {fastest} ns │ 9 µs │ {median} ns │ {mean} ns │ {count} │ {count}\n"
        ));
        let Some(bounds) = interval(find(&suite, "t::f")) else {
            assert_eq!(count, 5);
            continue;
        };
        let exact = crate::results::stats::median_interval(&samples).unwrap();
        assert!(
            bounds.covers(exact.low) && bounds.covers(exact.high),
            "{count}"
        );
        assert!(count < 20 || bounds.high < 200.0, "{count}: {bounds:?}");
    }
}

#[test]
fn a_table_that_is_cut_is_refused() {
    let text = sample();
    let table = &text[text.find("example ").unwrap()..text.find("   ╰─ linear").unwrap()];
    for (end, _) in table.match_indices('\n') {
        assert_refused(&table[..end], "cut");
    }
    assert_refused(
        &text.replace("21.34 µs", "21,34 µs"),
        "`21,34 µs` is not a time",
    );
}

#[test]
fn other_harnesses_in_the_same_log_are_read_too() {
    let count = |text: &str| measurements(&super::super::detect::read(text).unwrap()).count();
    let (divan, libtest) = (sample(), fixture_text("libtest/plain.txt"));
    assert_eq!(count(&format!("running 0 tests\n{divan}")), count(&divan));
    assert_eq!(
        count(&format!("{libtest}{divan}")),
        count(&divan) + count(&libtest)
    );
    let logged = divan.replace('\n', "\n2030-01-02T03:04:05.6789012Z ");
    assert_eq!(read(&logged), read(&divan));
}

#[test]
fn no_row_is_lost_to_other_output() {
    let text = sample();
    assert_refused(&text.replacen("fastest", "", 1), "no heading");
    assert_refused(
        &text.replace("parse_config ", "parse_config hello\n"),
        "keep benchmarks from printing",
    );
    assert_eq!(
        read(&format!("│   ├── clap v4\n{text}│   └── serde v1\n")),
        read(&text)
    );
}
