//! `gkeform sandbox rehearse`: what an apply would do to the clusters of a real state.
//!
//! The emulator starts from the state's clusters. The engine gets a copy of the configuration that
//! is cut down to those clusters and what they refer to; other resources become the values that the
//! state holds for them.

mod imports;
mod losses;
mod needs;
mod recorded;
mod render;
mod report;
mod rewrite;
mod sensitive;

use super::{
    arguments::Invocation,
    cloud::{Cloud, Settings},
    engine::{self, Engine},
    folder::Folder,
    hazards,
};
use crate::{
    config::{MODULE_FILES, Module},
    problem::{self, problem},
    secrets::Secrets,
    state,
};
use anyhow::{Context, Result};
use gkeform_emulator::Options;
use gkeform_value::{plan::Plan, state::State};
use losses::Losses;
use needs::Needs;
use recorded::Recorded;
use report::Report;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    process::{ExitCode, Stdio},
};

/// The code for a rehearsal that worked, and met something that `--fail-on` names.
const DISRUPTIVE: u8 = 3;

const PLAN: &str = "gkeform_rehearsal.tfplan";

#[derive(clap::Args)]
pub struct Args {
    /// The output of the engine's `state pull`, or `-` for standard input
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: render::Format,
    /// Exit with 3 if the change does this
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    fail_on: Vec<Disruption>,
    /// Flags for the plan, such as `-var-file=prod.tfvars`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    plan_flags: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Disruption {
    /// Replaces or deletes a cluster or a pool
    Replacement,
    /// Recreates nodes, now or in a later maintenance window, or drains them from a pool that stays
    Recreation,
    /// Recreates or deletes any node, in whatever way
    NodeLoss,
}

pub fn run(args: &Args, settings: &Settings) -> Result<ExitCode> {
    let mut secrets = Secrets::default();
    let (report, losses) = match make_report(args, settings, &mut secrets) {
        Ok(found) => found,
        Err(error) => {
            return Err(problem::edit_messages(&error, |texts| secrets.hide_in_texts(texts))?);
        }
    };
    let shown = secrets.hide_in(&report, &report::OWN_FIELDS)?;
    std::io::stdout().write_all(render::render(&shown, args.format)?.as_bytes())?;

    let disrupts = |disruption: &Disruption| match disruption {
        Disruption::Replacement => losses.replaces_or_deletes,
        Disruption::Recreation => losses.recreates_or_drains,
        Disruption::NodeLoss => losses.recreates_or_drains || !losses.pools.is_empty(),
    };
    if !report.succeeded {
        Ok(ExitCode::FAILURE)
    } else if args.fail_on.iter().any(disrupts) {
        Ok(DISRUPTIVE.into())
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

/// Rehearses the change. Adds to `secrets` as it goes, so that they serve for its errors too.
fn make_report(
    args: &Args,
    settings: &Settings,
    secrets: &mut Secrets,
) -> Result<(Report, Losses)> {
    let (state, document) = state::read(&args.state)?;
    secrets.add_state(&state)?;
    let invocation = Invocation::parse(&[&["plan".to_owned()], &args.plan_flags[..]].concat())?;
    let program = engine::find()?;
    let folder = Folder::open(&invocation.folder)?;
    let engine = match Engine::prepare(program, &folder, &invocation) {
        Ok(engine) => engine,
        Err(error) => {
            // Only the root module is sure to be there after `init` has failed.
            let root = Module::read(&folder.real, &MODULE_FILES)?;
            let modules = BTreeMap::from([(String::new(), root)]);
            sensitive::add_given_values(secrets, &modules, &invocation, &folder.real);
            return Err(error);
        }
    };
    sensitive::add_given_values(secrets, &engine.modules, &invocation, &folder.real);

    let recorded = Recorded::new(&state, &document, &engine.modules);
    let clusters = gkeform_gke::from_state::clusters_in(&state)?;
    let mut rehearse_with = |imports| -> Result<(Report, Losses)> {
        let needs = Needs::find(&engine.modules, &recorded, imports);
        hazards::refuse(needs.hazards(), &settings.allow)?;
        let set = rewrite::build(&engine, &folder, &needs, &recorded)?;

        let options = Options { clusters: clusters.clone(), ..settings.behaviour.options()? };
        let cloud = Cloud::start(options, &folder, settings)?;
        let run = Run { engine: &engine, folder: &folder, cloud: &cloud, state: &state, set };
        let mut report = Report {
            left_out: needs.left_out(),
            imports_left_out: needs.imports_left_out(),
            ..Report::default()
        };
        let mut losses = Losses::default();
        run.rehearse(&invocation, &mut report, &mut losses, secrets)?;
        let journal = cloud.emulator.journal();
        losses.add_journal(&journal);
        report.add_journal(&journal);
        report.add_losses(&losses);
        if !report.succeeded {
            report.refused_hosts = cloud.refused_hosts();
        }
        Ok((report, losses))
    };

    let mut imports = imports::runnable(&engine.modules[""], &clusters);
    let (report, losses) = rehearse_with(imports.clone())?;
    let kept = imports.len();
    imports.retain(|block| imports::written_id(block).is_some());
    // A computed id has turned out to name something that the emulator does not hold.
    if imports.len() < kept && report.errors.iter().any(|it| imports::is_failed_import(it)) {
        return rehearse_with(imports);
    }
    Ok((report, losses))
}

struct Run<'a> {
    engine: &'a Engine<'a>,
    folder: &'a Folder,
    cloud: &'a Cloud,
    state: &'a State,
    set: rewrite::Set,
}

impl Run<'_> {
    fn rehearse(
        &self,
        invocation: &Invocation,
        report: &mut Report,
        losses: &mut Losses,
        secrets: &mut Secrets,
    ) -> Result<()> {
        let mut plan = invocation.words_for(&self.folder.outputs())?;
        plan.extend(["-input=false".into(), "-json".into(), "-no-color".into()]);
        if !self.step(&[&plan[..], &[format!("-out={PLAN}").into()]].concat(), report)?.0 {
            return Ok(());
        }
        let (_, shown) = self.step(&["show", "-json", PLAN], report)?;
        let shown = shown.first().context(problem("the engine showed no plan", "run again"))?;
        let shown = Plan::from_json(shown)?;
        secrets.add_plan(&shown)?;
        report.add_plan(&shown);
        losses.add_plan(&shown, self.state)?;
        if !self.step(&["apply", "-json", PLAN], report)?.0 {
            return Ok(());
        }
        // The apply has made the replacements that `-replace` asked for. With those flags, the next
        // plan would never be empty.
        plan.retain(|word| !word.to_string_lossy().starts_with("-replace="));
        let (succeeded, next) = self.step(&plan, report)?;
        report.succeeded = succeeded;
        report.next_plan = succeeded.then(|| report::planned_changes(&next));
        Ok(())
    }

    /// Runs the engine. What it prints may hold secrets, so only its errors go on, to the report.
    fn step(
        &self,
        words: &[impl AsRef<std::ffi::OsStr>],
        report: &mut Report,
    ) -> Result<(bool, Vec<Value>)> {
        let log = self.folder.scratch().join("engine.log");
        let file = File::create(&log)?;
        let mut command = self.engine.command(&self.cloud.environment);
        command.current_dir(&self.set.dir).env("TF_DATA_DIR", &self.set.data).args(words);
        command.stdin(Stdio::null()).stderr(file.try_clone()?).stdout(file);
        engine::keep_log_out_of_errors(&mut command);
        let status = self.folder.processes.run(&mut command)?;

        let text = fs::read_to_string(log)?;
        let (json, other): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('{'));
        let messages: Vec<Value> =
            json.iter().flat_map(|line| serde_json::from_str(line)).collect();
        report.errors.extend(messages.iter().filter_map(report::error_in));
        if !status.success() && report.errors.is_empty() {
            // The engine wraps its lines, which could split a secret where it holds a space.
            let words: Vec<_> = other.iter().flat_map(|line| line.split_whitespace()).collect();
            report.errors.push(format!("The engine ended with {status}. {}", words.join(" ")));
        }
        Ok((status.success(), messages))
    }
}
