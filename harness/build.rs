//! Hands the compiler's version, the target and the profile to `run.json`.

use std::{env, process::Command};

fn main() {
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    let version = Command::new(variable("RUSTC"))
        .arg("--version")
        .output()
        .expect("the compiler that runs this script can be started");
    let toolchain = String::from_utf8_lossy(&version.stdout);
    println!("cargo::rustc-env=HARNESS_TOOLCHAIN={}", toolchain.trim());
    println!("cargo::rustc-env=HARNESS_TARGET={}", variable("TARGET"));
    println!("cargo::rustc-env=HARNESS_PROFILE={}", variable("PROFILE"));
    println!("cargo::rerun-if-changed=build.rs");
}
