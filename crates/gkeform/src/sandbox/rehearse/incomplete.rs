//! Why the real apply may do more to clusters than a rehearsal has shown.
//!
//! The front knows which instances it is in doubt about. The engine knows what each cluster and
//! pool depends on. Here the two are put together.

use super::{
    doubts::{self, Doubt, block_of},
    graph,
};
use anyhow::Result;
use gkeform_front::{Ledger, Reason, is_gke};
use gkeform_review::report::Rehearsal;
use gkeform_value::{
    Mode,
    plan::{Action, Plan},
    state::State,
};
use std::collections::{BTreeSet, HashSet};

/// Adds the reasons of a rehearsal that made no plan, so that nothing tells where the values went.
pub fn add_without_plan(rehearsal: &mut Rehearsal, ledger: &Ledger) {
    let made_up = ledger.doubts.iter().filter(|doubt| doubt.reason == Reason::NotRecorded);
    for name in made_up.map(|doubt| &doubt.name).collect::<BTreeSet<_>>() {
        rehearsal.incomplete.push(format!(
            "a result of `{name}` was made up, and may be what failed (`--values` can give it)"
        ));
    }
}

/// Adds the reasons, and the data sources whose results clusters have taken from the state.
/// `states` are those before and after the rehearsal. `draw_graph` runs the engine, so it is called
/// only if something is in doubt.
pub fn add(
    rehearsal: &mut Rehearsal,
    ledger: &Ledger,
    plan: &Plan,
    states: [&State; 2],
    draw_graph: impl FnOnce() -> Result<Option<String>>,
) -> Result<()> {
    let with_unknowns = blocks_with_unknown_arguments(ledger, plan)?;
    let by_block = doubts::by_block(ledger, plan, states)?;
    let all = by_block.iter().flat_map(|(block, all)| all.iter().map(move |it| (block, *it)));
    let may_matter = |doubt: Doubt| !doubt.was_unknown_at_plan() || !with_unknowns.is_empty();
    let doubts: Vec<_> = all.filter(|(_, doubt)| may_matter(*doubt)).collect();
    if doubts.is_empty() {
        return Ok(());
    }
    let Some(drawing) = draw_graph()?.filter(|drawing| drawing.contains(" -> ")) else {
        rehearsal
            .incomplete
            .push("some values were made up, and gkeform could not work out what uses them".into());
        return Ok(());
    };

    let targets = graph::dependencies(&drawing);
    for (block, doubt) in doubts {
        let mut reached = targets.iter().filter(|(target, dependencies)| {
            (dependencies.contains(block.as_str()) || *target == block)
                && (!doubt.was_unknown_at_plan() || with_unknowns.contains(**target))
        });
        let Some((first, _)) = reached.next() else { continue };
        let subject = match reached.count() {
            _ if first == block => "the change has".into(),
            0 => format!("`{first}` depends on"),
            others => format!("`{first}` and {others} more depend on"),
        };
        if doubt == Doubt::FromState {
            rehearsal.read_from_state.push(block.clone());
        } else {
            rehearsal.incomplete.push(format!("{subject} `{block}`, {}", doubt.clause()));
        }
    }
    Ok(())
}

/// The blocks of clusters and pools that had an unknown argument at plan. A pool's `cluster` does
/// not count: it is unknown for each pool of a new cluster, and a made-up one would fail the apply.
fn blocks_with_unknown_arguments(ledger: &Ledger, plan: &Plan) -> Result<HashSet<String>> {
    let mut blocks = HashSet::new();
    for change in &plan.resource_changes {
        if change.mode != Mode::Managed
            || !is_gke(&change.type_name)
            || change.action() == Action::NoOp
        {
            continue;
        }
        let name = change.after()?.get("name").as_str().map(String::from);
        let keys = [name, None].map(|name| (change.type_name.clone(), name));
        let mut arguments =
            keys.iter().filter_map(|key| ledger.unknown_arguments.get(key)).flatten();
        if arguments.any(|argument| argument != "cluster") {
            blocks.insert(block_of(&change.address));
        }
    }
    Ok(blocks)
}
