//! IAM service accounts.

use super::paging::page;
use crate::{
    edit::JsonEdit,
    ids,
    reply::{Failure, Request, Result},
    state::{Lookup, World},
};
use gkeform_model::{Code, json::JsonPath};
use serde_json::{Value, json};

const DOMAIN: &str = ".iam.gserviceaccount.com";

fn account(project: &str, email: &str) -> Value {
    let id = format!("1{:020}", ids::hash(email));
    json!({
        "name": format!("projects/{project}/serviceAccounts/{email}"),
        "projectId": project,
        "email": email,
        "uniqueId": id,
        "oauth2ClientId": id,
        "etag": "MDEwMjE5MjA=",
    })
}

impl World {
    pub(super) fn serve_accounts(
        &mut self,
        project: &str,
        rest: &[&str],
        action: &str,
        request: &Request,
    ) -> Result<Value> {
        match (rest, request.verb) {
            ([], "POST") if action.is_empty() => self.create_account(project, &request.body),
            ([], "GET") => page(
                request,
                "accounts",
                100,
                self.resources.of_kind(project, "serviceAccounts"),
                Value::clone,
            ),
            ([email], _) => self.serve_account(project, email, action, request),
            _ => Err(request.not_emulated()),
        }
    }

    fn create_account(&mut self, project: &str, body: &Value) -> Result<Value> {
        let id = body.str_at("accountId");
        let spelling = id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if !spelling || !(6..=30).contains(&id.len()) {
            let text = format!(
                "The account ID {id:?} does not have 6 to 30 lower-case letters, digits and hyphens."
            );
            return Err(Failure::invalid(text));
        }
        let mut account = account(project, &format!("{id}@{project}{DOMAIN}"));
        if let Lookup::Seen(_) = self.resources.lookup(account.str_at("name")) {
            let text =
                format!("Service account {id} already exists within project projects/{project}.");
            return Err(Failure::new(Code::AlreadyExists, text));
        }
        for field in ["displayName", "description"] {
            account.put(field, body["serviceAccount"][field].clone());
        }
        self.save_resource(account.str_at("name").into(), account.clone());
        Ok(account)
    }

    fn serve_account(
        &mut self,
        project: &str,
        email: &str,
        action: &str,
        request: &Request,
    ) -> Result<Value> {
        let unknown = || Failure::not_found("Unknown service account");
        let (_, domain) = email.split_once('@').ok_or_else(unknown)?;
        let project = domain.strip_suffix(DOMAIN).filter(|_| project == "-").unwrap_or(project);
        let path = format!("projects/{project}/serviceAccounts/{email}");
        let mut account = match self.resources.lookup(&path) {
            Lookup::Seen(seen) => seen.clone(),
            Lookup::Unseen => account(project, email),
            Lookup::Deleted => return Err(unknown()),
        };
        match (request.verb, action) {
            ("GET", "") => return Ok(account),
            ("POST", "getIamPolicy" | "setIamPolicy") => {
                return self.serve_policy(&path, action, request);
            }
            ("POST", "enable" | "disable") => account.put("disabled", action == "disable"),
            ("PUT", "") => account.put("displayName", request.body["displayName"].clone()),
            ("PATCH", "") => {
                let mask = request.body.str_at("updateMask").replace('_', "").to_lowercase();
                for field in ["displayName", "description"]
                    .into_iter()
                    .filter(|field| mask.contains(&field.to_lowercase()))
                {
                    account.put(field, request.body["serviceAccount"][field].clone());
                }
            }
            ("DELETE", "") => {
                account = Value::Null;
                self.save_resource(format!("policies/{path}"), Value::Null);
            }
            _ => return Err(request.not_emulated()),
        }
        self.save_resource(path, account.clone());
        Ok(if matches!(request.verb, "PUT" | "PATCH") { account } else { json!({}) })
    }
}
