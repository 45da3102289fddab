//! The Terraform plugin protocol.
//!
//! To be a provider, implement [`Provider`] and call [`serve`]. It speaks version 6, and sees only
//! the values, schemas and diagnostics of `gkeform-value`. To stand between the engine and another
//! provider, take calls from a `Relay` and pass them to a `Connection`, over version 5 or 6.

#[cfg(unix)]
mod client;
mod provider;
mod raw;
#[cfg(unix)]
mod relay;
mod server;
mod wire;

pub use async_trait::async_trait;
#[cfg(unix)]
pub use client::{Connection, Remote, RemoteError};
pub use provider::{
    Accepts, ApplyRequest, Function, FunctionError, Kind, MoveRequest, Opened, Outcome, Parameter,
    Plan, PlanRequest, Provider, Renewal, Stored,
};
pub use raw::{Answer, Call, Protocol, Status};
#[cfg(unix)]
pub use relay::{Relay, Session};
pub use server::{Served, serve, start_log};
pub use wire::{Mismatch, Shape, decode, decode_untyped, encode, messages, state_from_json};
