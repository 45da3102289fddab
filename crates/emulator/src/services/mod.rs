//! The services around a cluster: enough of each for an ordinary configuration.

mod accounts;
mod compute;
mod dispatch;
mod paging;
mod policy;
mod usage;

pub use compute::{overlap, ranges_of};
pub use dispatch::method_name;
