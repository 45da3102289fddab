//! The defaults that GKE fills in, and the values that it keeps in step with others.
//!
//! Most functions here take a value before and after an edit, and complete the second. For a
//! create, the value before is null.

mod autoprovisioning;
mod cluster;
mod context;
mod defaults;
mod endpoints;
mod maintenance;
mod network;
mod node;
mod pool;
mod telemetry;

pub use context::FillContext;
pub use defaults::autopilot_pool;
pub use endpoints::assign_addresses;
