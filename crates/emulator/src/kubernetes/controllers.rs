//! The two jobs of a controller manager that configurations cannot do without.

use super::{nodes, plane::Plane, setup::PlaneSetup};
use crate::error::AnyError;
use gkeform_model::json::JsonPath;
use reqwest::Method;
use serde_json::{Value, json};

pub async fn reconcile(setup: &PlaneSetup, plane: &mut Plane) -> Result<(), AnyError> {
    if let Some((etag, wanted)) = nodes_if_changed(setup, &plane.synced) {
        follow_pools(plane, wanted).await?;
        plane.synced = etag;
    }
    let ending = "/api/v1/namespaces?fieldSelector=status.phase=Terminating";
    for namespace in plane.call(Method::GET, ending, None).await?.list_at("items") {
        // It may have gone meanwhile. If not, it is listed again in the next round.
        let _ = finish_namespace(plane, namespace.clone()).await;
    }
    Ok(())
}

/// The cluster's etag and its nodes, unless the etag is still `synced`.
fn nodes_if_changed(setup: &PlaneSetup, synced: &str) -> Option<(String, nodes::ByName)> {
    let shared = setup.shared.upgrade()?;
    let world = shared.lock();
    let cluster = world.clusters.get(&setup.name)?;
    let etag = cluster.body.str_at("etag");
    if etag == synced {
        return None;
    }
    Some((etag.to_owned(), nodes::of(&world, cluster)))
}

async fn follow_pools(plane: &Plane, mut wanted: nodes::ByName) -> Result<(), AnyError> {
    let ours = format!("/api/v1/nodes?labelSelector={}", nodes::POOL_LABEL);
    for node in plane.call(Method::GET, &ours, None).await?.list_at("items") {
        let name = node.str_at("metadata.name");
        if wanted.get(name).is_some_and(|wanted| nodes::revision(wanted) == nodes::revision(node)) {
            wanted.remove(name);
        } else {
            plane.call(Method::DELETE, &format!("/api/v1/nodes/{name}"), None).await?;
        }
    }
    for node in wanted.values() {
        plane.call(Method::POST, "/api/v1/nodes", Some(node)).await?;
    }
    Ok(())
}

/// Empties a deleted namespace and lets it go. Without this, a destroy would wait for ever.
async fn finish_namespace(plane: &Plane, mut namespace: Value) -> Result<(), AnyError> {
    let name = namespace.str_at("metadata.name").to_owned();
    let groups = plane.call(Method::GET, "/apis", None).await?;
    let roots = groups
        .list_at("groups")
        .iter()
        .map(|group| format!("/apis/{}", group.str_at("preferredVersion.groupVersion")));
    for root in roots.chain(["/api/v1".into()]).collect::<Vec<_>>() {
        // An aggregated API has no server here, and so holds nothing.
        let kinds = plane.call(Method::GET, &root, None).await.unwrap_or_default();
        for kind in kinds.list_at("resources") {
            if kind.is_true("namespaced") && kind.strs_at("verbs").contains(&"deletecollection") {
                plane
                    .call(
                        Method::DELETE,
                        &format!("{root}/namespaces/{name}/{}", kind.str_at("name")),
                        None,
                    )
                    .await?;
            }
        }
    }
    namespace["spec"] = json!({"finalizers": []});
    plane
        .call(Method::PUT, &format!("/api/v1/namespaces/{name}/finalize"), Some(&namespace))
        .await
        .map(drop)
}
