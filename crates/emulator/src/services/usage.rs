//! Service Usage. Every API is on until something switches it off.

use super::paging::page;
use crate::{
    apis::{LISTED_APIS, api_disabled, api_title},
    clock, ids,
    reply::{Failure, Request, Result},
    state::World,
};
use gkeform_model::{Code, json::JsonPath};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeSet, time::Duration};

/// Stands for every project that has no switch of its own.
const ANY_PROJECT: &str = "*";

#[derive(Default, Serialize, Deserialize)]
struct Switch {
    off: bool,
    /// How long the API goes on refusing once it is enabled.
    delay: Duration,
    works_from: Option<Timestamp>,
}

/// A `google.longrunning` operation that is done.
pub fn finished(name: &str, response: Value) -> Value {
    json!({"name": format!("operations/{name}"), "done": true, "response": response})
}

impl World {
    fn switch(&self, project: &str, service: &str) -> Switch {
        let stored = |project| self.resources.get(&format!("services/{project}/{service}"));
        let switch = stored(project).filter(|own| !own.is_null()).or_else(|| stored(ANY_PROJECT));
        switch.and_then(|switch| Switch::deserialize(switch).ok()).unwrap_or_default()
    }

    fn set_switch(&mut self, project: &str, service: &str, switch: &Switch) {
        self.save_resource(format!("services/{project}/{service}"), json!(switch));
    }

    pub fn require_service(&self, project: &str, service: &str) -> Result<()> {
        let switch = self.switch(project, service);
        if switch.off || switch.works_from > Some(self.now) {
            Err(api_disabled(project, service))
        } else {
            Ok(())
        }
    }

    pub fn disable_service(&mut self, project: Option<&str>, service: &str, delay: Duration) {
        if project.is_none() {
            let own = self
                .resources
                .under("services/".into())
                .filter_map(|(rest, _)| rest.split_once('/'));
            let projects: Vec<String> =
                own.filter(|(_, name)| *name == service).map(|(own, _)| own.into()).collect();
            // A project's own switch would hide the one for every project.
            for own in projects {
                self.save_resource(format!("services/{own}/{service}"), Value::Null);
            }
        }
        self.set_switch(
            project.unwrap_or(ANY_PROJECT),
            service,
            &Switch { off: true, delay, works_from: None },
        );
    }

    fn enable_service(&mut self, project: &str, service: &str) -> Result<Value> {
        if !service.contains('.') || service.contains('/') {
            let text = format!("Not found or permission denied for service(s): {service}.");
            return Err(Failure::new(Code::PermissionDenied, text));
        }
        let mut switch = self.switch(project, service);
        if switch.off {
            switch.off = false;
            switch.works_from = Some(clock::after(self.now, switch.delay));
        }
        self.set_switch(project, service, &switch);
        Ok(self.service(project, service))
    }

    fn service(&self, project: &str, service: &str) -> Value {
        let parent = format!("projects/{}", ids::project_number(project));
        json!({
            "name": format!("{parent}/services/{service}"),
            "parent": parent,
            "config": {"name": service, "title": api_title(service)},
            "state": if self.switch(project, service).off { "DISABLED" } else { "ENABLED" },
        })
    }

    pub(super) fn serve_usage(
        &mut self,
        project: &str,
        rest: &[&str],
        action: &str,
        request: &Request,
    ) -> Result<Value> {
        self.remember_project(project);
        let response = match (rest, request.verb, action) {
            ([], "GET", "") => return self.list_services(project, request),
            ([service], "GET", "") => return Ok(self.service(project, service)),
            ([service], "POST", "enable") => {
                json!({"service": self.enable_service(project, service)?})
            }
            ([], "POST", "batchEnable") => {
                let names = request.body.strs_at("serviceIds").into_iter();
                json!({"services": names.map(|name| self.enable_service(project, name)).collect::<Result<Value>>()?})
            }
            ([service], "POST", "disable") => {
                self.disable_service(Some(project), service, self.switch(project, service).delay);
                json!({"service": self.service(project, service)})
            }
            ([service], "POST", "generateServiceIdentity") => {
                let agent = match service.split('.').next().unwrap_or_default() {
                    "container" => "container-engine-robot".into(),
                    name => format!("gcp-sa-{name}"),
                };
                let email = format!(
                    "service-{}@{agent}.iam.gserviceaccount.com",
                    ids::project_number(project)
                );
                json!({"uniqueId": ids::hash(&email).to_string(), "email": email})
            }
            _ => return Err(request.not_emulated()),
        };
        Ok(finished(&format!("acat.{}", ids::uuid()), response))
    }

    fn list_services(&self, project: &str, request: &Request) -> Result<Value> {
        let switched = [project, ANY_PROJECT]
            .into_iter()
            .flat_map(|own| self.resources.under(format!("services/{own}/")));
        let names: BTreeSet<&str> = LISTED_APIS
            .iter()
            .map(|(name, _)| *name)
            .chain(switched.map(|(name, _)| name))
            .collect();
        let filter = request.parameter("filter").unwrap_or_default();
        let services = names.into_iter().map(|name| self.service(project, name));
        let wanted = |service: &Value| {
            filter.is_empty() || filter.strip_prefix("state:") == service["state"].as_str()
        };
        page(request, "services", 200, services.filter(wanted), |service| service)
    }
}
