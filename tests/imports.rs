//! Imports run one way: between modules in a fixed order, and between files without a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module may import only those before it.
const ORDER: [&str; 15] = [
    "text",
    "error",
    "os",
    "results",
    "cargo",
    "sources",
    "import",
    "report",
    "measure",
    "study",
    "chart",
    "puzzles",
    "notebook",
    "cli",
    "bench_target",
];

type Module = Vec<String>;

/// Each module's code, without its tests and comments.
fn read(folder: &Path, parent: &[String], modules: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = match name {
            "tests" | "properties" | "lib" | "main" => continue,
            "mod" => parent.to_vec(),
            _ => [parent, &[name.into()]].concat(),
        };
        if path.is_dir() {
            read(&path, &module, modules);
        } else if path.extension().is_some_and(|end| end == "rs") && module != ["build"] {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//"));
            modules.insert(module, Vec::from_iter(code).join("\n"));
        }
    }
}

/// Every path that starts at `crate` or `super`, with the braces of a `use` multiplied out.
fn paths(code: &str) -> Vec<Module> {
    let spaced = code.replace("::", " :: ");
    let spaced = ["{", "}", ",", ";", "(", ")", "<", ">", "&", "$"]
        .iter()
        .fold(spaced, |text, mark| {
            text.replace(mark, &format!(" {mark} "))
        });
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::new(), Module::new());
    let mut previous = "";
    for word in spaced.split_whitespace() {
        match word {
            "::" => {}
            "{" if previous == "::" => prefixes.push(path.clone()),
            _ if previous == "::" => path.push(word.into()),
            _ => {
                found.push(path);
                if word == "}" {
                    prefixes.pop();
                }
                path = [
                    prefixes.last().cloned().unwrap_or_default(),
                    vec![word.into()],
                ]
                .concat();
            }
        }
        previous = word;
    }
    found.retain(|path| path.len() > 1 && ["crate", "super"].contains(&&*path[0]));
    found
}

/// What each module imports, apart from the modules that contain it.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &[],
        &mut modules,
    );
    let resolve = |from: &Module, path: Module| {
        let mut target = from.clone();
        for word in path {
            match &*word {
                "crate" => target.clear(),
                "super" => drop(target.pop()),
                _ if modules.contains_key(&[&target[..], std::slice::from_ref(&word)].concat()) => {
                    target.push(word)
                }
                _ => break,
            }
        }
        Some(target).filter(|target| !from.starts_with(target))
    };
    let of = |(module, code): (&Module, &String)| {
        let targets = paths(code)
            .into_iter()
            .filter_map(|path| resolve(module, path));
        (module.clone(), targets.collect())
    };
    modules.iter().map(of).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let place = |module: &Module| {
        let place = ORDER.iter().position(|name| *name == module[0]);
        place.unwrap_or_else(|| panic!("`{}` needs a place in the order", module[0]))
    };
    let imports = imports();
    assert!(imports.values().flatten().count() > 500);
    for (module, targets) in imports {
        for target in targets {
            assert!(
                place(&target) <= place(&module),
                "{module:?} imports {target:?}"
            );
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let mut left = imports();
    loop {
        let before = left.clone();
        let is_imported = |module: &Module| before.values().any(|targets| targets.contains(module));
        left.retain(|module, targets| {
            targets.retain(|target| before.contains_key(target));
            !targets.is_empty() && is_imported(module)
        });
        if left == before {
            break;
        }
    }
    assert!(left.is_empty(), "these form a cycle: {left:?}");
}
