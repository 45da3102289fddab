//! `google_project_service_identity`: the account that a Google service uses in a project.

use super::{check_service, outputs, plan_service, project_and_service, service_block};
use crate::{
    context::{Context, Result},
    timeouts::Timeouts,
    types::{Resource, failure},
};
use gkeform_model::json::JsonPath;
use gkeform_plugin::{ApplyRequest, Outcome, Plan, PlanRequest, Stored, async_trait};
use gkeform_value::{Diagnostic, Schema, Type, Value};
use std::sync::LazyLock;

const TIMEOUTS: Timeouts = Timeouts(&[("create", 20), ("read", 10), ("delete", 20)]);

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let block = service_block(
        "Creates the service agent of a Google service in a project, unless it exists.",
    );
    outputs(block, &Type::String, &["email", "member"]).block("timeouts", TIMEOUTS.block()).into()
});

/// Google offers no way to read or delete such an account, so only `create` makes a request.
pub struct ServiceIdentity;

#[async_trait]
impl Resource for ServiceIdentity {
    fn name(&self) -> &'static str {
        "google_project_service_identity"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn validate(&self, _: &Context, config: &Value) -> Vec<Diagnostic> {
        check_service(config).into_iter().chain(TIMEOUTS.validate(config)).collect()
    }

    async fn plan(&self, context: &Context, request: PlanRequest) -> Result<Plan> {
        plan_service(context, request, &["id", "email", "member"])
    }

    async fn create(&self, context: &Context, request: ApplyRequest) -> Result<Outcome> {
        let state = request.planned;
        let budget = TIMEOUTS.budget(context, &state, "create");
        let (project, service) = project_and_service(&state);
        let identity = (context.client()?.service_identity(project, service, &budget).await)
            .map_err(|error| {
                failure(format_args!("create the service agent of {service}"), &error)
            })?;
        let id = format!("projects/{project}/services/{service}");
        let email = identity.at("email").as_str();
        let member = email.map(|email| format!("serviceAccount:{email}"));
        Ok(state.with("id", id).with("email", email).with("member", member).into())
    }

    async fn read(&self, _: &Context, stored: Stored) -> Result<Outcome> {
        Ok(stored.into())
    }

    async fn update(&self, _: &Context, request: ApplyRequest) -> Result<Outcome> {
        Ok(request.planned.into())
    }

    async fn delete(&self, _: &Context, _: Stored) -> Result<Outcome> {
        Ok(Value::Null.into())
    }

    async fn import(&self, _: &Context, _: &str) -> Result<Outcome> {
        Err(Diagnostic::error("A service identity needs no import").detail(
            "Apply the resource instead. If the account exists, Google returns it unchanged.",
        ))
    }
}
