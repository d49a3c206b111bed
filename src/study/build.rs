//! Describes a build that competes with a study's usual one.

use crate::cargo::Recipe;

/// Another way to compile a study, whose implementations then compete with the usual build's.
///
/// It repeats the `cargo bench` that started the study, with whatever you add here.
/// Its implementations are called `NAME (BUILD)`, such as `ahash (native)`.
///
/// ```
/// # use benchbook::Build;
/// let native = Build::named("native").rustflags("-Ctarget-cpu=native");
/// let simd = Build::named("simd").cargo(["--features", "simd"]).only(["parse"]);
/// let lto = Build::named("lto").cargo(["--config", "profile.bench.lto=true"]);
/// ```
#[must_use = "give it to `Study::build`"]
pub struct Build {
    pub(super) recipe: Recipe,
    /// The names of the implementations that it has. None for all.
    pub(super) only: Option<Vec<String>>,
}

impl Build {
    /// Begins a build. Its name has letters, digits, `-`, `_` and `.`.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            recipe: Recipe {
                name: name.into(),
                ..Recipe::default()
            },
            only: None,
        }
    }

    /// Adds flags for the compiler, with spaces between them, as in `RUSTFLAGS`.
    pub fn rustflags(mut self, flags: &str) -> Self {
        (self.recipe.rustflags).extend(flags.split_whitespace().map(String::from));
        self
    }

    /// Adds arguments for `cargo bench`, such as `--features`, `--no-default-features` or `--profile`.
    pub fn cargo(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        (self.recipe.arguments).extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Measures only the implementations of these names in this build.
    pub fn only(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only = Some(names.into_iter().map(Into::into).collect());
        self
    }
}
