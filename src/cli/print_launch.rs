//! `benchbook print-launch`, which cargo calls as a runner.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use crate::error::Result;

/// Print the folder and variables that cargo gives a program
#[derive(Args)]
#[command(hide = true)]
pub(super) struct PrintLaunch {
    program: PathBuf,
    #[arg(allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl PrintLaunch {
    pub(super) fn run(self) -> Result<()> {
        crate::report::output::print(&crate::cargo::describe_launch(&self.program)?)
    }
}
