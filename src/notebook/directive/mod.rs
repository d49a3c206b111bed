//! Directives: where a chapter has them, and what each asks for. docs/directives.md is their reference.

mod parse;
mod scan;
mod tokens;

pub(super) use scan::{Found, scan};
pub(super) use tokens::quote;

#[derive(Debug, PartialEq)]
pub(super) enum Directive {
    /// Sets the chapter's default suite.
    Suite(String),
    /// Something about one suite, which `in SUITE` may name.
    About(Query, Option<String>),
    Claim(Claim, Option<String>),
    Headline(Vec<String>),
    ClaimCount,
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
    Speedup,
    Answer,
    Crossover,
    Differences,
    Table,
    Growth,
    Chart(Plot),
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
}

/// Its selection has two names: the subject and the rival.
#[derive(Debug, PartialEq)]
pub(super) struct Claim {
    pub relation: Relation,
    pub selection: Selection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Faster,
    TimesFaster(f64),
    WithinPercent(f64),
    LessMemory,
}
