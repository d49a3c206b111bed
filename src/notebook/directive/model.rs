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
    pub setting: Option<Setting>,
}

/// `where NAME is VALUE`: one value of a second parameter.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::notebook) struct Setting {
    pub name: String,
    pub value: String,
}

#[derive(Debug, PartialEq)]
pub(in crate::notebook) enum Kind {
    Time,
    PerUnit,
    Memory,
    Throughput,
    Allocations,
    Instructions { per_unit: bool },
    Metric(String),
    Speedup,
    OverallSpeedup,
    Answer,
    Crossover,
    Differences,
    Table,
    Ranking,
    Growth,
    Steps,
    Counts,
    Asm,
    Chart { plot: Plot, title: Option<String> },
    Code,
    Compare,
    Machine,
    Versions,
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
    /// Where the results have no such metric, the word may name an implementation.
    Metric(String),
    /// A metric, or memory, against time.
    TradeOffs(Box<Plot>),
    /// Against the parameter or the size of this name.
    Against(Box<Plot>, String),
}

/// A claim's selection names the subject, and then the rival if there is one.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::notebook) struct Claim {
    pub relation: Relation,
    pub selection: Selection,
    /// Whether the claim is also about every input larger than the selected one.
    pub is_onward: bool,
    /// Whether it is about the geometric mean over all the inputs.
    pub is_overall: bool,
    pub on_every_machine: bool,
}

/// One suite's part in a headline.
#[derive(Debug, Default, PartialEq)]
pub(in crate::notebook) struct HeadlineEntry {
    pub suite: String,
    pub baseline: Option<String>,
    pub input: Option<String>,
    pub setting: Option<Setting>,
    pub title: Option<String>,
}
