//! However a merged pool update fails, its changes are made, within the rounds that the plan named.

use crate::engine::{CLUSTER, Config, Engine, Run, block_on, in_threads};
use gkeform_emulator::{Command, Fault, FaultKind, MergedPoolUpdates, Options};
use gkeform_model::{Code, json::JsonPath};
use serde_json::{Value as Json, json};

fn config(nodes: Json) -> Config {
    let cluster =
        json!({"name": "c", "location": "us-central1-a", "remove_default_node_pool": true});
    let pool = json!({"name": "web", "node_count": 1, "node_config": nodes});
    [(CLUSTER.into(), cluster), ("web".into(), pool)].into()
}

/// Two of these three changes recreate the node.
fn changed() -> Config {
    config(json!({"machine_type": "e2-standard-4", "gvnic": {"enabled": true}, "tags": ["web"]}))
}

async fn engine_with(mode: MergedPoolUpdates, faults: &[Fault]) -> Engine {
    let mut engine = Engine::new(Options { merged_pool_updates: mode, ..Options::default() });
    let run = engine.apply(&config(json!({"machine_type": "e2-medium"})), None).await;
    assert_eq!(run.errors(), [""; 0]);
    engine.emulator.control(Command::ClearJournal).unwrap();
    for fault in faults {
        engine.emulator.control(Command::Fault(fault.clone())).unwrap();
    }
    engine
}

fn says(run: &Run, words: &str) -> bool {
    run.diagnostics.iter().any(|(_, said)| said.detail.contains(words))
}

fn holds_all_changes(engine: &Engine) -> bool {
    let nodes = &engine.emulator.clusters()[0]["nodePools"][0]["config"];
    nodes["machineType"] == "e2-standard-4" && nodes.is_true("gvnic.enabled") && nodes.has("tags")
}

#[test]
fn every_way_to_fail_ends_with_all_changes_made() {
    use MergedPoolUpdates::*;
    let once = |kind| vec![Fault::new(kind).matching("nodePools.update")];
    let mut cases = vec![
        (Accepted, vec![], 1),
        (LostResponse, vec![], 1),
        // A fault that passes is no reason for a second round.
        (Accepted, once(FaultKind::Unavailable), 1),
        (Accepted, once(FaultKind::LostOperation), 1),
        (Partial, once(FaultKind::LostResponse), 2),
    ];
    let refusals = (1..=16).map(|code| RefusedWith(Code::from_number(code)));
    let modes = [Partial, Ignored, Fails, FailsHalfway, Dropped].into_iter().chain(refusals);
    cases.extend(modes.map(|mode| (mode, vec![], 2)));

    let failures = in_threads(&cases, |(mode, faults, rounds)| {
        block_on(async {
            let mut engine = engine_with(*mode, faults).await;
            let run = engine.apply(&changed(), None).await;
            let recreated = engine.emulator.journal().nodes_recreated();
            let is_right = run.errors().is_empty()
                && says(&run, "it does so 2 times")
                && holds_all_changes(&engine)
                && recreated == *rounds;
            (!is_right).then(|| format!("{mode:?} {faults:?}: {recreated}, {:?}", run.errors()))
        })
    });
    assert_eq!(failures, [""; 0]);
}

#[test]
fn a_round_that_was_spent_for_nothing_leaves_a_change_to_the_next_apply() {
    block_on(async {
        let undone = json!({"config": {"machineType": "e2-medium", "gvnic": null, "tags": null}});
        let mut engine =
            engine_with(MergedPoolUpdates::Accepted, &[Fault::overridden(undone)]).await;
        let run = engine.apply(&changed(), None).await;
        assert!(says(&run, "more often than the plan said"), "{:?}", run.errors());
        assert_eq!(engine.emulator.journal().nodes_recreated(), 2);

        assert_eq!(engine.apply(&changed(), None).await.errors(), [""; 0]);
        assert!(holds_all_changes(&engine));
    });
}
