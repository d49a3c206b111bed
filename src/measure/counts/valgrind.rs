//! Runs a program under callgrind.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::profile::Profile;
use super::{binutils, hot, marker};
use crate::error::{Error, Result};
use crate::os::{self, Tether};
use crate::results::counts::{Counts, FIRST_LEVEL_BYTES, LAST_LEVEL_BYTES};
use crate::text::escape;

const INSTALL: &str = "`--counts` needs valgrind, which runs on Linux; install it, as with `sudo apt install valgrind` or `sudo dnf install valgrind`, or leave out `--counts`";

/// Valgrind counts `rep movsb` and `rep stosb` once for each byte, so glibc must copy and fill with loops.
const NO_STRING_INSTRUCTIONS: &str = "glibc.cpu.x86_rep_movsb_threshold=0x7fffffffffff:glibc.cpu.x86_rep_stosb_threshold=0x7fffffffffff";

/// Counts calls in one program. Several threads may use it at once.
pub(crate) struct Counter {
    /// Holds a copy of the program, which a rebuild can't change, and the profiles.
    folder: tempfile::TempDir,
}

impl Counter {
    pub(crate) fn new(executable: &Path) -> Result<Self> {
        let version = Command::new("valgrind").arg("--version").output();
        if !version.is_ok_and(|output| output.status.success()) {
            return Err(Error::input(INSTALL));
        }
        if !marker::IS_SUPPORTED {
            return Err(Error::input(
                "`--counts` needs an x86-64 or 64-bit Arm processor",
            ));
        }
        binutils::check()?;
        let folder = tempfile::TempDir::with_prefix("benchbook-counts-");
        let counter = Self {
            folder: folder.map_err(|cause| Error::file(&std::env::temp_dir(), cause))?,
        };
        fs::copy(executable, counter.program()).map_err(|cause| {
            Error::file(executable, format!("cannot copy it for valgrind: {cause}"))
        })?;
        Ok(counter)
    }

    /// Runs the program, which must call [`marker::around`] once and end well within `limit`.
    /// [`Counts::run`] is left at 0.
    pub(crate) fn count(
        &self,
        arguments: &[OsString],
        environment: &[(String, String)],
        limit: Duration,
    ) -> Result<Counts> {
        let failed = |cause: io::Error| Error::input(format!("cannot run valgrind: {cause}"));
        let scratch = tempfile::tempdir_in(&self.folder).map_err(failed)?;
        let log = scratch.path().join("log");
        let mut tunables = Vec::from_iter(std::env::var("GLIBC_TUNABLES"));
        tunables.push(NO_STRING_INSTRUCTIONS.into());
        let mut command = callgrind(scratch.path());
        command
            .arg(self.program())
            .args(arguments)
            .envs(environment.iter().map(|(name, value)| (name, value)))
            .env(&*os::FIXED_SEEDS.to_string_lossy(), "1")
            // A backtrace would push a panic's message out of the lines that are reported.
            .env("RUST_BACKTRACE", "0")
            .env("GLIBC_TUNABLES", tunables.join(":"))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(&log).map_err(failed)?);
        let mut tether = Tether::new().map_err(failed)?;
        let mut child = tether.spawn(&mut command).map_err(failed)?;
        let exit = os::system().wait(&mut child, limit).map_err(failed)?;
        match exit.map(|exit| exit.status) {
            Some(status) if status.success() => {}
            Some(status) => return Err(failure(status, &fs::read(&log).map_err(failed)?)),
            None => {
                return Err(Error::input(format!(
                    "valgrind didn't finish in {} s; count a smaller input",
                    limit.as_secs()
                )));
            }
        }
        let text = fs::read(scratch.path().join(child.id().to_string())).map_err(failed)?;
        let profile = Profile::parse(&String::from_utf8_lossy(&text))
            .map_err(|cause| Error::input(format!("cannot read valgrind's profile: {cause}")))?;
        Ok(Counts {
            hot: hot::instructions(&profile)?,
            ..profile.totals
        })
    }

    fn program(&self) -> PathBuf {
        self.folder.path().join("program")
    }
}

/// Valgrind, set to leave a profile in `folder`, named after its process id.
fn callgrind(folder: &Path) -> Command {
    let folder = folder.to_string_lossy().replace('%', "%%");
    let mut command = Command::new("valgrind");
    command
        .args([
            "--tool=callgrind",
            "--quiet",
            "--command-line-only=yes",
            "--vgdb=no",
        ])
        .args(["--instr-atstart=no", "--cache-sim=yes", "--branch-sim=yes"])
        .arg(format!("--I1={FIRST_LEVEL_BYTES},8,64"))
        .arg(format!("--D1={FIRST_LEVEL_BYTES},8,64"))
        .arg(format!("--LL={LAST_LEVEL_BYTES},16,64"))
        // Threads take turns in order, whatever else the machine is doing.
        .arg("--fair-sched=try")
        .args(["--dump-instr=yes", "--dump-line=no", "--skip-plt=no"])
        .args(["--compress-pos=no", "--compress-strings=no"])
        .arg(format!("--callgrind-out-file={folder}/%p"));
    command
}

fn failure(status: ExitStatus, log: &[u8]) -> Error {
    let log = String::from_utf8_lossy(log);
    if log.contains("unhandled instruction") || log.contains("SIGILL") {
        return Error::input(
            "valgrind doesn't know one of the program's instructions, as with AVX-512; count a build without `-C target-cpu=native`",
        );
    }
    let lines: Vec<String> = log.lines().map(escape::terminal).collect();
    let last = lines[lines.len().saturating_sub(10)..].join("\n");
    Error::input(format!("it failed under valgrind ({status})\n{last}").trim_end())
}
