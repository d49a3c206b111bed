//! Learns the command that linked a program, and runs it again with the functions in another order.
//!
//! Cargo compiles a target again when its program is missing. So the program is moved aside, and
//! the same `cargo bench` is given a wrapper for rustc that keeps the objects. That wrapper is no
//! part of cargo's fingerprints, so nothing else is compiled, now or afterwards.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::invocation::{Invocation, output};
use crate::text::escape;

/// Stands before rustc, and acts on the programs that were moved aside.
const WRAPPER: &str = r#"#!/bin/sh
previous= name= suffix= folder=
for word do
    case "$previous $word" in
        "--crate-name "*) name=$word ;;
        "-C extra-filename="*) suffix=${word#*=} ;;
        "--out-dir "*) folder=$word ;;
    esac
    previous=$word
done
program=$folder/$name$suffix
[ -e "$program.aside" ] || exec "$@"
rm -f "$program".*.o
printf %s "$PWD" > "$program.folder"
"$@" -Csave-temps "--print=link-args=$program.printed" || exit
rm -f "$program".*.bc
"#;

/// The command that linked `program`.
pub(super) struct Linker {
    pub program: PathBuf,
    folder: PathBuf,
    /// `NAME=value`, then the linker and its arguments.
    words: Vec<String>,
}

/// The linkers of some programs that `cargo` has built. The error is the cause.
pub(super) fn learn(cargo: &Invocation, programs: &[&Path]) -> Result<Vec<Linker>, String> {
    let is_unknown = |program: &&Path| Linker::noted(program).is_none();
    let unknown = Vec::from_iter(programs.iter().copied().filter(is_unknown));
    if !unknown.is_empty() {
        compile_again(cargo, &unknown)?;
    }
    (programs.iter().map(|program| Linker::noted(program)))
        .collect::<Option<_>>()
        .ok_or_else(|| "compiling it again doesn't give the same program".into())
}

fn compile_again(cargo: &Invocation, programs: &[&Path]) -> Result<(), String> {
    let text = |cause: io::Error| format!("cannot write in cargo's target folder: {cause}");
    let wrapper = write_wrapper(programs[0].parent().unwrap_or(programs[0])).map_err(text)?;
    for program in programs {
        if let Some(earlier) = Linker::read(program) {
            earlier.remove_temporary_files();
        }
    }
    let moved = (programs.iter())
        .try_for_each(|program| fs::rename(program, program.with_extension("aside")));
    let built = moved
        .map_err(text)
        .and_then(|()| cargo.bench(|cargo| cargo.arg("--no-run").env("RUSTC_WRAPPER", &*wrapper)));
    for program in programs {
        let [aside, printed, note] =
            ["aside", "printed", "link"].map(|end| program.with_extension(end));
        match (fs::read(&aside), fs::read(program)) {
            // The original goes back, since a running program finds itself by that file.
            (Ok(original), Ok(again)) if original == again => {
                fs::rename(aside, program).map_err(text)?;
                let _ = fs::rename(printed, note);
            }
            (Ok(_), Err(_)) => fs::rename(aside, program).map_err(text)?,
            // Cargo takes the new program for fresh, so the old one must not replace it.
            (Ok(_), Ok(_)) => fs::rename(aside, program.with_extension("earlier")).map_err(text)?,
            (Err(_), _) => {}
        }
    }
    built.map(drop)
}

fn write_wrapper(folder: &Path) -> io::Result<tempfile::TempPath> {
    let wrapper =
        tempfile::NamedTempFile::with_prefix_in("keep-objects-", folder)?.into_temp_path();
    fs::write(&*wrapper, WRAPPER)?;
    crate::os::make_executable(&wrapper)?;
    Ok(wrapper)
}

impl Linker {
    /// None unless the note was made since the program was.
    fn noted(program: &Path) -> Option<Self> {
        let written = |path: &Path| path.metadata().ok()?.modified().ok();
        let is_current = written(&program.with_extension("link"))? > written(program)?;
        Self::read(program).filter(|_| is_current)
    }

    fn read(program: &Path) -> Option<Self> {
        let text = |end| fs::read_to_string(program.with_extension(end)).ok();
        Some(Self {
            program: program.into(),
            folder: text("folder")?.into(),
            words: shlex::split(&text("link")?)?,
        })
    }

    /// Each compilation leaves a folder with a new name, which would pile up.
    fn remove_temporary_files(&self) {
        let _ = fs::remove_file(self.program.with_extension("link"));
        let symbols = self.words.iter().map(Path::new);
        for folder in (symbols.filter(|path| path.ends_with("symbols.o"))).filter_map(Path::parent)
        {
            if folder.parent() == self.program.parent() {
                let _ = fs::remove_dir_all(folder);
            }
        }
    }

    /// Lets `copy`, a copy of the program, be linked again after `build_folder` has changed.
    #[cfg(feature = "notebook")]
    pub(super) fn keep_for(&self, copy: &Path, build_folder: &Path) -> io::Result<()> {
        let mut words = self.words.clone();
        for (index, word) in words.iter_mut().enumerate() {
            let input = Path::new(word.strip_prefix("-Wl,--version-script=").unwrap_or(word));
            if !input.starts_with(build_folder) || !input.is_file() || input == self.program {
                continue;
            }
            let name = input.file_name().unwrap_or_default().to_string_lossy();
            let kept = copy.with_extension(format!("{index}.{name}"));
            // rustc replaces a library by a new file, but writes over an object.
            match name.ends_with(".rlib") {
                true => {
                    fs::hard_link(input, &kept).or_else(|_| fs::copy(input, &kept).map(drop))?
                }
                false => drop(fs::copy(input, &kept)?),
            }
            *word = word.replace(&*input.to_string_lossy(), &kept.to_string_lossy());
        }
        let line = shlex::try_join(words.iter().map(String::as_str)).map_err(io::Error::other)?;
        fs::write(
            copy.with_extension("folder"),
            &*self.folder.to_string_lossy(),
        )?;
        fs::write(copy.with_extension("link"), line)?;
        // A note counts only if it is newer than its program.
        fs::File::open(copy)?.set_modified(std::time::UNIX_EPOCH)
    }

    /// Where [`Self::link`] writes: beside the program, which may look for files from there.
    pub(super) fn copy(&self) -> PathBuf {
        self.program.with_extension("shuffled")
    }

    /// Links a copy that starts with the symbols in `order`, one a line. `seed` shuffles the rest.
    pub(super) fn link(&self, order: &str, seed: u32) -> Result<(), String> {
        let list = self.program.with_extension("order");
        fs::write(&list, order).map_err(|cause| format!("cannot write a link order: {cause}"))?;
        let mut linker = self.command().ok_or("rustc printed no link command")?;
        linker.args([
            &format!("-Wl,--shuffle-sections=.text*={seed}"),
            "-Xlinker",
            &format!("--symbol-ordering-file={}", list.display()),
            "-Wl,--no-warn-symbol-ordering",
            // The code starts on a page of its own, however much data comes before it.
            "-Wl,-z,separate-code",
            "-Wl,--strip-debug",
        ]);
        output(&mut linker).map(drop).map_err(|cause| {
            if cause.contains("shuffle-sections") {
                "the linker is not lld".into()
            } else {
                format!("linking it again failed: {}", escape::excerpt(&cause))
            }
        })
    }

    fn command(&self) -> Option<Command> {
        let variables = Vec::from_iter(self.words.iter().map_while(|word| word.split_once('=')));
        let (program, arguments) = self.words[variables.len()..].split_first()?;
        let flag = arguments.iter().position(|word| word == "-o")?;
        let mut command = Command::new(program);
        command.current_dir(&self.folder).envs(variables);
        command.args(&arguments[..=flag]).arg(self.copy());
        // Functions are told apart by their symbols.
        let rest = arguments.get(flag + 2..)?.iter();
        command.args(rest.filter(|word| *word != "-Wl,--strip-all"));
        Some(command)
    }
}

impl Drop for Linker {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.copy());
    }
}
