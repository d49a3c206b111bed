//! `benchbook calibrate`.

use clap::Args;

use super::build;
use crate::error::Result;
use crate::location::Location;
use crate::measure::calibration;

/// Repeat the method chapter's control experiment on this machine (about three minutes), and build the book
#[derive(Args)]
pub(super) struct Calibrate {}

impl Calibrate {
    pub(super) fn run(self) -> Result<()> {
        let location = Location::here()?;
        location.book()?;
        calibration::measure(&location.store)?;
        build::build(&location).map(drop)
    }
}
