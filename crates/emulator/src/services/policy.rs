//! IAM policies of projects and service accounts. They are kept, and not enforced.

use crate::{
    edit::JsonEdit,
    ids,
    reply::{Failure, Request, Result},
    state::World,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use gkeform_model::{Code, json::JsonPath};
use serde_json::{Value, json};

impl World {
    pub(super) fn serve_policy(
        &mut self,
        resource: &str,
        action: &str,
        request: &Request,
    ) -> Result<Value> {
        let path = format!("policies/{resource}");
        let held = self.resources.get(&path).filter(|policy| policy.is_object()).cloned();
        let held = held.unwrap_or_else(|| json!({"version": 1, "etag": "ACAB"}));
        match action {
            "getIamPolicy" => Ok(held),
            "setIamPolicy" => {
                let sent = &request.body["policy"];
                if sent.has("etag") && sent["etag"] != held["etag"] {
                    let text = "There were concurrent policy changes. Please retry the whole \
                                read-modify-write with exponential backoff.";
                    return Err(Failure::new(Code::Aborted, text));
                }
                let mut bindings = sent.list_at("bindings").to_vec();
                bindings.retain(|binding| !binding.list_at("members").is_empty());
                let mut members = bindings.iter().flat_map(|binding| binding.strs_at("members"));
                if let Some(member) =
                    members.find(|member| !member.contains(':') && !member.starts_with("all"))
                {
                    return Err(Failure::invalid(format!(
                        "The member {member} is of an unknown type."
                    )));
                }
                let conditional = bindings.iter().any(|binding| binding.has("condition"));
                let etag = STANDARD.encode(ids::random_hex(8));
                let mut policy = json!({"version": if conditional { 3 } else { 1 }, "etag": etag});
                policy.put("bindings", bindings);
                policy.put("auditConfigs", sent["auditConfigs"].clone());
                self.save_resource(path, policy.clone());
                Ok(policy)
            }
            _ => Err(request.not_emulated()),
        }
    }
}
