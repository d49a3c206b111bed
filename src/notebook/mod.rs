//! Turns directives and results into a book. It knows no puzzle, so it serves anyone's benchmarks.

mod assets;
pub(crate) mod book_results;
mod candidates;
pub(crate) mod chart_file;
mod claim_on_page;
pub(crate) mod claims;
mod directive;
mod excerpt;
pub(crate) mod expand;
pub(crate) mod mdbook;
mod other_machines;
mod page;
mod placement;
pub(crate) mod readme;
mod render;
mod resolve_claim;
mod same_run;
mod scope;
pub(crate) mod starter;
#[cfg(test)]
mod tests;

/// A directive's outcome. The error is the cause; whoever knows the file and line adds them.
type Resolved<T> = Result<T, String>;

/// Pictures that `{{#figure}}` can show: a name, and the code that draws it.
pub(crate) type Figures = &'static [(&'static str, fn() -> crate::error::Result<maud::Markup>)];
