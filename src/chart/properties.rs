//! No input, however odd, makes a chart panic, hang or garble its labels.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::cases::lines;
use super::tests::assert_tidy;
use super::*;
use crate::results::stats::Interval;

fn number() -> impl Strategy<Value = f64> {
    let (most, least) = (f64::MAX, f64::from_bits(1));
    let edges = [
        0.0,
        1.0,
        1e300,
        1e-300,
        most,
        least,
        f64::INFINITY,
        f64::NAN,
    ];
    prop_oneof![
        3 => proptest::sample::select(edges.to_vec()),
        1 => proptest::sample::select(edges.to_vec()).prop_map(|edge| -edge),
        1 => proptest::num::f64::ANY,
        2 => (0..4).prop_map(|steps| 1.0 + f64::from(steps) * f64::EPSILON),
        8 => (-2.0..12.0).prop_map(|power| 10_f64.powf(power)),
    ]
}

fn interval() -> impl Strategy<Value = Option<Interval>> {
    proptest::option::of((number(), number()).prop_map(|(low, high)| Interval { low, high }))
}

fn text() -> impl Strategy<Value = String> {
    let characters = proptest::sample::select(Vec::from_iter("aiW /<&\n\0я漢🦀\u{301}".chars()));
    let text = |most| proptest::collection::vec(characters.clone(), 0..most);
    prop_oneof![4 => text(12), 1 => text(150)].prop_map(String::from_iter)
}

fn axis() -> impl Strategy<Value = Axis> {
    let units = vec![Unit::Count, Unit::Nanoseconds, Unit::Bytes, Unit::Ratio];
    let parts = (text(), proptest::sample::select(units), any::<bool>());
    parts.prop_map(|(label, unit, logarithmic)| Axis {
        label,
        unit,
        logarithmic,
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_lines_are_drawn_tidily(
        (x, y, baseline) in (axis(), axis(), proptest::option::of(number())),
        markers in proptest::collection::vec((number(), text()), 0..5),
        drawn in proptest::collection::vec(
            (text(), any::<usize>(), proptest::collection::vec((number(), number(), interval()), 0..4)),
            0..5,
        ),
    ) {
        let point = |(x, y, interval)| Point { x, y, interval, tip: String::new() };
        let series = drawn.into_iter().map(|(name, style, points)| {
            Series { name, style, points: points.into_iter().map(point).collect() }
        });
        let markers = markers.into_iter().map(|(x, label)| Marker { x, label }).collect();
        let chart = LineChart { x, y, baseline, markers, ..lines(series.collect()) };
        assert_tidy("lines", &Chart::Lines(chart));
    }

    #[test]
    fn any_bars_are_drawn_tidily(
        axis in axis(),
        rows in proptest::collection::vec((text(), text(), proptest::option::of(number()), interval()), 0..5),
    ) {
        let bars = rows.into_iter().map(|(name, label, value, interval)| {
            Bar { name, style: 0, value, interval, label, tip: String::new() }
        });
        let (description, bars) = (String::new(), bars.collect());
        let chart = BarChart { description, axis_label: axis.label, unit: axis.unit, bars };
        assert_tidy("bars", &Chart::Bars(chart));
    }

    #[test]
    fn any_scatter_is_drawn_tidily(
        (x, y, columns) in (axis(), axis(), any::<bool>()),
        points in proptest::collection::vec((number(), number()), 0..4),
    ) {
        let (description, markers) = Default::default();
        let chart = ScatterChart { description, x, y, points, tip: |x, y| format!("{x}: {y}"), columns, markers };
        assert_tidy("scatter", &Chart::Scatter(chart));
    }

    #[test]
    fn any_trade_offs_are_drawn_tidily(
        (x, y) in (axis(), axis()),
        points in proptest::collection::vec((text(), number(), number(), interval(), any::<bool>()), 0..6),
    ) {
        let points = points.into_iter().map(|(name, x, y, interval, is_best)| {
            NamedPoint { name, style: 0, point: Point { x, y, interval, tip: String::new() }, is_best }
        });
        let chart = TradeOffChart { description: String::new(), x, y, points: points.collect() };
        assert_tidy("trade-offs", &Chart::TradeOffs(chart));
    }
}
