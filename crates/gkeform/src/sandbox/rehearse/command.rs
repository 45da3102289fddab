//! The command: its input, its report and its exit code.

use super::{
    clusters::Clusters,
    copy::StateCopy,
    imports::{self, ComputedIds},
    incomplete, journal, sensitive,
    steps::Steps,
};
use crate::{
    config::{Item, MODULE_FILES, Module},
    problem,
    report::{Output, STOPPED},
    review::switches_in,
    sandbox::{
        allowed::Allowed,
        arguments::Invocation,
        cloud::{Cloud, Settings},
        disarm,
        engine::Engine,
        folder::Folder,
        given::GivenValues,
        log, program,
        stand_ins::{self, Job},
    },
    secrets::Secrets,
    state,
    terminal::say,
};
use anyhow::Result;
use gkeform_emulator::Options;
use gkeform_review::{Report, report::Rehearsal};
use gkeform_value::{Address, plan::Plan, state::State};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    process::ExitCode,
};

const EXAMPLE: &str = "\
Example:
  terraform state pull | gkeform rehearse --state - --fail-on replacement

The exit code is 3 if --fail-on matches, 1 if the plan or the apply fails, and 0 otherwise.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The output of `terraform state pull`. Use `-` for standard input
    #[arg(long, value_name = "FILE")]
    state: PathBuf,
    /// Describes clusters that the change imports: the output of `gcloud container clusters describe` or `list`
    #[arg(long, value_name = "FILE")]
    clusters: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Flags for the plan, such as `-var-file=prod.tfvars`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    plan_flags: Vec<String>,
}

pub fn run(args: &Args, settings: &Settings) -> Result<ExitCode> {
    let mut secrets = Secrets::default();
    let report = match make_report(args, settings, &mut secrets) {
        Ok(found) => found,
        Err(error) => {
            return Err(problem::edit_messages(&error, |texts| secrets.hide_in_texts(texts))?);
        }
    };
    args.output.print(&report, &secrets, &args.state.to_string_lossy())?;

    if !has_succeeded(&report) {
        Ok(ExitCode::FAILURE)
    } else if args.output.fails_a_gate(&report) {
        Ok(STOPPED.into())
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

fn has_succeeded(report: &Report) -> bool {
    report.rehearsal.as_ref().is_some_and(|rehearsal| rehearsal.succeeded)
}

/// Rehearses the change. Adds to `secrets` as it goes, so that they serve for its errors too.
fn make_report(args: &Args, settings: &Settings, secrets: &mut Secrets) -> Result<Report> {
    let (state, document) = state::read(&args.state)?;
    secrets.add_state(&state)?;
    let given = GivenValues::read(settings)?;
    given.add_secrets_to(secrets);
    let mut invocation = Invocation::parse(&[&["plan".to_owned()], &args.plan_flags[..]].concat())?;
    invocation.add_planning_flags_from_environment()?;
    invocation.drop_flags(&["detailed-exitcode", "out"]);
    let folder = Folder::open_configured(&invocation.folder, &MODULE_FILES)?;
    let program = program::choose(settings.engine.as_deref(), &folder.real)?;
    invocation.keep_piped_variables(&folder.scratch())?;

    let copy = StateCopy::new(document, &folder.real)?;
    let providers = copy.providers();
    let engine = match Engine::prepare(program, &folder, &invocation, &providers) {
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

    let clusters = Clusters::read(&state, &args.clusters)?;
    let copy = copy.for_engine(&engine);
    let input = Input { engine: &engine, settings, invocation, given, state: &state, copy };
    input.rehearse_until_sure(clusters, secrets)
}

struct Input<'a> {
    engine: &'a Engine<'a>,
    settings: &'a Settings,
    invocation: Invocation,
    given: GivenValues,
    state: &'a State,
    copy: StateCopy,
}

impl Input<'_> {
    /// Some failures come from what the state does not tell, and show only once the engine has
    /// evaluated the configuration. After each of those, the rehearsal is tried again.
    fn rehearse_until_sure(&self, mut clusters: Clusters, secrets: &mut Secrets) -> Result<Report> {
        let root = &self.engine.modules[""];
        let beyond = |computed| imports::beyond(root, self.state, &clusters.all, computed);
        let (mut imports_left_out, most) =
            (beyond(ComputedIds::Try), beyond(ComputedIds::LeaveOut));
        let (mut report, mut plan) = self.rehearse(&clusters, &imports_left_out, secrets)?;

        let mut errors = report.rehearsal.iter().flat_map(|rehearsal| &rehearsal.errors);
        if most.len() > imports_left_out.len() && errors.any(|it| imports::is_failed_import(it)) {
            imports_left_out = most;
            (report, plan) = self.rehearse(&clusters, &imports_left_out, secrets)?;
        }

        let Some(plan) = plan.filter(|_| !has_succeeded(&report)) else { return Ok(report) };
        let stale = clusters.drop_stale_pools(self.state, &plan)?;
        if stale.is_empty() {
            return Ok(report);
        }
        let (mut second, _) = self.rehearse(&clusters, &imports_left_out, secrets)?;
        // If the cluster's own blocks declare such a pool, the plan now differs, and the pool exists.
        if second.changes != report.changes {
            return Ok(report);
        }
        second.add_stale_pools(&stale);
        Ok(second)
    }

    fn rehearse(
        &self,
        clusters: &Clusters,
        imports_left_out: &[&Item],
        secrets: &mut Secrets,
    ) -> Result<(Report, Option<Plan>)> {
        let Self { engine, settings, given, state, copy, .. } = self;
        let allowed = Allowed::new(&settings.allow);
        let disarmed = disarm::modules(engine, &allowed, given, imports_left_out)?;
        let options = Options { clusters: clusters.all.clone(), ..settings.behaviour.options()? };
        let mut cloud = Cloud::start(options, engine.folder, settings)?;
        log::keep_out_of_errors(&mut cloud.environment);
        let environment = &mut cloud.environment;
        let front = stand_ins::start(engine, Job::Rehearse(state), environment, &allowed, given)?;
        environment.insert("TF_REATTACH_PROVIDERS".into(), front.addresses().into());
        environment.insert("TF_WORKSPACE".into(), copy.workspace.clone().into());

        let switches = switches_in(&engine.folder.real)?;
        let steps = Steps { engine, environment, state, copy, switches: &switches };
        let mut rehearsal = Rehearsal {
            skipped_provisioners: disarmed.provisioners.into_iter().collect(),
            imports_left_out: imports_left_out.iter().map(|it| imports::target(it)).collect(),
            ..Rehearsal::default()
        };
        let outcome = steps.run(&self.invocation, &mut rehearsal, secrets);
        let ledger = front.ledger();
        ledger.sensitive.iter().for_each(|text| secrets.add_text(text));
        let ((mut report, plan), after) = (outcome?, copy.as_it_is_now(&engine.stage)?);
        let states = [*state, &after];
        rehearsal.incomplete =
            rehearsal.imports_left_out.iter().map(|it| imports::reason(it)).collect();
        match &plan {
            Some(plan) => {
                let graph = || steps.graph(&self.invocation);
                incomplete::add(&mut rehearsal, &ledger, plan, states, graph)?;
            }
            None => incomplete::add_without_plan(&mut rehearsal, &ledger),
        }
        let instances = states.iter().flat_map(|state| state.instances());
        let stood_in = instances.filter(|it| ledger.stood_in.contains(&it.type_with_mode()));
        let addresses = stood_in.filter_map(|it| Some(Address::parse(&it.address)?.without_keys()));
        rehearsal.left_out = addresses.collect::<BTreeSet<_>>().into_iter().collect();
        rehearsal.stood_in = ledger.stood_in.iter().cloned().collect();
        if rehearsal.succeeded {
            for unused in stand_ins::unused(&ledger, given) {
                say(format_args!("note: nothing in this rehearsal used {unused}"));
            }
        } else {
            rehearsal.refused_hosts = cloud.refused_hosts();
        }
        journal::add(&mut report, rehearsal, &cloud.emulator.journal());
        Ok((report, plan))
    }
}
