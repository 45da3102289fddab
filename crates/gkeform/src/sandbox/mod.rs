//! `gkeform sandbox`: the engine on the current folder, against that folder's own emulator.
//!
//! The engine never runs in the user's folder, but on a stage of copies and links in `.gkeform/`,
//! with its own state, lock file and data folder, and in an environment that leads nowhere else.

mod arguments;
mod cloud;
mod engine;
mod folder;
mod hazards;
mod processes;
mod rehearse;
mod stage;

pub use engine::find as find_engine;
pub use processes::{WatchdogArgs, watch};

use crate::{loopback, problem::problem};
use anyhow::{Context, Result};
use arguments::Invocation;
use cloud::{Cloud, Settings};
use engine::Engine;
use folder::Folder;
use gkeform_emulator::{Kubernetes, Options};
use std::{
    ffi::OsString,
    fs,
    path::Path,
    process::{Command, ExitCode},
};

/// The arguments of `gkeform sandbox`.
#[derive(clap::Args)]
#[command(subcommand_negates_reqs = true, disable_help_subcommand = true)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    #[command(subcommand)]
    action: Option<Action>,
    /// What to run the engine with, such as `apply -auto-approve`
    #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    engine_args: Vec<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run gcloud, kubectl or a script against this folder's emulator
    Exec {
        /// The program and its arguments
        #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Show what an apply would do to the clusters of a real state, without touching them
    Rehearse(rehearse::Args),
}

/// Runs the command in the sandbox, and gives its exit code.
///
/// # Errors
/// The command or the configuration could do harm, or the sandbox cannot be set up.
pub fn run(args: &Args) -> Result<ExitCode> {
    match &args.action {
        Some(Action::Exec { command }) => exec(command, &args.settings),
        Some(Action::Rehearse(rehearsal)) => rehearse::run(rehearsal, &args.settings),
        None => run_engine(&args.engine_args, &args.settings),
    }
}

fn run_engine(words: &[String], settings: &Settings) -> Result<ExitCode> {
    let invocation = Invocation::parse(words)?;
    let program = engine::find()?;
    let folder = Folder::open(&invocation.folder)?;
    let words = invocation.words_for(&folder.outputs())?;
    let engine = Engine::prepare(program, &folder, &invocation)?;
    if invocation.command == "init" {
        return Ok(ExitCode::SUCCESS);
    }
    if invocation.configures_providers() {
        let found = hazards::find(&engine.modules, &engine.tests, &engine.installed);
        hazards::refuse(found, &settings.allow)?;
        engine.stage.say_what_is_ignored();
    }
    // `test` starts from an empty state, so it gets an empty emulator.
    let options = match invocation.command.as_str() {
        "test" => settings.behaviour.options()?,
        _ => lasting_options(&folder, settings)?,
    };
    let cloud = Cloud::start(options, &folder, settings)?;
    let status = folder.processes.run(engine.command(&cloud.environment).args(words))?;
    cloud.name_refused_hosts();
    Ok(processes::exit_code(status))
}

fn exec(words: &[OsString], settings: &Settings) -> Result<ExitCode> {
    let folder = Folder::open(Path::new("."))?;
    let cloud = Cloud::start(lasting_options(&folder, settings)?, &folder, settings)?;
    if let Some(kubeconfig) = cloud.emulator.kubeconfig() {
        fs::write(folder.home().join(loopback::KUBECONFIG), kubeconfig.to_string())?;
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env_clear().envs(&cloud.environment);
    // An engine started here would refresh the real state against the emulator, and empty it.
    command.env("TF_CLI_ARGS", "-run-the-engine-with-gkeform-sandbox-and-not-with-exec");
    let status = folder.processes.run(&mut command)?;
    cloud.name_refused_hosts();
    Ok(processes::exit_code(status))
}

/// The options of the folder's own emulator. Kubernetes stays on once it has been asked for,
/// because the state then holds endpoints that later commands have to reach.
fn lasting_options(folder: &Folder, settings: &Settings) -> Result<Options> {
    let mut options =
        Options { data: Some(folder.emulator_data()), ..settings.behaviour.options()? };
    let note = folder.kubernetes_programs();
    if let Some(Kubernetes { apiserver, etcd, .. }) = &options.kubernetes {
        fs::write(note, serde_json::to_vec(&(apiserver, etcd))?)?;
    } else if let Ok(bytes) = fs::read(&note) {
        let (apiserver, etcd) = serde_json::from_slice(&bytes).with_context(|| {
            problem(format!("cannot read {}", note.display()), "pass --kubernetes again")
        })?;
        options.kubernetes = Some(Kubernetes { apiserver, etcd, token: loopback::TOKEN.into() });
    }
    Ok(options)
}
