//! The engine's commands in a rehearsal: plan, show, apply, and plan again.

use super::{copy::StateCopy, messages};
use crate::{
    loopback::Environment,
    review::Locator,
    sandbox::{arguments::Invocation, engine::Engine},
    secrets::Secrets,
    terminal::Progress,
};
use anyhow::Result;
use gkeform_front::is_gke;
use gkeform_review::{
    Options, Report, Switches,
    report::{Gates, Rehearsal},
    review,
};
use gkeform_value::{
    plan::{Action, Plan},
    state::State,
};
use serde_json::Value;
use std::{
    collections::HashSet,
    ffi::OsString,
    fs::{self, File},
    process::Stdio,
};

const PLAN: &str = "gkeform_rehearsal.tfplan";

pub struct Steps<'a> {
    pub engine: &'a Engine<'a>,
    pub environment: &'a Environment,
    pub state: &'a State,
    pub copy: &'a StateCopy,
    pub switches: &'a Switches,
}

impl Steps<'_> {
    /// Gives the review of the first plan, and that plan if one could be made.
    pub fn run(
        &self,
        invocation: &Invocation,
        rehearsal: &mut Rehearsal,
        secrets: &mut Secrets,
    ) -> Result<(Report, Option<Plan>)> {
        let (stage, folder) = (&self.engine.stage, self.engine.folder);
        self.copy.put_on(stage, &HashSet::new())?;
        let quiet = ["-input=false", "-json", "-no-color"].map(OsString::from);
        let mut plan = [&invocation.words_for(&folder.outputs())?[..], &quiet].concat();
        let out = [OsString::from("-out="), stage.clear(PLAN)?.into()].into_iter().collect();
        let mut shown = None;
        let progress = Progress::announce("Planning against copies of your clusters");
        if self.step(&[&plan[..], &[out]].concat(), rehearsal)?.is_some() {
            shown = self.output_of(&["show", "-json", PLAN].map(Into::into), rehearsal)?;
        }
        let Some(shown) = shown.map(|text| Plan::parse(&text)).transpose()? else {
            // A gate that cannot tell fails.
            return Ok((Report { gates: Gates::CLOSED, ..Report::default() }, None));
        };
        secrets.add_plan(&shown)?;
        let (state, switches) = (Some(self.state), self.switches);
        let options = Options {
            clusters: &[],
            state,
            is_of_run: false,
            switches,
            now: jiff::Timestamp::now(),
        };
        let mut report = review(&shown, &options)?.report;
        Locator::of_rehearsal(&folder.real, &folder.engine_data(), &self.engine.program)
            .fill(&mut report.findings, &shown);

        drop(progress);

        // The engine writes the whole state after each deletion, and no cluster sees these.
        let deleted = shown.resource_changes.iter().filter(|change| {
            change.action() == Action::Delete
                && change.deposed_key.is_none()
                && !is_gke(&change.type_name)
        });
        let deleted = deleted.map(|it| it.previous_address.as_deref().unwrap_or(&it.address));
        let deleted: HashSet<&str> = deleted.collect();
        // In a destroy, clusters still refer to them.
        if !deleted.is_empty() && !invocation.is_destroy() {
            self.copy.put_on(stage, &deleted)?;
        }
        // The saved plan is not applied, since the engines differ in which variables it then takes.
        let flags = invocation.planning_flags().into_iter().map(OsString::from);
        let apply = ["apply", "-auto-approve"].map(OsString::from).into_iter().chain(flags);
        let progress = Progress::announce("Applying to the copies");
        let applied = self.step(&apply.chain(quiet).collect::<Vec<_>>(), rehearsal)?;
        drop(progress);
        if applied.is_some() {
            let _progress = Progress::announce("Planning again, to see whether changes remain");
            // The apply has made the replacements that `-replace` asked for. With those flags, the
            // next plan would never be empty.
            plan.retain(|word| !word.to_string_lossy().starts_with("-replace="));
            rehearsal.next_plan =
                self.step(&plan, rehearsal)?.map(|it| messages::planned_changes(&it));
            rehearsal.succeeded = rehearsal.next_plan.is_some();
        }
        Ok((report, Some(shown)))
    }

    /// The engine's graph of the configuration, if it can draw one.
    pub fn graph(&self, invocation: &Invocation) -> Result<Option<String>> {
        let _progress = Progress::show("Tracing the values that the sandbox made up");
        let mut words = vec!["graph".into(), "-type=plan".into()];
        let drawing = self.output_of(&words, &mut Rehearsal::default())?;
        if drawing.is_some() {
            return Ok(drawing);
        }
        // OpenTofu needs the variables that a module's source uses, and older engines refuse them.
        words.extend(invocation.flags_for_init().into_iter().map(OsString::from));
        self.output_of(&words, &mut Rehearsal::default())
    }

    /// Runs the engine, and gives its JSON messages if it succeeds.
    fn step(&self, words: &[OsString], rehearsal: &mut Rehearsal) -> Result<Option<Vec<Value>>> {
        Ok(self.output_of(words, rehearsal)?.map(|text| messages::all_in(&text)))
    }

    /// Runs the engine, and gives what it printed if it succeeds. That may hold secrets, so only its
    /// errors go on, to the report.
    fn output_of(&self, words: &[OsString], rehearsal: &mut Rehearsal) -> Result<Option<String>> {
        let folder = self.engine.folder;
        let [output, errors] = ["engine.out", "engine.err"].map(|it| folder.scratch().join(it));
        let mut command = self.engine.command(self.environment);
        command.args(words).stdin(Stdio::null());
        command.stdout(File::create(&output)?).stderr(File::create(&errors)?);
        let status = folder.processes.run_unseen(&mut command)?;
        let text = fs::read_to_string(output)?;
        if status.success() {
            return Ok(Some(text));
        }
        rehearsal.errors.extend(messages::all_in(&text).iter().filter_map(messages::error_in));
        if rehearsal.errors.is_empty() {
            let other = fs::read_to_string(errors)? + &text;
            let lines = other.lines().filter(|line| !line.starts_with('{'));
            // The engine wraps its lines, which could split a secret where it holds a space.
            let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
            let name = self.engine.name();
            rehearsal.errors.push(format!("`{name}` ended with {status}. {}", words.join(" ")));
        }
        Ok(None)
    }
}
