//! `gkeform review`: what a plan does to clusters and their nodes, and what GKE would refuse.

mod command;
mod expressions;
mod mistakes;
mod places;
mod plan_file;
mod repository;
mod saved;
mod schema;
mod settings;

pub use command::{Args, run};
pub use places::Locator;
pub use plan_file::{PlanFile, parse as parse_plan, read as read_plan};
pub(crate) use repository::name_of;
pub(crate) use saved::{changes_gke, is_archive};
pub use settings::switches_in;
