//! Which of hyperfine's parameters say what is worked on, and which say what does the work.

use std::collections::{HashMap, HashSet};

use super::hyperfine_parameters::Parameters;
use super::rows::{self, Row};
use super::words;
use crate::results::size;

/// Names that authors give to a parameter for what the commands work on.
const INPUT_NAMES: &str =
    "case corpus data dataset file filename input path pattern query url workload";

/// Parameters that are inputs. The weightiest is the best axis, and one of weight 1 never varies.
pub(super) type Weights<'a> = HashMap<&'a str, usize>;

pub(super) struct Roles<'a> {
    /// The parameters whose values all read as numbers.
    pub numbers: Weights<'a>,
    /// Those that are sizes, and one that names a file or the like.
    pub inputs: Weights<'a>,
    /// The only parameter, where it is the program that runs each of several commands. It is
    /// listed in `inputs`, and then changes places with the commands.
    pub tool: Option<&'a str>,
}

struct Parameter<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    /// The first command that shows it, up to where it does.
    lead_in: Option<String>,
}

impl<'a> Roles<'a> {
    pub(super) fn of(rows: &[Row], all: &'a [Parameters<'a>]) -> Self {
        let parameters = Parameter::all(rows, all);
        let weight = |parameter: &Parameter| parameter.values.len();
        let numbers = || parameters.iter().filter(|parameter| parameter.is_number());
        let mut roles = Self {
            numbers: numbers().map(|p| (p.name, weight(p))).collect(),
            inputs: (numbers()
                .filter(|p| !p.is_version())
                .map(|p| (p.name, weight(p) * 2 - 1)))
            .collect(),
            tool: None,
        };
        let labels: Vec<_> = (parameters.iter())
            .filter(|p| p.values.len() > 1 && !roles.inputs.contains_key(p.name))
            .collect();
        let has_several_commands = all.iter().collect::<HashSet<_>>().len() < all.len();

        let shown = labels.iter().filter(|p| p.lead_in.is_some());
        let has_other_rivals = has_several_commands || shown.clone().count() > 1;
        let named = labels.iter().find(|p| p.is_named_as_input());
        let last = shown
            .filter(|p| !p.is_tool() && has_other_rivals)
            .max_by_key(|p| (p.has_input_values(), p.lead_in.as_ref().map(String::len)));
        let by_values = labels
            .iter()
            .find(|p| !p.is_tool() && p.values.iter().any(|value| has_size_word(value)));
        if let Some(input) = named.or(last).or(by_values) {
            // Any size that varies outweighs it.
            roles.inputs.insert(input.name, 2);
        } else if let [only] = labels[..]
            && only.is_tool()
            && has_several_commands
            && roles.inputs.values().all(|&weight| weight == 1)
        {
            roles.inputs.insert(only.name, 2);
            roles.tool = Some(only.name);
        }
        roles
    }
}

impl<'a> Parameter<'a> {
    fn all(rows: &[Row], parameters: &'a [Parameters<'a>]) -> Vec<Self> {
        let uses = (rows.iter().zip(parameters)).flat_map(|(row, all)| {
            all.iter()
                .map(|(&name, value)| (name, value.as_str(), &row.measurement.id))
        });
        let parameter = |uses: Vec<(&'a str, &'a str, &String)>| {
            let mut seen = HashSet::new();
            let values = uses.iter().map(|&(_, value, _)| value);
            let lead_in = |&(_, value, command): &(&str, &str, &String)| {
                Some(
                    command
                        .split_once(value)
                        .filter(|_| !value.is_empty())?
                        .0
                        .to_owned(),
                )
            };
            Self {
                name: uses[0].0,
                values: values.filter(|&value| seen.insert(value)).collect(),
                lead_in: uses.iter().find_map(lead_in),
            }
        };
        rows::gather(uses, |&(name, ..)| name)
            .into_iter()
            .map(parameter)
            .collect()
    }

    fn is_number(&self) -> bool {
        self.values.iter().all(|value| size::of(value).is_some())
    }

    /// By its values, its name, or its place at the end of a program's name, as in `python{v}`.
    fn is_version(&self) -> bool {
        let name = self.name.to_lowercase();
        let ends_program =
            |before: &String| before.ends_with(char::is_alphabetic) && !before.contains(' ');
        size::are_versions(&self.values)
            || name == "ver"
            || name.contains("version")
            || self
                .values
                .iter()
                .all(|value| value.contains('.') && size::of(value).is_some())
                && (name == "v" || self.lead_in.as_ref().is_some_and(ends_program))
    }

    fn is_tool(&self) -> bool {
        self.is_version()
            || self
                .lead_in
                .as_ref()
                .is_some_and(|before| !before.contains(' '))
    }

    fn is_named_as_input(&self) -> bool {
        let name = self.name.to_lowercase();
        let is_listed = INPUT_NAMES
            .split(' ')
            .any(|known| name.trim_end_matches('s') == known.trim_end_matches('s'));
        is_listed && !self.is_tool()
    }

    /// Whether its values look like `a.txt` or `small`.
    fn has_input_values(&self) -> bool {
        let is_file = |value: &str| {
            value
                .rsplit_once('.')
                .is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
        };
        self.values
            .iter()
            .all(|value| is_file(value) || has_size_word(value))
    }
}

fn has_size_word(value: &str) -> bool {
    !words::of_kind(value, words::is_size).is_empty()
}
