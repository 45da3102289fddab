//! The binaries as users get them, and `cargo xtask install-check`.

use anyhow::{Result, ensure};
use gkeform::providers::VERSION;
use gkeform_testkit::{Emulator, Engine, Options, Provider, Run, Workspace, cargo, checkout};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// One folder for all these builds, so that they share their dependencies.
fn home() -> PathBuf {
    checkout().join("target/installed")
}

/// `cargo install` from outside the checkout, where our Cargo settings do not apply.
fn install(name: &str, source: impl FnOnce(&mut Command) -> &mut Command) -> Result<PathBuf> {
    let (root, elsewhere) = (home().join(name), tempfile::tempdir()?);
    forget_our_crates()?;
    let mut command = cargo();
    command.current_dir(elsewhere.path()).env_remove("AWS_LC_SYS_NO_JITTER_ENTROPY");
    command.args(["install", "--force", "--root"]).arg(&root);
    source(command.arg("--target-dir").arg(home().join("build"))).show()?;
    Ok(root.join("bin"))
}

/// In a shared folder, Cargo takes our crates from an older commit of the same version as fresh.
fn forget_our_crates() -> Result<()> {
    let folders = ["release", "debug"].map(|it| home().join("build").join(it).join(".fingerprint"));
    for entry in folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten() {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("gkeform") {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

/// Installs the last commit, and gives the folder with the binaries.
pub fn from_git() -> Result<PathBuf> {
    let url = format!("file://{}", checkout().display());
    install("git", |command| command.args(["--locked", "--git", &url, "gkeform"]))
}

/// Installs from the archives that would be published, each standing in for its release.
fn from_packages() -> Result<PathBuf> {
    let archives = home().join("build/package");
    _ = fs::remove_dir_all(&archives);
    let mut package = cargo();
    package.args(["package", "--workspace", "--no-verify", "--allow-dirty"]);
    package.args(["--exclude=xtask", "--exclude=gkeform-testkit", "--exclude=gkeform-fuzz"]);
    package.arg("--target-dir").arg(home().join("build")).show()?;

    let unpacked = tempfile::tempdir()?;
    let mut patches = Vec::new();
    for entry in fs::read_dir(archives)? {
        let archive = entry?;
        let name = archive.file_name().to_string_lossy().into_owned();
        if let Some(name) = name.strip_suffix(&format!("-{VERSION}.crate")) {
            Command::new("tar").arg("-xzf").arg(archive.path()).current_dir(&unpacked).show()?;
            let path = unpacked.path().join(format!("{name}-{VERSION}"));
            let patch = format!("--config=patch.crates-io.{name}.path={path:?}");
            patches.extend((name != "gkeform").then_some(patch));
        }
    }
    let path = unpacked.path().join(format!("gkeform-{VERSION}"));
    // This is a debug build, to save time. A package lacks the workspace's release profile, so a
    // release build could reuse nothing from the install from Git.
    install("package", |command| command.arg("--debug").args(patches).arg("--path").arg(path))
}

#[derive(clap::Args)]
pub struct Args {
    /// What to install from
    #[arg(value_parser = ["git", "packages"], default_values = ["git", "packages"])]
    sources: Vec<String>,
}

pub fn check(args: &Args) -> Result<()> {
    for source in &args.sources {
        let bin = if source == "git" { from_git() } else { from_packages() }?;
        for engine in Engine::BOTH {
            apply_example(&bin, engine)?;
            println!("from {source}: both binaries apply an example on {engine}");
        }
    }
    Ok(())
}

/// In a temporary folder: in the sandbox, then with `gkeform install` and the bare engine.
fn apply_example(bin: &Path, engine: Engine) -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let folder = Workspace::new(engine, Provider::Ours, &emulator)?;
    folder.copy_from("examples/regional")?;
    folder.forget_providers()?;
    let gkeform = || folder.program(bin.join("gkeform"));
    gkeform()
        .env("GKEFORM_ENGINE", engine.path()?)
        .args(["sandbox", "apply", "-auto-approve"])
        .succeed()?;
    let mirror = gkeform().arg("install").succeed()?.stdout;
    folder.run(&["init", "-plugin-dir", mirror.trim()])?.success()?;
    folder.apply()?;
    ensure!(emulator.clusters().len() == 1, "the apply made no cluster");
    Ok(())
}
