//! What `cargo metadata` says of a workspace.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::invocation::output;

#[derive(Deserialize)]
pub(crate) struct Metadata {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    pub packages: Vec<Package>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Dependency {
    pub name: String,
    pub rename: Option<String>,
    pub kind: Option<String>,
    pub optional: bool,
    pub target: Option<String>,
    pub path: Option<PathBuf>,
}

impl Metadata {
    /// The members of the workspace that `manifest` belongs to. The error is the cause.
    pub(crate) fn of(manifest: &Path) -> Result<Self, String> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["metadata", "--format-version=1", "--no-deps", "--offline"]);
        let json = output(cargo.arg("--manifest-path").arg(manifest))?.data;
        serde_json::from_str(&json)
            .map_err(|cause| format!("cannot read cargo's metadata: {cause}"))
    }
}
