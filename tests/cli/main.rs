//! The `benchbook` program, run as its users run it. One binary, since each costs a link.

mod accept;
mod build;
mod build_folder;
#[cfg(unix)]
mod builds;
mod chart;
mod check;
mod compare;
#[cfg(unix)]
mod history;
mod import;
mod init;
mod machines;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod mock_crate;
mod names;
mod preprocess;
mod readme;
#[cfg(unix)]
mod record;
mod releases;
mod rivals;
mod serve;
mod show;
mod solve;
mod support;
#[cfg(unix)]
mod time;
mod tutorial;
#[cfg(unix)]
mod versus;
