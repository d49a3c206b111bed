//! How a process above this one was started.
//!
//! Linux shows that in files, which spares each study there the compiling of sysinfo.

use std::ffi::OsString;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub(crate) use from_files::start_of_ancestor;
#[cfg(not(target_os = "linux"))]
pub(crate) use from_sysinfo::start_of_ancestor;

#[derive(Debug, PartialEq)]
pub(crate) struct Start {
    /// Without the program's own name.
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub variables: Vec<(OsString, OsString)>,
}

/// None for what isn't `NAME=VALUE`, such as the `=C:=C:\` by which Windows notes a drive's folder.
fn variable(pair: &str) -> Option<(OsString, OsString)> {
    let (name, value) = pair.split_once('=').filter(|(name, _)| !name.is_empty())?;
    Some((name.into(), value.into()))
}

#[cfg(target_os = "linux")]
mod from_files {
    use std::path::{Path, PathBuf};
    use std::{fs, iter};

    use super::{Start, variable};

    /// Of the nearest process, from this one upward, that runs `program`, a canonical path.
    pub(crate) fn start_of_ancestor(program: &Path) -> Option<Start> {
        let parent = |process: &PathBuf| {
            let status = fs::read_to_string(process.join("status")).ok()?;
            let id = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
            Some(Path::new("/proc").join(id.trim()))
        };
        let process = iter::successors(Some("/proc/self".into()), parent)
            .find(|process| fs::read_link(process.join("exe")).is_ok_and(|exe| exe == program))?;
        let list = |name| fs::read_to_string(process.join(name)).ok();
        let (words, environment) = (list("cmdline")?, list("environ")?);
        Some(Start {
            arguments: words
                .split_terminator('\0')
                .skip(1)
                .map(String::from)
                .collect(),
            folder: fs::read_link(process.join("cwd")).ok()?,
            variables: environment.split('\0').filter_map(variable).collect(),
        })
    }

    #[test]
    fn both_ways_find_the_same_start() {
        let parent = format!("/proc/{}/exe", std::os::unix::process::parent_id());
        let program = fs::read_link(parent).unwrap();
        let start = start_of_ancestor(&program);
        assert!(start.is_some());
        assert!(start == super::from_sysinfo::start_of_ancestor(&program));
    }
}

#[cfg(any(test, not(target_os = "linux")))]
mod from_sysinfo {
    use std::ffi::OsString;
    use std::path::Path;

    use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

    use super::{Start, variable};

    /// Windows may give a dead parent's id to its descendant, which closes a circle.
    const MOST_GENERATIONS: usize = 64;

    /// Of the nearest process, from this one upward, that runs `program`, a canonical path.
    pub(crate) fn start_of_ancestor(program: &Path) -> Option<Start> {
        let wanted = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_exe(UpdateKind::Always)
            .with_cmd(UpdateKind::Always)
            .with_cwd(UpdateKind::Always)
            .with_environ(UpdateKind::Always);
        let runs_it = |process: &Process| {
            let exe = process.exe().and_then(|exe| dunce::canonicalize(exe).ok());
            exe.as_deref() == Some(program)
        };
        let (mut system, mut id) = (System::new(), Pid::from_u32(std::process::id()));
        for _ in 0..MOST_GENERATIONS {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
            let process = system.process(id)?;
            if runs_it(process) {
                return start(process);
            }
            id = process.parent()?;
        }
        None
    }

    fn start(process: &Process) -> Option<Start> {
        let texts = |words: &[OsString]| -> Option<Vec<String>> {
            (words.iter().map(|word| word.to_str().map(String::from))).collect()
        };
        Some(Start {
            arguments: texts(process.cmd().get(1..)?)?,
            folder: process.cwd()?.into(),
            variables: (texts(process.environ())?
                .iter()
                .filter_map(|pair| variable(pair)))
            .collect(),
        })
    }
}
