//! The command, from its words to the engine's start.

use super::{
    attached,
    backend::Backend,
    front::Saving,
    launch::Fronts,
    line::Line,
    officials,
    seal::{self, Saved, Unsealed},
    uses::Origin,
};
use crate::{
    engine::child,
    problem::problem,
    terminal::{Progress, say},
};
use anyhow::{Context, Result};
use std::{
    ffi::OsString,
    fs,
    os::unix::process::CommandExt,
    process::{Command, ExitCode},
};

const EXAMPLES: &str = "\
Examples:
  gkeform run terraform plan -out=tfplan
  gkeform run terraform apply tfplan

This is no sandbox: an apply changes your real clusters. To go back to the official provider, leave
`gkeform run` out.";

/// The arguments of `gkeform run`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// `terraform` or `tofu`, followed by its own command and flags
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

/// Runs the engine. It returns only if the engine did not start, or has saved a plan.
///
/// # Errors
/// The official provider is not as the lock file has it, or gkeform cannot serve this command.
pub fn run(args: &Args) -> Result<ExitCode> {
    let mut line = Line::parse(&args.words[0], &args.words[1..])?;
    if !line.needs_front() {
        return step_aside(&line);
    }
    let progress = Progress::show("Checking the official provider against the lock file");
    let officials = officials::find(&line)?;
    drop(progress);
    if officials.is_empty() {
        say(
            "note: the lock file has neither hashicorp/google nor hashicorp/google-beta, so gkeform \
             has no part in this command",
        );
        return step_aside(&line);
    }
    let backend = Backend::of(&line);
    backend.refuse_remote_run(&line)?;

    let saved = line.plan_to_read().map(|file| seal::open(&file)).transpose()?;
    let origin = match &saved {
        Some(Saved::Ours(plan) | Saved::Anyones(plan)) => seal::origin_of(plan),
        Some(Saved::Official) => {
            if line.command == "apply" {
                say("note: gkeform did not make this plan, so the official provider applies it");
            }
            return step_aside(&line);
        }
        None if line.command == "validate" && !has_tests(&line) => Origin::Files(Vec::new()),
        // Test files and another folder's configuration may bring any type.
        None if ["test", "validate"].contains(&line.command.as_str()) => Origin::Unknown,
        None if line.has_flag(&["config"]) => Origin::Unknown,
        None => backend.state_files(&line).map_or(Origin::Unknown, Origin::Files),
    };
    let mut fronts = Fronts::bind(officials, &line)?;
    if let Some(Saved::Ours(plan)) = saved {
        let copy = std::path::absolute(fronts.scratch().join("plan"))?;
        fs::write(&copy, plan).context("cannot make a copy of the plan")?;
        line.replace_plan(&copy);
    }
    let mut engine = fronts.engine(&line)?;
    let Some(file) = line.plan_to_save() else {
        fronts.start(&line, &origin, None)?;
        return turn_into(engine);
    };
    let plan = Unsealed::at(&file)?;
    let start_fronts =
        |engine| fronts.start(&line, &origin, Some(Saving { engine, plan: plan.clone() }));
    let status = child::run(&mut engine, start_fronts, || ())?;
    let failed =
        || problem(format!("cannot save {}", file.display()), "free some space, and plan again");
    let is_sealed = plan.seal().inspect_err(|_| plan.discard()).with_context(failed)?;
    // With `-detailed-exitcode`, 2 says that the plan has changes.
    if is_sealed && matches!(status.code(), Some(0 | 2)) {
        say(format_args!("note: only `gkeform run {} apply` can apply this plan", line.program()));
    }
    Ok(child::exit_code(status))
}

/// Whether `validate` would also read test files or queries.
fn has_tests(line: &Line) -> bool {
    let names = fs::read_dir(&line.folder).into_iter().flatten().flatten();
    let mut names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
    line.has_flag(&["query", "test-directory"])
        || names.any(|name| name == "tests" || name.contains("test."))
}

fn turn_into(mut engine: Command) -> Result<ExitCode> {
    Err(engine.exec()).with_context(|| child::cannot_run(&engine))
}

/// Becomes the engine, with no front.
fn step_aside(line: &Line) -> Result<ExitCode> {
    let mut engine = line.engine();
    attached::attach(&mut engine, serde_json::Map::new())?;
    turn_into(engine)
}
