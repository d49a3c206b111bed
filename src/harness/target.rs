//! A bench target that cargo has built.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct BenchTarget {
    pub package: String,
    pub name: String,
    pub program: PathBuf,
    /// The package's folder, in which cargo runs it.
    pub folder: PathBuf,
    pub opt_level: String,
    pub harness: Harness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Harness {
    Study,
    Criterion,
    Other,
}

/// Tells the harness by words in the executable, since an unknown one might take any argument as
/// the order to run everything.
pub(super) fn harness_of(program: &Path) -> Result<Harness> {
    let bytes = fs::read(program).map_err(|cause| Error::file(program, cause))?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(
        if text.contains("BENCHBOOK_JOB") || text.contains("benchbook-reply") {
            Harness::Study
        } else if text.contains("warm-up-time") {
            Harness::Criterion
        } else {
            Harness::Other
        },
    )
}

impl BenchTarget {
    /// A command that starts it as `cargo bench` does, but for cargo's `[env]` and runner.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .current_dir(&self.folder)
            .env("CARGO_MANIFEST_DIR", &self.folder)
            .env("CARGO_PKG_NAME", &self.package);
        let variable = match env::consts::OS {
            "windows" => "PATH",
            "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
            _ => "LD_LIBRARY_PATH",
        };
        let inherited = env::var_os(variable);
        let built = self.program.ancestors().skip(1).take(2).map(PathBuf::from);
        if let Ok(libraries) =
            env::join_paths(built.chain(inherited.iter().flat_map(env::split_paths)))
        {
            command.env(variable, libraries);
        }
        command
    }

    /// `release, opt-level 3`.
    pub(crate) fn profile(&self) -> Option<String> {
        let name = self.profile_folder()?.file_name()?.to_string_lossy();
        Some(format!("{name}, opt-level {}", self.opt_level))
    }

    /// The code generation flags that cargo noted for it, from whichever setting they came.
    pub(crate) fn flags(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Fingerprint {
            rustflags: Vec<String>,
        }
        let (_, hash) = self.program.file_stem()?.to_str()?.rsplit_once('-')?;
        let (package, name) = (&self.package, &self.name);
        let file = format!(".fingerprint/{package}-{hash}/test-bench-{name}.json");
        let text = fs::read_to_string(self.profile_folder()?.join(file)).ok()?;
        let noted: Fingerprint = serde_json::from_str(&text).ok()?;
        let joined = noted.rustflags.join("\n").replace("-C\n", "-C");
        // A flag with a path in it may name someone's home folder.
        let flags: Vec<&str> = (joined.lines())
            .filter(|flag| flag.starts_with("-C") && !flag.contains(['/', '\\']))
            .collect();
        Some(if flags.is_empty() {
            "none".into()
        } else {
            flags.join(" ")
        })
    }

    fn profile_folder(&self) -> Option<&Path> {
        self.program.parent()?.parent()
    }
}
