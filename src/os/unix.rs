//! What Linux and macOS do alike: process groups, signals, files and the shell.

use std::fs::{self, File, Permissions};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{io, mem, ptr};

use super::Account;

/// The signal that ends a pause by Ctrl-Z.
pub(crate) const CONTINUE_SIGNAL: Option<i32> = Some(libc::SIGCONT);

/// The signal of a closed terminal, unless `nohup` has had it ignored.
pub(crate) fn hang_up_signal() -> Option<i32> {
    // SAFETY: all zeros is a valid `sigaction`, which the call fills in. It changes nothing.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGHUP, ptr::null(), &mut action);
        (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
    }
}

/// A shell script that runs when this is dropped or this process dies: the shell waits for our end
/// of a pipe to close.
pub(crate) struct AtExit(Child);

impl AtExit {
    pub(crate) fn run(script: &str, arguments: &[&Path]) -> io::Result<Self> {
        // A group that is orphaned with a stopped member gets SIGHUP.
        let script = format!("trap '' HUP INT TERM; read line; {script}");
        let shell = Command::new("/bin/sh")
            .args(["-c", &script, "sh"])
            .args(arguments)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self(shell))
    }
}

impl Drop for AtExit {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.0.wait();
    }
}

/// A process group, whose leader kills it.
pub(super) struct Group {
    leader: AtExit,
}

impl Group {
    pub(super) fn new() -> io::Result<Self> {
        AtExit::run("kill -s KILL 0", &[]).map(|leader| Self { leader })
    }

    pub(super) fn leader(&self) -> Option<u32> {
        Some(self.leader.0.id())
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.leader.0.id() as i32).spawn()
    }

    /// The kernel has counted them already.
    pub(super) fn add_descendants(&self, _: &mut Account) {}
}

/// Copies of standard input and output, whose places `/dev/null` takes.
pub(crate) fn take_standard_streams() -> io::Result<(File, File)> {
    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    for standard in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
        // SAFETY: the descriptor stays open, and only leads elsewhere.
        unsafe { libc::dup2(null.as_raw_fd(), standard) };
    }
    Ok((input, output))
}

/// None on a system where not every user may make links.
pub(crate) fn symlink(target: &Path, link: &Path) -> Option<io::Result<()>> {
    Some(std::os::unix::fs::symlink(target, link))
}

/// Makes a folder that only its owner may enter. It fails on another user's, as one in /tmp may be.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    builder.mode(0o700).recursive(true).create(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o700))
}

pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(super) fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}
