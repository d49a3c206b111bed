//! Child processes that can't outlive us, however we end.

use std::io;
use std::process::{Child, Command};

use super::{Account, Group};

/// Processes that are killed, grandchildren and stopped ones included, when this is dropped or when
/// this process dies. They form a process group, or on Windows a job.
///
/// Ctrl-C doesn't reach them, and they must not read from the terminal.
pub(crate) struct Tether {
    /// Fields are dropped in order, so its members are dead before they are released.
    group: Group,
    started: Claims,
}

/// The ids of the processes that are no orphans.
struct Claims(Vec<u32>);

impl Tether {
    pub(crate) fn new() -> io::Result<Self> {
        let (group, mut started) = (Group::new()?, Claims(Vec::new()));
        if let Some(leader) = group.leader() {
            started.add(leader);
        }
        Ok(Self { group, started })
    }

    pub(crate) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        let child = self.group.spawn(command)?;
        self.started.add(child.id());
        Ok(child)
    }

    /// Completes the account of its one child with the processes that the child started.
    pub(crate) fn add_descendants(&self, account: &mut Account) {
        self.group.add_descendants(account);
    }
}

impl Claims {
    fn add(&mut self, child: u32) {
        super::system().claim(child);
        self.0.push(child);
    }
}

impl Drop for Claims {
    fn drop(&mut self) {
        super::system().release(&self.0);
    }
}
