//! Child processes that can't outlive us, however we end.

use std::io;
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command};

/// A process group that is killed, grandchildren and stopped members included, when this is dropped
/// or when this process dies. Its leader is a shell that waits for our end of a pipe to close.
///
/// Members aren't in the terminal's foreground, so they must not read from it. Without process
/// groups (Windows) they are ordinary children, which Ctrl-C reaches by itself.
pub(crate) struct Tether {
    leader: Option<Child>,
}

impl Tether {
    #[cfg(unix)]
    pub(crate) fn new() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // A group that is orphaned with a stopped member gets SIGHUP.
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            leader: Some(leader),
        })
    }

    #[cfg(not(unix))]
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self { leader: None })
    }

    pub(crate) fn spawn(&self, command: &mut Command) -> io::Result<Tethered> {
        #[cfg(unix)]
        if let Some(leader) = &self.leader {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
        command.spawn().map(Tethered)
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        if let Some(leader) = &mut self.leader {
            // Waiting closes its standard input first.
            let _ = leader.wait();
        }
    }
}

/// A member of the group, which is killed and reaped when this is dropped.
pub(crate) struct Tethered(Child);

impl Deref for Tethered {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for Tethered {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
