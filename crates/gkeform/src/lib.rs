//! Run Google Kubernetes Engine from Terraform and OpenTofu: provider, emulator and sandbox.
//!
//! This library holds the commands of the `gkeform` binary, one module each.

pub mod calendar;
pub mod clusters;
pub mod completions;
pub mod config;
pub mod emulator;
#[cfg(unix)]
mod engine;
pub mod github;
pub mod input;
pub mod install;
pub mod loopback;
pub mod problem;
pub mod providers;
pub mod report;
pub mod review;
#[cfg(unix)]
pub mod run;
#[cfg(unix)]
pub mod sandbox;
pub mod secrets;
pub mod state;
pub mod terminal;
pub mod verify;
