//! `benchbook chart`.

use std::path::PathBuf;

use clap::Args;

use crate::error::{Error, Result};
use crate::notebook::book_results::BookResults;
use crate::notebook::chart_file;
use crate::results::location::Location;
use crate::results::store::write_atomically;
use crate::text::{escape, say};

const EXAMPLES: &str = "Examples:
  benchbook chart recitation --output times.svg
  benchbook chart dedup/random speedup over by_sorting titled 'Random keys' --output random.svg";

/// Write one chart as an SVG file, for a README or a slide
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Chart {
    /// A stored suite, or SUITE/GROUP
    suite: String,
    /// The words of a {{#chart}} directive
    words: Vec<String>,
    /// The file to write
    #[arg(long, short, value_name = "FILE.svg")]
    output: PathBuf,
}

impl Chart {
    pub(super) fn run(self) -> Result<()> {
        let extension = self.output.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("svg") {
            let why = "a chart is written as SVG, so the file's name must end in .svg";
            return Err(Error::file(&self.output, why));
        }
        let results = BookResults::with_local(&Location::store_here()?)?;
        let chart = chart_file::draw(&results, &self.suite, &self.words).map_err(Error::input)?;
        write_atomically(&self.output, chart.svg.as_bytes())?;
        for note in &chart.notes {
            say!("note: {}", escape::terminal(note));
        }
        say!("wrote {} from {}", self.output.display(), chart.whose);
        Ok(())
    }
}
