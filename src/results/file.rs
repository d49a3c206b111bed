//! The results file, as docs/results-format.md describes it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::measurement_record::{MeasurementRecord, rounded};
use super::metric::Metric;
use super::model::{Group, Implementation, Input, Parameter, Run, Suite};
use super::watch::is_plain_path;
use crate::text::escape::excerpt;

const FORMAT: &str = "benchbook-results";
const VERSION: u64 = 2;

/// Read first, since a newer version may have changed everything else.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct SuiteRecord {
    suite: String,
    #[serde(default)]
    patterns: Vec<String>,
    runs: Vec<Run>,
    groups: Vec<GroupRecord>,
}

#[derive(Deserialize)]
struct GroupRecord {
    name: String,
    axis: Option<String>,
    work_unit: Option<String>,
    #[serde(default)]
    unrelated: bool,
    parameter: Option<Parameter>,
    #[serde(default)]
    metrics: Vec<Metric>,
    implementations: Vec<Implementation>,
    inputs: Vec<Input>,
    measurements: Vec<MeasurementRecord>,
}

/// Whether the text says that it is a results file, even if it is cut further on.
pub(crate) fn is_ours(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && text.match_indices(&json(FORMAT)).any(|(at, _)| {
            let before = text[..at].trim_end().strip_suffix(':');
            before.is_some_and(|key| key.trim_end().ends_with("\"format\""))
        })
}

/// The error is the cause.
pub(crate) fn parse(text: &str) -> Result<Suite, String> {
    let damaged = |cause: serde_json::Error| {
        // A cut inside a number reads as a bad number.
        let state = if cause.is_eof() || text.ends_with(['.', 'e', '+', '-']) {
            "cut short"
        } else {
            "damaged"
        };
        format!(
            "this results file is {state}: {}",
            crate::text::escape::terminal(&cause.to_string())
        )
    };
    match serde_json::from_str::<Header>(text)
        .map_err(damaged)?
        .version
    {
        // A run of version 1 has no `method_version`, which keeps it apart from newer ones.
        1..=VERSION => {}
        0 => return Err("there is no results format version 0".into()),
        newer => {
            return Err(format!(
                "its results format is version {newer}, newer than version {VERSION} that this benchbook reads; upgrade benchbook"
            ));
        }
    }
    let record: SuiteRecord = serde_json::from_str(text).map_err(damaged)?;
    let mut names = HashSet::new();
    if let Some(twice) = record
        .groups
        .iter()
        .find(|group| !names.insert(&group.name))
    {
        let name = excerpt(&twice.name);
        return Err(format!(
            "this results file is damaged: it lists the group `{name}` twice"
        ));
    }
    let groups: Result<_, String> = record
        .groups
        .into_iter()
        .map(|group| group.into_model(record.runs.len()))
        .collect();
    let groups = groups.map_err(|cause| format!("this results file is damaged: {cause}"))?;
    Ok(Suite {
        name: record.suite,
        runs: record.runs,
        groups,
        patterns: record.patterns,
    })
}

/// One record a line, so that a diff reads well.
pub(crate) fn print(suite: &Suite) -> String {
    let groups = suite.groups.iter().map(|group| {
        let records: Vec<MeasurementRecord> = group.measurements.iter().map(MeasurementRecord::from).collect();
        let optional = [
            group.unrelated.then(|| ("unrelated", json(true))),
            (group.parameter.as_ref()).map(|parameter| ("parameter", json(parameter))),
            (!group.metrics.is_empty()).then(|| ("metrics", json(&group.metrics))),
        ];
        let field = |(name, value)| format!("\n      \"{name}\": {value},");
        format!(
            "{{\n      \"name\": {},\n      \"axis\": {},\n      \"work_unit\": {},{}\n      \"implementations\": {},\n      \"inputs\": {},\n      \"measurements\": {}\n    }}",
            json(&group.name),
            json(&group.axis),
            json(&group.work_unit),
            String::from_iter(optional.into_iter().flatten().map(field)),
            array(group.implementations.iter().map(json), 6),
            array(group.inputs.iter().map(json), 6),
            array(records.iter().map(json), 6),
        )
    });
    let runs = suite.runs.iter().cloned().map(|mut run| {
        if let Some(control) = &mut run.control {
            control
                .first
                .iter_mut()
                .chain(&mut control.second)
                .for_each(|time| *time = rounded(*time));
        }
        json(run)
    });
    let patterns = match &suite.patterns[..] {
        [] => String::new(),
        patterns => format!("\n  \"patterns\": {},", json(patterns)),
    };
    format!(
        "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"suite\": {},{patterns}\n  \"runs\": {},\n  \"groups\": {}\n}}\n",
        json(&suite.name),
        array(runs, 2),
        array(groups, 2),
    )
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("records have only string keys")
}

fn array(items: impl Iterator<Item = String>, indent: usize) -> String {
    let margin = " ".repeat(indent);
    let lines: Vec<String> = items.map(|item| format!("\n{margin}  {item}")).collect();
    format!("[{}\n{margin}]", lines.join(","))
}

impl GroupRecord {
    fn into_model(self, runs: usize) -> Result<Group, String> {
        let names: HashSet<&String> = self
            .implementations
            .iter()
            .map(|rival| &rival.name)
            .collect();
        let labels: HashSet<&String> = self.inputs.iter().map(|input| &input.label).collect();
        if names.len() < self.implementations.len() || labels.len() < self.inputs.len() {
            return Err(format!(
                "`{}` lists an implementation or input twice",
                excerpt(&self.name)
            ));
        }
        let mut cells = HashSet::new();
        for record in &self.measurements {
            let id = || excerpt(&record.id);
            if !names.contains(&record.name)
                || !labels.contains(&record.input)
                || record.run >= runs
                || record
                    .counts
                    .as_ref()
                    .is_some_and(|counts| counts.run >= runs)
            {
                return Err(format!(
                    "`{}` names an implementation, input or run that isn't listed",
                    id()
                ));
            }
            if !cells.insert((&record.name, &record.input)) {
                return Err(format!("`{}` is measured twice", id()));
            }
            let is_listed = |name: &String| self.metrics.iter().any(|metric| metric.name == *name);
            if (record.metrics.iter()).any(|(name, own)| own.values.is_empty() || !is_listed(name))
            {
                return Err(format!(
                    "`{}` has a metric that is empty, or that its group doesn't list",
                    id()
                ));
            }
        }
        // These files get printed in the book, so a results file must not choose any it likes.
        // Where a path really leads is checked whenever it is read.
        let mut paths = self.implementations.iter().flat_map(|rival| {
            let set_up = rival.set_up.iter().map(|set_up| &set_up.source);
            rival.source.iter().chain(&rival.helpers).chain(set_up)
        });
        if let Some(path) = paths.find(|path| !is_plain_path(path)) {
            return Err(format!(
                "the source `{}` is hidden or lies outside the notebook's repository",
                excerpt(path)
            ));
        }
        Ok(Group {
            name: self.name,
            axis: self.axis,
            work_unit: self.work_unit,
            unrelated: self.unrelated,
            parameter: self.parameter,
            metrics: self.metrics,
            implementations: self.implementations,
            inputs: self.inputs,
            measurements: self
                .measurements
                .into_iter()
                .map(MeasurementRecord::into_model)
                .collect::<Result<_, _>>()?,
        })
    }
}
