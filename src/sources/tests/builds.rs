//! Which changes to dependencies and settings make a result stale.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::results::build::Build;
use crate::sources::settings::change_since;

const WORKSPACE: &str = r#"[workspace]
members = ["dedup", "mix"]
[workspace.dependencies]
hasher = { package = "fast-hash", version = "1.2" }
[profile.release]
lto = "thin"
"#;
const MORE_MANIFEST: &str = r#"hasher.workspace = true
idle = "3"
[features]
default = ["speedy", "docs"]
speedy = ["fast"]
fast = []
docs = []
"#;
const LOCK: &str = r#"version = 4
package = [
  { name = "dedup", version = "0.0.0", dependencies = ["bit-mix", "fast-hash 1.2.0", "idle"] },
  { name = "bit-mix", version = "0.1.0" },
  { name = "fast-hash", version = "1.2.0", source = "registry+x", dependencies = ["words"] },
  { name = "fast-hash", version = "0.9.0", source = "registry+x" },
  { name = "words", version = "0.4.0", source = "git+file:///home/ann/words#0123456789abcdef" },
  { name = "idle", version = "3.0.0", source = "registry+x", dependencies = ["fast-hash 0.9.0"] },
]
"#;
const MANIFEST_PATH: &str = "dedup/Cargo.toml";
const CONFIG: &str = ".cargo/config.toml";

fn measured() -> (Project, Build) {
    let project = Project::new();
    project.write("Cargo.toml", WORKSPACE);
    project.write("Cargo.lock", LOCK);
    project.write(MANIFEST_PATH, &format!("{MANIFEST}{MORE_MANIFEST}"));
    let measured = "#[cfg(feature = \"fast\")] hasher::warm(); items.sort_unstable";
    let library = LIBRARY.replace("items.sort_unstable", measured);
    project.write(
        "dedup/src/lib.rs",
        &format!("{library} fn spare() {{ idle::wait() }}"),
    );
    let mut watches = project.watches(&IMPLEMENTATIONS);
    let build = project
        .workspace()
        .build(&mut watches, Path::new(""))
        .unwrap();
    (project, build)
}

/// What `check` would say after one edit, which is then undone.
fn after(project: &Project, build: &Build, (path, from, to): (&str, &str, &str)) -> Option<String> {
    let before = fs::read_to_string(project.path(path)).ok();
    let text = before.as_deref().unwrap_or_default();
    assert!(text.contains(from), "{path} has no {from}");
    project.write(path, &text.replacen(from, to, 1));
    let change = change_since(build, &project.repository());
    match before {
        Some(before) => project.write(path, &before),
        None => fs::remove_file(project.path(path)).unwrap(),
    }
    change
}

#[test]
fn a_change_that_decides_speed_is_named() {
    let (project, build) = measured();
    assert!(!format!("{build:?}").contains("/home"));
    for (path, from, to, named) in [
        (
            "Cargo.lock",
            "fast-hash 1.2.0",
            "fast-hash 0.9.0",
            "version of fast-hash changed from `1.2.0` to `0.9.0`",
        ),
        ("Cargo.lock", "#0123", "#3210", "version of words"),
        (
            "Cargo.lock",
            "version",
            "<<<<<<<",
            "Cargo.lock is not valid",
        ),
        ("Cargo.toml", "\"1.2\"", "\"2\"", "on hasher changed"),
        (
            "Cargo.toml",
            "\"1.2\"",
            "\"1.2\", features = [\"simd\"]",
            "feature simd",
        ),
        ("Cargo.toml", "thin", "fat", "`lto = thin` to `lto = fat`"),
        (
            "Cargo.toml",
            "",
            "[profile.bench]\nopt-level = 0\n",
            "opt-level = 0",
        ),
        (
            "Cargo.toml",
            "",
            "[profile.release.package.words]\nopt-level = 1\n",
            "words.opt-level",
        ),
        (
            MANIFEST_PATH,
            "\"speedy\", ",
            "",
            "from `default enables fast` to `none`",
        ),
        (
            MANIFEST_PATH,
            "docs = []",
            "docs = [\"hasher/simd\"]",
            "hasher/simd",
        ),
        (
            MANIFEST_PATH,
            "\"../mix\"",
            "\"../mix\", default-features = false",
            "no default features",
        ),
        (
            CONFIG,
            "",
            "[build]\nrustflags = [\"-C\", \"target-cpu=native\"]",
            "-Ctarget-cpu=native",
        ),
        (
            CONFIG,
            "",
            "[target.'cfg(unix)']\nrustflags = \"--cfg slow\"",
            "--cfg=slow",
        ),
        (
            CONFIG,
            "",
            "[profile.release]\ncodegen-units = 1",
            "codegen-units",
        ),
        (
            "rust-toolchain.toml",
            "",
            "[toolchain]\nchannel = \"nightly\"",
            "toolchain changed from `none` to `nightly`",
        ),
        ("dedup/rust-toolchain", "", "1.90.0\r\n", "to `1.90.0`"),
    ] {
        let change = after(&project, &build, (path, from, to));
        assert!(
            change.as_ref().is_some_and(|change| change.contains(named)),
            "{to}: {change:?}"
        );
    }
}

#[test]
fn other_changes_outdate_nothing() {
    let (project, build) = measured();
    for edit in [
        ("Cargo.lock", "3.0.0", "3.0.1"),
        ("Cargo.lock", "0.1.0", "0.2.0"),
        ("Cargo.lock", "[\"words\"]", "[\"words\", \"idle-too\"]"),
        ("Cargo.toml", "\"1.2\"", "\"1.1\""),
        ("Cargo.toml", "\n", " # Why.\r\n"),
        ("Cargo.toml", "profile.release", "profile.bench"),
        ("Cargo.toml", "lto", "debug = true\nopt-level = 3\nlto"),
        ("Cargo.toml", "", "[profile.dev]\nopt-level = 1\n"),
        (
            "Cargo.toml",
            "",
            "[profile.release.package.idle]\nopt-level = 1\n",
        ),
        (MANIFEST_PATH, "idle = \"3\"", "idle = \"4\"\nnew = \"1\""),
        (
            MANIFEST_PATH,
            "docs = []",
            "docs = [\"all\", \"idle/x\"]\nall = [\"fast\", \"dep:hasher\"]",
        ),
        (
            MANIFEST_PATH,
            "workspace = true",
            "workspace = true\nhasher.optional = true",
        ),
        (
            CONFIG,
            "",
            "[alias]\nb = \"bench\"\n[build]\nrustflags = \"-D warnings\"",
        ),
        (
            CONFIG,
            "",
            "[target.wasm32-wasip1]\nrustflags = \"-Copt-level=z\"",
        ),
        (
            "rust-toolchain.toml",
            "",
            "[toolchain]\ncomponents = [\"clippy\"]",
        ),
    ] {
        assert_eq!(after(&project, &build, edit), None, "{edit:?}");
    }
    for missing in ["Cargo.lock", MANIFEST_PATH] {
        fs::remove_file(project.path(missing)).unwrap();
        assert_eq!(change_since(&build, &project.repository()), None);
    }
}

#[test]
fn features_and_profile_are_those_that_cargo_compiled_in_either_layout() {
    let project = Project::new();
    project.write(
        MANIFEST_PATH,
        &format!("{MANIFEST}[[bench]]\nname = \"dedup\"\nharness = false"),
    );
    project.write(
        "mix/Cargo.toml",
        &(project.read("mix/Cargo.toml") + "\n[features]\nwide = []"),
    );
    project.write("dedup/src/lib.rs", "");
    project.write(
        "dedup/benches/dedup.rs",
        "fn main() { print!(\"{}\", std::env::current_exe().unwrap().display()) }",
    );
    let build = |new_layout: &str, options: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["bench", "--offline", "--bench", "dedup"])
            .args(options);
        cargo.current_dir(project.path("dedup"));
        cargo
            .env("CARGO_TARGET_DIR", project.path(new_layout))
            .env("RUSTC_BOOTSTRAP", "1");
        cargo.env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", new_layout);
        let program = String::from_utf8(cargo.output().unwrap().stdout).unwrap();
        project
            .workspace()
            .build(&mut Vec::new(), Path::new(&program))
            .unwrap()
    };
    let [plain, wide] = [
        build("false", &[]),
        build("true", &["--features", "mixing/wide"]),
    ];
    assert_eq!(
        wide.difference_from(&plain).unwrap(),
        "features of bit-mix: `wide` against `none`"
    );
    let checked = build("false", &["--config", "profile.bench.overflow-checks=true"]);
    assert!(checked.difference_from(&plain).unwrap().contains("profile"));
    assert_eq!(build("false", &[]).difference_from(&plain), None);
}

#[test]
fn the_code_of_a_patched_dependency_is_watched() {
    let (project, _) = measured();
    project.write(
        "Cargo.toml",
        &format!("{WORKSPACE}[patch.crates-io]\nwords.path = \"vendor/words\""),
    );
    project.write("vendor/words/src/lib.rs", "const N: u8 = 1;");
    let mut watches = project.watches(&IMPLEMENTATIONS);
    project
        .workspace()
        .build(&mut watches, Path::new(""))
        .unwrap();
    assert_eq!(
        project.outdated_by(&watches, "vendor/words/src/lib.rs", "1", "2"),
        "inputs"
    );
}
