//! A GKE request, ready for the code of its method.

use gkeform_model::{ApiVersion, ClusterName};
use serde_json::Value;

/// A request whose body has been checked against the model.
pub struct Call<'a> {
    pub version: ApiVersion,
    /// The parts that the path does not have are empty.
    pub name: ClusterName,
    /// The pool or the operation.
    pub item: &'a str,
    pub body: Value,
}
