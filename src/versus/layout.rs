//! Links both sides anew for each round, with their functions in another order.
//!
//! Where a loop happens to lie changes its speed, and any edit moves it. With a new order in each
//! round, that is noise which the interval covers, and no longer a bias.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use super::Sides;
use super::order::{self, Function};
use crate::error::{Error, Result};
use crate::harness::process::{self, Keep};
use crate::harness::target::BenchTarget;
use crate::text::escape;

/// Stands before rustc, and has it keep a bench target's objects and note how it linked them.
const WRAPPER: &str = r#"#!/bin/sh
previous= name= suffix= folder= is_bench=
for word do
    case "$previous $word" in
        "--crate-name "*) name=$word ;;
        "-C extra-filename="*) suffix=${word#*=} ;;
        "--out-dir "*) folder=$word ;;
        "--cfg test") is_bench=1 ;;
    esac
    previous=$word
done
[ "$is_bench" ] && [ "$folder" ] && [ "$suffix" ] || exec "$@"
program=$folder/$name$suffix
rm -f "$program".*.o
"$@" -Csave-temps "--print=link-args=$program.link" || exit
rm -f "$program".*.bc
"#;

/// Writes the compiler's wrapper into `folder`. None where the linker can't be asked to shuffle.
pub(super) fn wrapper(folder: &Path) -> io::Result<Option<PathBuf>> {
    if !cfg!(target_os = "linux") || env::var_os("RUSTC_WORKSPACE_WRAPPER").is_some() {
        return Ok(None);
    }
    let path = folder.join("keep-objects");
    if !fs::read_to_string(&path).is_ok_and(|text| text == WRAPPER) {
        fs::write(&path, WRAPPER)?;
    }
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(Some(path))
}

pub(super) enum Layouts {
    /// With the functions of each target.
    Shuffled(Vec<Sides<Vec<Function>>>),
    /// Only lld can shuffle.
    AsBuilt,
}

impl Layouts {
    /// Shuffled if every one of the targets can be.
    pub(super) fn of(targets: &[Sides<BenchTarget>]) -> Self {
        // The program as it was built may have been stripped of its symbols.
        let functions = |target: &BenchTarget| order::functions(&relink(target, "", 1).ok()?);
        let both = |sides: &Sides<BenchTarget>| {
            let (old, new) = (functions(&sides.old)?, functions(&sides.new)?);
            Some(order::compared(old, new))
        };
        let found: Option<_> = targets.iter().map(both).collect();
        found.map_or(Self::AsBuilt, Self::Shuffled)
    }

    /// How far two builds of the same code may be apart. Shuffling moves neither data nor the
    /// instructions within a function.
    pub(super) fn margin_percent(&self) -> f64 {
        match self {
            Self::Shuffled(_) => 2.0,
            Self::AsBuilt => 5.0,
        }
    }

    pub(super) fn phrase(&self) -> &'static str {
        match self {
            Self::Shuffled(_) => ", each with its own link order",
            Self::AsBuilt => " with one link order",
        }
    }

    /// The targets for one round, of which those at the `needed` indices have a new layout.
    pub(super) fn draw(
        &self,
        targets: &[Sides<BenchTarget>],
        needed: &BTreeSet<usize>,
    ) -> Result<Vec<Sides<BenchTarget>>> {
        let mut drawn = targets.to_vec();
        let Self::Shuffled(functions) = self else {
            return Ok(drawn);
        };
        for &index in needed {
            // lld reads 0 as any.
            let seed = fastrand::u32(1..=i32::MAX as u32);
            let (order, Sides { old, new }) =
                (order::draw(&functions[index], seed), &mut drawn[index]);
            let programs = thread::scope(|scope| {
                let other = scope.spawn(|| relink(old, &order.old, seed));
                let own = relink(new, &order.new, seed);
                (other.join().expect("linking doesn't panic"), own)
            });
            (old.program, new.program) = (programs.0?, programs.1?);
        }
        Ok(drawn)
    }
}

/// Links a copy beside the program, which may look for files from there. It starts with the symbols
/// in `order`, and `seed` shuffles the rest.
fn relink(target: &BenchTarget, order: &str, seed: u32) -> Result<PathBuf> {
    let [note, list, copy] =
        ["link", "order", "shuffled"].map(|end| target.program.with_extension(end));
    fs::write(&list, order).map_err(|cause| Error::file(&list, cause))?;
    let line = fs::read_to_string(&note).map_err(|cause| Error::file(&note, cause))?;
    let mut linker =
        linker(&line, &copy).ok_or_else(|| Error::file(&note, "it is no link command"))?;
    linker.args([
        &format!("-Wl,--shuffle-sections=.text*={seed}"),
        "-Xlinker",
        &format!("--symbol-ordering-file={}", list.display()),
        "-Wl,--no-warn-symbol-ordering",
        // The code starts on a page of its own, however much data comes before it.
        "-Wl,-z,separate-code",
        "-Wl,--strip-debug",
    ]);
    let ended = process::run(&mut linker, Keep::Everything, None)
        .map_err(|cause| Error::file(&note, cause))?;
    if !ended.status.is_some_and(|status| status.success()) {
        let cause = escape::excerpt(&ended.output);
        return Err(Error::file(&copy, format!("cannot link it: {cause}")));
    }
    Ok(copy)
}

/// Reads rustc's `NAME="value" "cc" "argument"…`, with `output` in place of its own.
fn linker(line: &str, output: &Path) -> Option<Command> {
    let words = shlex::split(line)?;
    let variables: Vec<_> = words
        .iter()
        .map_while(|word| word.split_once('='))
        .collect();
    let (program, arguments) = words[variables.len()..].split_first()?;
    let flag = arguments.iter().position(|word| word == "-o")?;
    let mut command = Command::new(program);
    command
        .envs(variables)
        .args(&arguments[..=flag])
        .arg(output);
    let rest = arguments.get(flag + 2..)?.iter();
    command.args(rest.filter(|word| *word != "-Wl,--strip-all"));
    Some(command)
}
