//! Set-up, code generation, benchmarks and conformance checks.

mod bench;
mod bench_emulator;
mod ci_files;
mod conformance;
mod demo;
mod dist;
mod fuzz;
mod generate;
mod installed;
mod test;

use clap::Parser;
use std::process::ExitCode;

/// Tasks for working on gkeform.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure our provider beside the official one
    Bench(bench::Args),
    /// Measure the emulator, empty and with 1,000 clusters
    BenchEmulator(bench_emulator::Args),
    /// Check against outside evidence: recordings, the official provider, users' files
    Conformance(conformance::Args),
    /// Build, and apply an example in the sandbox
    Demo,
    /// Make the release archives
    Dist(dist::Args),
    /// Fuzz our parsers
    Fuzz(fuzz::Args),
    /// Write the generated code and docs
    Generate(generate::Args),
    /// Check that `cargo install` gives working binaries, from Git and from packages
    InstallCheck(installed::Args),
    #[command(hide = true)]
    Meter(bench::usage::MeterArgs),
    /// Run every lint and every test
    Test,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::BenchEmulator(args) => bench_emulator::run(&args),
        Task::Conformance(args) => conformance::run(&args),
        Task::Demo => demo::run(),
        Task::Dist(args) => dist::run(&args),
        Task::Fuzz(args) => fuzz::run(&args),
        Task::Generate(args) => generate::run(&args),
        Task::InstallCheck(args) => installed::check(&args),
        Task::Meter(args) => bench::usage::meter(&args),
        Task::Test => test::run(),
    };
    result.map_or_else(|error| gkeform::problem::report(&error), |()| ExitCode::SUCCESS)
}
