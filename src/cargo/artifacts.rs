//! Compiles bench targets without running them, and reads what cargo made.

use std::path::PathBuf;
use std::process::Stdio;

use serde::Deserialize;

use super::invocation::Invocation;
use super::metadata::Target;

/// One line of cargo's JSON messages, where it tells of something compiled.
#[derive(Deserialize)]
pub(super) struct Artifact {
    pub manifest_path: PathBuf,
    pub target: Target,
    pub executable: Option<PathBuf>,
    #[cfg(feature = "notebook")]
    pub package_id: String,
    #[cfg(feature = "notebook")]
    pub profile: Profile,
}

#[cfg(feature = "notebook")]
#[derive(Deserialize)]
pub(super) struct Profile {
    pub opt_level: String,
    pub test: bool,
}

/// Builds all that `cargo bench` would run, and shows cargo's messages. The error is the cause.
pub(super) fn compile(cargo: &Invocation) -> Result<Vec<Artifact>, String> {
    let messages = cargo.bench(|cargo| {
        cargo.args(["--no-run", "--message-format=json-render-diagnostics"]);
        cargo.stderr(Stdio::inherit())
    })?;
    let lines = messages.data.lines();
    Ok(lines
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect())
}
