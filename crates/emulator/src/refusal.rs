//! Refusing the requests that come to the emulator as to a proxy or to the metadata server.
//!
//! `gkeform emulator env` names the emulator as both, so that nothing goes to Google.

use axum::{
    http::{Method, StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use hyper::ext::ReasonPhrase;

/// The refusal, if this is such a request.
pub fn of_request(parts: &Parts) -> Option<Response> {
    let is_for_metadata = parts.headers.contains_key("metadata-flavor")
        || parts.uri.path().starts_with("/computeMetadata");
    // Only a proxy is sent a whole address. A client that ignores NO_PROXY sends ours too.
    let is_elsewhere = |host: &str| !matches!(host, "127.0.0.1" | "localhost" | "[::1]");
    let target = match parts.uri.host() {
        Some(host) if parts.method == Method::CONNECT || is_elsewhere(host) => host,
        _ if is_for_metadata => "the metadata server",
        _ => return None,
    };
    let reason = format!("The gkeform emulator refuses requests to {target}");
    let mut response = (StatusCode::FORBIDDEN, reason.clone()).into_response();
    // The reason phrase is all that Go's client shows of a refused CONNECT.
    if let Ok(phrase) = ReasonPhrase::try_from(reason) {
        response.extensions_mut().insert(phrase);
    }
    Some(response)
}
