//! Wrong, missing and malformed replies.

use crate::support::*;
use futures_util::future::join_all;
use gkeform_client::{Budget, Client, Error, Mutation};
use gkeform_model::Target;
use proptest::strategy::{Strategy, ValueTree};
use proptest::{collection, prelude::*, sample::select, test_runner::TestRunner};
use serde_json::{Value, json};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

#[tokio::test]
async fn only_googles_own_word_means_that_a_cluster_is_gone() {
    for answer in [
        (404, json!("<html>Not Found</html>")),
        (200, json!("<html>Sign in</html>")),
        (200, json!({})),
        (302, json!("")),
        refusal(403, "PERMISSION_DENIED", "Denied, or it may not exist"),
    ] {
        let script = Script::answering(vec![answer.clone()]).await;
        let read = script.client().cluster(&name("a"), &planning()).await;
        assert!(read.is_err_and(|error| error.hint().is_some()), "{answer:?}");
    }
}

#[tokio::test]
async fn a_failure_is_shared_but_not_remembered_and_a_brief_fault_is_ridden_out() {
    let denied = refusal(403, "PERMISSION_DENIED", "no");
    let script = Script::answering(vec![denied, (502, json!("proxy")), a_cluster()]).await;
    let client = script.client();
    let (a, budget) = (name("a"), planning());
    let together = join_all((0..10).map(|_| client.cluster(&a, &budget))).await;
    assert!(together.iter().all(Result::is_err));
    assert!(client.cluster(&name("a"), &planning()).await.unwrap().is_some());
}

#[tokio::test]
async fn an_endpoint_that_never_answered_is_not_retried_until_the_deadline() {
    // Bound and not listening, so the port is ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let server = format!("http://{}", socket.local_addr().unwrap());
    let error =
        Client::new(config(&server)).start(update_cluster("a"), &applying()).await.unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot reach {server}")), "{error}");
    assert!(error.hint().unwrap().contains("custom_endpoint"));
}

#[tokio::test]
async fn a_name_cannot_reach_another_resource() {
    let script = Script::answering(vec![a_cluster()]).await;
    for cluster in ["a/nodePools/b", "..", ""] {
        let delete = Mutation::delete(Target::Cluster(name(cluster)));
        let error = script.client().start(delete, &applying()).await.unwrap_err();
        assert!(matches!(error, Error::Invalid { .. }), "{cluster}");
    }
    assert!(script.seen().is_empty());
}

fn any_answer() -> impl Strategy<Value = Answer> {
    let keys = "name status error message code statusMessage operations targetLink operationType \
                startTime items nextPageToken targetSize details reason done services clusters";
    let texts = vec![
        "",
        "DONE",
        "NOT_FOUND",
        "..",
        "é/\n",
        "running incompatible operation operation-",
        "projects/1/zones/z/clusters/a",
        "9999-12-31T23:59:59Z",
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        select(texts).prop_map(Value::from),
    ];
    let body = leaf.prop_recursive(3, 60, 12, move |inner| {
        let member = (select(keys.split(' ').collect::<Vec<_>>()), inner.clone());
        prop_oneof![
            1 => collection::vec(inner, 0..3).prop_map(Value::from),
            4 => collection::vec(member, 0..12).prop_map(Value::from_iter),
        ]
    });
    (select(vec![200, 200, 200, 201, 400, 401, 404, 409, 429, 503]), body)
}

#[tokio::test]
async fn no_sequence_of_replies_causes_a_panic_or_a_hang() {
    let mut runner = TestRunner::deterministic();
    let trials = (0..100).map(|_| {
        let mut answers =
            collection::vec(any_answer(), 1..12).new_tree(&mut runner).unwrap().current();
        // The look that follows a lost reply has its own budget, and this answer ends it early.
        answers.push(refusal(403, "PERMISSION_DENIED", "enough"));
        async {
            let client = Script::answering(answers).await.client();
            let budget = Budget::patient(Duration::from_secs(1), CancellationToken::new());
            let (a, group) = (name("a"), ["projects/p/zones/z/instanceGroupManagers/g"]);
            let results = tokio::join!(
                client.run(create_cluster("a"), &budget),
                client.run(Mutation::delete(Target::Cluster(name("b"))), &budget),
                client.cluster(&a, &budget),
                client.groups(&group, &budget),
                client.enable_service("p", "s", &budget),
            );
            assert!(results.2.ok().flatten().is_none_or(|cluster| cluster["name"].is_string()));
        }
    });
    tokio::time::timeout(LONG, join_all(trials)).await.expect("every call should end");
}
