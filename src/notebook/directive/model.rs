//! What a directive asks for, once it is parsed.

use crate::notebook::claims::Relation;

#[derive(Debug, PartialEq)]
pub(in crate::notebook) enum Directive {
    /// Sets the chapter's default suite.
    Suite(String),
    /// Something about one suite, which `in SUITE` may name.
    About(Query, Option<String>),
    Claim(Claim, Option<String>),
    Headline(Vec<HeadlineEntry>),
    ClaimCount,
    ClaimList,
    /// The machines that measured a suite, or any suite.
    Machines(Option<String>),
    /// One speed-up on each machine.
    MachinesChart {
        selection: Selection,
        suite: Option<String>,
        title: Option<String>,
    },
    Figure(String),
}

#[derive(Debug, PartialEq)]
pub(in crate::notebook) struct Query {
    pub kind: Kind,
    pub selection: Selection,
}

/// No names means all implementations, and no input all inputs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::notebook) struct Selection {
    pub names: Vec<String>,
    pub input: Option<String>,
}

#[derive(Debug, PartialEq)]
pub(in crate::notebook) enum Kind {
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
    Steps,
    Counts,
    Asm,
    Chart { plot: Plot, title: Option<String> },
    Code,
    Compare,
    Machine,
}

#[derive(Debug, PartialEq)]
pub(in crate::notebook) enum Plot {
    /// Lines where the inputs are sizes, else bars.
    Time,
    Bars,
    History,
    PerUnit {
        caches: bool,
    },
    Speedup {
        baseline: String,
    },
    Memory,
    Throughput,
}

/// A claim's selection names the subject, and then the rival if there is one.
#[derive(Debug, PartialEq)]
pub(in crate::notebook) struct Claim {
    pub relation: Relation,
    pub selection: Selection,
    /// Whether the claim is also about every input larger than the selected one.
    pub is_onward: bool,
    pub on_every_machine: bool,
}

/// One suite's part in a headline.
#[derive(Debug, Default, PartialEq)]
pub(in crate::notebook) struct HeadlineEntry {
    pub suite: String,
    pub baseline: Option<String>,
    pub input: Option<String>,
    pub title: Option<String>,
}
