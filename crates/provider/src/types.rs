//! What a resource or a data source implements.

use crate::context::{Context, Result};
use gkeform_client::Error;
use gkeform_gke::wording::capitalized;
use gkeform_plugin::{ApplyRequest, Outcome, Plan, PlanRequest, Stored, async_trait};
use gkeform_value::{Diagnostic, Schema, Value};

/// A type of `resource`.
#[async_trait]
pub trait Resource: Sync {
    /// The type's name in configurations.
    fn name(&self) -> &'static str;

    /// Called for every request, so build it once, on first use.
    fn schema(&self) -> &Schema;

    /// Checks a configuration that may hold unknown values. `validate` never configures the
    /// provider, so `context` may come from a provider block whose variables are all unknown.
    fn validate(&self, context: &Context, config: &Value) -> Vec<Diagnostic>;

    /// Brings up to date a state that was written at `version`, no later than today's. Also serves
    /// `moved` blocks from another provider's type of the same name.
    fn upgrade(&self, _context: &Context, _version: i64, state: Value) -> Result<Value> {
        Ok(state)
    }

    /// Plans a create or an update.
    async fn plan(&self, context: &Context, request: PlanRequest) -> Result<Plan>;

    /// What to say about a plan to destroy. An error refuses it.
    async fn plan_destroy(&self, _context: &Context, _stored: &Stored) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Makes the object. An error beside a state leaves the resource tainted.
    async fn create(&self, context: &Context, request: ApplyRequest) -> Result<Outcome>;

    /// Refreshes the state. A null state says that the object is gone.
    async fn read(&self, context: &Context, stored: Stored) -> Result<Outcome>;

    /// Changes the object in place.
    async fn update(&self, context: &Context, request: ApplyRequest) -> Result<Outcome>;

    /// Deletes the object, and gives a null state once it is gone.
    async fn delete(&self, context: &Context, stored: Stored) -> Result<Outcome>;

    /// Turns an id into enough state for `read`, which the engine calls next.
    async fn import(&self, context: &Context, id: &str) -> Result<Outcome>;
}

/// A type of `data` or `ephemeral` block.
#[async_trait]
pub trait DataSource: Sync {
    /// The type's name in configurations.
    fn name(&self) -> &'static str;

    /// Called for every request, so build it once, on first use.
    fn schema(&self) -> &Schema;

    /// Checks a configuration that may hold unknown values.
    fn validate(&self, _config: &Value) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Gives the configuration with its outputs filled in.
    async fn read(&self, context: &Context, config: Value) -> Result<Outcome>;
}

/// A failed call as a message: what could not be done, why, and the way out.
///
/// `action` completes "Cannot …", as in `failure("read cluster prod", &error)`.
pub fn failure(action: impl std::fmt::Display, error: &Error) -> Diagnostic {
    let mut detail = capitalized(error.to_string().trim_end().into());
    if !detail.ends_with('.') {
        detail.push('.');
    }
    detail.extend(error.hint().into_iter().flat_map(|hint| ["\n\n", hint]));
    Diagnostic::error(format!("Cannot {action}")).detail(detail)
}
