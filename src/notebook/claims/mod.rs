//! Judges what the prose says against what was measured. No markup or directive is known here.

mod describe;
mod judge;
mod model;
mod tally;

pub(crate) use judge::{Pair, judge, judge_overall};
pub(crate) use model::{
    COMPARATIVES, Event, Evidence, Finding, Judged, Judgement, Relation, Sentence, Verdict,
};
pub(crate) use tally::Tally;
