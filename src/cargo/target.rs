//! A bench target that cargo has built.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::invocation::{Invocation, output};
use super::launch::Launch;

#[derive(Clone, Debug)]
pub(crate) struct BenchTarget {
    pub package: String,
    pub name: String,
    pub program: PathBuf,
    pub harness: Harness,
    pub(super) launch: Launch,
    /// The command that built it.
    pub(super) cargo: Arc<Invocation>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Harness {
    Study,
    Criterion,
    Divan,
    Libtest,
    Other,
}

/// Words that only a harness's executables hold. A study may hold criterion's too.
const MARKS: [(&str, Harness); 5] = [
    ("BENCHBOOK_JOB", Harness::Study),
    ("benchbook-reply", Harness::Study),
    ("warm-up-time", Harness::Criterion),
    ("DIVAN_SAMPLE_COUNT", Harness::Divan),
    ("RUST_TEST_NOCAPTURE", Harness::Libtest),
];

impl Harness {
    /// Reads the executable, since an unknown harness might take any argument as the order to run
    /// everything.
    pub(super) fn of(program: &Path) -> std::io::Result<Self> {
        let bytes = fs::read(program)?;
        let text = String::from_utf8_lossy(&bytes);
        let found = MARKS.iter().find(|(mark, _)| text.contains(mark));
        Ok(found.map_or(Self::Other, |&(_, harness)| harness))
    }
}

impl BenchTarget {
    /// Starts `program`, which is this target's or a copy, as `cargo bench` would: through the user's
    /// runner, in cargo's folder and with its variables. It has no arguments yet.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let runner = self.launch.runner.iter().map(Path::new);
        let words = Vec::from_iter(runner.chain([program]));
        let mut command = Command::new(words[0]);
        self.cargo.set_variables(&mut command);
        command.args(&words[1..]).current_dir(&self.launch.folder);
        command.envs(self.launch.variables.iter().cloned());
        command
    }

    /// The folder of its package.
    pub(crate) fn folder(&self) -> &Path {
        &self.launch.folder
    }

    /// If so, the process that [`Self::command`] starts may be the runner's.
    pub(crate) fn has_runner(&self) -> bool {
        !self.launch.runner.is_empty()
    }

    /// `cargo bench` also runs every library's and binary's unit tests, which seldom hold a benchmark.
    pub(super) fn has_only_tests(&self) -> bool {
        self.harness == Harness::Libtest
            && output(self.command(&self.program).args(["--bench", "--list"]))
                .is_ok_and(|list| !list.data.lines().any(|line| line.ends_with(": benchmark")))
    }
}
