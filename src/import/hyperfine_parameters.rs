//! From hyperfine's commands and parameters to groups, implementations and inputs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::rows::{self, Row};
use crate::results::size;
use crate::text::escape;

pub(super) type Parameters<'a> = BTreeMap<&'a str, String>;

/// Each subset of this many occurrences of a value is tried as the places of its parameter.
const OCCURRENCES_TRIED: usize = 5;
/// Later occurrences stay as they are, which bounds how much a name can grow.
const OCCURRENCE_LIMIT: usize = 100;

/// The parameters that are inputs. The weightiest is the best axis, and one of weight 1 never varies.
type Weights<'a> = HashMap<&'a str, usize>;

struct Parameter<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    /// The first command that shows the parameter, up to where it does.
    before: Option<String>,
}

/// The commands are rivals. The parameters that say what they work on make the inputs and groups.
pub(super) fn place(rows: &mut [Row], parameters: &[Parameters]) {
    let all = Parameter::all(rows, parameters);
    let sizes = all.iter().filter(|p| p.is_size());
    let mut inputs: Weights = sizes.map(|p| (p.name, p.values.len() * 2 - 1)).collect();
    let lists = Vec::from_iter(all.iter().filter(|p| p.values.len() > 1 && !p.is_size()));
    let has_several_commands = HashSet::<&Parameters>::from_iter(parameters).len() < rows.len();
    let shown = lists.iter().filter(|p| p.before.is_some());
    let has_other_rivals = has_several_commands || shown.clone().count() > 1;
    let input = shown
        .filter(|p| !p.is_program() && (has_other_rivals || p.is_file()))
        .max_by_key(|p| (p.is_file(), p.before.as_ref().map(String::len)));
    // Where one list of programs runs each of several commands, the programs are the rivals.
    let program = lists.first().filter(|only| {
        let is_alone = lists.len() == 1 && inputs.values().all(|&weight| weight == 1);
        is_alone && only.is_program() && has_several_commands
    });
    // Any size that varies outweighs a list.
    inputs.extend(input.or(program).map(|list| (list.name, 2)));
    divide(rows, parameters, &inputs);
    for row in rows.iter_mut() {
        if program.is_some_and(|program| row.axis.as_deref() == Some(program.name)) {
            std::mem::swap(&mut row.measurement.name, &mut row.measurement.input);
            row.axis = Some("command".into());
        }
    }
    if parameters.iter().all(BTreeMap::is_empty) {
        place_written_out_grid(rows);
    }
    rows::separate_axes(rows);
}

impl<'a> Parameter<'a> {
    fn all(rows: &[Row], parameters: &'a [Parameters<'a>]) -> Vec<Self> {
        let uses = (rows.iter().zip(parameters)).flat_map(|(row, all)| {
            (all.iter()).map(|(&name, value)| (name, value.as_str(), &row.measurement.id))
        });
        let parameter = |uses: Vec<(&'a str, &'a str, &String)>| {
            let mut seen = HashSet::new();
            let values = uses.iter().map(|&(_, value, _)| value);
            let mut shown = uses.iter().filter(|(_, value, _)| !value.is_empty());
            let split = shown.find_map(|(_, value, command)| command.split_once(value));
            Self {
                name: uses[0].0,
                values: values.filter(|&value| seen.insert(value)).collect(),
                before: split.map(|(before, _)| before.into()),
            }
        };
        let by_name = rows::gather(uses, |&(name, ..)| name);
        by_name.into_iter().map(parameter).collect()
    }

    fn is_size(&self) -> bool {
        !self.is_version() && self.values.iter().all(|value| size::of(value).is_some())
    }

    /// Whether the values look like versions, or end a program's name, as in `python{v}`.
    fn is_version(&self) -> bool {
        let ends_program =
            |before: &String| before.ends_with(char::is_alphabetic) && !before.contains(' ');
        let is_decimal = |value: &&str| value.contains('.') && size::of(value).is_some();
        size::are_versions(&self.values)
            || self.values.iter().all(is_decimal) && self.before.as_ref().is_some_and(ends_program)
    }

    /// Whether the parameter chooses what runs: a version, or a part of the command's first word.
    fn is_program(&self) -> bool {
        self.is_version() || (self.before.as_ref()).is_some_and(|before| !before.contains(' '))
    }

    /// Whether every value has an extension, as `a.txt` does.
    fn is_file(&self) -> bool {
        let mut extensions = self.values.iter().map(|value| value.rsplit_once('.'));
        extensions.all(|parts| parts.is_some_and(|(_, end)| end.starts_with(char::is_alphabetic)))
    }
}

/// Where each of several commands is given each of the same last words, those are the inputs.
fn place_written_out_grid(rows: &mut [Row]) {
    let cells = rows.iter().map(|row| row.measurement.id.rsplit_once(' '));
    let Some(cells) = cells.collect::<Option<HashSet<_>>>() else {
        return;
    };
    let (commands, inputs): (HashSet<_>, HashSet<_>) = cells.iter().copied().unzip();
    if commands.len() < 2 || inputs.len() < 2 || commands.len() * inputs.len() != cells.len() {
        return;
    }
    for row in rows {
        let id = row.measurement.id.clone();
        if let Some((command, input)) = id.rsplit_once(' ') {
            row.place("", command, input);
        }
    }
}

/// Of the parameters in `inputs`, the weightiest is the input and the others tell groups apart.
/// The rest stay in the command, which names the implementation.
fn divide(rows: &mut [Row], parameters: &[Parameters], inputs: &Weights) {
    let count = |name: &str| inputs.get(name).copied().unwrap_or(0);
    let unseen = unseen_in_commands(rows, parameters);

    for (row, parameters) in rows.iter_mut().zip(parameters) {
        let axis = (parameters.keys().copied())
            .filter(|name| count(name) > 0)
            .min_by_key(|name| Reverse(count(name)));
        row.axis = axis.map(String::from);
        row.measurement.input = axis.map_or_else(String::new, |axis| parameters[axis].clone());
        row.group = list(parameters, |name| count(name) > 1 && Some(name) != axis);
    }
    let names = templates(rows);
    for ((row, parameters), name) in rows.iter_mut().zip(parameters).zip(names) {
        let with = |text: &str, list: String| match &*list {
            "" => text.to_owned(),
            _ => format!("{text} ({list})"),
        };
        let measurement = &mut row.measurement;
        measurement.id = with(&measurement.id, list(parameters, |p| unseen.contains(p)));
        measurement.name = with(
            &name,
            list(parameters, |p| unseen.contains(p) && count(p) == 0),
        );
    }
}

fn list(parameters: &Parameters, wanted: impl Fn(&str) -> bool) -> String {
    let listed: Vec<_> = (parameters.iter().filter(|(name, _)| wanted(name)))
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    listed.join(", ")
}

/// Parameters that change while the command doesn't, such as one that only `--setup` uses.
fn unseen_in_commands<'a>(rows: &[Row], parameters: &[Parameters<'a>]) -> HashSet<&'a str> {
    let mut unseen = HashSet::new();
    for same_command in rows::gather(rows.iter().zip(parameters), |(row, _)| &row.measurement.id) {
        let mut first = HashMap::new();
        for (name, value) in same_command.into_iter().flat_map(|(_, all)| all) {
            if *first.entry(name).or_insert(value) != value {
                unseen.insert(*name);
            }
        }
    }
    unseen
}

/// Each command with `{parameter}` put back. The export doesn't say which `1` in `gzip -1 1.txt`
/// was the parameter, so the reading that the most commands share wins.
fn templates(rows: &[Row]) -> Vec<String> {
    // Counting hashes keeps memory in proportion to the file, however many readings there are.
    let hasher = RandomState::new();
    let mut names = vec![String::new(); rows.len()];
    for group in rows::gather(rows.iter().enumerate(), |(_, row)| &row.group) {
        let mut shares: HashMap<u64, usize> = HashMap::new();
        for reading in group.iter().flat_map(|(_, row)| readings(row)) {
            *shares.entry(hasher.hash_one(&reading)).or_default() += 1;
        }
        for (index, row) in group {
            let best = readings(row).min_by_key(|r| Reverse(shares[&hasher.hash_one(r)]));
            names[index] = best.unwrap_or_default();
        }
    }
    names
}

/// The command as it stands comes first, and so wins a tie.
fn readings(row: &Row) -> impl Iterator<Item = String> {
    let (command, value) = (&row.measurement.id, &row.measurement.input);
    let found: Vec<_> = match row.axis {
        Some(_) if !value.is_empty() => (command.match_indices(value).map(|(at, _)| at))
            .take(OCCURRENCE_LIMIT)
            .collect(),
        _ => Vec::new(),
    };
    let choices: Vec<Vec<usize>> = if found.len() <= OCCURRENCES_TRIED {
        let subset = |mask: usize| {
            let chosen = (0..found.len()).filter(|bit| mask >> bit & 1 == 1);
            chosen.map(|bit| found[bit]).collect()
        };
        (0..1 << found.len()).map(subset).collect()
    } else {
        let stands_alone = |&at: &usize| {
            !command[..at].ends_with(char::is_alphanumeric)
                && !command[at + value.len()..].starts_with(char::is_alphanumeric)
        };
        let alone = found.iter().copied().filter(stands_alone).collect();
        let mut choices = vec![Vec::new(), alone, found];
        choices.dedup();
        choices
    };
    let placeholder = escape::excerpt(row.axis.as_deref().unwrap_or_default());
    choices.into_iter().map(move |places| {
        let (mut reading, mut copied) = (String::new(), 0);
        for at in places {
            reading.extend([&command[copied..at], "{", &placeholder, "}"]);
            copied = at + value.len();
        }
        reading + &command[copied..]
    })
}
