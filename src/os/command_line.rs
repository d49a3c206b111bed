//! Command lines as each system's users type them.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::Command;
use std::{env, iter};

/// Splits a line into the words that a program would get. None if a quote isn't closed.
pub(crate) fn words(line: &str) -> Option<Vec<String>> {
    match cfg!(windows) {
        true => windows_words(line),
        false => shlex::split(line),
    }
}

/// The C runtime's rules: only double quotes group, and a backslash is special only before one.
fn windows_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let mut rest = line.chars().peekable();
    while let Some(c) = rest.next() {
        if c.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match c {
            '\\' => {
                let mut count = 1 + iter::from_fn(|| rest.next_if_eq(&'\\')).count();
                let is_before_quote = rest.peek() == Some(&'"');
                let escaped = rest.next_if(|_| is_before_quote && count % 2 == 1);
                if is_before_quote {
                    count /= 2;
                }
                word.extend(iter::repeat_n('\\', count).chain(escaped));
            }
            '"' if is_quoted && rest.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => is_quoted = !is_quoted,
            _ => word.push(c),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

/// A line for the system's shell, in which values stay text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShellLine {
    line: String,
    /// `sh` gets these through its environment, so that it never reads them as code.
    values: Vec<String>,
}

impl ShellLine {
    pub(crate) fn push_code(&mut self, code: &str) {
        self.line += code;
    }

    /// Adds a value as one word, or a part of one, whatever quotes it stands in.
    pub(crate) fn push_value(&mut self, value: &str) -> Result<(), &'static str> {
        let is_plain = |c: char| c.is_alphanumeric() || "_-+./:@".contains(c);
        if value.chars().all(is_plain) {
            self.line += value;
        } else if cfg!(windows) {
            self.line += &for_cmd(&self.line, value)?;
        } else {
            let name = variable(self.values.len());
            let quote = if ends_in_single_quotes(&self.line) {
                "'"
            } else {
                ""
            };
            // This form is one word both inside double quotes and outside them.
            self.line += &format!("{quote}${{{name}+\"${name}\"}}{quote}");
            self.values.push(value.into());
        }
        Ok(())
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = shell(&self.line);
        command.envs((0..).map(variable).zip(&self.values));
        command
    }
}

fn variable(index: usize) -> String {
    format!("BENCHBOOK_VALUE_{index}")
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    // cmd has quoting of its own. With /S it takes off the outer quotes and leaves the rest alone.
    let mut shell = Command::new("cmd.exe");
    shell.raw_arg(format!("/D /V:OFF /S /C \"{line}\""));
    shell
}

fn ends_in_single_quotes(code: &str) -> bool {
    let (mut open, mut rest) = (Vec::new(), code.chars().peekable());
    while let Some(c) = rest.next() {
        match (open.last(), c) {
            (Some('\''), '\'') | (Some('"'), '"') | (Some('('), ')') => _ = open.pop(),
            (Some('\''), _) => {}
            (_, '\\') => _ = rest.next(),
            (_, '$') => open.extend(rest.next_if_eq(&'(')),
            (Some('"'), _) => {}
            (_, '\'' | '"' | '(') => open.push(c),
            _ => {}
        }
    }
    open.last() == Some(&'\'')
}

/// `value` as cmd must be given it after `code`.
fn for_cmd(code: &str, value: &str) -> Result<String, &'static str> {
    if value.contains(['"', '%', '\n', '\r']) {
        return Err("cmd can't be given a quote, a percent sign or a line break as text");
    }
    let is_quoted = code.matches('"').count() % 2 == 1;
    // A backslash before the closing quote would escape it.
    let (inner, end) = value.split_at(value.trim_end_matches('\\').len());
    Ok(match is_quoted {
        true => value.into(),
        false => format!("\"{inner}\"{end}"),
    })
}

/// Whether a command that starts with this word would find a program now.
pub(crate) fn is_program(word: &str) -> bool {
    let can_run = |path: &Path| {
        #[cfg(unix)]
        return path.metadata().is_ok_and(|file| {
            file.is_file() && std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0
        });
        #[cfg(not(unix))]
        return path.with_extension(env::consts::EXE_EXTENSION).is_file();
    };
    match word.contains(std::path::is_separator) {
        true => can_run(word.as_ref()),
        false => env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .any(|folder| can_run(&folder.join(word))),
    }
}

/// Whether a pipe or a file has bytes waiting on our standard input. None is read.
pub(crate) fn has_piped_input() -> bool {
    !io::stdin().is_terminal() && waiting_bytes().is_some_and(|bytes| bytes > 0)
}

#[cfg(unix)]
fn waiting_bytes() -> Option<u64> {
    let mut bytes: libc::c_int = 0;
    // SAFETY: this request writes one `int`.
    let code = unsafe { libc::ioctl(libc::STDIN_FILENO, libc::FIONREAD, &raw mut bytes) };
    (code == 0).then_some(bytes.unsigned_abs().into())
}

#[cfg(windows)]
fn waiting_bytes() -> Option<u64> {
    use std::os::windows::io::AsHandle;

    // A pipe's size is the number of bytes in it.
    let input = std::fs::File::from(io::stdin().as_handle().try_clone_to_owned().ok()?);
    Some(input.metadata().ok()?.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_backslashes_unless_a_quote_follows() {
        for (line, words) in [
            (
                r"target\d.exe  \\host\a\",
                &[r"target\d.exe", r"\\host\a\"][..],
            ),
            (
                r#""C:\My Tools\d" it's """#,
                &[r"C:\My Tools\d", "it's", ""],
            ),
            (r#"a\\\"b "c\\" d"e f"g"#, &[r#"a\"b"#, r"c\", "de fg"]),
            (r#""a""b""#, &[r#"a"b"#]),
        ] {
            assert_eq!(windows_words(line).unwrap(), words, "{line}");
        }
        assert_eq!(windows_words(r#"a "b\""#), None);
    }

    #[test]
    fn cmd_gets_a_value_inside_quotes() {
        assert_eq!(for_cmd("type ", "a & b").unwrap(), r#""a & b""#);
        assert_eq!(for_cmd("type \"", "a & b").unwrap(), "a & b");
        assert_eq!(for_cmd("dir ", r"a b\").unwrap(), r#""a b"\"#);
        assert!(for_cmd("", "%PATH%").is_err());
    }
}
