//! The engine's calls, for anything that GKE creates, changes and deletes through operations.

mod apply;
mod plan;

use super::{
    diff::Forced,
    executor::{Executor, Failure, describe, trouble},
    frame,
    mapping::Stage,
    memory::{Memory, Origin},
    messages,
    table::Setting,
};
use crate::{Context, Resource, Result, Timeouts, failure, settings};
use gkeform_client::{Budget, Client, Error, Target};
use gkeform_model::json::JsonPath;
use gkeform_plugin::{ApplyRequest, Outcome, Plan, PlanRequest, Stored, async_trait};
use gkeform_value::{Diagnostic, Schema, Value};
use serde_json::Value as Json;
use std::sync::Arc;

/// A plan, before the rules have seen it.
pub struct Proposal {
    /// The state to expect, less the frame.
    pub planned: Value,
    /// Whether an apply has anything to do.
    pub changed: bool,
    /// What forces a replacement.
    pub forced: Vec<Forced>,
    /// Problems with the arguments among themselves.
    pub diagnostics: Vec<Diagnostic>,
}

/// One resource's change, as the plan and the apply both see it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The configuration, prior state and place.
    pub setting: Setting<'a>,
    /// The planned state.
    pub planned: &'a Value,
    /// The notes kept with the prior state.
    pub memory: &'a Memory,
}

impl Job<'_> {
    /// Whether this creates the resource, or finishes creating it.
    pub fn is_creation(&self) -> bool {
        self.setting.prior.is_null() || frame::is_unfinished(self.setting.prior)
    }
}

/// What to store after an apply.
pub struct Record {
    /// The state, less the frame.
    pub state: Value,
    /// The notes.
    pub memory: Memory,
    /// What was asked for and did not take.
    pub diagnostics: Vec<Diagnostic>,
}

/// What differs between a cluster and a pool.
#[async_trait]
pub trait Managed: Sync {
    /// The type's name.
    const NAME: &'static str;
    /// Its timeouts.
    const TIMEOUTS: Timeouts;

    /// The type's schema.
    fn schema(&self) -> &Schema;
    /// Checks what needs neither state nor GKE.
    fn validate(&self, config: &Value) -> Vec<Diagnostic>;
    /// Brings an older state up to date.
    fn upgrade(&self, _version: i64, state: Value) -> Value {
        state
    }
    /// What a state or a wholly known plan stands for.
    fn target(&self, state: &Value) -> Target;
    /// The frame that an import id stands for, with the resource's name.
    fn parse_id(&self, cx: &Context, id: &str) -> Result<Value>;
    /// The configuration, with the project and location that other arguments imply.
    fn locate(&self, config: Value) -> Value {
        config
    }

    /// Plans everything but the frame.
    fn propose(&self, cx: &Context, setting: Setting, memory: &Memory, stage: Stage) -> Proposal;
    /// Checks a create or an update against the rules, and says what it does to running nodes.
    async fn review(&self, cx: &Context, job: Job<'_>) -> Vec<Diagnostic>;
    /// What a plan that deletes the resource says. `cause` is empty unless it is a replacement.
    fn farewell(&self, state: &Value, cause: &str) -> Option<Diagnostic>;

    /// Fills in the names that the plan left to be made.
    fn name(&self, planned: &mut Value);
    /// The API object for the create request.
    fn creation(&self, job: Job) -> Json;
    /// What to store if the create is cut short: what was asked for.
    fn unfinished(&self, job: Job) -> Record;
    /// Makes every change but the create request itself. May give warnings.
    async fn converge(
        &self,
        executor: Executor<'_>,
        job: Job<'_>,
    ) -> Result<Vec<Diagnostic>, Failure>;
    /// Reads back what an apply has left.
    async fn record(&self, executor: Executor<'_>, job: Job<'_>) -> Result<Record, Error>;

    /// The API object from a shared read, or `None` if GKE says that it does not exist.
    async fn fetch(
        &self,
        client: &Client,
        budget: &Budget,
        target: &Target,
    ) -> Result<Option<Arc<Json>>, Error>;
    /// The state for an API object. `remembered` is null for an import.
    async fn state(
        &self,
        cx: &Context,
        budget: &Budget,
        api: &Json,
        remembered: &Value,
        memory: &Memory,
    ) -> Result<Value>;
}

/// Serves a [`Managed`] type to the engine.
pub struct Lifecycle<T>(pub T);

/// State with its notes, which follow its protection.
fn outcome(state: Value, memory: Memory, diagnostics: Vec<Diagnostic>) -> Outcome {
    let memory = Memory { protected_by: frame::protection(&state).map(Into::into), ..memory };
    Outcome { state, private: memory.save(), diagnostics }
}

/// Notes that the create failed. Nothing has ever run there, so nothing is left to protect.
fn mark_failed(state: &mut Value, memory: &mut Memory, reason: String) {
    memory.failure = Some(reason);
    if state.get("deletion_protection").is_true() {
        state.set("deletion_protection", false);
    }
}

#[async_trait]
impl<T: Managed> Resource for Lifecycle<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn schema(&self) -> &Schema {
        self.0.schema()
    }

    fn validate(&self, _: &Context, config: &Value) -> Vec<Diagnostic> {
        let mut problems = self.0.validate(config);
        problems.extend(settings::one_of(config, "deletion_policy", settings::DELETION_POLICIES));
        problems.extend(T::TIMEOUTS.validate(config));
        problems
    }

    fn upgrade(&self, version: i64, state: Value) -> Result<Value> {
        Ok(self.0.upgrade(version, state))
    }

    async fn plan(&self, cx: &Context, request: PlanRequest) -> Result<Plan> {
        plan::plan(&self.0, cx, request).await
    }

    async fn plan_destroy(&self, _: &Context, Stored { state, .. }: &Stored) -> Vec<Diagnostic> {
        plan::deletion(&self.0, state, "").into_iter().collect()
    }

    async fn create(&self, cx: &Context, request: ApplyRequest) -> Result<Outcome> {
        apply::create(&self.0, cx, request).await
    }

    async fn update(&self, cx: &Context, request: ApplyRequest) -> Result<Outcome> {
        apply::update(&self.0, cx, request).await
    }

    async fn read(&self, cx: &Context, Stored { mut state, private }: Stored) -> Result<Outcome> {
        let (target, mut memory) = (self.0.target(&state), Memory::load(&private));
        let budget = T::TIMEOUTS.budget(cx, &state, "read");
        let fetched = self.0.fetch(cx.client()?, &budget, &target).await;
        let Some(api) =
            fetched.map_err(|error| failure(format!("read {}", describe(&target)), &error))?
        else {
            return Ok(Outcome::default());
        };
        let trouble = trouble(&api);
        if !frame::is_unfinished(&state) {
            state = frame::framed(self.0.state(cx, &budget, &api, &state, &memory).await?, &state);
        } else if let Some(reason) = trouble.clone().filter(|_| api.str_at("status") == "ERROR") {
            let reason = memory.failure.take().unwrap_or(reason);
            mark_failed(&mut state, &mut memory, reason);
        } else {
            memory.failure = None;
        }
        // State from before the argument existed.
        if state.get("deletion_policy").is_null() && !cx.deletion_policy.is_unknown() {
            state.set("deletion_policy", cx.deletion_policy.clone());
        }
        let warning = trouble.map(|trouble| messages::troubled(&target, &trouble));
        Ok(outcome(state, memory, warning.into_iter().collect()))
    }

    async fn delete(&self, cx: &Context, Stored { state, .. }: Stored) -> Result<Outcome> {
        let target = self.0.target(&state);
        if let Some(refusal) = messages::protected_at_apply(&target, &state) {
            return Err(refusal);
        }
        if !frame::is_abandoned(&state) {
            let budget = T::TIMEOUTS.budget(cx, &state, "delete");
            let executor = Executor { client: cx.client()?, budget: &budget, creating: false };
            executor.delete(&target).await.map_err(|failure| messages::failed(&failure))?;
        }
        Ok(Outcome::default())
    }

    async fn import(&self, cx: &Context, id: &str) -> Result<Outcome> {
        let stub = self.0.parse_id(cx, id)?;
        let (target, client) = (self.0.target(&stub), cx.client()?);
        let budget = T::TIMEOUTS.budget(cx, &stub, "create");
        let cannot = |error| failure(format!("import {}", describe(&target)), &error);
        let executor = Executor { client, budget: &budget, creating: false };
        let api = executor.await_provisioning(&target).await.map_err(cannot)?;
        let memory = Memory { origin: Origin::Imported, ..Memory::default() };
        let state = self.0.state(cx, &budget, &api, &Value::Null, &memory).await?;
        let state = frame::framed(state, &stub.with("id", target.to_string()));
        Ok(outcome(state, memory, Vec::new()))
    }
}
