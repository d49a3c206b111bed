//! The standard library alone.

use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use super::{Exit, System, Usage};

pub(super) struct Portable;

impl System for Portable {
    fn can_slice(&self) -> bool {
        false
    }

    fn cores(&self) -> Vec<usize> {
        Vec::new()
    }

    fn pin(&self, _: &[usize]) {}

    fn pin_thread(&self, _: &thread::JoinHandle<()>, _: usize) {}

    fn pin_child(&self, _: &Child, _: usize) {}

    fn set_stopped(&self, _: &Child, _: bool) {}

    fn fetch_into_caches(&self, _: &Child) {}

    fn usage(&self) -> Option<Usage> {
        None
    }

    fn this_program(&self) -> io::Result<Command> {
        env::current_exe().map(Command::new)
    }

    fn isolate_memory(&self, _: &mut Command) {}

    fn wait(&self, child: &mut Child, patience: Duration) -> io::Result<Option<Exit>> {
        let started = Instant::now();
        while started.elapsed() < patience {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(Exit {
                    status,
                    at: Instant::now(),
                    account: None,
                }));
            }
            // Looking again after a thousandth of the time so far bounds the error likewise.
            thread::sleep(started.elapsed() / 1000);
        }
        Ok(None)
    }
}
