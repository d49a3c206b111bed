//! `benchbook preprocess`.

use std::io::{self, BufWriter, IsTerminal};

use clap::{Args, Subcommand};

use crate::error::{Error, Result};
use crate::notebook::mdbook;
use crate::puzzles::pictures;

const SET_UP: &str = "mdBook runs this command. Add to book.toml:\n\n[preprocessor.benchbook]\ncommand = \"benchbook preprocess\"\nbefore = [\"links\"]";

/// Expand the directives for stock `mdbook build` and `mdbook serve`
#[derive(Args)]
#[command(after_help = SET_UP)]
pub(super) struct Preprocess {
    #[command(subcommand)]
    question: Option<Question>,
}

#[derive(Subcommand)]
enum Question {
    /// Always yes: mdBook would skip the preprocessor without a word, and publish the bare directives
    Supports { renderer: String },
}

impl Preprocess {
    pub(super) fn run(self) -> Result<()> {
        match self.question {
            Some(Question::Supports { .. }) => Ok(()),
            None if io::stdin().is_terminal() => Err(Error::input(SET_UP)),
            None => mdbook::preprocess(
                io::stdin().lock(),
                BufWriter::new(io::stdout().lock()),
                pictures::ALL,
            ),
        }
    }
}
