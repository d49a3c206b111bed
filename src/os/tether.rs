//! Child processes that can't outlive us, however we end.

use std::io;
use std::process::{Child, Command};

/// A process group that is killed, grandchildren and stopped members included, when this is dropped
/// or when this process dies. Its leader is a shell that waits for our end of a pipe to close.
///
/// Members aren't in the terminal's foreground, so they must not read from it. Without process
/// groups (Windows) they are ordinary children, which Ctrl-C reaches by itself.
pub(crate) struct Tether {
    leader: Option<Child>,
    /// The ids of the processes that it has started.
    started: Vec<u32>,
}

impl Tether {
    pub(crate) fn new() -> io::Result<Self> {
        let mut tether = Self {
            leader: None,
            started: Vec::new(),
        };
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            use std::process::Stdio;

            // A group that is orphaned with a stopped member gets SIGHUP.
            let mut shell = Command::new("/bin/sh");
            shell
                .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            tether.leader = Some(tether.spawn(&mut shell)?);
        }
        Ok(tether)
    }

    pub(crate) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        #[cfg(unix)]
        if let Some(leader) = &self.leader {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
        let child = command.spawn()?;
        super::system().claim(child.id());
        self.started.push(child.id());
        Ok(child)
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        if let Some(leader) = &mut self.leader {
            // Waiting closes its standard input first.
            let _ = leader.wait();
        }
        super::system().release(&self.started);
    }
}
