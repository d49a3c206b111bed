//! A first chapter on a history.

use crate::notebook::directive::quote;
use crate::results::history::Step;
use crate::results::model::Group;
use crate::text::escape;

/// Further benchmarks with steps appear only in the list of steps.
const MOST_SECTIONS: usize = 12;

/// What stands between the chapter's title and the record of the machine.
pub(super) fn body(group: &Group) -> String {
    let steps = group.steps();
    let mut body = String::from(
        "The revisions were measured against each other, in the same rounds. A *step* is a change in a benchmark's time, \
         narrowed to its commit and confirmed in new rounds.\n\n{{#steps}}\n",
    );
    if group.inputs.len() > 1 || steps.is_empty() {
        body += "\n{{#chart history}}\n";
    }
    let sections = group.inputs.iter().filter_map(|input| {
        let own = Vec::from_iter(steps.iter().filter(|step| step.after.input == input.label));
        let id = quote(&input.label).filter(|_| !own.is_empty())?;
        let sentences =
            Vec::from_iter(own.iter().filter_map(|step| sentence(step, &id))).join("\n");
        let title = escape::markdown(&input.label);
        Some(format!(
            "\n## {title}\n\n{{{{#chart history at {id}}}}}\n\n{sentences}\n"
        ))
    });
    body.extend(sections.take(MOST_SECTIONS));
    body
}

fn sentence(step: &Step, id: &str) -> Option<String> {
    let [before, after] = [quote(&step.before.name)?, quote(&step.after.name)?];
    let (relation, fast, slow) = match step.comparison.ratio.value > 1.0 {
        true => ("slower", &before, &after),
        false => ("faster", &after, &before),
    };
    let caveat = match step.at.own_code_changed {
        true => " The benchmark's own code changed there too, so it may do other work.",
        false => "",
    };
    Some(format!(
        "- {{{{#claim {after} is {relation} than {before} at {id}}}}}, by {{{{#speedup {fast} over {slow} at {id}}}}}.{caveat}"
    ))
}
