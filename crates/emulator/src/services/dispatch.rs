//! Takes each request that is not for GKE to its service.

use super::{compute, usage};
use crate::{
    ids,
    reply::{Failure, Request, RequestLabel, Result},
    state::World,
};
use serde_json::{Value, json};

/// A path's segments and its custom verb: `/v1/projects/p:getIamPolicy` has `getIamPolicy`.
fn split(path: &str) -> (Vec<&str>, &str) {
    let is_verb = |(_, verb): &(&str, &str)| {
        verb.bytes().all(|byte| byte.is_ascii_alphabetic()) && !path.ends_with(':')
    };
    let (path, verb) = path.rsplit_once(':').filter(is_verb).unwrap_or((path, ""));
    (path.split('/').filter(|segment| !segment.is_empty()).collect(), verb)
}

/// What the journal calls a request, such as `compute GET instanceGroupManagers`.
pub fn method_name(verb: &str, path: &str) -> String {
    let (segments, _) = split(path);
    let (service, collection) = match segments[..] {
        ["compute", _, "projects", _, ref rest @ ..] => ("compute", compute::collection_in(rest)),
        [_, "projects", _, "services", ..] | [_, "operations", ..] => ("serviceusage", "services"),
        [_, "projects", _, "serviceAccounts", ..] => ("iam", "serviceAccounts"),
        [_, "projects", _] | [_, "projects", _, "billingInfo"] => ("resourcemanager", "projects"),
        _ => return "other".into(),
    };
    format!("{service} {verb} {collection}")
}

impl World {
    pub fn serve_other(&mut self, request: &Request, label: &RequestLabel) -> Result<Value> {
        if !request.body.is_object() && !request.body.is_null() {
            return Err(Failure::malformed(
                "Invalid JSON payload received. Root element must be a message.",
            ));
        }
        let (segments, action) = split(request.path);
        match segments[..] {
            ["compute", "v1" | "beta", "projects", project, ref rest @ ..] => {
                self.serve_compute(&self.project_id(project), rest, request, label)
            }
            ["v1" | "v1beta1", "operations", name] if request.verb == "GET" => {
                Ok(usage::finished(name, json!({})))
            }
            ["v1" | "v1beta1", "projects", project, ref rest @ ..] => {
                let project = self.project_id(project);
                match (rest, request.verb, action) {
                    (["services", rest @ ..], ..) => {
                        self.serve_usage(&project, rest, action, request)
                    }
                    (["serviceAccounts", rest @ ..], ..) => {
                        self.serve_accounts(&project, rest, action, request)
                    }
                    ([], "GET", "") => Ok(self.project(&project)),
                    ([], "POST", _) => {
                        self.serve_policy(&format!("projects/{project}"), action, request)
                    }
                    (["billingInfo"], "GET", "") => Ok(json!({
                        "name": format!("projects/{project}/billingInfo"),
                        "projectId": project,
                        "billingAccountName": "billingAccounts/000000-000000-000000",
                        "billingEnabled": true,
                    })),
                    _ => Err(request.not_emulated()),
                }
            }
            _ => Err(request.not_emulated()),
        }
    }

    /// Any project exists.
    fn project(&mut self, project: &str) -> Value {
        self.remember_project(project);
        json!({
            "projectId": project,
            "projectNumber": ids::project_number(project).to_string(),
            "name": project,
            "lifecycleState": "ACTIVE",
            "createTime": self.clock.started,
        })
    }
}
