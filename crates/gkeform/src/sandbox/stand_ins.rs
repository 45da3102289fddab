//! Putting the front in the place of a configuration's providers, and saying what it stood in for.

use super::{allowed::Allowed, disarm::Disarmed, engine::Engine, given::GivenValues};
use crate::terminal::say;
use crate::{
    config::Item,
    engine::log,
    loopback::Environment,
    problem::problem,
    providers::{self, Package, short_source},
};
use anyhow::{Context, Result};
use gkeform_front::{Front, Installed, Ledger, Purpose, Role, Settings, is_marked};
use gkeform_provider::IS_DESTROYING_VARIABLE;
use gkeform_value::{
    Mode,
    state::{Instance, State},
};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

/// What the engine is about to do.
#[derive(Clone, Copy)]
pub enum Job<'a> {
    /// It configures no provider, as for `output` or `validate`.
    Describe,
    /// It runs tests, which start from no state.
    Test,
    /// It works on the sandbox's own state.
    Act,
    /// It works on a copy of this real state.
    Rehearse(&'a State),
}

pub fn start(
    engine: &Engine,
    job: Job,
    environment: &Environment,
    allowed: &Allowed,
    given: &GivenValues,
) -> Result<Front> {
    let mut settings = Settings {
        environment: environment.clone(),
        folder: engine.stage.dir.clone(),
        log: log::for_providers(environment).context("cannot open the log")?.map(Into::into),
        given: given.entries.clone(),
        ..Settings::default()
    };
    settings.environment.extend([engine.folder.processes.mark()]);
    let is_destroying = engine.is_destroying.to_string();
    settings.environment.insert(IS_DESTROYING_VARIABLE.into(), is_destroying.into());
    for module in engine.modules.values().chain([&engine.tests]) {
        for block in module.files.iter().flat_map(|file| &file.items) {
            add_wanted(block, &mut settings.wanted);
        }
    }

    let mut fronted = Vec::new();
    for installed in &engine.installed {
        match (Role::of(&short_source(&installed.source)), job) {
            (None, _) => {}
            // Google's providers have no credentials here, so there is nothing to allow.
            (Some(Role::Google), Job::Test | Job::Act | Job::Rehearse(_)) => {
                fronted.push((installed.clone(), Role::Google));
            }
            (Some(Role::Google), Job::Describe) => {}
            (Some(_), _) if allowed.has_provider(&installed.source) => {}
            (Some(role), _) => fronted.push((installed.clone(), role)),
        }
    }
    let mut record = |instance: &Instance| {
        let instances = settings.recorded.entry(instance.type_with_mode()).or_default();
        instances.push(instance.attributes.clone());
    };
    if let Job::Act = job {
        // There is no state before the first apply, and the engine reports one that it cannot read.
        let text = fs::read_to_string(engine.folder.state_file()).unwrap_or_default();
        for state in State::parse(&text).iter() {
            state.instances().filter(|it| is_marked(&it.private)).for_each(&mut record);
        }
    }
    if let Job::Rehearse(state) = job {
        state.instances().filter(|instance| instance.mode == Mode::Data).for_each(record);
        settings.purpose = Purpose::Rehearsal;
        // Our provider too has data sources, and resources that the emulator was not loaded with.
        for Package { source, .. } in Package::ours() {
            fronted.push((Installed { source, binary: providers::our_binary()? }, Role::Google));
        }
    }
    Front::start(fronted, settings).context(problem(
        "the sandbox cannot start the providers",
        "run with TF_LOG=debug to see what the provider wrote; `gkeform sandbox init` installs it anew",
    ))
}

/// Adds the names and keys that the expressions in `item` write after an instance of each type. A
/// stand-in gives a map the keys that will be looked up in it.
fn add_wanted(item: &Item, wanted: &mut BTreeMap<String, BTreeSet<Vec<String>>>) {
    for reference in item.references.iter().filter(|_| item.name != "depends_on") {
        let (name, steps) = match &reference.steps[..] {
            [mode, kind, _, steps @ ..] if mode == "data" || mode == "ephemeral" => {
                (format!("{mode}.{kind}"), steps)
            }
            [word, kind, _, steps @ ..] if word == "resource" => (kind.clone(), steps),
            [kind, _, steps @ ..] => (kind.clone(), steps),
            _ => continue,
        };
        wanted.entry(name).or_default().insert(steps.to_vec());
    }
    item.children.iter().for_each(|child| add_wanted(child, wanted));
}

/// Ends a command by saying what in it was not real.
pub fn tell(ledger: &Ledger, disarmed: &Disarmed, given: &GivenValues, succeeded: bool) {
    let note = |start: &str, names: &BTreeSet<String>| {
        if !names.is_empty() {
            let names = Vec::from_iter(names.iter().map(String::as_str)).join(", ");
            say(format_args!("note: {start} {names}"));
        }
    };
    note("the sandbox ignores the provider's", &disarmed.ignored_arguments);
    note("the sandbox skips the provisioners of", &disarmed.provisioners);
    if succeeded {
        note("nothing in this command used", &unused(ledger, given));
    }
    note("the sandbox made up the answers for", &ledger.stood_in);
    if !succeeded && !ledger.stood_in.is_empty() {
        say("hint: if a made-up value is the cause, give your own with `--values FILE`");
    }
}

/// The user's values that no instance has taken.
pub fn unused(ledger: &Ledger, given: &GivenValues) -> BTreeSet<String> {
    let places = (0..given.entries.len()).filter(|place| !ledger.given_used.contains(place));
    places.map(|place| given.describe(place)).collect()
}
