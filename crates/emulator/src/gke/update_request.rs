//! What `clusters.update` and `nodePools.update` have in common.

use crate::reply::{Failure, Result};
use gkeform_model::{Code, json::JsonPath};
use heck::ToSnakeCase;
use serde_json::Value;

/// Refuses a request that was made for an earlier state of the resource.
pub fn check_etag(sent: &Value, held: &Value) -> Result<()> {
    if sent.has("etag") && sent["etag"] != held["etag"] {
        return Err(Failure::new(
            Code::Aborted,
            "The etag does not match that of the resource. Read it again.",
        ));
    }
    Ok(())
}

/// The fields that a request sets, apart from those in `ignored`.
pub fn fields_of<'a>(request: &'a Value, ignored: &[&str]) -> Vec<&'a str> {
    let names = request.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    names.filter(|name| !ignored.contains(name)).collect()
}

/// A list of fields as GKE's messages write it.
pub fn proto_names(fields: &[&str]) -> String {
    let quoted: Vec<_> =
        fields.iter().map(|field| format!("'{}'", field.to_snake_case())).collect();
    format!("[{}]", quoted.join(", "))
}
