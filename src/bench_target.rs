//! What a study does as the `main` of a bench target.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use crate::error::{Error, Result, exit_code};
use crate::report::output;
use crate::report::summary;
use crate::results::location::Location;
use crate::results::model::Suite;
use crate::results::store::{ResultsKind, Store};
use crate::study::options::Options;
use crate::study::plan::Plan;
use crate::study::session::Session;
use crate::study::{Studies, Study};
use crate::text::say;

impl<I: 'static, O: 'static, K: PartialEq + Debug + 'static> Study<I, O, K> {
    /// Under `cargo bench`: verifies the answers, measures, stores the results in `results/local/`
    /// and prints them. With the feature `notebook`, it also builds the book if there is one.
    /// Under `cargo test` it does nothing.
    ///
    /// Return its value from `main`. That is 1 after a wrong answer, a panic or a hang, and 2 after bad usage.
    pub fn run(self) -> ExitCode {
        Studies::new().add(self).run()
    }
}

impl Studies {
    /// Runs them all, as [`Study::run`] does one.
    pub fn run(self) -> ExitCode {
        self.serve_if_asked();
        exit_code(Options::from_cargo().map_or(Ok(()), |options| measure(&self, &options)))
    }
}

fn measure(studies: &Studies, options: &Options) -> Result<()> {
    let package = env::current_dir()
        .map_err(|cause| Error::input(format!("cannot read the current folder: {cause}")))?;
    let plans = studies.plans()?;
    let session = match Session::new(&plans, options) {
        // Cargo gives the filter to every target, and stops at the first that fails.
        Err(no_match) if has_other_targets(&package) => {
            say!("note: {no_match}");
            return Ok(());
        }
        session => session?,
    };
    if options.list {
        return output::print(&session.listing());
    }
    let location = notebook(&package, &plans);
    let in_package = Store { root: package };
    let store = location
        .as_ref()
        .map_or(&in_package, |location| &location.store);
    let (suites, ending) = session.measure(store)?;
    output::print(&summary::aligned(&suites))?;
    ending?;
    match location.as_ref().filter(|location| has_our_book(location)) {
        #[cfg(feature = "notebook")]
        Some(location) => crate::cli::build::build(location).map(drop),
        book => advise(store, &in_package.root, &suites, book.is_some()),
    }
}

/// The notebook that a study names; else a book in or above the package, or in a subfolder that has
/// the study's results; else any results. None of those lies outside the cargo workspace.
fn notebook(package: &Path, plans: &[&Plan]) -> Option<Location> {
    if let Some(folder) = plans.iter().find_map(|plan| plan.notebook.as_ref()) {
        let folder = package.join(folder);
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        let named = Location::above(&folder).filter(|location| location.store.root == folder);
        return Some(named.unwrap_or_else(|| Location::without_book(folder)));
    }
    let workspace = workspace_root().unwrap_or_else(|| package.into());
    let above =
        Location::above(package).filter(|location| location.store.root.starts_with(&workspace));
    if above.as_ref().is_some_and(has_our_book) {
        return above;
    }
    let entries = [package, &workspace]
        .into_iter()
        .filter_map(|folder| fs::read_dir(folder).ok())
        .flatten();
    let mut folders: Vec<PathBuf> = entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .collect();
    folders.sort();
    let has_results = |folder: &&PathBuf| {
        let store = Store {
            root: folder.into(),
        };
        plans.iter().any(|plan| {
            store
                .path(ResultsKind::Reference, &plan.name)
                .is_ok_and(|path| path.is_file())
        })
    };
    folders
        .iter()
        .find(has_results)
        .and_then(|folder| Location::above(folder))
        .or(above)
}

/// A crate's own manual may lie in `book/` too.
fn has_our_book(location: &Location) -> bool {
    let settings = location
        .book()
        .ok()
        .and_then(|book| fs::read_to_string(book.join("book.toml")).ok());
    settings.is_some_and(|settings| settings.contains("preprocessor.benchbook"))
}

fn workspace_root() -> Option<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args(["locate-project", "--workspace", "--message-format", "plain"])
        .stdin(Stdio::null());
    let manifest = String::from_utf8(cargo.output().ok()?.stdout).ok()?;
    Path::new(manifest.trim()).parent().map(Path::to_owned)
}

fn has_other_targets(package: &Path) -> bool {
    let files = fs::read_dir(package.join("benches"))
        .into_iter()
        .flatten()
        .flatten();
    let is_target = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "rs") || path.join("main.rs").is_file()
    };
    files.map(|file| file.path()).filter(is_target).count() > 1
        || workspace_root().is_some_and(|root| root != package)
}

fn advise(store: &Store, package: &Path, suites: &[Suite], has_book: bool) -> Result<()> {
    for suite in suites {
        let path = store.path(ResultsKind::Local, &suite.name)?;
        let path = path.strip_prefix(package).unwrap_or(&path).display();
        if has_book {
            say!("stored in {path}; `benchbook build` builds the book");
        } else {
            say!("stored in {path}; for a chapter on it, run `benchbook init . --from {path}`");
        }
    }
    Ok(())
}
