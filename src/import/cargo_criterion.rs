//! What `cargo criterion --message-format json` prints: one object a line.

use std::collections::HashMap;

use serde::Deserialize;

use super::criterion_names::{place_by_id, place_by_levels, place_the_rest};
use super::fault::{self, Parsed};
use super::json::Object;
use super::rows::{self, Row};
use crate::results::model::{Run, Suite, Throughput};
use crate::text::escape::excerpt;

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    BenchmarkComplete(Benchmark),
    GroupComplete {
        group_name: String,
        benchmarks: Vec<String>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Benchmark {
    id: String,
    iteration_count: Vec<f64>,
    /// Totals for each sample; null where the number wasn't finite.
    measured_values: Vec<Option<f64>>,
    unit: String,
    #[serde(default)]
    throughput: Vec<Amount>,
}

#[derive(Deserialize)]
struct Amount {
    per_iteration: f64,
    unit: String,
}

/// None where the messages are all cargo's own.
pub(super) fn read(messages: &[Object]) -> Parsed<Option<Suite>> {
    let (mut rows, mut groups) = (Vec::new(), HashMap::new());
    for message in messages {
        match message.parse()? {
            Message::BenchmarkComplete(benchmark) => rows.push(benchmark.row()?),
            Message::GroupComplete {
                group_name,
                benchmarks,
            } => groups.extend(benchmarks.into_iter().map(|id| (id, group_name.clone()))),
            Message::Other => {}
        }
    }
    if rows.is_empty() {
        return Ok(None);
    }
    fault::check_count(rows.len())?;
    for row in &mut rows {
        let id = row.measurement.id.clone();
        let group = groups.get(&id);
        match group.and_then(|group| Some((group, id.strip_prefix(group)?.strip_prefix('/')?))) {
            Some((group, rest)) => place_by_levels(
                row,
                &Vec::from_iter([&**group].into_iter().chain(rest.split('/'))),
            ),
            None if group.is_none() => place_by_id(row),
            None => {}
        }
    }
    place_the_rest(&mut rows);
    let run = Run {
        tool: "cargo-criterion".into(),
        method: "the median of one run's samples".into(),
        ..Run::default()
    };
    rows::suite(run, rows).map(Some)
}

impl Benchmark {
    fn row(self) -> Parsed<Row> {
        if self.unit != "ns" {
            return Err(fault::not_a_time(&self.unit));
        }
        if self.iteration_count.len() != self.measured_values.len() {
            let id = excerpt(&self.id);
            return Err(format!(
                "it is damaged: the iterations and times of `{id}` differ in number"
            ));
        }
        let outcome = super::criterion::sampled(&self.iteration_count, &self.measured_values);
        let mut row = Row::new(&self.id, outcome);
        let mut amounts = self
            .throughput
            .iter()
            .filter(|amount| amount.per_iteration > 0.0);
        row.measurement.throughput = amounts.find_map(|amount| match &*amount.unit {
            "bytes" => Some(Throughput::Bytes(amount.per_iteration)),
            "elements" => Some(Throughput::Elements(amount.per_iteration)),
            _ => None,
        });
        Ok(row)
    }
}
