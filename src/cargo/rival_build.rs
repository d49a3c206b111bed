//! Builds the running study again, with other flags, features or settings.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::LinkOrders;
use super::artifacts::{Artifact, compile};
use super::invocation::Invocation;
use crate::results::build::{RivalBuild, speed_flags};
use crate::text::paths::without_folders;

/// What a build adds to the `cargo bench` that started the study.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Recipe {
    pub name: String,
    pub rustflags: Vec<String>,
    pub arguments: Vec<String>,
}

impl Recipe {
    pub(crate) fn record(&self) -> RivalBuild {
        let flags = (!self.rustflags.is_empty())
            .then(|| speed_flags(self.rustflags.iter().map(|flag| &**flag)));
        let arguments = self.arguments.iter().map(|word| without_folders(word));
        let words = Vec::from_iter(flags.into_iter().chain(arguments));
        RivalBuild {
            name: self.name.clone(),
            adds: words.join(" "),
        }
    }

    /// Returns the program, and its link orders or why it has only one. Cargo's messages are shown.
    pub(crate) fn build(&self) -> Result<(PathBuf, Result<LinkOrders, String>), String> {
        let usual = Invocation::of_this_process().ok_or("`cargo bench` didn't start this study")?;
        let this_program = env::current_exe().map_err(|cause| cause.to_string())?;
        // Even features alone get a folder of their own, or they would replace the package's binaries.
        let cargo = self.added_to(
            usual,
            &this_program.with_file_name("builds").join(&self.name),
        );
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let is_this_study = |artifact: &Artifact| {
            artifact.target.kind == ["bench"]
                && artifact.manifest_path.parent() == package.as_deref()
                && artifact.executable.as_deref().map(crate_name) == Some(crate_name(&this_program))
        };
        let program = (compile(&cargo)?.into_iter().find(is_this_study))
            .and_then(|artifact| artifact.executable)
            .ok_or("it doesn't have this bench target")?;
        let orders = LinkOrders::of_program(&cargo, &program);
        Ok((program, orders))
    }

    fn added_to(&self, mut cargo: Invocation, target_folder: &Path) -> Invocation {
        let mut added = Vec::from_iter(self.arguments.iter().map(OsString::from));
        added.extend(["--target-dir".into(), target_folder.into()]);
        // Cargo refuses these twice.
        for option in ["--target-dir", "--profile"] {
            if place_of(option, &added).is_some()
                && let Some(words) = place_of(option, &cargo.options)
            {
                cargo.options.drain(words);
            }
        }
        cargo.options.extend(added);
        if !self.rustflags.is_empty() {
            // This variable replaces flags from anywhere else, so it repeats the usual build's.
            let usual = env!("BENCHBOOK_FLAGS").split_terminator('\x1f');
            let flags = Vec::from_iter(usual.chain(self.rustflags.iter().map(|flag| &**flag)));
            (cargo.variables).push((
                "CARGO_ENCODED_RUSTFLAGS".into(),
                Some(flags.join("\x1f").into()),
            ));
        }
        cargo
    }
}

/// Where `--option value` or `--option=value` stands.
fn place_of(option: &str, words: &[OsString]) -> Option<std::ops::Range<usize>> {
    words
        .iter()
        .enumerate()
        .find_map(|(at, word)| match word.to_str()?.strip_prefix(option)? {
            "" => Some(at..words.len().min(at + 2)),
            rest => rest.starts_with('=').then_some(at..at + 1),
        })
}

/// A program's name without the hash that cargo adds.
fn crate_name(program: &Path) -> Option<&str> {
    Some(program.file_stem()?.to_str()?.rsplit_once('-')?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_folder_of_a_flag_or_an_argument_is_recorded() {
        let recipe = Recipe {
            name: "tuned".into(),
            rustflags: vec!["-Cprofile-use=/home/Ann Lee/a.profdata".into()],
            arguments: ["--config", "/home/ann/fast.toml", "-Fa/b"]
                .map(String::from)
                .into(),
        };
        assert_eq!(
            recipe.record().adds,
            "-Cprofile-use=…/a.profdata --config …/fast.toml -Fa/b"
        );
    }

    #[test]
    fn a_build_keeps_the_users_options_but_for_those_that_it_sets() {
        let words = |line: &str| Vec::from_iter(line.split(' ').map(OsString::from));
        let recipe = Recipe {
            arguments: vec!["--profile=lto".into()],
            ..Recipe::default()
        };
        let usual = Invocation {
            options: words("--profile small --features simd --target-dir=out"),
            ..Invocation::default()
        };
        assert_eq!(
            recipe.added_to(usual, Path::new("own")).options,
            words("--features simd --profile=lto --target-dir own")
        );
    }
}
