//! What each provider asks of GKE. These are counts, so one engine and one run are enough.

use super::{
    context::Bench,
    day_two::{DEFAULT_POOL_SIZE, FIVE_NODE_SETTINGS, SCENARIOS, Scenario},
    figure::{Figure, Table, Target, Unit},
    fleet::pair,
};
use anyhow::{Context, Result};
use gkeform_emulator::{Command, Journal, MergedPoolUpdates};
use gkeform_testkit::{Emulator, Engine, Options, Provider, Workspace};

/// Nobody has seen which of these GKE does with some mixes of pool settings.
const BEHAVIOURS: [(MergedPoolUpdates, &str); 2] = [
    (MergedPoolUpdates::Accepted, "if GKE accepts merged updates"),
    (MergedPoolUpdates::Refused, "if GKE refuses merged updates"),
];

/// The journals of creating each change's cluster, and of then making the changes.
fn journals(
    changes: &[Scenario],
    engine: Engine,
    provider: Provider,
    merged_pool_updates: MergedPoolUpdates,
) -> Result<[Journal; 2]> {
    let emulator = Emulator::start(Options { merged_pool_updates, ..Options::default() })?;
    let workspace = Workspace::new(engine, provider, &emulator)?;
    let apply = |configuration: String| -> Result<Journal> {
        emulator.control(Command::ClearJournal)?;
        // Only the official provider needs a size for the default pool that it removes.
        let count = if provider == Provider::Official { "initial_node_count = 1" } else { "" };
        workspace.configure(&configuration.replace(DEFAULT_POOL_SIZE, count))?;
        workspace.run(&["apply", "-auto-approve"])?.success()?;
        Ok(emulator.journal())
    };
    let created = apply(changes.iter().map(|it| it.before.configuration(it.name)).collect())?;
    let changed = apply(changes.iter().map(|it| it.after.configuration(it.name)).collect())?;
    // A provider could make fewer operations by leaving work undone, so the next plan must be
    // empty.
    workspace.assert_empty_plan().with_context(|| format!("with provider {provider:?}"))?;
    Ok([created, changed])
}

fn count(table: Table, work: String, engine: Engine, values: [u64; 2], target: Target) -> Figure {
    Figure { table, work, engine, unit: Unit::Count, values: values.map(|it| it as f64), target }
}

/// `target`, where merged updates are accepted. The other behaviour has none.
fn if_accepted(behaviour: MergedPoolUpdates, target: Target) -> Target {
    if behaviour == MergedPoolUpdates::Accepted { target } else { Target::None }
}

pub fn pool_change(bench: &Bench) -> Result<Vec<Figure>> {
    let (engine, mut figures) = (bench.one_engine(), Vec::new());
    for (behaviour, note) in BEHAVIOURS {
        let both = pair(|provider| journals(&[FIVE_NODE_SETTINGS], engine, provider, behaviour))?;
        if figures.is_empty() {
            let thrown = both
                .each_ref()
                .map(|[created, _]| created.operations.iter().map(|it| it.nodes_deleted()).sum());
            let work = "Nodes booted for a default pool that is then removed";
            figures.push(count(
                Table::Operations,
                work.into(),
                engine,
                thrown,
                Target::AtMost(0.0),
            ));
        }
        let changed = both.each_ref().map(|[_, changed]| changed);
        for (what, values, most) in [
            ("Operations", changed.map(|it| it.operations.len() as u64), 1.0),
            ("Node recreations", changed.map(Journal::nodes_recreated), 3.0),
        ] {
            let work = format!("{what} for five settings of a pool with 3 nodes, {note}");
            let target = if_accepted(behaviour, Target::AtMost(most));
            figures.push(count(Table::Changes, work, engine, values, target));
        }
    }
    Ok(figures)
}

pub fn day_two(bench: &Bench) -> Result<Vec<Figure>> {
    let (engine, mut figures) = (bench.one_engine(), Vec::new());
    for (behaviour, note) in BEHAVIOURS {
        let both =
            pair(|provider| Ok(journals(&SCENARIOS, engine, provider, behaviour)?[1].clone()))?;
        for change in SCENARIOS.iter().filter(|_| behaviour == MergedPoolUpdates::Accepted) {
            let of_change = |journal: &Journal| {
                journal.operations.iter().filter(|it| it.cluster.cluster == change.name).count()
                    as u64
            };
            figures.push(count(
                Table::Changes,
                change.description.into(),
                engine,
                both.each_ref().map(of_change),
                Target::Times(1.0),
            ));
        }
        let operations = both.each_ref().map(|journal| journal.operations.len() as u64);
        let target = if_accepted(behaviour, Target::Times(2.0));
        figures.push(count(
            Table::Operations,
            format!("Operations for ten changes, {note}"),
            engine,
            operations,
            target,
        ));
        let recreated = both.each_ref().map(Journal::nodes_recreated);
        figures.push(count(
            Table::Operations,
            format!("Node recreations for ten changes, {note}"),
            engine,
            recreated,
            Target::None,
        ));
    }
    Ok(figures)
}
