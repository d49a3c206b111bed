//! `benchbook init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{bundle, import};
use crate::error::{Error, Result};
use crate::notebook::starter;
use crate::results::file;
use crate::results::model::Suite;
use crate::text::{escape, say};

const IGNORED: &str = "/book/html/\n/results/local/\n";
/// mdBook gives these files meanings of its own.
const RESERVED: [&str; 4] = ["summary", "print", "toc", "404"];

/// Make a notebook that builds at once: the three puzzles, or a chapter on your own results
#[derive(Args)]
pub(super) struct Init {
    /// Where to make it; no existing file is ever overwritten
    dir: PathBuf,
    /// Write a chapter on these results, which can be anything that `show` reads
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// The name of their suite and chapter; by default that of the file or folder
    #[arg(long, value_name = "SUITE", requires = "from")]
    name: Option<String>,
}

impl Init {
    pub(super) fn run(self) -> Result<()> {
        let mut files = match &self.from {
            Some(path) => own_notebook(&import::read_as(path, self.name)?)?,
            None => bundle::files(),
        };
        let exists = |file: &Path| self.dir.join(file).symlink_metadata().is_ok();
        if let Some((taken, _)) = files.iter().find(|(file, _)| exists(file)) {
            let advice = "it exists, and `init` overwrites nothing; choose another folder, or add results to this one with `benchbook import`";
            return Err(Error::file(&self.dir.join(taken), advice));
        }
        if exists(Path::new(".gitignore")) {
            say!(
                "note: .gitignore is left as it is; git should ignore book/html and results/local"
            );
        } else {
            files.push((".gitignore".into(), IGNORED.into()));
        }

        let mut written = Vec::new();
        for (file, contents) in &files {
            let path = self.dir.join(file);
            if let Err(cause) = create(&path, contents, &mut written) {
                // Half a notebook would make the next `init` refuse.
                written.iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(Error::file(&path, format!("cannot write it: {cause}")));
            }
        }
        say!(
            "made a notebook in {}; run `benchbook build --open` there",
            self.dir.display()
        );
        Ok(())
    }
}

fn create(path: &Path, contents: &[u8], written: &mut Vec<PathBuf>) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create_new(path)?;
    written.push(path.into());
    file.write_all(contents)
}

fn own_notebook(suite: &Suite) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let name = &suite.name;
    if RESERVED.contains(&&*name.to_lowercase()) {
        return Err(Error::input(format!(
            "mdBook keeps the chapter name `{name}` for itself; choose another with --name"
        )));
    }
    let mut suite = suite.clone();
    // The sources stay behind, so the new notebook can neither show them nor tell if they change.
    for implementation in suite
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.implementations)
    {
        (implementation.source, implementation.helpers) = (None, Vec::new());
    }
    let stored = file::print(&suite);
    // The claims must be true of the times as stored, which are rounded.
    let chapter = starter::chapter(&file::parse(&stored).map_err(Error::input)?);
    let settings = format!(
        "[book]\ntitle = \"{name} benchmarks\"\n\n[build]\nbuild-dir = \"html\"\ncreate-missing = false\nextra-watch-dirs = [\"../results\"]\n\n\
         # For stock `mdbook build` and `mdbook serve`.\n[preprocessor.benchbook]\ncommand = \"benchbook preprocess\"\nbefore = [\"links\"]\n\n\
         [output.html.playground]\nrunnable = false\n"
    );
    let files = [
        ("book/book.toml".into(), settings),
        (
            "book/src/SUMMARY.md".into(),
            format!("# Summary\n\n- [{}]({name}.md)\n", escape::markdown(name)),
        ),
        (format!("book/src/{name}.md"), chapter),
        (format!("results/reference/{name}.json"), stored),
    ];
    Ok(files
        .map(|(path, text): (String, String)| (path.into(), text.into()))
        .into())
}
