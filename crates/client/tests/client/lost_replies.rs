//! A change whose reply never comes is made once, and nobody else's is taken for it.

use crate::support::*;
use gkeform_client::{Budget, Client, Error, Mutation};
use gkeform_emulator::{Command, FaultKind, Speed};
use gkeform_model::{Code, Target};
use serde_json::json;
use tokio_util::sync::CancellationToken;

#[tokio::test]
async fn each_kind_of_change_is_made_once_whether_or_not_it_has_finished() {
    let (cluster, pool) = (Target::Cluster(name("a")), Target::Pool(name("a").pool("extra")));
    let labels = json!({"resourceLabels": {"team": "a"}, "labelFingerprint": "a9dc16a7"});
    let changes = [
        (create_cluster("a"), "clusters.create", "CREATE_CLUSTER"),
        (create_pool("a", "extra"), "nodePools.create", "CREATE_NODE_POOL"),
        (
            Mutation::call(cluster.clone(), "setResourceLabels", labels),
            "setResourceLabels",
            "UPDATE_CLUSTER",
        ),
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
            let started = cloud.client.start(change, &applying()).await.unwrap();
            let named = started.name().to_owned();
            cloud.client.wait(started, &applying()).await.unwrap();
            assert_eq!(cloud.operations(), [kind], "{method} at {speed:?}");
            let made = cloud.emulator.journal().operations.remove(0);
            assert!(made.done && (named == made.name || kind.starts_with("DELETE")), "{method}");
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
async fn a_different_cluster_that_takes_the_name_meanwhile_is_not_adopted() {
    let link = "projects/1/locations/us-central1/clusters/a";
    let script = Script::new(move |request, count| match (count, request.method.as_str()) {
        (0, _) => refusal(404, "NOT_FOUND", "Not found"),
        (1, _) => refusal(503, "UNAVAILABLE", "Try again"),
        (_, "POST") => refusal(409, "ALREADY_EXISTS", "Already exists"),
        _ => (200, json!({"name": "a", "description": "theirs",
            "operations": [{"name": "theirs", "operationType": "CREATE_CLUSTER", "targetLink": link}]})),
    })
    .await;
    let error = script.client().start(create_cluster("a"), &applying()).await.unwrap_err();
    assert_eq!(error.api().map(|error| error.code), Some(Code::AlreadyExists), "{error}");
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
