//! What the emulator keeps: clusters, operations and other resources, all in one `World`.

mod authority;
mod body;
mod cluster;
mod effect;
mod kind;
mod operation;
mod resources;
mod upgrade_checks;
mod world;

pub use authority::{Authority, Identity};
pub use cluster::{Cluster, Pool, Ports, Sizes};
pub use effect::{Effect, PoolChange};
pub use kind::OperationKind;
pub use operation::Operation;
pub use resources::Lookup;
pub use world::{StoreKey, World};
