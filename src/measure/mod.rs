//! Measuring: verification, rounds in fresh processes, memory and the machine record. This is the
//! only module that uses criterion.

pub(crate) mod calibration;
mod job;
mod machine;
mod memory;
pub(crate) mod plan;
mod progress;
pub(crate) mod race;
pub(crate) mod record;
mod rounds;
pub(crate) mod sources;
pub(crate) mod suites;
pub(crate) mod tether;
mod verify;
pub(crate) mod worker;
