//! Orders of two programs' functions, drawn by lot, in which unchanged code lies alike in both.
//!
//! Its luck with an address then cancels in the ratio. Whatever differs in size would move all that
//! follows, so it comes last.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use super::Sides;
use crate::harness::process::{self, Keep};

/// One unchanged function in so many joins the changed ones, so that their addresses vary too.
const STRAYS: u64 = 256;

#[derive(Clone, Debug)]
pub(super) struct Function {
    symbol: String,
    /// The symbol without its hashes, which differ between two builds.
    name: String,
    bytes: u64,
    is_changed: bool,
}

/// A program's functions. None without `nm`.
pub(super) fn functions(program: &Path) -> Option<Vec<Function>> {
    let list = |style| {
        let mut nm = Command::new("nm");
        nm.args(["--defined-only", "--no-sort", "--print-size", style]);
        let ended = process::run(nm.arg(program), Keep::Everything, None).ok()?;
        ended.status?.success().then_some(ended.output)
    };
    Some(parse(&list("--no-demangle")?, &list("--demangle")?)).filter(|found| !found.is_empty())
}

fn parse(symbols: &str, names: &str) -> Vec<Function> {
    let function = |(symbol, name): (&str, &str)| {
        let [_, bytes, "t" | "T" | "W", symbol] = Vec::from_iter(symbol.split(' '))[..] else {
            return None;
        };
        Some(Function {
            symbol: symbol.into(),
            name: name.splitn(4, ' ').nth(3)?.split(".llvm.").next()?.into(),
            bytes: u64::from_str_radix(bytes, 16).ok()?,
            is_changed: false,
        })
    };
    symbols
        .lines()
        .zip(names.lines())
        .filter_map(function)
        .collect()
}

/// The two programs' functions, each marked if the other program lacks it at that size.
pub(super) fn compared(mut old: Vec<Function>, mut new: Vec<Function>) -> Sides<Vec<Function>> {
    let key = |function: &Function| (function.name.clone(), function.bytes);
    // A generic function has many copies of one name.
    let mut surplus: HashMap<(String, u64), i32> = HashMap::new();
    for (functions, sign) in [(&old, 1), (&new, -1)] {
        for function in functions {
            *surplus.entry(key(function)).or_default() += sign;
        }
    }
    for function in old.iter_mut().chain(&mut new) {
        function.is_changed = surplus[&key(function)] != 0;
    }
    Sides { old, new }
}

/// Each side's symbols, one a line, in the order that `seed` stands for.
pub(super) fn draw(sides: &Sides<Vec<Function>>, seed: u32) -> Sides<String> {
    let order = |functions: &[Function]| {
        let mut functions = Vec::from_iter(functions);
        functions.sort_by_cached_key(|function| {
            let mut hasher = DefaultHasher::new();
            (seed, &function.name).hash(&mut hasher);
            let lot = hasher.finish();
            (
                function.is_changed || lot.is_multiple_of(STRAYS),
                lot,
                function.bytes,
            )
        });
        Vec::from_iter(functions.iter().map(|function| &*function.symbol)).join("\n")
    };
    Sides {
        old: order(&sides.old),
        new: order(&sides.new),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// `f0` to `f1999`, of which `f7` has `edited` bytes.
    fn program(hash: &str, edited: u64) -> Vec<Function> {
        let list = |suffix: &str| -> String {
            let row = |n| format!("00 {:x} t f{n}{suffix}\n", if n == 7 { edited } else { 16 });
            (0..2000)
                .map(row)
                .chain(["00 08 r TABLE\n".into()])
                .collect()
        };
        parse(&list(hash), &list(""))
    }

    #[test]
    fn unchanged_functions_lie_alike_and_every_function_moves() {
        let sides = compared(program("_old", 16), program("_new", 48));
        let (mut firsts, mut places) = (HashSet::new(), HashSet::new());
        for seed in 0..20 {
            let Sides { old, new } = draw(&sides, seed);
            assert_eq!(old.replace("_old", "_new"), new);
            assert_eq!(new.lines().count(), 2000);
            let place = new.lines().position(|symbol| symbol == "f7_new").unwrap();
            assert!(place > 1970, "{place}");
            places.insert(place);
            firsts.extend(new.lines().next().map(String::from));
        }
        assert!(
            firsts.len() > 10 && places.len() > 3,
            "{firsts:?} {places:?}"
        );
    }
}
