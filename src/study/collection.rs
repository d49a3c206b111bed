//! The studies of one program.

use std::collections::HashSet;
use std::fmt::Debug;

use super::plan::Plan;
use super::subject::{Erased, Subject};
use super::{Implementation, Study, misuse, worker};
use crate::error::{Error, Result};
use crate::measure::protocol::Listed;

/// Several studies in one bench target: `Studies::new().add(sorting).add(parsing).run()`.
#[must_use = "studies do nothing until they are run"]
pub struct Studies {
    studies: Vec<(Plan, Box<dyn Erased>)>,
    empty_call: (Plan, Box<dyn Erased>),
}

impl Studies {
    /// Begins with none.
    pub fn new() -> Self {
        let nothing = Implementation::borrowing("", |_: &u64| ());
        let (plan, typed) = Study::new("").input("", || 0).add(nothing).finish();
        Self {
            studies: Vec::new(),
            empty_call: (plan, Box::new(typed)),
        }
    }

    /// Adds a study.
    #[expect(
        clippy::should_implement_trait,
        reason = "a builder's word, and no sum"
    )]
    pub fn add<I: 'static, O: 'static, K: PartialEq + Debug + 'static>(
        mut self,
        study: Study<I, O, K>,
    ) -> Self {
        let (plan, typed) = study.finish();
        self.studies.push((plan, Box::new(typed)));
        self
    }

    /// If this process is a worker, does its job and exits. Comes before anything with an effect.
    pub(crate) fn serve_if_asked(&self) {
        worker::serve_if_asked(self);
    }

    /// The benchmarks of this build, without those of rival builds.
    pub(crate) fn list(&self) -> Vec<Listed> {
        let mut listed = Vec::new();
        for (plan, _) in &self.studies {
            let usual = (plan.cases()).filter(|&(_, rival)| plan.recipe_of(rival).is_none());
            listed.extend(usual.map(|(input, rival)| plan.listed(input, rival)));
        }
        listed
    }

    pub(super) fn load(&self, id: &str) -> Option<Box<dyn Subject + '_>> {
        self.studies.iter().find_map(|(plan, typed)| {
            if plan.empty_call_id().is_some_and(|own| own == id) {
                return Some(self.empty_call.1.load(&self.empty_call.0, 0, 0));
            }
            let (input, rival) = plan
                .cases()
                .find(|&(input, rival)| plan.id(input, rival) == id)?;
            Some(typed.load(plan, input, rival))
        })
    }

    pub(crate) fn plans(&self) -> Result<Vec<&Plan>> {
        let mut names = HashSet::new();
        for (plan, _) in &self.studies {
            misuse::check(plan)?;
            if !names.insert(&plan.name) {
                let (site, name) = (&plan.site, &plan.name);
                return Err(Error::input(format!(
                    "{}:{}: a second study is called `{name}`",
                    site.file, site.line
                )));
            }
        }
        Ok(self.studies.iter().map(|(plan, _)| plan).collect())
    }
}

impl Default for Studies {
    fn default() -> Self {
        Self::new()
    }
}
