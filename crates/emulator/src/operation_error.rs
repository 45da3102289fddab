//! The error in which an operation ends.

use crate::edit::JsonEdit;
use gkeform_model::{ApiError, Code};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::json;

#[derive(Clone, Serialize, Deserialize)]
pub struct OperationError {
    /// The gRPC number.
    pub code: i64,
    /// GKE's older code, such as `GCE_STOCKOUT`.
    pub condition: Option<String>,
    pub message: String,
}

impl From<ApiError> for OperationError {
    fn from(error: ApiError) -> Self {
        Self { code: error.code as i64, condition: None, message: error.message }
    }
}

impl OperationError {
    /// The error as an entry of `conditions`.
    pub fn condition(&self) -> Value {
        let code = Code::from_number(self.code).name();
        let mut condition = json!({"canonicalCode": code, "message": self.message});
        condition.put("code", self.condition.as_deref());
        condition
    }
}
