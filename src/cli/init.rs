//! `benchbook init`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::pattern::PatternArgs;
use super::{bundle, import};
use crate::error::{Error, Result};
use crate::import::open::{open, results_files};
use crate::notebook::mdbook::contents;
use crate::notebook::starter;
use crate::results::file;
use crate::results::location::Location;
use crate::results::model::{Group, Suite};
use crate::results::store::{self, ResultsKind};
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
    /// Write a chapter on these results, which can be anything that `show` reads. Each study
    /// gets its own; other files become rivals. An existing notebook gains the chapters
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
        let mut suites = self.suites(&dir)?;
        match notebook_at(&dir).filter(|_| !suites.is_empty()) {
            Some(notebook) => add_chapters(&notebook, &mut suites)?,
            None => make_notebook(&dir, &suites)?,
        }
        self.patterns.suggest(&suites);
        Ok(())
    }

    /// The results to write about, a suite for each chapter, with their sources as the notebook
    /// reaches them.
    fn suites(&self, dir: &Path) -> Result<Vec<Suite>> {
        if self.from.is_empty() {
            let cause = "--pattern and --no-rivals divide results; name those with --from";
            return (self.patterns.is_empty().then(Vec::new)).ok_or_else(|| Error::input(cause));
        }
        let mut found = self.studies()?;
        if found.is_empty() {
            let (files, name) = import::open_as(&self.from, self.name.clone())?;
            found.push((self.patterns.join(files, name)?, &self.from[0]));
        }
        for (suite, path) in &mut found {
            super::accept::refuse_quick(suite)?;
            let dropped = sources::rebase(suite, &root_of(path), dir);
            if let Some(first) = dropped.first() {
                say!(
                    "note: the chapter leaves out {} that the notebook can't reach, such as {}; make it inside the same repository to list them",
                    units::plural(dropped.len(), "source file"),
                    escape::excerpt(first)
                );
            }
        }
        Ok(found.into_iter().map(|(suite, _)| suite).collect())
    }

    /// The suites, each with its path, if they are several and not rivals: there is a study among
    /// them, and no two have one name. `--name` and `--pattern` ask for one suite.
    fn studies(&self) -> Result<Vec<(Suite, &PathBuf)>> {
        let mut found = Vec::new();
        let is_several =
            self.from.len() > 1 || self.from[0].is_dir() && results_files(&self.from[0])?.len() > 1;
        if is_several && self.name.is_none() && self.patterns.is_empty() {
            for path in &self.from {
                found.extend(open(path)?.into_iter().map(|mut suite| {
                    suite.name = store::usable_name(&suite.name);
                    (suite, path)
                }));
            }
        }
        let is_of_study = |group: &Group| {
            group.work_unit.is_some() || group.implementations.iter().any(|it| it.source.is_some())
        };
        let names: HashSet<&String> = found.iter().map(|(suite, _)| &suite.name).collect();
        let mut groups = found.iter().flat_map(|(suite, _)| &suite.groups);
        if names.len() < found.len() || !groups.any(is_of_study) {
            found.clear();
        }
        Ok(found)
    }
}

/// The notebook whose root or book is `dir` itself.
fn notebook_at(dir: &Path) -> Option<Location> {
    let has_book = ["book.toml", "book/book.toml"].map(|file| dir.join(file).is_file());
    let dir = std::path::absolute(dir)
        .ok()
        .filter(|_| has_book.contains(&true))?;
    Location::above(&dir)
}

fn make_notebook(dir: &Path, suites: &[Suite]) -> Result<()> {
    let mut files = match suites {
        [] => bundle::files(),
        _ => own_notebook(suites)?,
    };
    if let Some((taken, _)) = files.iter().find(|(file, _)| exists(&dir.join(file))) {
        let advice = "it exists, and `init` overwrites nothing; choose another folder, or add a chapter to a notebook with `--from PATH`";
        return Err(Error::file(&dir.join(taken), advice));
    }
    // Where the project has a .gitignore, results/local brings its own, and so does the book.
    match IGNORED
        .into_iter()
        .find(|(file, _)| !exists(&dir.join(file)))
    {
        Some((file, lines)) => files.push((file.into(), lines.into())),
        None => say!("note: book/.gitignore is left as it is; git should ignore book/html"),
    }
    let files = files.into_iter().map(|(file, text)| (dir.join(file), text));
    create_all(files, || Ok(()))?;
    say!(
        "made a notebook in {}; run `benchbook build --open` there",
        dir.display()
    );
    Ok(())
}

/// Of several suites, those that have a chapter are passed over.
fn add_chapters(notebook: &Location, suites: &mut Vec<Suite>) -> Result<()> {
    let source = contents::source_folder(notebook.book()?)?;
    let page = |suite: &Suite| source.join(format!("{}.md", suite.name));
    let shown = |path: &Path| PathBuf::from(notebook.shown(path));
    if suites.iter().all(|suite| exists(&page(suite))) {
        let advice = "it exists, and `init` overwrites nothing; `benchbook accept` gives it newer results, and --name gives a new chapter another name";
        return Err(Error::file(&shown(&page(&suites[0])), advice));
    }
    for suite in suites.extract_if(.., |suite| exists(&page(suite))) {
        say!("note: {} is left as it is", notebook.shown(&page(&suite)));
    }
    let mut files = Vec::new();
    for suite in &*suites {
        let (name, (chapter, stored)) = (&suite.name, chapter_and_results(suite)?);
        let path = notebook.store.path(ResultsKind::Reference, name)?;
        match notebook.store.load(ResultsKind::Reference, name)? {
            None => files.push((path, stored.into_bytes())),
            Some(reference) if file::print(&reference) == stored => {}
            Some(_) => {
                let advice = "it holds other results, and `init` overwrites nothing; give this file to --from, or choose another name with --name";
                return Err(Error::file(&shown(&path), advice));
            }
        }
        files.push((page(suite), chapter.into_bytes()));
    }
    let summary = source.join("SUMMARY.md");
    let text = contents::with_chapters(&summary, &Vec::from_iter(suites.iter().map(link)))?;
    create_all(files, || {
        notebook.store.write_through(&summary, text.as_bytes())
    })?;
    for suite in &*suites {
        say!("added {} to the book", notebook.shown(&page(suite)));
    }
    Ok(())
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Makes the new `files` and then calls `finish`. If anything fails it leaves none of them, since
/// half a notebook would make the next `init` refuse.
fn create_all(
    files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>,
    finish: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut written = Vec::new();
    let created = files.into_iter().try_for_each(|(path, contents)| {
        create(&path, &contents, &mut written)
            .map_err(|cause| Error::file(&path, format!("cannot write it: {cause}")))
    });
    (created.and_then(|()| finish()))
        .inspect_err(|_| written.iter().for_each(|path| drop(fs::remove_file(path))))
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

fn link(suite: &Suite) -> String {
    format!("[{}]({}.md)", escape::markdown(&suite.name), suite.name)
}

fn chapter_and_results(suite: &Suite) -> Result<(String, String)> {
    let name = &suite.name;
    if RESERVED.contains(&&*name.to_lowercase()) {
        return Err(Error::input(format!(
            "mdBook keeps the chapter name `{name}` for itself; choose another with --name"
        )));
    }
    let stored = file::print(suite);
    // The claims must be true of the times as stored, which are rounded.
    let chapter = starter::chapter(&file::parse(&stored).map_err(Error::input)?);
    Ok((chapter, stored))
}

fn own_notebook(suites: &[Suite]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let name = units::in_words(&Vec::from_iter(suites.iter().map(|suite| &*suite.name)));
    let settings = format!(
        "[book]\ntitle = \"{name} benchmarks\"\n\n[build]\nbuild-dir = \"html\"\ncreate-missing = false\nextra-watch-dirs = [\"../results\"]\n\n\
         # For stock `mdbook build` and `mdbook serve`.\n[preprocessor.benchbook]\ncommand = \"benchbook preprocess\"\nbefore = [\"links\"]\n\n\
         [output.html.playground]\nrunnable = false\n"
    );
    let links = String::from_iter(suites.iter().map(|suite| format!("- {}\n", link(suite))));
    let mut files: Vec<(String, String)> = vec![
        ("book/book.toml".into(), settings),
        (
            "book/src/SUMMARY.md".into(),
            format!("# Summary\n\n{links}"),
        ),
    ];
    for suite in suites {
        let (name, (chapter, stored)) = (&suite.name, chapter_and_results(suite)?);
        files.push((format!("book/src/{name}.md"), chapter));
        files.push((format!("results/reference/{name}.json"), stored));
    }
    let files = files.into_iter();
    Ok(files
        .map(|(path, text)| (path.into(), text.into()))
        .collect())
}
