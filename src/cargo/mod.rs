//! Builds: metadata, revisions, link orders, and how cargo would run a target.

mod artifacts;
mod functions;
mod invocation;
mod kept_file;
mod link_orders;
mod linker;
pub(crate) mod metadata;
mod rival_build;

#[cfg(feature = "notebook")]
mod archive;
#[cfg(feature = "notebook")]
mod arguments;
#[cfg(feature = "notebook")]
mod build;
#[cfg(feature = "notebook")]
mod checkout;
#[cfg(feature = "notebook")]
mod compiler;
#[cfg(feature = "notebook")]
mod git;
#[cfg(feature = "notebook")]
mod ignored;
#[cfg(feature = "notebook")]
mod launch;
#[cfg(feature = "notebook")]
mod lent_benches;
#[cfg(feature = "notebook")]
mod project;
#[cfg(feature = "notebook")]
mod range;
#[cfg(feature = "notebook")]
mod target;

pub(crate) use link_orders::LinkOrders;
pub(crate) use rival_build::Recipe;
#[cfg(feature = "notebook")]
pub(crate) use {
    archive::ArchivedTarget,
    arguments::CargoArguments,
    build::{Build, build},
    launch::describe_launch,
    project::{Project, Revision},
    range::Commit,
    target::{BenchTarget, Harness},
};
