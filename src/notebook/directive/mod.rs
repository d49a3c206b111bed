//! Directives: where a chapter has them, and what each asks for. docs/directives.md is their reference.

mod claim;
mod cursor;
mod model;
mod parse;
mod repair;
mod scan;
mod tokens;

pub(super) use model::{Claim, Directive, HeadlineEntry, Kind, Plot, Query, Selection, Setting};
#[cfg(test)]
pub(super) use parse::FORMS;
pub(super) use parse::{CHART_KINDS, parse_words};
pub(super) use scan::{Found, MarkdownSpans, Opening, scan};
pub(super) use tokens::quote;
