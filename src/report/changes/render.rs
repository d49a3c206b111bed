//! Changes as a terminal table, a pull-request comment, CSV or JSON.

use serde::Serialize;

use super::{Change, Changes, Ruling, Time, Verdict};
use crate::report::csv::{self, inert};
use crate::report::table::{Align, Table};
use crate::results::model::Way;
use crate::text::{escape, units};

/// Keeps a comment's two tables well inside GitHub's 65,536 characters.
const MOST_ROWS_IN_A_COMMENT: usize = 150;

const FIELDS: [&str; 9] = [
    "id",
    "old_ns",
    "new_ns",
    "ratio",
    "ratio_low",
    "ratio_high",
    "verdict",
    "reason",
    "timed",
];

#[derive(Serialize)]
struct Row {
    id: String,
    old_ns: Option<f64>,
    new_ns: Option<f64>,
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    verdict: &'static str,
    reason: Option<String>,
    timed: Option<Way>,
}

impl Changes {
    pub(crate) fn aligned(&self) -> String {
        let shared: Vec<&Change> = self
            .rows
            .iter()
            .filter(|row| row.is_on_both_sides())
            .collect();
        let mut parts = Vec::new();
        if !shared.is_empty() {
            parts.push(table(&shared).aligned());
        }
        for (side, verdict) in [("old", Verdict::Removed), ("new", Verdict::Added)] {
            let ids: String = (self.rows.iter().filter(|row| row.verdict == verdict))
                .map(|row| format!("  {}\n", escape::terminal(&row.id)))
                .collect();
            if !ids.is_empty() {
                parts.push(format!("Only in the {side} results:\n{ids}"));
            }
        }
        let closing = format!("{}\n{}", self.summary(), self.method);
        parts.push(format!("{}\n", closing.trim_end()));
        parts.join("\n")
    }

    /// The verdict and the mean, then what changed, worst first, with the rest folded.
    pub(crate) fn markdown(&self, ruling: &Ruling) -> String {
        let mut text = format!("**{}.** {}\n", ruling.headline, self.summary());
        let (same, mut changed): (Vec<&Change>, Vec<&Change>) = self
            .rows
            .iter()
            .partition(|row| row.verdict == Verdict::Same);
        changed.sort_by(|a, b| {
            a.urgency()
                .cmp(&b.urgency())
                .then(b.size().total_cmp(&a.size()))
        });
        if !changed.is_empty() {
            text += &format!("\n{}", shortened(&changed));
        }
        for warning in &self.warnings {
            text += &format!(
                "\nWarning: {}.\n",
                escape::markdown(&warning.replace('`', ""))
            );
        }
        if !same.is_empty() {
            let count = units::plural(same.len(), "benchmark");
            text += &format!(
                "\n<details><summary>{count} with no measurable difference</summary>\n\n{}\n</details>\n",
                shortened(&same)
            );
        }
        if !self.method.is_empty() {
            text += &format!("\n<sub>{}</sub>\n", escape::markdown(&self.method));
        }
        // GitHub notifies whoever is named after an `@`, unless a space of no width follows it.
        text.replace('@', "@&#8203;")
    }

    pub(crate) fn json(&self) -> String {
        let rows: Vec<Row> = self
            .rows
            .iter()
            .map(|row| row.fields(str::to_owned))
            .collect();
        serde_json::to_string_pretty(&rows).expect("rows have only string keys") + "\n"
    }

    pub(crate) fn csv(&self) -> String {
        csv::write(FIELDS, self.rows.iter().map(|row| row.fields(inert)))
    }
}

fn table(rows: &[&Change]) -> Table {
    let columns = [
        ("id", Align::Left),
        ("old", Align::Right),
        ("new", Align::Right),
        ("new over old", Align::Left),
        ("timed", Align::Left),
    ];
    let cells = |row: &&Change| {
        [
            row.id.clone(),
            row.old.text(),
            row.new.text(),
            row.describe(),
            row.timed.map_or("", Way::text).into(),
        ]
    };
    Table::new(columns, rows.iter().map(cells))
}

fn shortened(rows: &[&Change]) -> String {
    let (shown, rest) = rows.split_at(rows.len().min(MOST_ROWS_IN_A_COMMENT));
    let table = table(shown).markdown();
    match rest.len() {
        0 => table,
        more => format!("{table}\nAnd {more} more, which `--format table` lists.\n"),
    }
}

impl Time {
    fn text(self) -> String {
        match self {
            Self::Nanoseconds(time) => units::time(time),
            Self::Failed => "failed".into(),
            Self::Skipped => "skipped".into(),
            Self::Unknown => String::new(),
        }
    }
}

impl Change {
    fn describe(&self) -> String {
        let name = self.verdict.name();
        match (&self.verdict, self.comparison) {
            (Verdict::Unjudged(cause), None) => format!("{name}: {cause}"),
            (Verdict::Unjudged(cause), Some(unsure)) => {
                format!("{name}: {}: {cause}", unsure.figures())
            }
            (_, None) => name.into(),
            (Verdict::Same, Some(same)) if same.ratio.is_tie() => same.describe(),
            (Verdict::Same, Some(near)) => format!("may be code layout: {}", near.figures()),
            (_, Some(comparison)) => format!("{name}: {}", comparison.figures()),
        }
    }

    fn urgency(&self) -> u8 {
        match self.verdict {
            Verdict::Slower => 0,
            Verdict::Unjudged(_) => 1,
            Verdict::Faster => 2,
            Verdict::Removed => 3,
            Verdict::Added | Verdict::Same => 4,
        }
    }

    /// How far the ratio is from 1, either way.
    fn size(&self) -> f64 {
        (self.comparison).map_or(0.0, |comparison| comparison.ratio.value.ln().abs())
    }

    fn fields(&self, text: fn(&str) -> String) -> Row {
        let ratio = self.comparison.map(|comparison| comparison.ratio);
        let interval = ratio.and_then(|ratio| ratio.interval);
        Row {
            id: text(&self.id),
            old_ns: self.old.nanoseconds(),
            new_ns: self.new.nanoseconds(),
            ratio: ratio.map(|ratio| ratio.value),
            ratio_low: interval.map(|interval| interval.low),
            ratio_high: interval.map(|interval| interval.high),
            verdict: self.verdict.name(),
            reason: match &self.verdict {
                Verdict::Unjudged(cause) => Some(text(cause)),
                _ => None,
            },
            timed: self.timed,
        }
    }
}
