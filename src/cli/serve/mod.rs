//! `benchbook serve`.

mod http;

use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;

use super::build;
use crate::error::Result;
use crate::notebook::mdbook::{Site, Watched};
use crate::report::output;
use crate::results::location::Location;
use crate::text::say;
use http::Preview;

/// Build the book, serve it on 127.0.0.1, and show each change in the browser
#[derive(Args)]
pub(super) struct Serve {
    /// The port to listen on; by default 3000, or any free one if that is taken
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open it in a browser
    #[arg(long)]
    open: bool,
}

impl Serve {
    pub(super) fn run(self) -> Result<()> {
        let location = Location::here()?;
        let settings = location.book()?.join("book.toml");
        let preview = Preview::listen(self.port)?;
        let mut watched = Watched::default();
        watched.add([settings, location.store.results_folder()]);

        let mut started = SystemTime::now();
        match build::build_watching(&location, &mut watched) {
            // Only slips in the book's text are worth starting for.
            Err(error) if !error.is_faults() => return Err(error),
            outcome => show(outcome, &preview),
        }
        output::print(&format!("{}\n", preview.address))?;
        say!("watching for changes; Ctrl-C stops it");
        if self.open
            && let Err(cause) = open::that_detached(&preview.address)
        {
            say!("warning: no browser opened: {cause}");
        }
        loop {
            watched.wait_for_change(started);
            say!("building again");
            started = SystemTime::now();
            show(build::build_watching(&location, &mut watched), &preview);
        }
    }
}

fn show(outcome: Result<(Site, PathBuf)>, preview: &Preview) {
    match outcome {
        Ok((site, _)) => preview.show(site),
        Err(error) => {
            error.report();
            preview.show_error(&error);
        }
    }
}
