//! Shared reads: few requests, and nothing stale.

use crate::support::*;
use futures_util::future::try_join_all;
use gkeform_client::Mutation;
use gkeform_model::{Target, json::JsonPath};
use serde_json::json;

#[tokio::test]
async fn many_readers_share_one_request_until_a_write() {
    let cloud = Cloud::with_clusters(&["a"]).await;
    let (a, budget, before) = (name("a"), applying(), cloud.requests("clusters.get"));
    try_join_all((0..600).map(|_| cloud.client.cluster(&a, &budget))).await.unwrap();
    assert_eq!(cloud.requests("clusters.get") - before, 1);

    cloud.client.run(create_pool("a", "second"), &budget).await.unwrap();
    let cluster = cloud.client.cluster(&a, &budget).await.unwrap().unwrap();
    assert_eq!(cluster.list_at("nodePools").len(), 2);
    assert_eq!(cloud.client.cluster(&name("other"), &budget).await.unwrap(), None);
    assert_eq!(cloud.client.clusters_named("project-a", "a", &budget).await.unwrap().len(), 1);
}

#[tokio::test]
async fn group_sizes_take_one_listing_a_zone_and_follow_a_resize() {
    let cloud = Cloud::with_clusters(&["a"]).await;
    let (pool, budget) = (name("a").pool("default-pool"), applying());
    let read = cloud.client.pool(&pool, &budget).await.unwrap().unwrap();
    let mut urls = read.strs_at("instanceGroupUrls");
    let gone = format!("{}-gone", urls[0]);
    urls.push(&gone);
    let sizes = async || {
        let groups = cloud.client.groups(&urls, &budget).await.unwrap();
        groups.values().map(|group| group.size).collect::<Vec<_>>()
    };
    assert_eq!([sizes().await, sizes().await], [[1, 1, 1]; 2]);
    assert_eq!(cloud.requests("compute GET instanceGroupManagers"), 3);

    let resize = Mutation::call(Target::Pool(pool.clone()), "setSize", json!({"nodeCount": 2}));
    cloud.client.run(resize, &budget).await.unwrap();
    assert_eq!(sizes().await, [2, 2, 2]);
    let direct = cloud.client.fresh_groups(&urls, &budget).await.unwrap();
    assert_eq!(direct, cloud.client.groups(&urls, &budget).await.unwrap());
    assert!(direct[urls[0]].instance_group.contains("/instanceGroups/"));
}

#[tokio::test]
async fn listings_are_read_to_their_last_page() {
    let page = |zone, token| (200, json!({"items": [{"name": zone}], "nextPageToken": token}));
    let script = Script::answering(vec![page("a", "t&1"), page("b", "")]).await;
    let zones = script.client().zones("p", &planning()).await.unwrap();
    assert_eq!(*zones, json!([{"name": "a"}, {"name": "b"}]));
    assert_eq!(script.seen()[1].uri.query(), Some("pageToken=t%261"));

    let endless = Script::answering(vec![page("a", "same")]).await;
    let error = endless.client().zones("p", &planning()).await.unwrap_err();
    assert!(error.to_string().contains("pages repeat"), "{error}");
}
