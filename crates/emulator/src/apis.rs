//! Google's APIs by name, and the refusal that one gives while it is switched off.

use crate::reply::Failure;
use gkeform_model::Code;
use serde_json::json;

pub const GKE: &str = "container.googleapis.com";
pub const COMPUTE: &str = "compute.googleapis.com";

/// The services that a list shows before any is enabled, with their titles.
pub const LISTED_APIS: [(&str, &str); 5] = [
    ("cloudresourcemanager.googleapis.com", "Cloud Resource Manager API"),
    (COMPUTE, "Compute Engine API"),
    (GKE, "Kubernetes Engine API"),
    ("iam.googleapis.com", "Identity and Access Management (IAM) API"),
    ("serviceusage.googleapis.com", "Service Usage API"),
];

pub fn api_title(service: &str) -> &str {
    LISTED_APIS.iter().find(|(name, _)| *name == service).map_or(service, |(_, title)| title)
}

/// The answer of an API that is off, or was only just switched on.
pub fn api_disabled(project: &str, service: &str) -> Failure {
    let text = format!(
        "{} has not been used in project {project} before or it is disabled. Enable it by visiting \
         https://console.developers.google.com/apis/api/{service}/overview?project={project} then \
         retry. If you enabled this API recently, wait a few minutes for the action to propagate \
         to our systems and retry.",
        api_title(service)
    );
    let metadata = json!({
        "service": service, "serviceTitle": api_title(service),
        "consumer": format!("projects/{project}"), "containerInfo": project,
    });
    Failure::new(Code::PermissionDenied, text)
        .because("usageLimits", "accessNotConfigured")
        .with_info(
            json!({"reason": "SERVICE_DISABLED", "domain": "googleapis.com", "metadata": metadata}),
        )
}
