//! The `gkeform` command.

use anyhow::Result;
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// A review makes many small values on several threads, and takes half as long again with the
/// system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  gkeform review tfplan
  gkeform sandbox apply
  gkeform run terraform plan

Add --help to a command to see its options and examples.";

/// Run Google Kubernetes Engine from Terraform and OpenTofu, and know what an apply will do.
#[derive(Parser)]
#[command(name = "gkeform", version, after_help = EXAMPLES)]
enum Command {
    /// Tell what a plan does to GKE clusters and their nodes, and what GKE would refuse
    Review(gkeform::review::Args),
    /// Run Terraform or OpenTofu on this folder against an emulated GKE, with no cloud account
    #[cfg(unix)]
    Sandbox(gkeform::sandbox::Args),
    /// Try an apply on emulated copies of your real clusters, and report what it did
    #[cfg(unix)]
    Rehearse(gkeform::sandbox::RehearseArgs),
    /// Run Terraform or OpenTofu for real, with gkeform's provider managing clusters and node pools
    #[cfg(unix)]
    Run(gkeform::run::Args),
    /// Check that gkeform understands the clusters of a real project. Without --create, this only reads
    Verify(gkeform::verify::Args),
    /// Show when GKE can do maintenance on each cluster
    Calendar(gkeform::calendar::Args),
    /// Serve an emulated GKE on this machine, or control one that is running
    Emulator(gkeform::emulator::Args),
    /// Put gkeform's provider where Terraform and OpenTofu find it
    Install(gkeform::install::Args),
    /// Print the script that completes gkeform's commands in your shell
    Completions(gkeform::completions::Args),
    /// Review a plan in a GitHub workflow, and comment on the pull request
    GithubAction(gkeform::github::Inputs),
}

/// The processes that gkeform starts for itself. They are parsed apart, so that help, completions
/// and suggestions never offer them.
#[cfg(unix)]
#[derive(Parser)]
enum Helper {
    SandboxWatchdog(gkeform::sandbox::WatchdogArgs),
    RunFront(gkeform::run::FrontArgs),
}

fn run(command: Command) -> Result<ExitCode> {
    let success = |()| ExitCode::SUCCESS;
    match command {
        Command::Review(args) => gkeform::review::run(&args),
        #[cfg(unix)]
        Command::Sandbox(args) => gkeform::sandbox::run(&args),
        #[cfg(unix)]
        Command::Rehearse(args) => gkeform::sandbox::rehearse(&args),
        #[cfg(unix)]
        Command::Run(args) => gkeform::run::run(&args),
        Command::Verify(args) => gkeform::verify::run(&args),
        Command::Calendar(args) => gkeform::calendar::run(&args),
        Command::Emulator(args) => gkeform::emulator::run(&args).map(success),
        Command::Install(args) => gkeform::install::run(&args).map(success),
        Command::Completions(args) => {
            gkeform::completions::run(&args, Command::command()).map(success)
        }
        Command::GithubAction(inputs) => Ok(gkeform::github::run(&inputs)),
    }
}

#[cfg(unix)]
fn run_helper(helper: Helper) -> Result<ExitCode> {
    match helper {
        Helper::SandboxWatchdog(args) => Ok(gkeform::sandbox::watch(&args)),
        Helper::RunFront(args) => gkeform::run::serve(&args).map(|()| ExitCode::SUCCESS),
    }
}

fn main() -> ExitCode {
    #[cfg(unix)]
    if let Ok(helper) = Helper::try_parse() {
        return run_helper(helper).unwrap_or_else(|error| gkeform::problem::report(&error));
    }
    let is_review = std::env::args_os().nth(1).is_some_and(|word| word == "review");
    match Command::try_parse() {
        Ok(command) => run(command).unwrap_or_else(|error| gkeform::problem::report(&error)),
        // A review has one exit code for all bad input. Clap's own is 2.
        Err(error) if is_review && error.use_stderr() => {
            _ = error.print();
            ExitCode::FAILURE
        }
        Err(error) => error.exit(),
    }
}
