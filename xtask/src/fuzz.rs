//! `cargo xtask fuzz`: builds the fuzzer with stable Rust, and runs it on each target in turn.

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use gkeform::problem::problem;
use gkeform_fuzz::{CORPUS, DICTIONARY, TARGET_VARIABLE, TARGETS};
use gkeform_testkit::{Run, cargo, checkout};
use std::{
    fs,
    path::{self, PathBuf},
    process::Command,
};

/// The script that adds coverage counters to our crates.
pub const WRAPPER: &str = "crates/fuzz/instrument.sh";

/// An input that takes more seconds or megabytes than these is a fault.
const LIMITS: [&str; 2] = ["-timeout=20", "-rss_limit_mb=2048"];

#[derive(clap::Args)]
pub struct Args {
    /// What to fuzz [default: each target in turn]
    #[arg(value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.name)))]
    target: Option<String>,
    /// How long to fuzz each target
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    minutes: u16,
    /// Run the target once on this input, such as one that has failed
    #[arg(long, value_name = "FILE", requires = "target")]
    input: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    build()?;
    if let Some(target) = &args.target {
        return fuzz(target, args);
    }
    TARGETS.iter().try_for_each(|target| fuzz(target.name, args))
}

/// Cargo keeps what goes through a wrapper apart, so this leaves the tests' own build as it is.
fn build() -> Result<()> {
    let mut command = cargo();
    command.args(["build", "--workspace", "--example=fuzzer", "--features=gkeform-fuzz/libfuzzer"]);
    command.arg("--target-dir").arg(checkout().join("target"));
    command.env("RUSTC_WORKSPACE_WRAPPER", checkout().join(WRAPPER));
    command.show().context(problem("cannot build the fuzzer", "libFuzzer needs a C++ compiler"))
}

fn fuzz(target: &str, args: &Args) -> Result<()> {
    eprintln!("== {target}");
    let folder = checkout().join("target/fuzz").join(target);
    fs::create_dir_all(&folder)?;
    let mut command = Command::new(checkout().join("target/debug/examples/fuzzer"));
    // A review works on several threads, whose order would blur the coverage of an input.
    command.current_dir(&folder).env(TARGET_VARIABLE, target).env("RAYON_NUM_THREADS", "1");
    command.args(LIMITS);
    if let Some(input) = &args.input {
        return command.arg(path::absolute(input)?).show();
    }
    command.arg(format!("-max_total_time={}", 60 * u32::from(args.minutes)));
    command.arg(format!("-dict={DICTIONARY}"));
    command.args(["-max_len=65536", "-print_final_stats=1", CORPUS]);
    command.show().with_context(|| {
        problem(
            format!("the fuzzer has found a fault, and left its input in {}", folder.display()),
            format!("repeat it with `cargo xtask fuzz {target} --input FILE`"),
        )
    })
}
