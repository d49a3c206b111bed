//! `benchbook calibrate`.

use clap::Args;

use super::build;
use crate::error::Result;
use crate::results::location::Location;
use crate::study::calibration;

/// Repeat the method chapter's control experiments on this machine (about five minutes), and build the book
#[derive(Args)]
pub(super) struct Calibrate {
    /// Only try each experiment once, which proves nothing
    #[arg(long)]
    quick: bool,
}

impl Calibrate {
    pub(super) fn run(self) -> Result<()> {
        calibration::serve_if_asked();
        let location = Location::here()?;
        location.book()?;
        calibration::measure(&location.store, self.quick)?;
        build::build(&location).map(drop)
    }
}
