//! Builds all that `cargo bench` would run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use super::arguments::CargoArguments;
use super::artifacts::{Artifact, compile};
use super::compiler::Compiler;
use super::invocation::Invocation;
use super::launch;
use super::metadata::Target;
use super::target::{BenchTarget, Harness};
use crate::error::{Error, Result};

pub(crate) struct Build {
    pub targets: Vec<BenchTarget>,
    /// As `rustc --version` prints it.
    pub rustc: String,
    /// `release, opt-level 3`.
    pub profile: String,
    /// The flags for code generation, or `none`.
    pub flags: String,
    /// The manifests of the packages in it that are given by path.
    pub(super) local_manifests: Vec<PathBuf>,
    /// Keeps another revision from being built in its folder.
    pub(super) lock: Option<fs::File>,
}

/// Builds in the current folder. `cargo` is the program and any `+toolchain`.
pub(crate) fn build(
    cargo: &[OsString],
    arguments: &CargoArguments,
    scratch: &Path,
) -> Result<Build> {
    let cargo = Invocation {
        cargo: cargo.into(),
        ..invocation(arguments)?
    };
    let scratch = std::path::absolute(scratch).map_err(|cause| Error::file(scratch, cause))?;
    Build::of(cargo, arguments.profile(), &scratch.join("probe")).map_err(Error::input)
}

/// `cargo bench` with these arguments, in the current folder.
pub(super) fn invocation(arguments: &CargoArguments) -> Result<Invocation> {
    let mut options = Vec::from_iter(arguments.options.iter().map(OsString::from));
    for (name, path) in [
        ("--manifest-path", &arguments.manifest),
        ("--target-dir", &arguments.target_folder),
    ] {
        options.extend(path.iter().flat_map(|path| [name.into(), path.into()]));
    }
    let folder = env::current_dir().and_then(dunce::canonicalize);
    Ok(Invocation {
        cargo: vec!["cargo".into()],
        options,
        folder: folder.map_err(|cause| Error::file(Path::new("."), cause))?,
        ..Invocation::default()
    })
}

impl Build {
    /// Cargo's messages are shown. `probe` is a folder for [`Compiler::of`]. The error is the cause.
    pub(super) fn of(
        cargo: Invocation,
        profile: &str,
        probe: &Path,
    ) -> std::result::Result<Self, String> {
        let artifacts = compile(&cargo)?;
        artifacts.iter().try_for_each(refuse_outdated_criterion)?;
        let compiler = Compiler::of(&cargo, probe)?;
        let launches = launch::ask(&cargo, &compiler.triples)?;

        let cargo = Arc::new(cargo);
        let (mut targets, mut profile_text) = (Vec::new(), profile.to_owned());
        for artifact in &artifacts {
            let Some(program) = artifact
                .executable
                .as_ref()
                .filter(|_| artifact.profile.test)
            else {
                continue;
            };
            let Target { name, kind, .. } = &artifact.target;
            let target = BenchTarget {
                package: name_and_version(&artifact.package_id).0.into(),
                name: match &*kind[0] {
                    "bench" => name.clone(),
                    kind => format!("{name} ({kind})"),
                },
                program: program.clone(),
                harness: Harness::of(program).map_err(|cause| format!("`{name}`: {cause}"))?,
                launch: (launches.get(program).cloned())
                    .ok_or_else(|| format!("cargo didn't say how it would run `{name}`"))?,
                cargo: cargo.clone(),
            };
            if !target.has_only_tests() {
                profile_text = format!("{profile}, opt-level {}", artifact.profile.opt_level);
                targets.push(target);
            }
        }
        // Cargo names them as they are finished.
        targets.sort_by(|a, b| (&a.package, &a.name).cmp(&(&b.package, &b.name)));
        let local =
            (artifacts.into_iter()).filter(|artifact| artifact.package_id.contains("path+"));
        Ok(Self {
            targets,
            rustc: compiler.version,
            profile: profile_text,
            flags: compiler.flags,
            local_manifests: local.map(|artifact| artifact.manifest_path).collect(),
            lock: None,
        })
    }
}

fn refuse_outdated_criterion(artifact: &Artifact) -> std::result::Result<(), String> {
    let (name, version) = name_and_version(&artifact.package_id);
    let numbers = (version.split('.')).map_while(|part| part.parse::<u32>().ok());
    if name == "criterion" && numbers.lt([0, 3, 3]) {
        return Err(format!(
            "criterion {version} ignores CRITERION_HOME, which says where results go; upgrade it to 0.3.3 or later"
        ));
    }
    Ok(())
}

/// Reads `path+file:///a/name#1.0.0`, `…/a#name@1.0.0` or, before Rust 1.77, `name 1.0.0 (…)`.
fn name_and_version(id: &str) -> (&str, &str) {
    if let [name, version, _] = Vec::from_iter(id.splitn(3, ' '))[..] {
        return (name, version);
    }
    let (url, fragment) = id.rsplit_once('#').unwrap_or((id, ""));
    (fragment.split_once('@')).unwrap_or((url.rsplit('/').next().unwrap_or(url), fragment))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_package_has_one_name_wherever_it_lies() {
        for id in [
            "path+file:///work/core#0.1.0",
            "path+file:///old/tree#core@0.1.0",
            "core 0.1.0 (path+file:///work/x)",
        ] {
            assert_eq!(super::name_and_version(id), ("core", "0.1.0"));
        }
    }
}
