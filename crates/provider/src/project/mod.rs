//! The types that a GKE configuration needs around its clusters.

mod client_config;
mod engine_versions;
mod identity;
mod lookup;
mod service;
mod zones;

pub use client_config::ClientConfig;
pub use engine_versions::EngineVersions;
pub use identity::ServiceIdentity;
pub use lookup::Project;
pub use service::Service;
pub use zones::Zones;

use crate::context::{Context, Result};
use gkeform_model::last_segment;
use gkeform_plugin::{Plan, PlanRequest};
use gkeform_value::{Attribute, Block, Diagnostic, Type, Value};

/// A block with the `id` that the official provider's SDK adds to every type.
fn block(description: &str) -> Block {
    let block = Block { description: description.into(), ..Block::default() };
    block.attribute("id", Attribute::optional_computed(Type::String))
}

/// Adds outputs of one type.
fn outputs(mut block: Block, ty: &Type, names: &[&str]) -> Block {
    for name in names {
        block = block.attribute(name, Attribute::computed(ty.clone()));
    }
    block
}

/// The arguments of a resource that stands for one service in one project.
fn service_block(description: &str) -> Block {
    let service = Attribute::required(Type::String)
        .describe("The API's domain, such as container.googleapis.com.");
    let project = Attribute::optional_computed(Type::String)
        .describe("The id of the project. Defaults to the provider's project.");
    block(description).attribute("service", service).attribute("project", project)
}

fn check_service(config: &Value) -> Option<Diagnostic> {
    let service = config.get("service").as_str().filter(|s| !s.contains('.') || s.contains('/'))?;
    let error = Diagnostic::error(format!("`{service}` is not a service's name"));
    Some(error.at("service").detail("Give the API's domain, such as container.googleapis.com."))
}

/// Plans a [`service_block`]: another service or project is another resource.
fn plan_service(context: &Context, request: PlanRequest, outputs: &[&str]) -> Result<Plan> {
    let PlanRequest { prior, proposed: mut state, config, private, .. } = request;
    let held = prior.get("project");
    let project = match context.project_of(&config) {
        Err(_) if !held.is_null() => held.clone(),
        Ok(Some(project)) if held.as_str().map(last_segment) == Some(&project) => held.clone(),
        project => project?.map_or(Value::Unknown, Value::from),
    };
    state.set("project", project);
    if prior.is_null() {
        outputs.iter().for_each(|output| state.set(output, Value::Unknown));
    }
    let changed = |name: &&str| !prior.is_null() && prior.get(name) != state.get(name);
    let requires_replace =
        ["project", "service"].into_iter().filter(changed).map(Into::into).collect();
    Ok(Plan { state, requires_replace, private, diagnostics: Vec::new() })
}

/// The project and service in a [`service_block`]'s plan or state.
fn project_and_service(state: &Value) -> (&str, &str) {
    let text = |name| state.get(name).as_str().unwrap_or_default();
    (last_segment(text("project")), text("service"))
}
