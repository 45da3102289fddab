//! Runs the rules on a cluster or a pool as it is to be.

use super::context::Context;
use crate::{
    change_set::Finding,
    findings::{Checked, locate_finding},
};
use gkeform_model::{api, json::UNKNOWN};
use gkeform_rules::{Input, check_cluster, check_pool, check_service};
use serde_json::{Value as Json, json};

/// The rules' findings on the way from `held`, which is `None` for a create, to `wanted`.
pub fn check(cx: &Context, checked: &Checked, held: Option<&Json>, wanted: &Json) -> Vec<Finding> {
    let Some(service) = cx.facts.service else { return Vec::new() };
    let location = cx.site.location.as_deref().unwrap_or(UNKNOWN);
    let input = Input { location, wanted, held, now: service.now };
    let (mut found, message) = match checked {
        Checked::Cluster(_) => (check_cluster(input), &api::CLUSTER),
        Checked::Pool => (check_pool(input, cx.facts.cluster), &api::NODE_POOL),
    };
    let service = json!({
        "project": cx.site.project,
        "apiVersion": service.api_version,
        "serverConfig": service.server_config,
    });
    found.extend(check_service(message, input, &service));
    found.iter().map(|finding| locate_finding(finding, checked)).collect()
}
