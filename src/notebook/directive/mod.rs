//! Directives: where a chapter has them, and what each asks for. docs/directives.md is their reference.

mod claim;
mod cursor;
mod parse;
mod scan;
mod tokens;

use crate::notebook::claims::Relation;

pub(super) use parse::parse_words;
pub(super) use scan::{Found, Layout, Opening, scan};
pub(super) use tokens::quote;

#[derive(Debug, PartialEq)]
pub(super) enum Directive {
    /// Sets the chapter's default suite.
    Suite(String),
    /// Something about one suite, which `in SUITE` may name.
    About(Query, Option<String>),
    Claim(Claim, Option<String>),
    Headline(Vec<HeadlineEntry>),
    ClaimCount,
    ClaimList,
    Figure(String),
}

#[derive(Debug, PartialEq)]
pub(super) struct Query {
    pub kind: Kind,
    pub selection: Selection,
}

/// No names means all implementations, and no input all inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Selection {
    pub names: Vec<String>,
    pub input: Option<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Time,
    PerUnit,
    Memory,
    Throughput,
    Allocations,
    Instructions { per_unit: bool },
    Speedup,
    Answer,
    Crossover,
    Differences,
    Table,
    Growth,
    Counts,
    Asm,
    Chart { plot: Plot, title: Option<String> },
    Code,
    Compare,
    Machine,
}

#[derive(Debug, PartialEq)]
pub(super) enum Plot {
    /// Lines where the inputs are sizes, else bars.
    Time,
    Bars,
    PerUnit {
        caches: bool,
    },
    Speedup {
        baseline: String,
    },
    Memory,
    Throughput,
}

/// Its selection names the subject, and then the rival if there is one.
#[derive(Debug, PartialEq)]
pub(super) struct Claim {
    pub relation: Relation,
    pub selection: Selection,
    /// Whether it is also about every input larger than the selected one.
    pub is_onward: bool,
}

/// One suite's part in a headline.
#[derive(Debug, Default, PartialEq)]
pub(super) struct HeadlineEntry {
    pub suite: String,
    pub baseline: Option<String>,
    pub input: Option<String>,
    pub title: Option<String>,
}
