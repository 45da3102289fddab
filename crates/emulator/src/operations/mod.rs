//! GKE's operations: what they lock, what they disturb, how long they take and how they end.

mod disruptions;
mod duration;
mod lifecycle;
mod outcome;
mod proposal;
mod record;
mod view;

pub use disruptions::{Disruptions, recreates_pool};
pub use proposal::Proposal;
