use super::cases::{self, bars, lines, series};
use super::scale::{Extent, Role, Scale};
use super::text::Font;
use super::*;

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// A line of text in a drawing, and the box that it takes.
#[derive(Debug)]
struct Label {
    text: String,
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
}

fn labels(svg: &str) -> Vec<Label> {
    let label = |element: &str| {
        let (tag, rest) = element.split_once('>').unwrap();
        let text = unescape(rest.split_once("</text>").unwrap().0);
        let number = |name| between(tag, name, "\"").unwrap().parse::<i32>().unwrap();
        let is_name = tag.contains("bb-name");
        let width = if is_name { Font::Name } else { Font::Prose }.width(&text);
        let left = match between(tag, "anchor=\"", "\"") {
            Some("end") => number(" x=\"") - width,
            Some(_) => number(" x=\"") - width / 2,
            None => number(" x=\""),
        };
        let baseline = number(" y=\"");
        Label {
            text,
            left,
            right: left + width,
            top: baseline - 11,
            bottom: baseline + 3,
        }
    };
    svg.split("<text").skip(1).map(label).collect()
}

fn unescape(text: &str) -> String {
    let mut parts = text.split('&');
    let mut plain = parts.next().unwrap().to_owned();
    for (entity, rest) in parts.map(|part| part.split_once(';').unwrap()) {
        plain.push(match entity {
            "amp" => '&',
            "lt" => '<',
            "gt" => '>',
            _ => char::from_u32(entity[1..].parse().unwrap()).unwrap(),
        });
        plain.push_str(rest);
    }
    plain
}

fn wide_labels(chart: &Chart) -> Vec<String> {
    let labels = labels(&chart.standalone());
    labels.into_iter().map(|label| label.text).collect()
}

pub(super) fn assert_tidy(case: &str, chart: &Chart) {
    let html = chart.inline().0;
    assert!(!html.contains('\n') && !html.contains(" id=\""), "{case}");
    assert_eq!(html.matches("<g").count(), html.matches("</g>").count());
    assert_eq!(html.matches("role=\"img\" aria-label=").count(), 2);
    for svg in html.split("<svg").skip(1) {
        let size = between(svg, "viewBox=\"0 0 ", "\"").unwrap();
        let (width, height) = size.split_once(' ').unwrap();
        let (width, height) = (width.parse().unwrap(), height.parse().unwrap());
        let labels = labels(svg);
        for (i, a) in labels.iter().enumerate() {
            let is_inside = a.left >= 0 && a.top >= 0 && a.right <= width && a.bottom <= height;
            assert!(is_inside, "{case}: {a:?} leaves {size}");
            for b in &labels[..i] {
                let is_apart = a.right <= b.left
                    || b.right <= a.left
                    || a.bottom <= b.top
                    || b.bottom <= a.top;
                assert!(is_apart, "{case}: {a:?} overlaps {b:?}");
            }
        }
    }
}

#[test]
fn labels_neither_overlap_nor_clip() {
    for (case, chart) in cases::all() {
        assert_tidy(case, &chart);
    }
}

fn ticks(role: Role, unit: Unit, logarithmic: bool, values: &[f64]) -> String {
    let extent = Extent {
        role,
        unit,
        logarithmic,
        values: values.into(),
        intervals: Vec::new(),
    };
    let ticks = Scale::new(&extent, 330).ticks;
    let labels: Vec<_> = ticks.into_iter().map(|(_, label)| label).collect();
    labels.join(" | ")
}

#[test]
fn time_ticks_are_round_at_every_range() {
    let log = |values: &[f64]| ticks(Role::Height, Unit::Nanoseconds, true, values);
    assert_eq!(
        log(&[10.0, 1e9]),
        "10 ns | 100 ns | 1 µs | 10 µs | 100 µs | 1 ms | 10 ms | 100 ms | 1 s"
    );
    assert_eq!(log(&[2e3, 5e4]), "2 µs | 5 µs | 10 µs | 20 µs | 50 µs");
    assert_eq!(log(&[2e6, 4e6]), "2 ms | 2.5 ms | 3 ms | 3.5 ms | 4 ms");
    assert_eq!(log(&[0.0, 1.0, 10.0]), "0 | 1 ns | 2 ns | 5 ns | 10 ns");
}

#[test]
fn inputs_are_their_own_ticks_where_they_fit() {
    let input = |log, values: &[f64]| ticks(Role::Input, Unit::Count, log, values);
    assert_eq!(input(true, &[10.0, 2020.0, 3e7]), "10 | 2,020 | 30M");
    assert_eq!(input(true, &[1.0, 2.0, 4.0, 8.0]), "1 | 2 | 4 | 8");
    assert_eq!(
        input(true, &[1e3, 1001.0, 1e5]),
        "1k | 3k | 10k | 30k | 100k"
    );
    assert_eq!(input(false, &[1e6, 1e6 + 2.0]), "1M | 1,000,002");
}

#[test]
fn linear_axes_start_at_zero_and_count_in_whole_numbers() {
    let height = |values: &[f64]| ticks(Role::Height, Unit::Count, false, values);
    assert_eq!(height(&[2.0, 3.0]), "0 | 1 | 2 | 3");
    assert_eq!(height(&[-1.0, 1.0]), "−1 | 0 | 1");
}

#[test]
fn a_zero_on_a_log_axis_is_drawn_beyond_a_break() {
    for point in [(0.0, 5.0), (5.0, 0.0)] {
        let chart = Chart::Lines(lines(vec![series("a", 0, [point, (10.0, 9.0)])]));
        let svg = chart.standalone();
        assert_eq!(svg.matches("<circle").count(), 2);
        assert_eq!(svg.matches("class=\"bb-break\"").count(), 1);
        assert!(wide_labels(&chart).contains(&"0".into()));
    }
}

#[test]
fn points_that_cannot_be_drawn_are_counted() {
    let points = [(1.0, 1.0), (2.0, f64::NAN), (f64::INFINITY, 3.0)];
    let labels = wide_labels(&Chart::Lines(lines(vec![series("a", 0, points)])));
    assert!(labels.last().unwrap().ends_with("undefined: 2"));
}

#[test]
fn markers_outside_the_data_are_left_out() {
    let mut chart = lines(vec![series("a", 0, [(10.0, 1.0), (1e3, 2.0)])]);
    chart.markers = cases::markers(&[(5.0, "L1"), (50.0, "L2"), (5e3, "L3")]);
    let mut labels = wide_labels(&Chart::Lines(chart));
    labels.retain(|label| label.starts_with('L'));
    assert_eq!(labels, ["L2"]);
}

#[test]
fn points_on_top_of_each_other_keep_both_tips() {
    let twins = ["a", "b"].map(|name| series(name, 0, [(1.0, 1.0)]));
    let svg = Chart::Lines(lines(twins.into())).standalone();
    assert!(svg.contains("<title>a at 1: 1.00 ns&#10;b at 1: 1.00 ns</title>"));
}

#[test]
fn a_line_that_stops_early_gets_no_leader_to_pass_for_its_end() {
    let flat = |name: &str, y: f64, last| series(name, 0, [(1.0, y), (last, y)]);
    // The neighbours leave no room for a name where `short` ends.
    let all = [
        ("below", 99.0, 1e3),
        ("short", 100.0, 10.0),
        ("above", 101.0, 1e3),
    ];
    let mut all = Vec::from(all.map(|(name, y, last)| flat(name, y, last)));
    all.push(series("steep", 1, [(1.0, 1.0), (1e3, 1e6)]));
    let svg = Chart::Lines(lines(all)).standalone();
    let names = labels(&svg);
    let left = |name| names.iter().find(|label| label.text == name).unwrap().left;
    assert_eq!(left("short"), left("steep"));
    assert_eq!(svg.matches("class=\"bb-leader\"").count(), 3);
}

#[test]
fn forty_dense_lines_stay_compact() {
    let line = |style| {
        let point = |x| (f64::from(x), f64::from(x + 50) * 1.2_f64.powi(style as i32));
        series("dense", style, (1..=500).map(point))
    };
    let html = Chart::Lines(lines((0..40).map(line).collect())).inline().0;
    assert!(html.len() < 600_000, "{}", html.len());
}

#[test]
fn bars_are_proportional_or_not_bars_at_all() {
    let svg = |slow| bars([("a", Some(10.0)), ("b", Some(slow))]).standalone();
    let near = svg(40.0);
    let lengths: Vec<i32> = (near.split("class=\"bb-bar\"").skip(1))
        .map(|bar| between(bar, "<path d=\"M", "v").unwrap())
        .map(|path| path.split_once('h').unwrap().1.parse().unwrap())
        .collect();
    assert!((lengths[1] - 4 * lengths[0]).abs() <= 4, "{lengths:?}");

    let far = svg(1e9);
    assert!(!far.contains("class=\"bb-bar\"") && far.contains("(log scale)"));
}

#[test]
fn shortened_names_keep_what_tells_them_apart() {
    let filler = "long_module_name::".repeat(5);
    let names = [
        format!("{filler}alpha{filler}"),
        format!("{filler}omega{filler}"),
        format!("{filler}{filler}/1024"),
        format!("{filler}{filler}/2048"),
    ];
    let blocks = names::fit(&names.each_ref().map(String::as_str), 260, 2);
    for (block, difference) in blocks.iter().zip(["alpha", "omega", "1024", "2048"]) {
        assert!(block.lines.concat().contains(difference), "{difference}");
        assert!(block.width() <= 260 && block.lines.len() <= 3);
    }
}

#[test]
fn a_word_that_differs_is_not_cut_down_to_a_letter() {
    let labels = wide_labels(&bars(cases::AWKWARD_NAMES.map(|name| (name, Some(1.0))))).concat();
    assert!(
        labels.contains("Quick") && labels.contains("Merge"),
        "{labels}"
    );
}

#[test]
fn names_that_differ_in_many_places_stay_distinct() {
    let filler = "x".repeat(100);
    let names: Vec<_> = (0..8)
        .map(|i| {
            format!(
                "{filler}{}{filler}{}{filler}{}{filler}",
                i & 1,
                i & 2,
                i & 4
            )
        })
        .collect();
    let blocks = names::fit(
        &names.iter().map(|name| &**name).collect::<Vec<_>>(),
        200,
        2,
    );
    let shown: std::collections::BTreeSet<_> = blocks.iter().map(|block| &block.lines).collect();
    assert_eq!(shown.len(), names.len());
}

#[test]
fn all_text_is_escaped() {
    const MARKUP: &str = "<b>\"*{{#x}}\n\n&";
    let mut chart = lines(vec![series(MARKUP, 0, [(1.0, 1.0)])]);
    chart.markers = cases::markers(&[(1.0, MARKUP)]);
    (chart.description, chart.x.label, chart.y.label) = [MARKUP; 3].map(String::from).into();
    for html in [Chart::Lines(chart), bars([(MARKUP, Some(1.0))])].map(|chart| chart.inline().0) {
        assert!(html.contains("&lt;b&gt;"));
        assert!(!html.contains("<b>") && !html.contains("\"*"));
    }
}

#[test]
fn twelve_styles_differ_without_colour_and_forty_with_it() {
    let distinct = |looks: Vec<String>| std::collections::BTreeSet::from_iter(looks).len();
    let shapes = |style| swatch(style).0.split_once('>').unwrap().1.to_owned();
    assert_eq!(distinct((0..12).map(shapes).collect()), 12);
    assert_eq!(distinct((0..40).map(|style| swatch(style).0).collect()), 40);
}

#[test]
fn every_colour_has_contrast_in_every_theme() {
    let luminance = |hex: &str| {
        let channel = |i| f64::from(u8::from_str_radix(&hex[i..i + 2], 16).unwrap()) / 255.0;
        let linear = |i| ((channel(i) + 0.055) / 1.055_f64).powf(2.4);
        0.2126 * linear(1) + 0.7152 * linear(3) + 0.0722 * linear(5) + 0.05
    };
    // The darkest light background is the rust theme's, and the lightest dark one is navy's.
    let (rust, navy) = (luminance("#e1e1db"), luminance("#161923"));
    for colour in 0..12 {
        let rule = format!(".bb-colour{colour} {{ color: light-dark(");
        let pair = between(STYLESHEET, &rule, ")").unwrap();
        let (light, dark) = pair.split_once(", ").unwrap();
        assert!(rust / luminance(light) >= 3.0, "{light}");
        assert!(luminance(dark) / navy >= 3.0, "{dark}");
    }
}

#[test]
fn small_charts_match_their_snapshots() {
    let by_element = |chart: Chart| {
        chart
            .inline()
            .0
            .replace("><g", ">\n<g")
            .replace("<svg", "\n<svg")
    };
    let line = series("scan", 1, [(10.0, 50.0), (1e3, 4e4)]);
    insta::assert_snapshot!("lines", by_element(Chart::Lines(lines(vec![line]))));
    insta::assert_snapshot!(
        "bars",
        by_element(bars([("map", Some(4e3)), ("scan", None)]))
    );
}
