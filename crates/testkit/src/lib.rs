//! Pinned tools, and engines on loopback, for gkeform's tests and tasks.
//!
//! [`tools`] fetches each program on first use. A [`Workspace`] runs an [`Engine`] with a
//! [`Provider`] against an [`Emulator`]. Every failure is an error that carries what the program
//! printed, so tests and tasks alike use `?`.

mod agreement;
mod backend;
mod build;
mod docs;
mod module_inputs;
mod plan;
mod process;
pub mod tools;
mod workspace;

pub use agreement::disagreements;
pub use backend::HttpBackend;
pub use build::{binary, build, cargo, checkout, sha256, use_binaries_in};
pub use docs::{code_block, code_blocks, hcl_blocks};
pub use gkeform_emulator::{Emulator, Options, Speed};
pub use module_inputs::{Input, module_inputs};
pub use plan::Plan;
pub use process::{Output, Run, wait_until};
pub use tools::Engine;
pub use workspace::{PROJECT, Provider, Workspace, import_blocks};
