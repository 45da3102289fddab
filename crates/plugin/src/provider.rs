//! What a provider implements, free of the protocol's encoding.

use async_trait::async_trait;
use gkeform_value::{Diagnostic, Path, Schema, Type, Value};
use std::time::SystemTime;
use tokio_util::sync::CancellationToken;

/// The kinds of type that a provider serves. Each has its own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `resource` block.
    Resource,
    /// A `data` block.
    DataSource,
    /// An `ephemeral` block.
    Ephemeral,
}

/// A resource as the engine keeps it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    /// Its attributes.
    pub state: Value,
    /// The provider's own notes, which users do not see.
    pub private: Vec<u8>,
}

/// A resource's state after a call, with whatever went wrong. Errors and state go together, so
/// that a failure halfway still records what exists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Null if the object does not exist. With an error, null keeps the state as it was.
    /// Unknown values are dropped.
    pub state: Value,
    /// The notes to keep with the state.
    pub private: Vec<u8>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// Adds an error or a warning.
    #[must_use]
    pub fn with(mut self, diagnostic: Diagnostic) -> Self {
        self.diagnostics.push(diagnostic);
        self
    }
}

impl From<Value> for Outcome {
    fn from(state: Value) -> Self {
        Self { state, ..Self::default() }
    }
}

impl From<Stored> for Outcome {
    fn from(Stored { state, private }: Stored) -> Self {
        Self { state, private, diagnostics: Vec::new() }
    }
}

impl From<Diagnostic> for Outcome {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::default().with(diagnostic)
    }
}

/// A request to plan one resource.
#[derive(Clone, Debug, Default)]
pub struct PlanRequest {
    /// The refreshed state. Null for a create, and for the second plan of a replacement.
    pub prior: Value,
    /// The engine's merge of `config` and `prior`, which lacks omitted blocks. Null for a destroy.
    pub proposed: Value,
    /// The configuration as written. Null for a destroy.
    pub config: Value,
    /// The notes kept with `prior`.
    pub private: Vec<u8>,
    /// The `provider_meta` block of the resource's module, or null.
    pub meta: Value,
}

/// What an apply will do to one resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The state to expect. Null for a destroy.
    pub state: Value,
    /// The attributes whose change forces a replacement.
    pub requires_replace: Vec<Path>,
    /// Notes for the apply.
    pub private: Vec<u8>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Value> for Plan {
    fn from(state: Value) -> Self {
        Self { state, ..Self::default() }
    }
}

impl From<Diagnostic> for Plan {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }
}

/// A request to create, update or delete one resource.
#[derive(Clone, Debug, Default)]
pub struct ApplyRequest {
    /// Null for a create.
    pub prior: Value,
    /// Null for a delete.
    pub planned: Value,
    /// The configuration, now wholly known. Null for a delete.
    pub config: Value,
    /// The plan's notes.
    pub private: Vec<u8>,
    /// The `provider_meta` block of the resource's module, or null.
    pub meta: Value,
}

/// A request to take over the state of another provider's or type's resource.
#[derive(Clone, Debug)]
pub struct MoveRequest {
    /// The source address of the provider that wrote the state.
    pub source_provider: String,
    /// The type that wrote the state.
    pub source_type: String,
    /// The schema version that the state was written with.
    pub source_version: i64,
    /// The state, read by the target type's schema.
    pub stored: Stored,
}

/// When to renew an ephemeral resource, and the notes to renew or close it with.
#[derive(Clone, Debug, Default)]
pub struct Renewal {
    /// `None` if it needs no renewal.
    pub at: Option<SystemTime>,
    /// The provider's own notes.
    pub private: Vec<u8>,
}

/// An open ephemeral resource.
#[derive(Clone, Debug)]
pub struct Opened {
    /// Its attributes, which a renewal cannot change.
    pub result: Value,
    /// Its first renewal.
    pub renewal: Renewal,
}

/// A function that configurations call as `provider::NAME::function(…)`.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name.
    pub name: &'static str,
    /// What it does, in one line.
    pub summary: &'static str,
    /// Its arguments.
    pub parameters: Vec<Parameter>,
    /// The type of its result.
    pub returns: Type,
}

/// An argument of a [`Function`].
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name in error messages.
    pub name: &'static str,
    /// What may be passed for it.
    pub accepts: Accepts,
}

/// What a [`Parameter`] takes, and what the function is then given.
#[derive(Clone, Debug)]
pub enum Accepts {
    /// A value of this type, which is neither null nor unknown.
    Value(Type),
    /// A value of any type, which may be null or hold unknown values.
    AnyValue,
    /// The same, but the function is given only its type, as the protocol writes that in JSON:
    /// `"string"`, or `["list", "string"]`. That is null while the engine does not know the type.
    AnyType,
}

/// Why a function has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionError {
    /// The message for the user.
    pub text: String,
    /// The position of the argument at fault.
    pub argument: Option<u8>,
}

/// A provider. The server calls it only with type names for which [`schema`](Self::schema) answers.
///
/// Every plan and apply is marked as using the legacy type system, so that omitted blocks can be
/// filled in. The engine then does not check results against plans.
#[async_trait]
pub trait Provider: Send + Sync + 'static {
    /// The provider block's schema.
    fn config_schema(&self) -> &Schema;
    /// The schema of a module's `provider_meta` block.
    fn meta_schema(&self) -> Schema;
    /// The types of one kind.
    fn type_names(&self, kind: Kind) -> Vec<&'static str>;
    /// A type's schema. Called for every request, and only for the type that it names.
    fn schema(&self, kind: Kind, name: &str) -> Option<&Schema>;

    /// Checks the provider block, which may hold unknown values.
    fn validate_config(&self, config: &Value) -> Vec<Diagnostic>;
    /// Takes the provider block. `stop` is cancelled when the user interrupts the engine.
    fn configure(&self, config: Value, stop: CancellationToken) -> Vec<Diagnostic>;
    /// Checks a block, which may hold unknown values. May come before `configure`.
    fn validate(&self, kind: Kind, name: &str, config: &Value) -> Vec<Diagnostic>;

    /// Brings up to date a state that was written at `version` and read by today's schema.
    fn upgrade(&self, name: &str, version: i64, state: Value) -> Outcome;
    /// Takes over another resource's state.
    fn move_state(&self, name: &str, request: MoveRequest) -> Outcome;
    /// Refreshes a resource.
    async fn read(&self, name: &str, stored: Stored) -> Outcome;
    /// Plans a create, an update or a destroy.
    async fn plan(&self, name: &str, request: PlanRequest) -> Plan;
    /// Creates, updates or deletes.
    async fn apply(&self, name: &str, request: ApplyRequest) -> Outcome;
    /// Turns an id into enough state for [`read`](Self::read), which the engine calls next.
    async fn import(&self, name: &str, id: &str) -> Outcome;
    /// Reads a data source.
    async fn read_data(&self, name: &str, config: Value) -> Outcome;

    /// Opens an ephemeral resource.
    async fn open(&self, name: &str, config: Value) -> Result<Opened, Diagnostic>;

    /// Extends the life of an ephemeral resource that asked for it.
    async fn renew(&self, _name: &str, private: Vec<u8>) -> Result<Renewal, Diagnostic> {
        Ok(Renewal { at: None, private })
    }

    /// Releases an ephemeral resource.
    async fn close(&self, _name: &str, _private: Vec<u8>) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The functions on offer.
    fn functions(&self) -> Vec<Function>;
    /// Calls one of them. May come before `configure`.
    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value, FunctionError>;
}
