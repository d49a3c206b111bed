//! The build script: notes the compiler, target, profile and flags, which results record.

use std::{env, process::Command};

fn main() {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let version = Command::new(variable("RUSTC")).arg("--version").output();
    let rustc = version.map(|output| String::from_utf8_lossy(&output.stdout).into_owned());
    let profile = format!(
        "{}, opt-level {}",
        variable("PROFILE"),
        variable("OPT_LEVEL")
    );
    for (name, value) in [
        ("RUSTC", rustc.unwrap_or_default().trim().into()),
        ("TARGET", variable("TARGET")),
        ("PROFILE", profile),
        ("FLAGS", variable("CARGO_ENCODED_RUSTFLAGS")),
    ] {
        println!("cargo::rustc-env=BENCHBOOK_{name}={value}");
    }
    println!("cargo::rerun-if-changed=src/build.rs");
}
