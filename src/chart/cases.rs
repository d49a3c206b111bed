//! Made-up charts for tests: the usual kinds and the awkward ones.

use super::*;
use crate::results::stats::Interval;
use crate::text::units;

fn around(value: f64) -> Option<Interval> {
    let (low, high) = (value / 1.07, value * 1.07);
    Some(Interval { low, high })
}

pub fn series(name: &str, style: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Series {
    let point = |(x, y)| Point {
        x,
        y,
        interval: around(y),
        tip: format!("{name} at {}: {}", units::count(x), units::time(y)),
    };
    Series {
        name: name.into(),
        style,
        points: points.into_iter().map(point).collect(),
    }
}

pub fn lines(series: Vec<Series>) -> LineChart {
    let axis = |label: &str, unit| Axis {
        label: label.into(),
        unit,
        logarithmic: true,
    };
    LineChart {
        description: "Time against size".into(),
        x: axis("turns", Unit::Count),
        y: axis("time", Unit::Nanoseconds),
        series,
        markers: Vec::new(),
        baseline: None,
    }
}

pub fn markers(markers: &[(f64, &str)]) -> Vec<Marker> {
    let marker = |&(x, label): &(f64, &str)| Marker {
        x,
        label: label.into(),
    };
    markers.iter().map(marker).collect()
}

pub fn bars(rows: impl IntoIterator<Item = (impl Into<String>, Option<f64>)>) -> Chart {
    let bars = rows.into_iter().enumerate().map(|(style, (name, value))| {
        let (name, label) = (name.into(), value.map_or("failed".into(), units::time));
        Bar {
            tip: format!("{name}: {label}"),
            name,
            style,
            value,
            interval: value.and_then(around),
            label,
        }
    });
    Chart::Bars(BarChart {
        description: "Time by implementation".into(),
        axis_label: "time".into(),
        unit: Unit::Nanoseconds,
        bars: bars.collect(),
    })
}

const SIZES: [f64; 9] = [10.0, 100.0, 2020.0, 1e4, 1e5, 1e6, 3e6, 1e7, 3e7];

pub const AWKWARD_NAMES: [&str; 6] = [
    "BM_Sort<std::vector<std::pair<std::string, int>>, Quick, std::less<void>, Allocator>/threads:1",
    "BM_Sort<std::vector<std::pair<std::string, int>>, Merge, std::less<void>, Allocator>/threads:1",
    "BM_Sort<std::vector<std::pair<std::string, int>>, Merge, std::less<void>, Allocator>/threads:8",
    "ハッシュ表による暗唱ゲームの非常に長い名前の実装（改良版）",
    "Быстрая сортировка ЖШЩ 🦀",
    "فرز سريع",
];

/// `count` lines of `time(line, size)`. The first stops early.
fn family(count: usize, time: impl Fn(f64, f64) -> f64) -> LineChart {
    let stems = ["slice-scan", "hashmap-sip", "btree", "flat-array", "tuned"];
    let line = |i: usize| {
        let sizes = &SIZES[..if i == 0 { 5 } else { SIZES.len() }];
        let points = sizes.iter().map(|&size| (size, time(i as f64, size)));
        series(&format!("{}-{i}", stems[i % stems.len()]), i, points)
    };
    lines((0..count).map(line).collect())
}

/// A cost that rises once the data outgrows a cache.
fn per_turn(line: f64, size: f64) -> f64 {
    match line {
        0.0 => size / 20.0 + 2.0,
        _ => 60.0 / line * (1.0 + 4.0 * size / (size + line * 1e6)) + 10.0 * line / size,
    }
}

pub fn all() -> Vec<(&'static str, Chart)> {
    let one = |points: &[(f64, f64)]| lines(vec![series("only", 0, points.iter().copied())]);
    let total = |line, size| per_turn(line, size) * size;
    let mut caches = family(6, per_turn);
    caches.markers = markers(&[(8e3, "L1 32 kB"), (2.6e5, "L2 1 MB"), (9e5, "L3 36 MB")]);
    let mut speedup = family(4, |line, size| per_turn(1.5, size) / per_turn(line, size));
    (speedup.y.unit, speedup.baseline) = (Unit::Ratio, Some(1.0));
    let mut gaps = family(4, total);
    gaps.series[1].points.drain(2..5);
    gaps.series[2].points.drain(..4);
    gaps.series[3].points.truncate(1);
    let mut named = family(AWKWARD_NAMES.len(), per_turn);
    for (series, name) in named.series.iter_mut().zip(AWKWARD_NAMES) {
        series.name = name.into();
    }
    let wave = |style| {
        let point = |x: f64| (x, x * (3.0 + (x / 30.0).sin()) * (style + 1) as f64);
        series("dense", style, (1..=500).map(f64::from).map(point))
    };
    let far = [("fast", 10.0), ("slow", 1e9)];
    let far = far.map(|(name, y)| series(name, usize::from(y > 10.0), [(1.0, y), (8.0, y * 1.1)]));

    let line_charts = [
        ("twelve lines", family(12, total)),
        ("cache markers", caches),
        ("speed-up", speedup),
        ("one point", one(&[(2020.0, 5.2e3)])),
        (
            "one decade",
            one(&[(2.0, 210.0), (3.0, 260.0), (5.0, 340.0)]),
        ),
        ("10 ns beside 1 s", lines(far.into())),
        (
            "zeros",
            one(&[(0.0, 4.0), (1.0, 0.0), (9.0, 30.0), (1e3, 8e3)]),
        ),
        ("missing sizes", gaps),
        ("no points", one(&[])),
        (
            "extremes",
            one(&[(1e-300, 1e300), (1.0, f64::NAN), (1e300, 1e-300)]),
        ),
        ("awkward names", named),
        ("forty lines", family(40, per_turn)),
        ("500 points", lines(vec![wave(0), wave(1)])),
    ];
    let near = [Some(1.1e9), Some(4.2e9), Some(2.4e8), None, Some(0.0)];
    let apart = [Some(10.0), Some(4.2e3), Some(1e9), None, Some(0.0)];
    let names = ["flat-array", "hashmap-sip", "tuned", "broken", "empty"];
    let mut long_label = bars([(AWKWARD_NAMES[0], None), ("timed", Some(52.0))]);
    if let Chart::Bars(chart) = &mut long_label {
        chart.bars[0].label = "not timed here; 367 ms at 100k turns, ".repeat(3);
    }
    let bar_charts = [
        ("bars", bars(names.into_iter().zip(near))),
        ("bars far apart", bars(names.into_iter().zip(apart))),
        ("one bar", bars([("only", Some(52.0))])),
        ("a long label without a bar", long_label),
        ("failed bars", bars([("only", None)])),
        (
            "awkward bars",
            bars(AWKWARD_NAMES.map(|name| (name, Some(name.len() as f64)))),
        ),
        (
            "200 bars",
            bars((1..=200).map(|i| (format!("case-{i}"), Some(f64::from(i * i))))),
        ),
    ];
    let line_charts = line_charts.map(|(case, chart)| (case, Chart::Lines(chart)));
    line_charts.into_iter().chain(bar_charts).collect()
}
