//! The GKE service: `container.googleapis.com`, v1 and v1beta1.

mod call;
mod change;
mod cluster_calls;
mod cluster_update;
mod create;
mod dispatch;
mod fill_in;
mod load;
mod lookups;
mod outside;
mod pool_calls;
mod pool_update;
mod route;
mod update_request;
mod upgrade_info;
mod upgrades;
mod view;

pub use route::route;
