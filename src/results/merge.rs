//! Keeps earlier measurements where a filtered or quick run left gaps.

use std::collections::{BTreeSet, HashMap};

use super::model::{Measurement, Outcome, Suite};

impl Suite {
    /// Each kept measurement stays with its own run, so it is never paired with a newer one.
    pub(crate) fn fill_gaps_from(&mut self, earlier: &Suite) {
        let kept: HashMap<&str, &Measurement> = earlier
            .measurements()
            .filter(|each| each.timing().is_some())
            .map(|each| (&*each.id, each))
            .collect();
        let mut runs = Vec::new();
        for run in &earlier.runs {
            runs.push(
                self.runs
                    .iter()
                    .position(|known| known == run)
                    .unwrap_or_else(|| {
                        self.runs.push(run.clone());
                        self.runs.len() - 1
                    }),
            );
        }

        for group in &mut self.groups {
            for gap in group
                .measurements
                .iter_mut()
                .filter(|each| matches!(each.outcome, Outcome::LeftOut(_)))
            {
                if let Some(&kept) = kept
                    .get(&*gap.id)
                    .filter(|kept| kept.name == gap.name && kept.input == gap.input)
                {
                    *gap = Measurement {
                        run: runs[kept.run],
                        ..kept.clone()
                    };
                }
            }
            let Some(before) = earlier
                .groups
                .iter()
                .find(|before| before.name == group.name)
            else {
                continue;
            };
            for input in group
                .inputs
                .iter_mut()
                .filter(|input| input.answer.is_none())
            {
                let same = before.inputs.iter().find(|each| each.label == input.label);
                input.answer = same.and_then(|same| same.answer.clone());
            }
        }
        self.drop_unused_runs();
    }

    fn drop_unused_runs(&mut self) {
        let used: BTreeSet<usize> = self.measurements().map(|each| each.run).collect();
        self.runs = used.iter().map(|&run| self.runs[run].clone()).collect();
        for measurement in self
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.measurements)
        {
            measurement.run = used.range(..measurement.run).count();
        }
    }
}
