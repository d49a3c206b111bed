//! The studies of one program.

use std::collections::HashSet;
use std::fmt::Debug;

use super::Study;
use super::plan::Plan;
use super::subject::{Erased, Typed};
use crate::error::{Error, Result};
use crate::measure::worker::{self, Cases, Subject};

/// Several studies in one bench target: `Studies::new().add(sorting).add(parsing).run()`.
#[must_use = "studies do nothing until they are run"]
pub struct Studies {
    studies: Vec<(Plan, Box<dyn Erased>)>,
    empty_call: Typed<u64, u64, u64>,
}

impl Studies {
    /// Begins with none.
    pub fn new() -> Self {
        Self {
            studies: Vec::new(),
            empty_call: Typed::empty_call(),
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

    pub(crate) fn plans(&self) -> Result<Vec<&Plan>> {
        let mut names = HashSet::new();
        for (plan, _) in &self.studies {
            plan.validate()?;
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

impl Cases for Studies {
    fn ids(&self) -> Vec<String> {
        let plans = self.studies.iter().map(|(plan, _)| plan);
        plans
            .flat_map(|plan| plan.cases().map(|(input, rival)| plan.id(input, rival)))
            .collect()
    }

    fn load(&self, id: &str) -> Option<Box<dyn Subject + '_>> {
        self.studies.iter().find_map(|(plan, typed)| {
            if plan.empty_call_id().is_some_and(|own| own == id) {
                return Some(self.empty_call.load(plan, 0, 0));
            }
            let (input, rival) = plan
                .cases()
                .find(|&(input, rival)| plan.id(input, rival) == id)?;
            Some(typed.load(plan, input, rival))
        })
    }
}
