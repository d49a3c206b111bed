//! Asks cargo for a project's bench targets.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::arguments::CargoArguments;
use super::process::{self, Keep};
use super::target::BenchTarget;
use crate::error::{Error, Result};

/// One line of cargo's JSON messages, where it tells of an executable.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    profile: Profile,
    executable: PathBuf,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
}

/// Builds what `cargo bench` would run. `cargo` is the command so far, and cargo's messages are shown.
pub(crate) fn build(mut cargo: Command, arguments: &CargoArguments) -> Result<Vec<BenchTarget>> {
    cargo
        .args(["bench", "--no-run"])
        .arg("--message-format=json-render-diagnostics")
        .args(&arguments.options);
    if let Some(manifest) = &arguments.manifest {
        cargo.arg("--manifest-path").arg(manifest);
    }
    if let Some(folder) = &arguments.target_folder {
        cargo.arg("--target-dir").arg(folder);
    }
    let messages = output(&mut cargo)?;
    let mut targets: Vec<BenchTarget> = (messages.lines())
        .filter_map(|line| serde_json::from_str::<Artifact>(line).ok())
        .filter(|artifact| artifact.target.kind == ["bench"])
        .map(|artifact| {
            Ok(BenchTarget {
                package: package_name(&artifact.package_id).into(),
                name: artifact.target.name,
                folder: artifact.manifest_path.with_file_name(""),
                opt_level: artifact.profile.opt_level,
                harness: super::target::harness_of(&artifact.executable)?,
                program: artifact.executable,
            })
        })
        .collect::<Result<_>>()?;
    // Cargo names them as they are finished.
    targets.sort_by(|a, b| (&a.package, &a.name).cmp(&(&b.package, &b.name)));
    Ok(targets)
}

/// The standard output of a cargo command that succeeds.
pub(crate) fn output(cargo: &mut Command) -> Result<String> {
    let ended = process::run(cargo, Keep::Data, None)
        .map_err(|cause| Error::input(format!("cannot run `cargo`: {cause}")))?;
    match ended.status {
        Some(status) if status.success() => Ok(ended.output),
        _ => Err(Error::input("`cargo` failed, for the cause given above")),
    }
}

/// Reads `name` from `path+file:///a/name#1.0.0`, `…/a#name@1.0.0` or, before Rust 1.77, `name 1.0.0 (…)`.
fn package_name(id: &str) -> &str {
    match id.rsplit_once('#') {
        Some((url, fragment)) => match fragment.split_once('@') {
            Some((name, _)) => name,
            None => url.rsplit('/').next().unwrap_or(url),
        },
        None => id.split(' ').next().unwrap_or(id),
    }
}

/// Says why a criterion in the nearest Cargo.lock at or above `folder` is of no use, if one is.
pub(crate) fn outdated_criterion(folder: &Path) -> Option<String> {
    let read = |folder: &Path| fs::read_to_string(folder.join("Cargo.lock")).ok();
    let lock: toml::Table = folder.ancestors().find_map(read)?.parse().ok()?;
    let mut versions = (lock.get("package")?.as_array()?.iter())
        .filter(|package| package.get("name").and_then(toml::Value::as_str) == Some("criterion"))
        .filter_map(|package| package.get("version")?.as_str());
    let version = versions.find(|version| {
        let numbers = version
            .split('.')
            .map_while(|part| part.parse::<u32>().ok());
        numbers.lt([0, 3, 3])
    })?;
    Some(format!(
        "criterion {version} ignores CRITERION_HOME, which says where results go; upgrade it to 0.3.3 or later"
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_package_has_one_name_wherever_it_lies() {
        for id in [
            "path+file:///work/core#0.1.0",
            "path+file:///old/tree#core@0.2.0",
            "core 0.1.0 (path+file:///work/x)",
        ] {
            assert_eq!(super::package_name(id), "core");
        }
    }
}
