//! Where and when a run takes place.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use crate::os::{self, names};
use crate::results::build::speed_flags;
use crate::results::model::{Cache, METHOD_VERSION, Machine, Run};

/// A run of this program's own benchmarks, starting now.
pub(crate) fn own_run(root: &Path, method: String) -> Run {
    let machine = Machine {
        rustc: Some(env!("BENCHBOOK_RUSTC").into()),
        profile: Some(env!("BENCHBOOK_PROFILE").into()),
        flags: Some(speed_flags(env!("BENCHBOOK_FLAGS").split('\x1f'))),
        instructions: Some(vector_instructions().into()),
        ..hardware()
    };
    Run {
        machine: Some(machine),
        ..run(root, method)
    }
}

/// A run starting now, of the code in `folder`. How that code was compiled isn't known.
pub(crate) fn run(folder: &Path, method: String) -> Run {
    Run {
        tool: format!("benchbook {} with criterion", env!("CARGO_PKG_VERSION")),
        date: Some(humantime::format_rfc3339_millis(SystemTime::now()).to_string()),
        commit: commit(folder),
        method,
        timed_with: Some(os::offers()),
        method_version: Some(METHOD_VERSION),
        machine: Some(hardware()),
        ..Run::default()
    }
}

fn vector_instructions() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return "AVX2";
    }
    "portable"
}

fn commit(folder: &Path) -> Option<String> {
    let mut git = Command::new("git");
    git.args([
        "describe",
        "--always",
        "--dirty",
        "--abbrev=12",
        "--exclude=*",
    ])
    .current_dir(folder)
    .stdin(Stdio::null());
    let output = git.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn hardware() -> Machine {
    let caches = names::data_caches().into_iter();
    let os = names::system().unwrap_or_else(|| std::env::consts::OS.into());
    Machine {
        cpu: names::processor().filter(|name| !name.is_empty()),
        cores: std::thread::available_parallelism()
            .ok()
            .and_then(|cores| cores.get().try_into().ok()),
        caches: caches
            .map(|(level, bytes)| Cache { level, bytes })
            .collect(),
        os: Some(format!("{os}, {}", std::env::consts::ARCH)),
        huge_pages: names::huge_pages(),
        ..Machine::default()
    }
}
