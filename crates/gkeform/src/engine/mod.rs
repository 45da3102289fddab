//! What the sandbox and `run` both know of the engine: its command line, its files and its process.

pub mod child;
pub mod constraint;
mod data;
pub mod lock;
pub mod log;
pub mod words;

pub use data::{DATA, SELECTED_WORKSPACE, workspace_in};
