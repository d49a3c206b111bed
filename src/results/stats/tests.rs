//! Expected values come from SciPy: `ttest_rel`, `ttest_ind(equal_var=False)` and `ttest_1samp` on
//! the logarithms, and `quantile_test`.

use fastrand::Rng;

use super::*;

const SLOW: [f64; 6] = [105.0, 98.0, 120.0, 101.0, 110.0, 99.0];
const FAST: [f64; 6] = [52.0, 50.0, 57.0, 49.0, 58.0, 47.0];

fn assert_interval(actual: Option<Interval>, low: f64, high: f64) {
    let actual = actual.unwrap();
    assert!(
        (actual.low / low - 1.0).abs() < 1e-6 && (actual.high / high - 1.0).abs() < 1e-6,
        "{actual:?}"
    );
}

#[test]
fn t_intervals_match_scipy() {
    let paired = Ratio::paired(&SLOW, &FAST).unwrap();
    assert!((paired.value - f64::sqrt(1.93645206 * 2.11406578)).abs() < 1e-6);
    assert_interval(paired.interval, 1.93645206, 2.11406578);
    assert_interval(
        Ratio::unpaired(2.0, &SLOW, &FAST[..4]).unwrap().interval,
        1.81970001,
        2.25836094,
    );
    assert_interval(rounds_interval(&SLOW), 97.05855726, 114.09890067);
    assert_interval(mean_interval(100.0, 5.0, 10), 96.48642653, 103.64152099);
}

#[test]
fn median_intervals_match_scipy() {
    for (n, low, high) in [
        (6, 1, 6),
        (10, 2, 9),
        (20, 6, 15),
        (100, 40, 61),
        (1000, 469, 532),
    ] {
        let samples: Vec<f64> = (1..=n).rev().map(f64::from).collect();
        assert_interval(median_interval(&samples), low.into(), high.into());
    }
}

#[test]
fn one_sample_has_no_interval_and_zero_has_no_ratio() {
    assert_eq!(median_interval(&[60e9]), None);
    assert_eq!(
        Ratio::paired(&[2.0], &[1.0]),
        Some(Ratio {
            value: 2.0,
            interval: None
        })
    );
    assert_eq!(Ratio::unpaired(2.0, &[2.0], &FAST).unwrap().interval, None);
    assert_eq!(Ratio::paired(&SLOW, &[0.0; 6]), None);
    assert_eq!(Ratio::paired(&[0.0; 6], &SLOW), None);
}

#[test]
fn estimates_differ_only_where_their_intervals_are_disjoint() {
    let estimate = |low, high| (f64::midpoint(low, high), Some(Interval { low, high }));
    assert!(
        Ratio::of_estimates(estimate(10.0, 12.0), estimate(8.0, 10.5))
            .unwrap()
            .is_tie()
    );
    assert_interval(
        Ratio::of_estimates(estimate(10.0, 12.0), estimate(4.0, 5.0))
            .unwrap()
            .interval,
        2.0,
        3.0,
    );
}

/// Rounds on a machine that drifts by tens of percent and now and then stalls one benchmark.
fn simulate(rng: &mut Rng, ratio: f64, stall_chance: f64) -> (Vec<f64>, Vec<f64>) {
    let mut drift = 1.0;
    let jitter = |rng: &mut Rng| (0.03 * ((0..12).map(|_| rng.f64()).sum::<f64>() - 6.0)).exp();
    let time = |rng: &mut Rng, time: f64| {
        time * jitter(rng)
            * if rng.f64() < stall_chance {
                1.0 + rng.f64()
            } else {
                1.0
            }
    };
    (0..6)
        .map(|_| {
            drift *= 0.9 + 0.3 * rng.f64();
            (time(rng, drift * ratio), time(rng, drift))
        })
        .unzip()
}

fn share_of_trials(ratio: f64, stall_chance: f64, passes: impl Fn(&[f64], &[f64]) -> bool) -> f64 {
    let mut rng = Rng::with_seed(15);
    let trials = (0..2000).map(|_| simulate(&mut rng, ratio, stall_chance));
    trials.filter(|(above, below)| passes(above, below)).count() as f64 / 2000.0
}

#[test]
fn paired_intervals_cover_the_true_ratio_about_95_times_in_100() {
    for (ratio, stall_chance) in [(1.0, 0.0), (1.0, 0.1), (3.0, 0.0), (3.0, 0.1)] {
        let covers =
            |a: &[f64], b: &[f64]| Ratio::paired(a, b).unwrap().interval.unwrap().covers(ratio);
        let coverage = share_of_trials(ratio, stall_chance, covers);
        // A stall widens its interval more than it moves it, so outliers err on the safe side.
        let most = if stall_chance == 0.0 { 0.965 } else { 0.99 };
        assert!(
            (0.935..most).contains(&coverage),
            "{coverage} at {ratio}, {stall_chance}"
        );
    }
}

#[test]
fn pairing_sees_through_drift() {
    let paired = share_of_trials(1.1, 0.0, |a, b| !Ratio::paired(a, b).unwrap().is_tie());
    let unpaired = share_of_trials(1.1, 0.0, |a, b| {
        !Ratio::unpaired(median(a) / median(b), a, b)
            .unwrap()
            .is_tie()
    });
    assert!(
        paired > 0.9 && unpaired < 0.5,
        "{paired} against {unpaired}"
    );
}

/// Forty rounds, of which a share of about a half is busy. That slows each side by its `slowdowns`.
fn under_load(rng: &mut Rng, slowdowns: [f64; 2]) -> (Vec<f64>, Vec<f64>) {
    let busy_share = 0.25 + 0.5 * rng.f64();
    let round = |_| {
        let busy = f64::from(rng.f64() < busy_share);
        slowdowns
            .map(|slowdown| slowdown.powf(busy) * (0.99 + 0.02 * rng.f64()))
            .into()
    };
    (0..40).map::<(f64, f64), _>(round).unzip()
}

#[test]
fn intervals_allow_for_a_load_that_differs_between_runs() {
    let mut rng = Rng::with_seed(4);
    let mut coverage = |slowdowns: [f64; 2], paired: fn(&[f64], &[f64]) -> Option<Ratio>| {
        let usual = (slowdowns[0] / slowdowns[1]).sqrt();
        let runs = (0..2000).map(|_| under_load(&mut rng, slowdowns));
        let covers =
            |(a, b): &(Vec<f64>, Vec<f64>)| paired(a, b).unwrap().interval.unwrap().covers(usual);
        runs.filter(covers).count() as f64 / 2000.0
    };
    let plain = coverage([1.4, 1.1], Ratio::paired);
    let unlike = coverage([1.4, 1.1], Ratio::paired_under_load);
    let twins = coverage([1.4, 1.4], Ratio::paired_under_load);
    assert!(plain < 0.7 && unlike > 0.88, "{plain} {unlike}");
    assert!((0.935..0.97).contains(&twins), "{twins}");
}

#[test]
fn few_rounds_or_equal_ones_need_no_allowance() {
    assert_eq!(
        Ratio::paired_under_load(&SLOW, &FAST),
        Ratio::paired(&SLOW, &FAST)
    );
    let steady = Ratio::paired_under_load(&[6.0; 20], &[3.0; 20]).unwrap();
    assert_interval(steady.interval, 2.0, 2.0);
}

#[test]
fn slopes_are_exponents() {
    assert!((growth::slope((10.0, 3.0), (100.0, 300.0)).unwrap() - 2.0).abs() < 1e-12);
    assert_eq!(growth::slope((0.0, 3.0), (100.0, 300.0)), None);
    assert_eq!(growth::slope((1.0, 0.0), (100.0, 300.0)), None);
}

#[test]
fn a_crossover_spans_the_sizes_that_are_tied() {
    let ratio = |value: f64| Ratio {
        value,
        interval: Some(Interval {
            low: value * 0.9,
            high: value * 1.1,
        }),
    };
    assert_eq!(
        growth::crossovers(&[0.5, 0.6, 1.05, 2.0, 0.95, 3.0].map(ratio)),
        [(1, 3)]
    );
}

#[test]
fn quantiles_agree_with_another_library() {
    use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

    for tenths in (10..400).chain([2_000, 50_000]) {
        let freedom = f64::from(tenths) / 10.0;
        let theirs = StudentsT::new(0.0, 1.0, freedom)
            .unwrap()
            .inverse_cdf(0.975);
        let ours = super::estimate::critical_t(freedom).unwrap();
        assert!(
            (ours / theirs - 1.0).abs() < 1e-3,
            "{freedom}: {ours}, not {theirs}"
        );
    }
    for count in (1..300).chain([5_000, 100_000]) {
        let heads = Binomial::new(0.5, count as u64).unwrap();
        for tail in [0.025, 0.0004] {
            let theirs = (0..count / 2)
                .rev()
                .find(|&rank| heads.cdf(rank as u64) <= tail);
            assert_eq!(
                super::estimate::samples_outside(count, tail),
                theirs,
                "{count}"
            );
        }
    }
}

#[test]
fn a_ratio_of_means_counts_a_dear_round_and_cancels_a_slow_spell() {
    let dear = Ratio::of_paired_means(&[1.0, 1.0, 10.0], &[2.0; 3]).unwrap();
    assert_eq!(dear.value, 2.0);
    let spell = Ratio::of_paired_means(&[3.0, 6.0, 3.0], &[1.0, 2.0, 1.0]).unwrap();
    let interval = spell.interval.unwrap();
    assert!(interval.low > 2.999 && interval.high < 3.001, "{spell:?}");
}

#[test]
fn intervals_of_ratios_of_means_cover_the_truth_19_times_in_20() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut rounds = |time: f64, count| {
        Vec::from_iter((0..count).map(|_| time * (1.0 + 0.3 * random.f64() * random.f64())))
    };
    let (mut paired, mut unpaired) = (0, 0);
    for _ in 0..1000 {
        let covers = |ratio: Option<Ratio>| ratio.unwrap().interval.unwrap().covers(2.0);
        let (above, below, few) = (rounds(2.0, 12), rounds(1.0, 12), rounds(1.0, 5));
        paired += u32::from(covers(Ratio::of_paired_means(&above, &below)));
        let quotient = super::mean(&above) / super::mean(&few);
        unpaired += u32::from(covers(Ratio::of_means(quotient, &above, &few)));
    }
    assert!((925..=975).contains(&paired), "{paired}");
    assert!((925..=975).contains(&unpaired), "{unpaired}");
}
