//! Orders of a program's functions, drawn by lot, in which unchanged code lies alike in all its builds.
//!
//! Its luck with an address then cancels in the ratio. Whatever differs in size would move all that
//! follows, so it comes last.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

use super::invocation::output;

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

/// A program's functions. The error is the cause.
pub(super) fn of(program: &Path) -> Result<Vec<Function>, String> {
    let list = |style| {
        let mut nm = Command::new("nm");
        nm.args(["--defined-only", "--no-sort", "--print-size", style]);
        output(nm.arg(program)).map(|listed| listed.data)
    };
    Ok(parse(&list("--no-demangle")?, &list("--demangle")?))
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

/// The functions of one build, each marked if any of the `builds` lacks it at that size.
pub(super) fn compared<'a>(
    own: &[Function],
    builds: impl IntoIterator<Item = &'a [Function]>,
) -> Vec<Function> {
    let mut marked = own.to_vec();
    for other in builds {
        // A generic function has many copies of one name.
        let mut surplus: HashMap<(&str, u64), i32> = HashMap::new();
        for (functions, sign) in [(own, 1), (other, -1)] {
            for function in functions {
                *surplus.entry((&function.name, function.bytes)).or_default() += sign;
            }
        }
        for function in &mut marked {
            function.is_changed |= surplus[&(&*function.name, function.bytes)] != 0;
        }
    }
    marked
}

/// The symbols, one a line, in the order that `seed` stands for.
pub(super) fn draw(functions: &[Function], seed: u32) -> String {
    let mut functions = Vec::from_iter(functions);
    functions.sort_by_cached_key(|function| {
        let mut hasher = DefaultHasher::new();
        (seed, &function.name).hash(&mut hasher);
        let lot = hasher.finish();
        let is_last = function.is_changed || lot.is_multiple_of(STRAYS);
        (is_last, lot, function.bytes)
    });
    Vec::from_iter(functions.iter().map(|function| &*function.symbol)).join("\n")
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
        let (old, new) = (program("_old", 16), program("_new", 48));
        let sides = [&old, &new].map(|own| compared(own, [&old[..], &new[..]]));
        let (mut firsts, mut places) = (HashSet::new(), HashSet::new());
        for seed in 0..20 {
            let [old, new] = sides.each_ref().map(|side| draw(side, seed));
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
