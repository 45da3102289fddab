//! Values, paths, schemas and diagnostics, as Terraform and OpenTofu know them.
//!
//! This crate knows nothing of gRPC or of GKE.

mod diagnostic;
mod path;
mod schema;
mod value;

pub use diagnostic::{Diagnostic, Severity, has_errors};
pub use path::{Path, Segment};
pub use schema::{Attribute, Block, NestedBlock, Nesting, Schema, Type};
pub use value::Value;
