//! `gkeform verify`: holds gkeform against a real project.
//!
//! The survey only reads. The trial, which `--create` asks for, makes one cluster of its own.

mod assumptions;
mod cleanup;
mod consent;
mod design;
mod engine;
mod fields;
mod recording;
mod redact;
mod render;
mod report;
mod signals;
mod survey;
mod trial;
mod write_back;

use crate::{
    problem::problem,
    terminal::{Progress, print_coloured, say},
};
use anyhow::{Context, Result, anyhow, ensure};
use assumptions::Assumptions;
use design::Design;
use engine::Engine;
use futures_util::FutureExt;
use gkeform_client::{Client, Traffic};
use redact::Redactor;
use report::{Cleanup, Report, TrialReport};
use signals::Signals;
use std::{fs::File, io::Write, panic::AssertUnwindSafe, process::ExitCode, sync::Arc};

const EXAMPLES: &str = "\
Examples:
  gkeform verify --project my-project
  gkeform verify --project my-project --create --location us-central1-a";

/// The arguments of `gkeform verify`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The id of the Google Cloud project
    #[arg(long, value_parser = parse_project)]
    project: String,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: render::Format,
    /// Also create one small cluster, test gkeform's assumptions about GKE on it, and delete it. This costs money
    #[arg(long, requires = "location")]
    create: bool,
    #[command(flatten)]
    trial: design::Flags,
}

fn parse_project(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | ':');
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed) {
        Ok(text.into())
    } else {
        Err("give the id that `gcloud projects list` shows, such as my-project-123")
    }
}

/// Prints the report, and gives the exit code that goes with it.
///
/// # Errors
/// The project's clusters cannot be listed, or the trial is not agreed to. Nothing has been
/// created then.
pub fn run(args: &Args) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let report = runtime.block_on(verify(args))?;
    // A report that cannot be printed must not hide the code for a cluster that is left.
    if let Err(error) = print_coloured(&render::render(&report, args.format)) {
        say(format_args!("error: cannot print the report: {}", error.root_cause()));
        return Ok(Report { has_failed: true, ..report }.outcome().into());
    }
    Ok(report.outcome().into())
}

async fn verify(args: &Args) -> Result<Report> {
    let engine = Engine::new(&args.project);
    let process = engine.start()?;
    let design = args.create.then(|| Design::new(&args.project, &args.trial));
    if let Some(design) = &design {
        say(design.announcement());
        if !args.trial.yes {
            let declined = problem("nothing was created", "answer `yes`, or leave `--create` out");
            ensure!(consent::agrees()?, declined);
        }
    }
    let progress = Progress::show("Reading the project's clusters");
    let mut report = survey::of_project(&process, &args.project).await?;
    drop(progress);
    if let Some(design) = &design {
        let _progress = Progress::show("Working on the trial cluster");
        run_trial(engine, process.client(), design, &mut report).await?;
    }
    Ok(report)
}

/// Tries the assumptions, cleans up, and writes the recording. An error comes only before the
/// first request.
async fn run_trial(
    engine: Engine,
    client: &Client,
    design: &Design<'_>,
    report: &mut Report,
) -> Result<()> {
    let signals = Signals::listen(design.flags.timeout)?;
    let path = design.recording_path();
    let mut file = File::create_new(&path).with_context(|| {
        let hint = "pass `--recording` the name of a new file, in a folder that you can write to";
        problem(format!("cannot create {}", path.display()), hint)
    })?;
    let traffic = Arc::new(Traffic::default());
    client.record_into(&traffic);
    let engine = engine.for_trial(&signals.stop, &traffic);

    let mut assumptions = Assumptions::untried();
    let trial = trial::run(&engine, design, &mut assumptions);
    // Even a bug of ours must not leave the cluster running.
    let tried = AssertUnwindSafe(trial).catch_unwind().await;
    let mut ended_early = None;
    match tried.unwrap_or_else(|_| Err(anyhow!("gkeform has a bug."))) {
        Ok(resources) => report.resources.extend(resources),
        Err(_) if signals.stop.is_cancelled() => ended_early = Some("It was stopped.".into()),
        Err(error) => {
            say(format_args!("error: {error:#}"));
            ended_early = Some(format!("{error:#}"));
        }
    }
    let cleanup = cleanup::run(client, design, &traffic, &signals.give_up).await;

    let exchanges = traffic.after(0);
    let redactor = Redactor::new(design, &exchanges);
    let mut trial = TrialReport {
        cluster: design.name.cluster.clone(),
        location: design.name.location.clone(),
        assumptions: assumptions.into_results(),
        ended_early,
        cleanup,
    };
    let notes = trial.assumptions.iter_mut().map(|assumption| &mut assumption.note);
    for text in notes.chain(&mut trial.ended_early) {
        // GKE's messages have line breaks, and nothing in them may drive a terminal.
        *text = redactor.text(text).replace(char::is_control, " ");
    }
    let recording = recording::of(&exchanges, &trial, client.api_version(), &redactor);
    match writeln!(file, "{recording:#}") {
        Ok(()) => say(format_args!("The redacted recording is in {}.", path.display())),
        Err(error) => {
            say(format_args!("error: cannot write {}: {error}", path.display()));
            report.has_failed = true;
        }
    }
    if cleanup == Cleanup::Unconfirmed {
        let command = design.delete_command();
        say(format_args!(
            "error: the cluster may still be running, at your cost\nhint: run `{command}`"
        ));
    }
    report.trial = Some(trial);
    Ok(())
}
