//! `google_project`: a project's number, parent, labels and billing account.

use super::{block, outputs};
use crate::{
    context::{Context, Result, known},
    types::{DataSource, failure},
};
use gkeform_client::Error;
use gkeform_model::{json::JsonPath, last_segment};
use gkeform_plugin::{Outcome, async_trait};
use gkeform_value::{Attribute, Diagnostic, Schema, Type, Value};
use std::sync::LazyLock;

const LABELS: [&str; 3] = ["labels", "terraform_labels", "effective_labels"];

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let block = block("A project's number, parent, labels and billing account.")
        .attribute(
            "project_id",
            Attribute::optional(Type::String)
                .describe("The project to read. Defaults to the provider's project."),
        )
        .attribute("auto_create_network", Attribute::computed(Type::Bool))
        .attribute("tags", Attribute::computed(Type::map(Type::String)));
    let texts = ["name", "number", "org_id", "folder_id", "billing_account", "deletion_policy"];
    outputs(outputs(block, &Type::String, &texts), &Type::map(Type::String), &LABELS).into()
});

pub struct Project;

#[async_trait]
impl DataSource for Project {
    fn name(&self) -> &'static str {
        "google_project"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    async fn read(&self, context: &Context, config: Value) -> Result<Outcome> {
        let named = Value::Null.with("project", config.get("project_id").clone());
        let id = known(context.project_of(&named).map_err(|error| {
            error
                .at("project_id")
                .detail("Set `project_id` here, or `project` in the provider block.")
        }))?;
        let (client, budget) = (context.client()?, context.data_budget());
        // Many projects leave the billing API off for good, so it is not worth waiting for.
        let hasty = budget.hasty();
        let (project, billing) =
            tokio::join!(client.project(&id, &budget), client.billing_info(&id, &hasty));
        let project =
            project.map_err(|error| failure(format_args!("read project {id}"), &error))?;
        if project.str_at("lifecycleState") != "ACTIVE" {
            return Err(Diagnostic::error(format!("Project {id} is not active"))
                .detail("It is being deleted. Restore it with `gcloud projects undelete`."));
        }
        let billing_account = match &billing {
            Ok(billing) => billing.at("billingAccountName").as_str().map(last_segment),
            Err(Error::Api(error)) if error.is_service_disabled() => None,
            Err(error) => {
                return Err(failure(format_args!("read the billing account of {id}"), error));
            }
        };
        let parent = |kind| {
            let own = project.str_at("parent.type") == kind;
            project.has("parent").then(|| if own { project.str_at("parent.id") } else { "" })
        };
        let mut state = config
            .with("id", format!("projects/{id}"))
            .with("project_id", id)
            .with("name", project.str_at("name"))
            .with("number", project.int_at("projectNumber").map(|number| number.to_string()))
            .with("org_id", parent("organization"))
            .with("folder_id", parent("folder"))
            .with("billing_account", billing_account.filter(|account| !account.is_empty()))
            .with("deletion_policy", "PREVENT");
        let labels = Value::from(project.at("labels"));
        for name in LABELS {
            state.set(name, labels.entries().clone());
        }
        Ok(state.into())
    }
}
