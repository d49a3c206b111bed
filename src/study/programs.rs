//! The programs that hold a run's benchmarks: this one, and one for each rival build.

use std::path::{Path, PathBuf};

use super::grid::Grid;
use crate::cargo::{LinkOrders, Recipe};
use crate::error::{Error, Result};
use crate::measure::runners::Executable;
use crate::results::model::Outcome;
use crate::text::say;

pub(super) struct Programs {
    usual: Program,
    rivals: Vec<(Recipe, Built)>,
}

/// The error is why it didn't build.
type Built = std::result::Result<(PathBuf, Program), String>;

struct Program {
    executable: Executable,
    /// The error is why it has only one.
    orders: std::result::Result<LinkOrders, String>,
}

impl Programs {
    /// Builds what the due cells need. The cells of a build that fails are left out.
    pub(super) fn build(grids: &mut [Grid]) -> Result<Self> {
        let mut programs = Self {
            usual: Program {
                executable: Executable::this()?,
                orders: LinkOrders::of_this_program(),
            },
            rivals: Vec::new(),
        };
        for grid in grids {
            let plan = grid.plan;
            let rows = grid.rows.iter_mut().take(plan.inputs.len());
            for (rival, cell) in rows.flat_map(|row| row.iter_mut().enumerate()) {
                let Some(recipe) = plan.recipe_of(rival).filter(|_| cell.is_due()) else {
                    continue;
                };
                if programs.rivals.iter().all(|(known, _)| known != recipe) {
                    say!("compiling the build `{}`", recipe.name);
                    let built = recipe.build().map(|(path, orders)| {
                        let executable = Executable::another_build(path.clone());
                        (path, Program { executable, orders })
                    });
                    programs.rivals.push((recipe.clone(), built));
                }
                if programs.path(recipe).is_none() {
                    let reason = format!("the build `{}` failed", recipe.name);
                    cell.leave_untimed(Outcome::LeftOut(reason));
                }
            }
        }
        Ok(programs)
    }

    fn built(&self, recipe: &Recipe) -> Option<&(PathBuf, Program)> {
        let (_, built) = self.rivals.iter().find(|(known, _)| known == recipe)?;
        built.as_ref().ok()
    }

    /// None for a build that failed, or that no due cell needed.
    pub(super) fn path(&self, recipe: &Recipe) -> Option<&Path> {
        Some(&self.built(recipe)?.0)
    }

    /// The program of a due cell, which is the usual one if it has no recipe.
    pub(super) fn executable(&self, recipe: Option<&Recipe>) -> &Executable {
        let built = recipe.map(|recipe| self.built(recipe).expect("a due cell's build is there"));
        &built.map_or(&self.usual, |(_, program)| program).executable
    }

    /// Why some program has only one link order, if one has.
    pub(super) fn why_one_order(&self) -> Option<&str> {
        let rivals = (self.rivals.iter()).filter_map(|(_, built)| Some(&built.as_ref().ok()?.1));
        let mut all = [&self.usual].into_iter().chain(rivals);
        all.find_map(|program| Some(&**program.orders.as_ref().err()?))
    }

    pub(super) fn relink(&mut self) -> Result<()> {
        let rivals = self.rivals.iter_mut();
        let rivals = rivals.filter_map(|(_, built)| Some(&mut built.as_mut().ok()?.1));
        ([&mut self.usual].into_iter().chain(rivals)).try_for_each(|program| {
            Executable::relink(program.orders.as_mut().ok(), [&program.executable])
        })
    }

    /// What a run ends with, once it has stored the rest.
    pub(super) fn failure(&self) -> Option<Error> {
        let describe = |(recipe, built): &(Recipe, std::result::Result<_, String>)| {
            Some(format!(
                "the build `{}` failed: {}",
                recipe.name,
                built.as_ref().err()?
            ))
        };
        let failures = Vec::from_iter(self.rivals.iter().filter_map(describe));
        (!failures.is_empty()).then(|| {
            Error::check(failures.join("; ") + ". Its benchmarks keep any earlier results")
        })
    }
}
