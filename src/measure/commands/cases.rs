//! Makes a benchmark of each command with each value of the parameters.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::measure::runners::program::{Launch, Line};
use crate::os::command_line::{self, ShellLine};
use crate::results::model::Parameter;
use crate::text::{escape::excerpt, paths::without_home};

/// The most benchmarks of one run, so that a slip in a range doesn't start days of work.
pub(crate) const MOST_CASES: usize = 1000;

/// What to time, as it was typed. In any text, `{NAME}` stands for a parameter's value.
pub(crate) struct Templates {
    pub commands: Vec<NamedCommand>,
    pub parameters: Vec<Values>,
    pub setup: Option<String>,
    pub cleanup: Option<String>,
    pub stdin: Option<String>,
    pub uses_shell: bool,
}

pub(crate) struct NamedCommand {
    /// Without one, the line is the name.
    pub name: Option<String>,
    pub line: String,
    pub prepare: Option<String>,
}

/// One parameter.
#[derive(Clone)]
pub(crate) struct Values {
    pub name: String,
    pub values: Vec<String>,
}

/// Benchmarks that share a set-up, and are all timed before the next set-up runs.
pub(crate) struct Batch {
    pub setup: Option<ShellLine>,
    pub cleanup: Option<ShellLine>,
    pub contests: Vec<Contest>,
}

/// The rivals on one input.
pub(crate) struct Contest {
    pub group: Option<Parameter>,
    pub input: String,
    pub rivals: Vec<(String, Launch)>,
}

/// A name and a value for each parameter.
type Choice<'a> = [(&'a str, &'a str)];

impl Values {
    fn is_in(&self, text: &str) -> bool {
        text.contains(&format!("{{{}}}", self.name))
    }
}

impl Templates {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        let commands = self.commands.iter();
        (commands.flat_map(|command| command.prepare.iter().chain([&command.line]))).chain(
            [&self.setup, &self.cleanup, &self.stdin]
                .into_iter()
                .flatten(),
        )
    }

    /// A parameter in a command's name makes rivals. The first of the others is the input.
    fn makes_rivals(&self, parameter: &str) -> bool {
        let mut names = self.commands.iter().flat_map(|command| &command.name);
        names.any(|name| name.contains(&format!("{{{parameter}}}")))
    }

    /// The name of the parameter that is the input.
    pub(crate) fn axis(&self) -> Option<&str> {
        let mut names = self.parameters.iter().map(|parameter| &*parameter.name);
        names.find(|name| !self.makes_rivals(name))
    }

    pub(crate) fn batches(&self) -> Result<Vec<Batch>> {
        self.validate()?;
        let (mut batches, mut cases) = (Vec::<Batch>::new(), Vec::new());
        for choice in self.choices() {
            let (group, input) = self.place(&choice);
            let hook = |text: &Option<String>| {
                let filled = text.as_ref().map(|text| shell_line(text, &choice));
                filled.transpose()
            };
            let (setup, cleanup) = (hook(&self.setup)?, hook(&self.cleanup)?);
            let is_here = |contest: &Contest| (&contest.group, &contest.input) == (&group, &input);
            let has_hooks = setup.is_some() || cleanup.is_some();
            let shared = batches.iter().position(|batch| {
                let is_alike = (&batch.setup, &batch.cleanup) == (&setup, &cleanup);
                !has_hooks || is_alike && batch.contests.iter().all(is_here)
            });
            let at = shared.unwrap_or_else(|| {
                batches.push(Batch {
                    setup,
                    cleanup,
                    contests: Vec::new(),
                });
                batches.len() - 1
            });
            let contests = &mut batches[at].contests;
            let at = contests.iter().position(is_here).unwrap_or_else(|| {
                contests.push(Contest {
                    group: group.clone(),
                    input: input.clone(),
                    rivals: Vec::new(),
                });
                contests.len() - 1
            });
            for (index, command) in self.commands.iter().enumerate() {
                let (name, launch) = (command.name_for(&choice)?, self.launch(command, &choice)?);
                let key = (group.clone(), input.clone(), name.clone());
                match cases.iter().find(|(known, _)| *known == key) {
                    // Only other commands have the parameter that makes rivals.
                    Some((_, same)) if *same == (index, launch.clone()) => {}
                    Some(_) => {
                        return Err(Error::input(format!(
                            "two commands are called `{}`; give each its own name, with every parameter that another's name has",
                            excerpt(&name)
                        )));
                    }
                    None => {
                        cases.push((key, (index, launch.clone())));
                        contests[at].rivals.push((name, launch));
                    }
                }
            }
        }
        Ok(batches)
    }

    fn validate(&self) -> Result<()> {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let (name, values) = (excerpt(&parameter.name), &parameter.values);
            let earlier = &self.parameters[..index];
            let twice = (1..values.len()).find(|&at| values[..at].contains(&values[at]));
            let fault = if earlier.iter().any(|other| other.name == parameter.name) {
                format!("two parameters are called `{name}`")
            } else if let Some(at) = twice {
                format!("two values of {{{name}}} are `{}`", excerpt(&values[at]))
            } else if !self.texts().any(|text| parameter.is_in(text)) {
                format!("no command has {{{name}}}, so its values would change nothing")
            } else {
                continue;
            };
            return Err(Error::input(fault));
        }
        let counts = self.parameters.iter().map(|each| each.values.len());
        match counts.fold(self.commands.len(), usize::saturating_mul) {
            ..=MOST_CASES => Ok(()),
            count => Err(Error::input(format!(
                "these commands and values make {count} benchmarks, and a run has at most {MOST_CASES}; give fewer values"
            ))),
        }
    }

    /// Every combination of values. The first parameter changes most often.
    fn choices(&self) -> Vec<Vec<(&str, &str)>> {
        let mut choices = vec![Vec::new()];
        for Values { name, values } in &self.parameters {
            let mut longer = Vec::new();
            for value in values {
                let last = [(name.as_str(), value.as_str())];
                longer.extend(choices.iter().map(|start| [&start[..], &last[..]].concat()));
            }
            choices = longer;
        }
        choices
    }

    /// The group and the input that these values stand for.
    fn place(&self, choice: &Choice) -> (Option<Parameter>, String) {
        let mut placing = choice.iter().filter(|(name, _)| !self.makes_rivals(name));
        let input = placing.next().map(|(_, value)| without_home(value));
        let group = placing.next().map(|&(name, value)| {
            let rest = placing.map(|(name, value)| format!("{name}={}", without_home(value)));
            Parameter {
                kind: Vec::from_iter(rest).join("/"),
                name: name.into(),
                value: without_home(value),
            }
        });
        (group, input.unwrap_or_default())
    }

    fn launch(&self, command: &NamedCommand, choice: &Choice) -> Result<Launch> {
        let line = match self.uses_shell {
            true => Line::Shell(shell_line(&command.line, choice)?),
            false => Line::Words(words(&command.line, choice)?),
        };
        let prepare = command.prepare.as_ref();
        Ok(Launch {
            line,
            prepare: prepare.map(|text| shell_line(text, choice)).transpose()?,
            stdin: (self.stdin.as_ref()).map(|path| PathBuf::from(filled(path, choice))),
        })
    }
}

impl NamedCommand {
    fn name_for(&self, choice: &Choice) -> Result<String> {
        let name = match &self.name {
            Some(name) => filled(name, choice),
            None => self.line.trim().into(),
        };
        match name.is_empty() {
            false => Ok(without_home(&name)),
            true => Err(Error::input(format!(
                "an empty value leaves `{}` without a name; add a word to its name",
                excerpt(&self.line)
            ))),
        }
    }
}

/// Divides a text into pairs of what was typed and the value after it. Other braces are left alone.
fn pieces<'a>(mut text: &'a str, choice: &Choice<'a>) -> Vec<(&'a str, &'a str)> {
    let mut pieces = Vec::new();
    loop {
        let places = choice.iter().filter_map(|&(name, value)| {
            let start = text.find(&format!("{{{name}}}"))?;
            Some((start, start + name.len() + 2, value))
        });
        let Some((start, end, value)) = places.min() else {
            pieces.push((text, ""));
            return pieces;
        };
        pieces.push((&text[..start], value));
        text = &text[end..];
    }
}

fn filled(text: &str, choice: &Choice) -> String {
    let pieces = pieces(text, choice).into_iter();
    pieces.flat_map(|(typed, value)| [typed, value]).collect()
}

/// The line is split first, so a value never becomes two words. An empty value alone is no word.
fn words(line: &str, choice: &Choice) -> Result<Vec<String>> {
    let fault = |cause| Error::input(format!("`{}`: {cause}", excerpt(line)));
    let typed = command_line::words(line).ok_or_else(|| fault("a quote isn't closed"))?;
    let is_operator = |word: &str| {
        ["|", "||", "&&", "<", ">", ">>", "2>", "2>&1", ">/dev/null"].contains(&word)
            && line.split_whitespace().any(|bare| bare == word)
    };
    if typed.iter().any(|word| is_operator(word)) {
        return Err(fault("there is no shell to read that; add --shell"));
    }
    let fill =
        |word: &String| Some(filled(word, choice)).filter(|new| !new.is_empty() || new == word);
    let words = Vec::from_iter(typed.iter().filter_map(fill));
    match words.is_empty() {
        true => Err(fault("there is no program to run")),
        false => Ok(words),
    }
}

fn shell_line(text: &str, choice: &Choice) -> Result<ShellLine> {
    let mut line = ShellLine::default();
    for (code, value) in pieces(text, choice) {
        line.push_code(code);
        (line.push_value(value))
            .map_err(|cause| Error::input(format!("`{}`: {cause}", excerpt(value))))?;
    }
    Ok(line)
}
