//! How `versus` and `record` build and start bench targets, with real git and cargo.
//! A benchmark's invented time shows which code and settings it was built from.

use serde_json::Value;

use crate::mock_crate::{command_in, write_package};
use crate::support::{Folder, Ran, assert_has};

const GIT: &str = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false -c protocol.file.allow=always";

/// A package `app` whose one benchmark takes `time`, a constant expression, after `prologue` has run.
fn write_app(folder: &Folder, time: &str, prologue: &str) {
    write_package(folder, "app", &[("main", &[])]);
    let source = (folder.read("app/benches/main.rs"))
        .replace("= &[];", &format!("= &[(\"a\", {time})];"))
        .replace("fn main() {", &format!("fn main() {{ {prologue}"));
    folder.write("app/benches/main.rs", source);
}

fn app(time: &str, prologue: &str) -> Folder {
    let folder = Folder::new();
    write_app(&folder, time, prologue);
    folder.write("app/.gitignore", "/target\n/ignored\n");
    folder
}

fn append(folder: &Folder, file: &str, text: &str) {
    folder.write(file, folder.read(file) + text);
}

fn write_library(folder: &Folder, place: &str, time: f64) {
    write_package(folder, place, &[]);
    folder.write(
        &format!("{place}/src/lib.rs"),
        format!("pub const TIME: f64 = {time:?};"),
    );
}

fn commit(folder: &Folder, place: &str) {
    let script = format!("cd '{place}' && git init -q && git add -A && {GIT} commit -qm next");
    folder.shell(&script).exits(0);
}

fn run(folder: &Folder, line: &str) -> Ran {
    Ran::of(&mut command_in(folder, "app", line))
}

/// The old and the new time in a JSON report of one row.
#[track_caller]
fn times(ran: Ran) -> [f64; 2] {
    let rows: Vec<Value> = serde_json::from_str(&ran.exits(0).out).unwrap();
    assert_eq!(rows.len(), 1, "{rows:?}");
    ["old_ns", "new_ns"].map(|side| rows[0][side].as_f64().unwrap().round())
}

#[test]
fn each_side_has_its_own_configuration_and_patches_and_both_have_what_lies_around() {
    let time = r#"inner::TIME + beside::TIME + if cfg!(new) { 10.0 } else { 0.0 }"#;
    let folder = app(time, r#"assert_eq!(std::env::var("OUTER").unwrap(), "1");"#);
    let dependencies = "[dependencies]\ninner = '0.1'\nbeside = '0.1'\n[patch.crates-io]\nbeside.path = '../beside'\n";
    append(&folder, "app/Cargo.toml", dependencies);
    folder.write(
        ".cargo/config.toml",
        "env.OUTER = '1'\nnet.offline = true\n",
    );
    folder.write(
        "app/.cargo/config.toml",
        "patch.crates-io.inner.path = 'inner'\n",
    );
    write_library(&folder, "beside", 1.0);
    write_library(&folder, "app/inner", 100.0);
    commit(&folder, "app");
    write_library(&folder, "app/inner", 300.0);
    append(
        &folder,
        "app/.cargo/config.toml",
        "build.rustflags = ['--cfg=new']\n",
    );
    assert_eq!(
        times(run(&folder, "versus HEAD --format json")),
        [101.0, 311.0]
    );

    let absolute = format!(
        "patch.crates-io.inner.path = {:?}\n",
        folder.path("app/inner")
    );
    folder.write("app/.cargo/config.toml", absolute);
    commit(&folder, "app");
    run(&folder, "versus HEAD").refuses(&["inner/Cargo.toml", "the working tree's copy"]);
}

#[test]
fn a_revision_keeps_its_own_toolchain_file() {
    let folder = app("1.0", "");
    folder.write(
        "app/rust-toolchain.toml",
        "toolchain.path = '/no/such/toolchain'\n",
    );
    commit(&folder, "app");
    std::fs::remove_file(folder.path("app/rust-toolchain.toml")).unwrap();
    // Stands in for rustup, which not every system has.
    let stand_in = format!(
        "#!/bin/sh\n[ -e rust-toolchain.toml ] && cat rust-toolchain.toml >&2 && exit 1\nexec '{}' \"$@\"\n",
        env!("CARGO")
    );
    folder.write("bin/cargo", stand_in);
    folder.shell("chmod +x bin/cargo").exits(0);
    let path = format!(
        "{}:{}",
        folder.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    Ran::of(command_in(&folder, "app", "versus HEAD").env("PATH", path))
        .refuses(&["/no/such/toolchain", "`HEAD` doesn't build"]);
}

#[test]
fn a_revision_gets_the_ignored_files_and_never_writes_to_them() {
    let prologue = r#"assert_eq!(std::fs::read_to_string("ignored/data").unwrap(), std::env::var("DATA").unwrap());"#;
    let folder = app(r#"include!("../ignored/generated")"#, prologue);
    // It also asks git for its version, as many do.
    let script = |time: &str| {
        let body = format!(
            r#"std::fs::write("ignored/generated", "{time}").unwrap();
            println!("cargo:rerun-if-changed=build.rs");
            assert!(std::process::Command::new("git").args(["describe", "--tags"]).output().unwrap().status.success());"#
        );
        folder.write("app/build.rs", format!("fn main() {{ {body} }}"));
    };
    script("1.0");
    commit(&folder, "app");
    folder.shell("git -C app tag v1").exits(0);
    script("2.0");
    folder.write("app/untracked", "mine");
    for data in ["first", "second"] {
        folder.write("app/ignored/data", data);
        let mut versus = command_in(&folder, "app", "versus HEAD --format json");
        assert_eq!(times(Ran::of(versus.env("DATA", data))), [1.0, 2.0]);
        assert_eq!(folder.read("app/ignored/generated"), "2.0");
    }
    assert_eq!(folder.read("app/untracked"), "mine");
}

#[test]
fn a_target_is_started_as_cargo_starts_it() {
    let prologue = r#"
        let mut seen: Vec<_> = std::env::vars().filter(|(name, _)| name != "CRITERION_HOME").collect();
        seen.retain(|(name, _)| !name.starts_with("BENCHBOOK") && !name.starts_with("MALLOC") && name != "_");
        seen.sort();
        // A failing test prints this, and a variable may hold a secret.
        let digest = |value| std::hash::BuildHasher::hash_one(&std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(), value);
        let lines = seen.iter().map(|(name, value)| format!("{name} {}\n", digest(value)));
        std::fs::write("seen", String::from_iter(lines)).unwrap();"#;
    let folder = app("1.0", prologue);
    folder.write(
        "app/build.rs",
        r#"fn main() { println!("cargo:rustc-env=FROM_SCRIPT=1"); }"#,
    );
    for runner in ["'env RUNNER=plain'", "['env', 'RUNNER=two words']"] {
        let host = folder.shell("rustc --print host-tuple").exits(0).out;
        let settings = format!(
            "env.DOTTED = '1'\ntarget.{}.runner = {runner}\n",
            host.trim()
        );
        folder.write("app/.cargo/config.toml", settings);
        let ours = command_in(&folder, "app", "record mine --rounds 2 -- cargo bench -q");
        let mut cargo = std::process::Command::new("cargo");
        for (name, value) in ours.get_envs() {
            match value {
                Some(value) => cargo.env(name, value),
                None => cargo.env_remove(name),
            };
        }
        cargo.args(["bench", "-q"]).current_dir(folder.path("app"));
        Ran::of(cargo.env("CRITERION_HOME", folder.path("criterion"))).exits(0);
        let expected = folder.read("app/seen");
        assert_has(&expected, &["RUNNER", "DOTTED", "FROM_SCRIPT", "OUT_DIR"]);
        std::fs::remove_file(folder.path("app/seen")).unwrap();
        Ran::of(&mut { ours }).exits(0);
        assert_eq!(folder.read("app/seen"), expected);
    }
}

#[test]
fn two_revisions_are_compared_from_a_hook_and_in_a_shared_target_folder() {
    let folder = app("if cfg!(slow) { 3.0 } else { 1.0 }", "");
    folder.write(
        "app/build.rs",
        r#"fn main() { println!("cargo:rustc-cfg=slow"); }"#,
    );
    commit(&folder, ".");
    std::fs::remove_file(folder.path("app/build.rs")).unwrap();
    commit(&folder, ".");
    write_app(&folder, "it doesn't build", "");
    let elsewhere = Folder::new();
    let versus = |line: &str| {
        let mut command = command_in(&folder, "app", &format!("versus {line} --format json"));
        command.env("CARGO_TARGET_DIR", elsewhere.path("target"));
        command.env("XDG_CACHE_HOME", elsewhere.path("cache"));
        Ran::of(command.env("GIT_DIR", folder.path(".git")))
    };
    assert_eq!(times(versus("HEAD^ HEAD")), [3.0, 1.0]);
    // Each folder now gets the other revision.
    assert_eq!(times(versus("HEAD HEAD^ a")), [1.0, 3.0]);
    let unknown = versus("HEAD mian a").exits(2).says(&["no revision `mian`"]);
    assert!(!unknown.err.contains("building"));
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch_before_anything_is_built() {
    let folder = app("1.0", "");
    for version in ["1", "2"] {
        folder.write("app/inner/file", version);
        commit(&folder, "app/inner");
        let url = format!("file://{}", folder.path("app/inner").display());
        folder.write(
            "app/.gitmodules",
            format!("[submodule \"inner\"]\npath = inner\nurl = {url}\n"),
        );
        commit(&folder, "app");
    }
    let clone = format!(
        "{GIT} clone -q --depth 2 \"file://$PWD/app\" ci && cd ci && {GIT} submodule -q update --init --depth 1"
    );
    folder.shell(&clone).exits(0);
    let versus = |line| Ran::of(&mut command_in(&folder, "ci", line));
    versus("versus HEAD^^").refuses(&["shallow clone", "git fetch --deepen"]);
    let refused = versus("versus HEAD^")
        .exits(2)
        .says(&["ci/inner", "git fetch --depth 1 origin"]);
    assert!(!refused.err.contains("building"));
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn link_orders_move_functions_under_a_wrapper_and_leave_the_build_fresh() {
    let prologue = r#"{
        let offset = (main as *const () as usize).wrapping_sub(&ANCHOR as *const u8 as usize);
        static ANCHOR: u8 = 1;
        let mut log = std::fs::File::options().create(true).append(true).open("offsets").unwrap();
        std::io::Write::write_all(&mut log, format!("{offset}\n").as_bytes()).unwrap();
    }"#;
    let folder = app("1.0", prologue);
    folder.write(
        "app/.cargo/config.toml",
        "build.rustc-wrapper = 'env'\nbuild.rustc-workspace-wrapper = 'env'\n",
    );
    commit(&folder, "app");
    assert_has(
        &run(&folder, "versus HEAD").exits(0).out,
        &["its own link order"],
    );
    let offsets = folder.read("app/offsets");
    let distinct = std::collections::HashSet::<&str>::from_iter(offsets.lines());
    assert!(distinct.len() > 4, "{offsets}");
    assert_eq!(folder.shell("find app -name '*.shuffled'").exits(0).out, "");
    let again = run(&folder, "record mine --rounds 2 -- cargo bench").exits(0);
    assert!(!again.err.contains("Compiling"), "{}", again.err);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn without_link_orders_the_report_says_why_and_the_margin_is_wider() {
    let folder = app("100.0", "");
    folder.write(
        "app/.cargo/config.toml",
        "build.rustflags = ['-Clink-arg=-fuse-ld=bfd']\n",
    );
    commit(&folder, "app");
    write_app(&folder, "104.0", "");
    let ran = run(&folder, "versus HEAD --fail-slower 3")
        .exits(0)
        .says(&["at 5% and not 3%"]);
    assert_has(&ran.out, &["one link order, since the linker is not lld"]);
}

#[test]
fn a_target_of_an_unknown_harness_fails_the_gate_until_it_is_left_out() {
    let folder = app("1.0", "");
    append(
        &folder,
        "app/Cargo.toml",
        "[[bench]]\nname = 'own'\nharness = false\n",
    );
    folder.write("app/benches/own.rs", "fn main() {}");
    folder.write("app/src/lib.rs", "#[test] fn no_benchmark() {}");
    commit(&folder, "app");
    let failed = run(&folder, "versus HEAD --fail-slower 5").exits(1);
    assert_has(&failed.out, &["bench target own", "1 same, 1 unjudged"]);
    run(&folder, "versus HEAD --fail-slower 5 -- --bench main").exits(0);
}
