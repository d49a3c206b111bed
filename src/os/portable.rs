//! The standard library alone.

use std::process::Child;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::{Exit, System};

pub(super) struct Portable;

impl System for Portable {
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
