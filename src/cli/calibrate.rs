//! `benchbook calibrate`.

use clap::Args;

use super::build;
use crate::calibration;
use crate::error::Result;
use crate::location::Location;

/// Repeat the method chapter's control experiments on this machine (about twenty minutes), and build the book
#[derive(Args)]
pub(super) struct Calibrate {
    /// Only try each experiment once, which proves nothing
    #[arg(long)]
    quick: bool,
    #[arg(long, hide = true, num_args = 1..)]
    paces: Vec<f64>,
}

impl Calibrate {
    pub(super) fn run(self) -> Result<()> {
        calibration::serve_if_asked(&self.paces);
        let location = Location::here()?;
        location.book()?;
        calibration::measure(&location.store, self.quick)?;
        build::build(&location).map(drop)
    }
}
