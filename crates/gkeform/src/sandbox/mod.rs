//! `gkeform sandbox`: the engine on the current folder, against that folder's own emulator.
//!
//! The engine never runs in the user's folder, but on a stage of copies and links in `.gkeform/`,
//! with its own state, lock file and data folder, and in an environment that leads nowhere else.
//! The front stands between it and every provider that could act.

mod allowed;
mod arguments;
mod cloud;
mod disarm;
mod engine;
mod folder;
mod given;
mod lock;
mod log;
mod processes;
mod program;
mod rehearse;
mod reset;
mod stage;
mod stand_ins;
mod unprotect;

pub use arguments::engine_commands;
pub use processes::{WatchdogArgs, watch};

use crate::{
    config::{MODULE_FILES, TEST_FILES},
    engine::{
        child::exit_code,
        words::{self, Word},
    },
    loopback,
    problem::problem,
    terminal::{Progress, say},
};
use allowed::Allowed;
use anyhow::{Context, Result, ensure};
use arguments::Invocation;
use cloud::{Cloud, Settings};
use engine::Engine;
use folder::Folder;
use given::GivenValues;
use gkeform_emulator::{Kubernetes, Options};
use stand_ins::Job;
use std::{
    ffi::OsString,
    fs,
    path::Path,
    process::{Command, ExitCode},
};

const EXAMPLES: &str = "\
Examples:
  gkeform sandbox apply -auto-approve
  gkeform sandbox --engine terraform plan -out=tfplan
  gkeform sandbox reset

The sandbox keeps its own state and clusters in .gkeform/. It never opens your real state, and it
needs no credentials.";

/// The arguments of `gkeform sandbox`.
#[derive(clap::Args)]
#[command(subcommand_negates_reqs = true, disable_help_subcommand = true, after_help = EXAMPLES)]
#[command(arg_required_else_help = true)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// Let `destroy` ignore deletion_protection, deletion_policy and prevent_destroy, in the sandbox only
    #[arg(long)]
    unprotect: bool,
    #[command(subcommand)]
    action: Option<Action>,
    /// A Terraform or OpenTofu command with its flags, such as `apply -auto-approve`
    #[arg(
        value_name = "ARGS",
        required = true,
        allow_hyphen_values = true,
        trailing_var_arg = true
    )]
    engine_args: Vec<String>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run gcloud, kubectl or a script against this folder's emulator
    #[command(
        after_help = "Example:\n  gkeform sandbox exec -- gcloud container clusters list --project my-project"
    )]
    Exec {
        /// The program and its arguments
        #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// The same as `gkeform rehearse`
    Rehearse(rehearse::Args),
    /// Delete the sandbox's state, emulated clusters and saved plans, to start again from nothing
    #[command(after_help = "Example:\n  gkeform sandbox reset")]
    Reset,
}

/// The arguments of `gkeform rehearse`.
#[derive(clap::Args)]
pub struct RehearseArgs {
    #[command(flatten)]
    rehearsal: rehearse::Args,
    #[command(flatten)]
    settings: Settings,
}

/// Rehearses a change, and gives the exit code.
///
/// # Errors
/// The input cannot be read, or the sandbox cannot be set up.
pub fn rehearse(args: &RehearseArgs) -> Result<ExitCode> {
    rehearse::run(&args.rehearsal, &args.settings)
}

/// Runs the command in the sandbox, and gives its exit code.
///
/// # Errors
/// The command could do harm, or the sandbox cannot be set up.
pub fn run(args: &Args) -> Result<ExitCode> {
    ensure!(!args.unprotect || args.action.is_none(), unprotect::only_for_destroy());
    match &args.action {
        Some(Action::Exec { command }) => exec(command, &args.settings),
        Some(Action::Rehearse(rehearsal)) => rehearse::run(rehearsal, &args.settings),
        Some(Action::Reset) => reset::run(Path::new(".")).map(|()| ExitCode::SUCCESS),
        None => match words::folder_and_rest(&args.engine_args) {
            // After `-chdir`, the parser takes every word for the engine's.
            (folder, rest) if rest == [Word::Plain("reset".into())] => {
                reset::run(&folder).map(|()| ExitCode::SUCCESS)
            }
            _ => run_engine(args),
        },
    }
}

fn run_engine(Args { engine_args, settings, unprotect, .. }: &Args) -> Result<ExitCode> {
    let mut invocation = Invocation::parse(engine_args)?;
    invocation.add_flags_from_environment()?;
    let destroys = invocation.is_destroy() && invocation.command != "plan";
    ensure!(!unprotect || destroys, unprotect::only_for_destroy());
    let given = GivenValues::read(settings)?;
    let is_test = invocation.command == "test";
    let endings = [&MODULE_FILES[..], if is_test { &TEST_FILES } else { &[] }].concat();
    let folder = Folder::open_configured(&invocation.folder, &endings)?;
    let words = invocation.words_for(&folder.outputs())?;
    let allowed = Allowed::new(&settings.allow);
    allowed.hold_saved_plans_to_it(&invocation, &folder.outputs())?;
    let program = program::choose(settings.engine.as_deref(), &folder.real)?;
    let engine = Engine::prepare(program, &folder, &invocation, &[])?;
    if invocation.command == "init" {
        return Ok(ExitCode::SUCCESS);
    }
    let (mut left_out, mut _lifted) = (Vec::new(), None);
    if *unprotect {
        left_out = unprotect::guards_in(engine.modules.values());
        _lifted = Some(unprotect::lift_in_state(&folder.state_file())?);
    }
    let disarmed = disarm::modules(&engine, &allowed, &given, &left_out)?;
    let mut options = lasting_options(&folder, settings)?;
    if is_test {
        // It starts from an empty state, so it gets an empty emulator.
        options.data = None;
    }
    let cloud = Cloud::start(options, &folder, settings)?;
    let is_acting = invocation.configures_providers();
    let mark = folder.mark_of_nothing_real();
    let adds_to_state = ["apply", "import"].contains(&invocation.command.as_str());
    if adds_to_state && !allowed.is_empty() && mark.exists() {
        fs::remove_file(mark)?;
    }
    let job = if is_test {
        Job::Test
    } else if is_acting {
        Job::Act
    } else {
        Job::Describe
    };
    let progress = Progress::show("Starting the providers");
    let front = stand_ins::start(&engine, job, &cloud.environment, &allowed, &given)?;
    drop(progress);
    let mut command = match invocation.command.as_str() {
        "get" | "workspace" => engine.command_that_keeps_data(&cloud.environment),
        _ => engine.command(&cloud.environment),
    };
    command.env("TF_REATTACH_PROVIDERS", front.addresses()).args(words);
    let status = folder.processes.run(&mut command)?;
    if is_acting {
        cloud.name_refused_hosts();
        stand_ins::tell(&front.ledger(), &disarmed, &given, status.success());
    }
    if let Some(name) = invocation.values("out").last().and_then(|it| Path::new(it).file_name())
        && folder.outputs().join(name).is_file()
    {
        let name = name.display();
        say(format_args!(
            "note: this plan is the sandbox's own. Apply it with `gkeform sandbox apply {name}`, \
             or review it with `gkeform review {}`",
            invocation.folder.join(format!("{}/out/{name}", folder::NAME)).display()
        ));
    }
    if destroys && !unprotect && !status.success() {
        say("hint: if protection is the cause, `gkeform sandbox --unprotect destroy` lifts it");
    }
    Ok(exit_code(status))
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
    command.env("TF_CLI_ARGS", "-run-terraform-with-gkeform-sandbox-and-not-with-exec");
    let status = folder.processes.run(&mut command)?;
    cloud.name_refused_hosts();
    Ok(exit_code(status))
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
