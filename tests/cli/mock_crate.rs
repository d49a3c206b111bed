//! Crates without dependencies, whose bench targets answer as criterion does with invented times.

use std::process::Command;

use crate::support::Folder;

pub const HARNESS: &str = include_str!("../fixtures/harness/mock.rs");

/// Writes a package at `place` whose bench targets each have these benchmarks and times.
pub fn write_package(folder: &Folder, place: &str, targets: &[(&str, &[(&str, f64)])]) {
    let name = place.rsplit('/').next().unwrap();
    let mut manifest = format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[features]\nextra = []\n"
    );
    for (target, benchmarks) in targets {
        manifest += &format!("[[bench]]\nname = \"{target}\"\nharness = false\n");
        folder.write(
            &format!("{place}/benches/{target}.rs"),
            format!("{HARNESS}\nconst BENCHMARKS: &[(&str, f64)] = &{benchmarks:?};\n"),
        );
    }
    folder.write(&format!("{place}/Cargo.toml"), manifest);
}

/// `benchbook` in `place`, with none of the settings of the cargo that runs these tests.
pub fn command_in(folder: &Folder, place: &str, line: &str) -> Command {
    let mut command = folder.command(line);
    command.current_dir(folder.path(place));
    for variable in [
        "CARGO_TARGET_DIR",
        "CARGO_BUILD_TARGET_DIR",
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTFLAGS",
    ] {
        command.env_remove(variable);
    }
    command.env("MOCK_LOG", folder.path("runs"));
    command.env("XDG_CACHE_HOME", folder.path(".cache"));
    command
}
