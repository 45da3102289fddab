//! `google_project_service`: an API that is switched on.

use super::{check_service, plan_service, project_and_service, service_block};
use crate::settings::{DELETION_POLICIES, one_of};
use crate::{
    context::{Context, Result},
    timeouts::Timeouts,
    types::{Resource, failure},
};
use gkeform_client::{Budget, Client, Error};
use gkeform_model::json::JsonPath;
use gkeform_plugin::{ApplyRequest, Outcome, Plan, PlanRequest, Stored, async_trait};
use gkeform_value::{Attribute, Diagnostic, Schema, Type, Value};
use std::sync::LazyLock;

const TIMEOUTS: Timeouts =
    Timeouts(&[("create", 20), ("read", 10), ("update", 20), ("delete", 20)]);

const FLAGS: [(&str, &str); 3] = [
    ("disable_on_destroy", "Switch the API off when this resource is destroyed."),
    (
        "disable_dependent_services",
        "When the API is switched off, also switch off the APIs that depend on it.",
    ),
    (
        "check_if_service_has_usage_on_destroy",
        "Refuse to switch the API off if it was used in the last 30 days.",
    ),
];

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let policy = Attribute::optional_computed(Type::String).describe(
        "DELETE allows a destroy, PREVENT refuses it, and ABANDON always leaves the API on.",
    );
    let mut block = service_block("Switches an API on in a project.")
        .attribute("deletion_policy", policy)
        .block("timeouts", TIMEOUTS.block());
    for (name, text) in FLAGS {
        block = block.attribute(name, Attribute::optional(Type::Bool).describe(text));
    }
    block.into()
});

pub struct Service;

#[async_trait]
impl Resource for Service {
    fn name(&self) -> &'static str {
        "google_project_service"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn validate(&self, _: &Context, config: &Value) -> Vec<Diagnostic> {
        let policy = one_of(config, "deletion_policy", DELETION_POLICIES);
        check_service(config).into_iter().chain(policy).chain(TIMEOUTS.validate(config)).collect()
    }

    async fn plan(&self, context: &Context, request: PlanRequest) -> Result<Plan> {
        let (prior, inherits) =
            (request.prior.clone(), request.config.get("deletion_policy").is_null());
        let mut plan = plan_service(context, request, &["id"])?;
        if inherits {
            plan.state.set("deletion_policy", context.deletion_policy.clone());
        }
        // Unset and false mean the same, and the official provider stores either.
        for (flag, _) in FLAGS {
            let is_off =
                |state: &Value| matches!(state.get(flag), Value::Null | Value::Bool(false));
            if !prior.is_null() && is_off(&prior) && is_off(&plan.state) {
                plan.state.set(flag, prior.get(flag).clone());
            }
        }
        if !plan.requires_replace.is_empty() {
            plan.diagnostics.extend(prevented(&prior));
        }
        Ok(plan)
    }

    async fn plan_destroy(&self, _: &Context, stored: &Stored) -> Vec<Diagnostic> {
        prevented(&stored.state).into_iter().collect()
    }

    async fn create(&self, context: &Context, request: ApplyRequest) -> Result<Outcome> {
        let (client, state) = (context.client()?, request.planned);
        let budget = TIMEOUTS.budget(context, &state, "create");
        let (project, service) = project_and_service(&state);
        let failed = |error| failure(format_args!("enable {service} in {project}"), &error);
        // An API that is already on is not enabled again, so that a user who lacks the permission
        // to enable APIs can still declare it.
        if !client.enabled_services(project, &budget).await.map_err(failed)?.contains(service) {
            client.enable_service(project, service, &budget).await.map_err(failed)?;
        }
        let id = format!("{project}/{service}");
        Ok(state.with("id", id).into())
    }

    async fn read(&self, context: &Context, mut stored: Stored) -> Result<Outcome> {
        let budget = TIMEOUTS.budget(context, &stored.state, "read");
        let (project, service) = project_and_service(&stored.state);
        match is_enabled(context.client()?, project, service, &budget).await {
            Ok(true) => {}
            Ok(false) => return Ok(Value::Null.into()),
            Err(error) if error.is_not_found() => return Ok(Value::Null.into()),
            Err(error) => return Err(failure(format_args!("list the APIs of {project}"), &error)),
        }
        if stored.state.get("deletion_policy").as_nonempty_str().is_none() {
            stored.state.set("deletion_policy", context.deletion_policy.clone());
        }
        Ok(stored.into())
    }

    async fn update(&self, _: &Context, request: ApplyRequest) -> Result<Outcome> {
        Ok(Stored { state: request.planned, private: request.private }.into())
    }

    async fn delete(&self, context: &Context, Stored { state, .. }: Stored) -> Result<Outcome> {
        prevented(&state).map_or(Ok(()), Err)?;
        let [disable, dependents, check_usage] = FLAGS.map(|(flag, _)| state.get(flag).is_true());
        if !disable || state.get("deletion_policy").as_str() == Some("ABANDON") {
            return Ok(Value::Null.into());
        }
        let budget = TIMEOUTS.budget(context, &state, "delete");
        let (project, service) = project_and_service(&state);
        let client = context.client()?;
        let failed = |error| failure(format_args!("disable {service} in {project}"), &error);
        match client.disable_service(project, service, dependents, check_usage, &budget).await {
            Ok(()) => Ok(Value::Null.into()),
            // A 404 is a success only if a read finds the API off, or the project gone.
            Err(refusal) if refusal.is_not_found() => {
                match is_enabled(client, project, service, &budget).await {
                    Ok(true) => Err(failed(refusal)),
                    Err(error) if !error.is_not_found() => Err(failed(error)),
                    _ => Ok(Value::Null.into()),
                }
            }
            Err(error) => Err(failed(error)),
        }
    }

    async fn import(&self, _: &Context, id: &str) -> Result<Outcome> {
        match id.split('/').collect::<Vec<_>>()[..] {
            [project, service] if !project.is_empty() && !service.is_empty() => Ok(Value::Null
                .with("id", id)
                .with("project", project)
                .with("service", service)
                .into()),
            _ => Err(Diagnostic::error(format!("`{id}` is not the id of a project's service"))
                .detail("Write PROJECT/SERVICE, such as my-project/container.googleapis.com.")),
        }
    }
}

/// A project that is being deleted still exists, but has no APIs and refuses to list them.
async fn is_enabled(
    client: &Client,
    project: &str,
    service: &str,
    budget: &Budget,
) -> Result<bool, Error> {
    let refusal = match client.enabled_services(project, budget).await {
        Err(refusal @ Error::Api(_)) => refusal,
        listed => return Ok(listed?.contains(service)),
    };
    match client.project(project, budget).await {
        Ok(project) if project.str_at("lifecycleState") == "DELETE_REQUESTED" => Ok(false),
        _ => Err(refusal),
    }
}

fn prevented(state: &Value) -> Option<Diagnostic> {
    (state.get("deletion_policy").as_str() == Some("PREVENT")).then(|| {
        Diagnostic::error(format!("{} is protected", project_and_service(state).1))
            .at("deletion_policy")
            .detail(
                "Its `deletion_policy` is PREVENT. To destroy or replace it, first apply \
                 `deletion_policy = \"DELETE\"`.",
            )
    })
}
