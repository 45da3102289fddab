//! A change whose reply never comes is made once, and nobody else's is taken for it.

use crate::support::*;
use gkeform_client::{Budget, Client, Error, Mutation, Tried, Tries};
use gkeform_emulator::{Command, FaultKind, Speed};
use gkeform_model::{Code, Target};
use serde_json::json;
use tokio_util::sync::CancellationToken;

#[tokio::test]
async fn each_kind_of_change_is_made_once_whether_or_not_it_has_finished() {
    let (cluster, pool) = (Target::Cluster(name("a")), Target::Pool(name("a").pool("extra")));
    let changes = [
        (create_cluster("a"), "clusters.create", "CREATE_CLUSTER"),
        (create_pool("a", "extra"), "nodePools.create", "CREATE_NODE_POOL"),
        (Mutation::delete(pool), "nodePools.delete", "DELETE_NODE_POOL"),
        (Mutation::delete(cluster), "clusters.delete", "DELETE_CLUSTER"),
        // The first cluster's operations are still listed, and are not this one's.
        (create_cluster("a"), "clusters.create", "CREATE_CLUSTER"),
    ];
    for speed in [Speed::Instant, Speed::Factor(2000.0)] {
        let cloud = Cloud::with_clusters(&[]).await;
        cloud.control(Command::Speed(speed));
        for (change, method, kind) in changes.clone() {
            cloud.control(Command::ClearJournal);
            cloud.fail_once(FaultKind::LostResponse, method);
            cloud.client.run(change, &applying()).await.unwrap();
            assert_eq!(cloud.operations(), [kind], "{method} at {speed:?}");
            assert!(cloud.emulator.journal().operations[0].done, "{method}");
            assert_eq!(cloud.requests("operations.list"), 0);
        }
    }
}

#[tokio::test]
async fn a_cluster_that_was_there_before_is_never_adopted() {
    let cloud = Cloud::with_clusters(&["a"]).await;
    for kind in [FaultKind::LostResponse, FaultKind::Unavailable] {
        cloud.fail_once(kind, "clusters.create");
        let error = cloud.client.start(create_cluster("a"), &applying()).await.unwrap_err();
        assert_eq!(error.api().map(|error| error.code), Some(Code::AlreadyExists), "{error}");
    }
}

#[tokio::test]
async fn a_cluster_that_takes_the_name_meanwhile_is_not_adopted() {
    let twin = json!({"name": "a", "initialNodeCount": 1, "status": "RUNNING"});
    let larger = json!({"name": "a", "initialNodeCount": 2, "status": "RUNNING"});
    let (free, silence) = (refusal(404, "NOT_FOUND", "Not found"), (502, json!("Bad gateway")));
    let failure = refusal(503, "UNAVAILABLE", "Try again");
    let taken = refusal(409, "ALREADY_EXISTS", "Already exists");
    for (answers, reason) in [
        (vec![silence.clone(), (200, larger)], "`initialNodeCount` is not what was sent"),
        (vec![failure, (200, twin.clone())], "the request had failed"),
        (vec![silence.clone(), free.clone(), (200, twin)], "not there right after"),
        (vec![silence, free.clone(), free.clone(), taken], "not there right after"),
    ] {
        let script = Script::answering([vec![free.clone()], answers].concat()).await;
        let error = script.client().start(create_cluster("a"), &applying()).await.unwrap_err();
        assert!(matches!(error, Error::Unclaimed { .. }), "{error}");
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[tokio::test]
async fn a_delete_is_not_repeated_on_a_newcomer() {
    let cluster = |id| (200, json!({"name": "a", "id": id, "status": "RUNNING"}));
    let script = Script::answering(vec![cluster("ours"), (502, json!("")), cluster("new")]).await;
    let delete = Mutation::delete(Target::Cluster(name("a")));
    script.client().run(delete, &applying()).await.unwrap();
    assert_eq!(script.seen().iter().filter(|seen| seen.method == "DELETE").count(), 1);
}

#[tokio::test]
async fn no_operation_is_taken_for_that_of_an_unanswered_update() {
    let cloud = Cloud::with_clusters(&["a"]).await;
    let labels = json!({"resourceLabels": {"team": "a"}, "labelFingerprint": "a9dc16a7"});
    let change = Mutation::call(Target::Cluster(name("a")), "setResourceLabels", labels);
    cloud.fail_once(FaultKind::LostResponse, "setResourceLabels");
    let budget = applying();
    let tried = Tries::new(&cloud.client, &budget).update(change.clone()).await.unwrap();
    assert!(matches!(tried, Tried::Unanswered), "{tried:?}");

    // An operation has just run, and it is not that of this request, which GKE refuses.
    cloud.fail_once(FaultKind::Unavailable, "setResourceLabels");
    let error = cloud.client.run(change, &budget).await.unwrap_err();
    assert!(matches!(error, Error::Unconfirmed { .. }), "{error}");
}

#[tokio::test]
async fn a_stop_after_a_lost_reply_admits_the_doubt() {
    let stop = CancellationToken::new();
    let budget = Budget::patient(LONG, stop.clone());
    let script = Script::new(move |_, _| {
        stop.cancel();
        (502, json!("<html>Bad gateway</html>"))
    })
    .await;
    let error =
        Client::new(config(&script.url)).start(update_cluster("a"), &budget).await.unwrap_err();
    assert!(matches!(error, Error::Unconfirmed { .. }), "{error}");
}
