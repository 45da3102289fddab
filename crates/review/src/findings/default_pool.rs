//! A change to a cluster's own `node_config`, when the default pool that it describes is gone.

use crate::{checks, implicit::is_before_version_6, report::Finding, resource::Resource, words};
use gkeform_gke::{
    Kind, POOL, Sender,
    common::{DEFAULT_POOL, name_of, skips_pools},
};
use gkeform_mapping::differences;
use gkeform_value::{Path, plan::Action};
use std::slice;

const IMAGE: &str = "node_config.image_type";

const FIX: &str =
    "Set `node_config` on each pool. In the cluster, leave it out or add it to `ignore_changes`.";

pub fn find(resource: &Resource) -> Option<Finding> {
    let (before, after) = (&resource.before, &resource.after);
    if resource.sender == Sender::Ours
        || resource.kind == Kind::Pool
        || resource.action() != Action::Update
        || skips_pools(before)
        || before.get("node_pool").items().iter().any(|pool| name_of(pool) == DEFAULT_POOL)
    {
        return None;
    }
    let changes = differences(slice::from_ref(POOL.argument("node_config")?), before, after);
    let changes_image = changes.iter().any(|change| change.argument.path == IMAGE);
    // A plan does not tell the early releases of version 6 from the later ones.
    if changes_image && before.get("node_pool").items().len() == 1 {
        let why = "The cluster has no pool named `default-pool`. Old releases of the official provider \
            then give the image to its only pool, which recreates the nodes. With newer ones the apply fails.";
        let finding =
            Finding::new(&checks::CANNOT_TELL, format!("the effect of changing `{IMAGE}`"));
        let path = words::path_of(IMAGE, &Path::root());
        return Some(finding.at(resource.address(), &path).detail(why).detail(FIX));
    }
    // Before version 6, most changes to the block are never sent.
    let sent = changes.iter().find(|change| {
        change.after.is_wholly_known()
            && (change.argument.path == IMAGE || !is_before_version_6(before))
    })?;
    let name = &sent.argument.path;
    let message = format!("`{name}` changes, and the cluster has no pool named `default-pool`");
    let finding = Finding::new(&checks::PROVIDER_REFUSES, message);
    Some(finding.at(resource.address(), &words::path_of(name, &Path::root())).detail(FIX))
}
