//! Finds a study's code, lists it, and tells when it has changed.
//!
//! While measuring, a [`Workspace`] follows the names that an implementation mentions, and stores the
//! keys and digests of the items that it reaches. Judging those later takes only the files, not cargo.

mod build;
mod calls;
mod changes;
mod data;
mod fingerprint;
mod imports;
mod index;
mod item;
mod listing;
mod mentions;
mod module_files;
mod packages;
mod parse;
mod rebase;
mod repository;
mod resolve;
mod settings;
mod start;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;
mod workspace;

#[cfg(feature = "notebook")]
pub(crate) use build::watch_bench_targets;
pub(crate) use changes::{Change, Changes, CurrentFiles};
pub(crate) use listing::SourceText;
pub(crate) use rebase::rebase;
pub(crate) use repository::Repository;
pub(crate) use workspace::{Origin, Site, Workspace};
