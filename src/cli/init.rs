//! `benchbook init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::pattern::PatternArgs;
use super::{bundle, import};
use crate::error::{Error, Result};
use crate::notebook::starter;
use crate::results::file;
use crate::results::model::Suite;
use crate::sources;
use crate::text::{escape, say, units};

/// The first of these files that doesn't exist is written.
const IGNORED: [(&str, &str); 2] = [
    (".gitignore", "/book/html/\n/results/local/\n"),
    ("book/.gitignore", "/html/\n"),
];
/// mdBook gives these files meanings of its own.
const RESERVED: [&str; 4] = ["summary", "print", "toc", "404"];

/// Make a notebook that builds at once: the three puzzles, or a chapter on your own results
#[derive(Args)]
pub(super) struct Init {
    /// Where to make it; no existing file is ever overwritten
    #[arg(required_unless_present = "from")]
    dir: Option<PathBuf>,
    /// Write a chapter on these results, which can be anything that `show` reads. Several become
    /// rivals, named after their files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    from: Vec<PathBuf>,
    /// The name of their suite and chapter; by default that of the file or folder
    #[arg(long, value_name = "SUITE", requires = "from")]
    name: Option<String>,
    #[command(flatten)]
    patterns: PatternArgs,
}

impl Init {
    pub(super) fn run(mut self) -> Result<()> {
        // In `init --from PATH DIR`, the folder has been read as one more path.
        let can_spare = self.from.len() > 1;
        let dir =
            (self.dir.take().or_else(|| self.from.pop_if(|_| can_spare))).ok_or_else(|| {
                Error::input(
                    "say where to make the notebook, as in `benchbook init notes --from PATH`",
                )
            })?;
        if dir.is_file() {
            return Err(Error::file(
                &dir,
                "it is a file; name a folder for the notebook, before --from",
            ));
        }
        let suite = self.suite(&dir)?;
        let mut files = match &suite {
            Some(suite) => own_notebook(suite)?,
            None => bundle::files(),
        };
        let exists = |file: &Path| dir.join(file).symlink_metadata().is_ok();
        if let Some((taken, _)) = files.iter().find(|(file, _)| exists(file)) {
            let advice = "it exists, and `init` overwrites nothing; choose another folder, or add results to this one with `benchbook import`";
            return Err(Error::file(&dir.join(taken), advice));
        }
        // Where the project has a .gitignore, results/local brings its own, and so does the book.
        match IGNORED
            .into_iter()
            .find(|(file, _)| !exists(Path::new(file)))
        {
            Some((file, lines)) => files.push((file.into(), lines.into())),
            None => say!("note: book/.gitignore is left as it is; git should ignore book/html"),
        }

        let mut written = Vec::new();
        for (file, contents) in &files {
            let path = dir.join(file);
            if let Err(cause) = create(&path, contents, &mut written) {
                // Half a notebook would make the next `init` refuse.
                written.iter().for_each(|path| drop(fs::remove_file(path)));
                return Err(Error::file(&path, format!("cannot write it: {cause}")));
            }
        }
        say!(
            "made a notebook in {}; run `benchbook build --open` there",
            dir.display()
        );
        self.patterns.suggest(suite.as_slice());
        Ok(())
    }

    /// The results to write about, with their sources as the new notebook reaches them.
    fn suite(&self, dir: &Path) -> Result<Option<Suite>> {
        if self.from.is_empty() {
            let cause = "--pattern and --no-rivals divide results; name those with --from";
            return (self.patterns.is_empty().then_some(None)).ok_or_else(|| Error::input(cause));
        }
        let (files, name) = import::open_as(&self.from, self.name.clone())?;
        let mut suite = self.patterns.join(files, name)?;
        super::accept::refuse_quick(&suite)?;
        let dropped = sources::rebase(&mut suite, &root_of(&self.from[0]), dir);
        if let Some(first) = dropped.first() {
            say!(
                "note: the chapter leaves out {} that the notebook can't reach, such as {}; make it inside the same repository to list them",
                units::plural(dropped.len(), "source file"),
                escape::excerpt(first)
            );
        }
        Ok(Some(suite))
    }
}

/// The folder in which the source paths of the results at `path` start.
fn root_of(path: &Path) -> PathBuf {
    let path = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    let results = path
        .ancestors()
        .take(3)
        .find(|folder| folder.ends_with("results"));
    results.unwrap_or(&path).parent().unwrap_or(&path).into()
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
    let stored = file::print(suite);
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
