//! What holds for any chapter and any results.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::import;
use crate::notebook::claims::Verdict;
use crate::notebook::starter;
use crate::report::{changes, rows, suite};

const WORDS: &str = "merge bubble radix memcpy once broken sample sort sample/copy at in of over with caches \
    bars per-unit throughput titled from the fastest slower per unit list memory speedup is uses faster than least within less 10 1000 1e6 0 1e999 3x 1e308x 10% , \
    ` `` }} {{ {{#table \\ | > - \n \r\n \n\n <!-- --> ``` é a.rs:b / \u{0}";
const NAMES: &str = "suite time per-unit memory speedup answer crossover differences claim claims table \
    growth chart code compare machine headline figure Table throughput allocations instructions counts asm";
const EVERY_DIRECTIVE: &str = "{{#table}} {{#chart}} {{#chart per-unit with caches}} {{#chart memory}} \
    {{#chart speedup over merge}} {{#chart bars at 1000}} {{#growth in sort}} {{#compare in sort}} \
    {{#machine}} {{#headline sort, copy}} {{#crossover merge, bubble}} {{#per-unit merge at 10}} \
    {{#chart throughput}} {{#claim merge is the fastest from 10}} {{#claims list}} \
    {{#speedup memcpy over once}} {{#claim merge is within 5% of bubble at 10}}";
/// Pieces of names that mean something to Markdown, HTML, mdBook or a directive.
const PIECES: [&str; 26] = [
    "a",
    "b",
    "at",
    "in",
    "mine",
    "1",
    "20",
    "1KiB",
    "0",
    "/",
    "::",
    " ",
    "`",
    "``",
    "|",
    ",",
    "\\",
    "\n",
    "}}",
    "{{#table}}",
    "<script>",
    "<!--",
    "_",
    "# ",
    "é",
    "\u{202E}",
];

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

fn directive() -> impl Strategy<Value = String> {
    let word = select(Vec::from_iter(WORDS.split(' ')));
    let name = select(Vec::from_iter(NAMES.split(' ')));
    (name, prop::collection::vec(word, 0..6))
        .prop_map(|(name, words)| format!("{{{{#{name} {}}}}}", words.join(" ")))
}

/// The JSON pointer of every value inside `value`.
fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|i: usize| i.to_string()).zip(items).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        _ => Vec::new(),
    };
    for (key, value) in inner {
        found.push(format!("{path}/{key}"));
        pointers(value, &format!("{path}/{key}"), found);
    }
}

/// The sample with some values made extreme, mostly of their own type so that it still opens.
fn mutated(edits: &[(Index, Index)]) -> String {
    let mut file: Value = serde_json::from_str(&file::print(&sample())).unwrap();
    let mut places = Vec::new();
    pointers(&file, "", &mut places);
    let keys = [
        "/name", "/input", "/label", "/run", "/version", "/level", "/cores",
    ];
    places.retain(|place| {
        let value = file.pointer(place).unwrap();
        let is_plain = value.is_number() || value.is_string() || value[0].is_number();
        is_plain && !keys.iter().any(|key| place.ends_with(key))
    });
    for (place, choice) in edits {
        let Some(value) = file.pointer_mut(place.get::<String>(&places)) else {
            continue;
        };
        let extremes = match &value {
            Value::Number(number) if number.is_u64() => json!([0, 1, u64::MAX]),
            Value::Number(_) => json!([0.0, -0.0, 5e-324, 1e-300, 1e300, f64::MAX, -1.0]),
            Value::Array(items) => {
                json!([[], items[..items.len().min(1)], [0.0, 0.0], [1e308, 1e308]])
            }
            _ => json!(["", "\u{1b}<\n\n"]),
        };
        *value = choice.get(extremes.as_array().unwrap()).clone();
    }
    file.to_string()
}

/// Google Benchmark's JSON, whose names carry groups and inputs, or hyperfine's.
fn foreign_results() -> impl Strategy<Value = String> {
    let name = || prop::collection::vec(select(&PIECES), 1..4).prop_map(|pieces| pieces.concat());
    let time = prop_oneof![8 => 90.0..130.0, 4 => 1.0..1e9, 1 => Just(0.0), 1 => Just(-1.0)];
    let cell = (time, select(&[0.0, 0.01, 0.3]), select(&[0, 1, 2, 7, 7]));
    let lists = (
        prop::collection::vec(name(), 1..4),
        prop::collection::vec(name(), 1..4),
    );
    (lists, prop::collection::vec(cell, 9), any::<bool>()).prop_map(|((names, inputs), cells, is_hyperfine)| {
        let ids = names.iter().flat_map(|name| inputs.iter().map(move |input| (name, input)));
        let (mut commands, mut benchmarks) = (Vec::new(), Vec::new());
        for ((name, input), (time, spread, samples)) in ids.zip(cells).filter(|(_, cell)| cell.2 > 0) {
            let times = Vec::from_iter((0..samples).map(|i| time * (1.0 + spread * f64::from(i) / 7.0)));
            let id = format!("{name}/{input}");
            commands.push(json!({"command": id, "times": times, "parameters": {"n": input}}));
            let repetition = |(time, index)| json!({"name": id, "real_time": time, "repetitions": samples, "repetition_index": index});
            benchmarks.extend(times.iter().zip(0..).map(repetition));
        }
        if is_hyperfine { json!({"results": commands}) } else { json!({"benchmarks": benchmarks}) }.to_string()
    })
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn any_directive_resolves_or_says_where_it_is(directives in prop::collection::vec(directive(), 1..4), cut: Index) {
        let text = directives.join(" ");
        let cut: String = text.chars().take(cut.index(2 * text.len())).collect();
        for error in errors(&reference(sample()), &cut) {
            prop_assert!(error.starts_with("page.md:") && !error.contains(char::is_control), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn any_results_that_open_can_be_shown(edits in prop::collection::vec(any::<(Index, Index)>(), 1..6)) {
        let Ok(suite) = file::parse(&mutated(&edits)) else {
            return Ok(());
        };
        prop_assert!(file::parse(&file::print(&suite)).is_ok());
        let source = |suite| [changes::Source { file: String::new(), suite }];
        let changes = changes::between(&source(suite.clone()), &source(sample()), "", 5.0);
        let suites = [suite];
        let reports = [suite::aligned(&suites), rows::csv(&suites, None), changes.aligned()];
        let [suite] = suites;
        let page = expanded(&reference(suite), EVERY_DIRECTIVE).0;
        for text in reports.iter().chain([&page]) {
            prop_assert!(!text.contains("NaN") && !text.contains('\u{1b}'), "{:?}", text.find("NaN").map(|at| &text.as_bytes()[at.saturating_sub(80)..at]).map(String::from_utf8_lossy));
        }
    }

    #[test]
    fn the_starter_chapter_resolves_and_its_claims_hold(text in foreign_results()) {
        let Ok(suite) = import::detect::text(&text, Path::new("mine.json")) else {
            return Ok(());
        };
        let suite = file::parse(&file::print(&Suite { name: "mine".into(), ..suite })).unwrap();
        let chapter = starter::chapter(&suite);
        let (page, findings) = expanded(&reference(suite), &chapter);
        prop_assert_eq!(findings.errors, [], "{}", chapter);
        for claim in findings.claims {
            let verdict = claim.reference.unwrap().unwrap().verdict;
            prop_assert_eq!(verdict, Verdict::Holds, "{}", claim.words);
        }
        let body = page.split("\n\n<style>").next().unwrap();
        prop_assert!(!["{{#", "<script", "<!--"].iter().any(|live| body.contains(live)), "{chapter}");
    }
}
