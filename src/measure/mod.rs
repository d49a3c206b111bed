//! One engine for functions and whole programs: rivals take turns on one core, in many short visits
//! spread over the run. It knows no puzzle, and is the only module that uses criterion.

pub(crate) mod allocations;
pub(crate) mod case;
mod company;
pub(crate) mod counts;
pub(crate) mod functions;
mod lineup;
pub(crate) mod machine;
mod os;
pub(crate) mod probe;
#[cfg(feature = "notebook")]
pub(crate) mod programs;
pub(crate) mod progress;
pub(crate) mod protocol;
pub(crate) mod quiet;
pub(crate) mod remote;
pub(crate) mod rounds;
pub(crate) mod schedule;
#[cfg(feature = "notebook")]
pub(crate) mod sharing;
pub(crate) mod tether;
pub(crate) mod turns;
pub(crate) mod worker;
