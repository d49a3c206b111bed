//! What every implementation of every puzzle must pass, taken from the catalog.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value;

use super::all;
use super::catalog::{Problem, PuzzleEntry};
use super::options::Options;
use super::puzzle::SolverInfo;

const KNOWN_ANSWERS: &str = include_str!("../../tests/fixtures/known-answers.json");

/// One of the known answers, as the command line would ask for it.
struct Case {
    json: Value,
    options: Options,
    problem: Box<dyn Problem>,
}

impl Case {
    fn new(puzzle: &PuzzleEntry, json: &Value) -> Self {
        let given = puzzle.about.parameters.iter().filter_map(|parameter| {
            let value = &json[parameter.name.replace('-', "_")];
            let text = match (parameter.value, value) {
                (None, Value::Bool(true)) => String::new(),
                (None, _) | (_, Value::Null) => parameter.default?.into(),
                (Some(_), value) => plain(value),
            };
            Some((parameter.name, text))
        });
        let options = Options(given.collect());
        Self {
            json: json.clone(),
            problem: (puzzle.from_options)(&options).unwrap(),
            options,
        }
    }

    fn check(&self, using: &str) {
        let json = &self.json;
        let expected = plain(json.get("answer").unwrap_or(&json["count"]));
        let answer = self.problem.solve(using).unwrap();
        assert_eq!(answer.to_string(), expected, "{using} on {json}");

        if let Some(solutions) = json["solutions"].as_array() {
            let mut out = Vec::new();
            let printed = self
                .problem
                .print_answer(&self.options, Some(using), &mut out);
            if printed
                .as_ref()
                .is_err_and(|error| error.to_string().contains("can't list"))
            {
                assert_ne!(using, self.problem.default_implementation());
                return;
            }
            printed.unwrap();
            let mut lines: Vec<&str> = str::from_utf8(&out).unwrap().lines().collect();
            lines.sort_unstable();
            assert_eq!(&lines, solutions, "{using} on {json}");
        }
    }
}

fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

/// A limit is about a minute's optimised work, so a small share of it suits an unoptimised test.
/// The default implementation takes every case, so that none goes untested.
fn is_quick(puzzle: &PuzzleEntry, info: &SolverInfo, problem: &dyn Problem) -> bool {
    info.name() == problem.default_implementation() || is_small(puzzle, info, problem.input_size())
}

fn is_small(puzzle: &PuzzleEntry, info: &SolverInfo, size: u64) -> bool {
    let work = puzzle.about.work.1;
    work(size) <= work(info.limit.min(info.sweep_to)) / 90.0
}

/// Checks the pairs of case and implementation that are quick, or else all the others within the
/// limits. Returns the implementations that ran each case.
fn check_known_answers(puzzle: &PuzzleEntry, quick: bool) -> Vec<Vec<String>> {
    let known: Value = serde_json::from_str(KNOWN_ANSWERS).unwrap();
    let name = puzzle.about.name;
    let cases = known[name].as_array();
    let cases = cases.unwrap_or_else(|| panic!("known-answers.json has no cases for {name}"));
    let check = |json| {
        let case = Case::new(puzzle, json);
        let mut ran = Vec::new();
        for info in &puzzle.implementations {
            let within_limit = case.problem.input_size() <= info.limit;
            if within_limit && is_quick(puzzle, info, &*case.problem) == quick {
                case.check(&info.name());
                ran.push(info.name());
            }
        }
        ran
    };
    cases.par_iter().with_max_len(1).map(check).collect()
}

#[test]
fn every_implementation_gives_the_known_answers() {
    for puzzle in all() {
        let (name, ran) = (puzzle.about.name, check_known_answers(&puzzle, true));
        let left_out = ran.iter().position(Vec::is_empty);
        assert_eq!(left_out, None, "no implementation ran this case of {name}");
        for using in puzzle.implementations.iter().map(|info| info.name()) {
            assert!(
                ran.iter().flatten().any(|each| *each == using),
                "{using} ran no case of {name}"
            );
        }
    }
}

#[test]
#[ignore = "slow: cargo test --release --no-default-features --lib -- --ignored"]
fn every_implementation_gives_the_slow_known_answers() {
    for puzzle in all() {
        check_known_answers(&puzzle, false);
    }
}

#[test]
fn implementations_agree_on_small_inputs() {
    for puzzle in all() {
        let name = puzzle.about.name;
        let mut compared = BTreeSet::new();
        for size in (1..=12).chain([100, 2020, 10_000]) {
            let problem = (puzzle.of_size)(size);
            assert_eq!(problem.input_size(), size, "{name}");
            let mut expected = None;
            for info in &puzzle.implementations {
                if is_small(&puzzle, info, size) {
                    let using = info.name();
                    let answer = problem.solve(&using).unwrap();
                    assert_eq!(
                        answer,
                        *expected.get_or_insert(answer),
                        "{name}: {using} at {size}"
                    );
                    compared.insert(using);
                }
            }
        }
        assert_eq!(compared.len(), puzzle.implementations.len(), "{name}");
    }
}

#[test]
fn every_implementation_refuses_one_past_its_limit() {
    for puzzle in all() {
        for info in &puzzle.implementations {
            let (using, problem) = (info.name(), (puzzle.of_size)(info.limit + 1));
            let refusal = problem.admit(&using).expect_err(&using).to_string();
            let limit = puzzle.about.amount(info.limit);
            assert!(
                refusal.starts_with(&format!("{using} stops at {limit} because ")),
                "{refusal}"
            );
            let another_can = puzzle
                .implementations
                .iter()
                .any(|other| other.limit > info.limit);
            assert_eq!(refusal.contains("try --using"), another_can, "{refusal}");
        }
    }
}

#[test]
fn no_implementation_is_measured_past_its_limit() {
    for info in all().into_iter().flat_map(|puzzle| puzzle.implementations) {
        assert!(info.sweep_to <= info.limit, "{}", info.name());
    }
}
