//! What GKE accepts, as pure functions on API-shaped values.
//!
//! [`check_cluster`] and [`check_pool`] take a v1beta1 `Cluster` or `NodePool` as JSON, either as
//! a create request carries it or as GKE returns it, and report every problem in one pass.

pub mod capacity;
mod catalog;
mod check;
pub mod durations;
mod facts;
mod finding;
mod grammar;
pub mod locations;
pub mod machines;
pub mod maintenance;
mod reader;
mod rule;
mod sources;
pub mod versions;

pub use catalog::{Topic, keep_unlike_pools, rule, rules, topics};
pub use check::{Input, check_cluster, check_pool, check_service};
pub use finding::{Finding, Refusal, Severity};
pub use grammar::is_pool_name;
pub use rule::{Evidence, Outcome, Rule, Scope, Source};
