//! `benchbook serve`.

mod http;

use std::time::SystemTime;

use clap::Args;

use super::build;
use crate::error::Result;
use crate::location::Location;
use crate::notebook::mdbook::Watched;
use crate::text::{output, say};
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

        let mut started = rebuild(&location, &mut watched, &preview);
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
            started = rebuild(&location, &mut watched, &preview);
        }
    }
}

/// Shows the new book, or what is wrong with it, and returns when the build began.
fn rebuild(location: &Location, watched: &mut Watched, preview: &Preview) -> SystemTime {
    let started = SystemTime::now();
    match build::build_watching(location, watched) {
        Ok((site, _)) => preview.show(site),
        Err(error) => {
            error.report();
            preview.show_error(&error);
        }
    }
    started
}
