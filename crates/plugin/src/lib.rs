//! A server for version 6 of the Terraform plugin protocol.
//!
//! Implement [`Provider`] and call [`serve`]. gRPC and msgpack stay inside this crate: a provider
//! sees only the values, schemas and diagnostics of `gkeform-value`.

mod provider;
mod server;
mod wire;

pub use async_trait::async_trait;
pub use provider::{
    ApplyRequest, Function, FunctionError, Kind, MoveRequest, Opened, Outcome, Parameter, Plan,
    PlanRequest, Provider, Renewal, Stored,
};
pub use server::serve;
pub use wire::{Mismatch, state_from_json};
