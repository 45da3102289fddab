//! The HTTP edge: limits, the guard against web pages, and JSON in and out.

use crate::{
    page, refusal,
    reply::{Failure, Reply, Request, Result},
    server::Server,
};
use axum::{
    Extension, Json, Router,
    body::{Body, to_bytes},
    extract::State,
    http::{HeaderMap, StatusCode, header, request::Parts, uri::Authority},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use gkeform_model::{Code, emulator::DISABLED_RULES_HEADER};
use serde_json::Value;
use std::{
    io,
    net::{IpAddr, TcpListener},
    sync::Arc,
};

const MAX_BODY_BYTES: usize = 4 << 20;

/// Endings of host names that nobody can point at this machine through public DNS.
const OWN_DOMAINS: [&str; 5] = [".localhost", ".local", ".internal", ".svc", ".googleapis.com"];

/// Serves on the current runtime for as long as that lives.
pub fn spawn(listener: TcpListener, server: Arc<Server>) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let address = Extension(listener.local_addr()?);
    // Without `nodelay` a connection is slower but still works, so a failure to set it is ignored.
    let listener =
        tokio::net::TcpListener::from_std(listener)?.tap_io(|io| drop(io.set_nodelay(true)));
    tokio::spawn(axum::serve(listener, router(server).layer(address)).into_future());
    Ok(())
}

pub fn router(server: Arc<Server>) -> Router {
    Router::new().fallback(handle).with_state(server)
}

async fn handle(State(server): State<Arc<Server>>, parts: Parts, body: Body) -> Response {
    if let Some(refusal) = refusal::of_request(&parts) {
        return refusal;
    }
    answer(&server, &parts, body).await.unwrap_or_else(|failure| json(failure.into()))
}

async fn answer(server: &Server, parts: &Parts, body: Body) -> Result<Response> {
    let verb = parts.method.as_str();
    let path = percent_encoding::percent_decode_str(parts.uri.path()).decode_utf8_lossy();
    let page = page::asked_for(parts);
    refuse_web_pages(&parts.headers, page.is_some())?;
    if let Some(page) = page {
        return Ok(page::respond(&server.world.lock(), &page, parts));
    }
    let query = parts.uri.query().unwrap_or_default();
    let disabled_rules = header_text(&parts.headers, DISABLED_RULES_HEADER).unwrap_or_default();
    let request =
        Request { verb, path: &path, query, body: read_json(body).await?, disabled_rules };
    let reply = match (verb, request.path) {
        ("POST", "/emulator/control") => {
            let command = serde_json::from_value(request.body)
                .map_err(|error| Failure::invalid(format!("Invalid command: {error}.")))?;
            Some(server.control(command).into())
        }
        ("GET", "/emulator/journal") => {
            return Ok(Json(server.world.lock().journal()).into_response());
        }
        ("GET", "/emulator/dns-authority.pem") => {
            let endpoints = server.endpoints.as_ref().ok_or_else(|| {
                Failure::not_found("The emulator serves DNS endpoints only with --kubernetes.")
            })?;
            return Ok(endpoints.dns_authority().to_owned().into_response());
        }
        _ => {
            if !server.latency.is_zero() {
                tokio::time::sleep(server.latency).await;
            }
            server.serve(request)
        }
    };
    match reply {
        Some(reply) => Ok(json(reply)),
        None => Ok(dropped_connection()),
    }
}

fn json(reply: Reply) -> Response {
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, Json(reply.body)).into_response()
}

/// A body that fails at once makes the server close the connection.
fn dropped_connection() -> Response {
    let failure = std::future::ready(Err::<Vec<u8>, _>(io::Error::other("lost on purpose")));
    Body::from_stream(futures_util::stream::once(failure)).into_response()
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Keeps web pages from driving the emulator. Browsers mark the requests that a page sends. A page
/// could avoid the mark by pointing its own host name at this address, so public names are refused.
///
/// A link from another site may open the emulator's own page in a tab, where that site can neither
/// read it nor change anything through it.
fn refuse_web_pages(headers: &HeaderMap, is_for_page: bool) -> Result<()> {
    let text = |name: &str| header_text(headers, name);
    let from_elsewhere =
        text("sec-fetch-site").is_some_and(|site| !matches!(site, "none" | "same-origin"));
    let opens_page = is_for_page
        && text("sec-fetch-mode") == Some("navigate")
        && text("sec-fetch-dest") == Some("document");
    let refusal = if headers.contains_key(header::ORIGIN) || (from_elsewhere && !opens_page) {
        "The emulator does not answer web pages. Type its address into the browser yourself."
    } else if text("host").is_some_and(|host| !is_own_host(host)) {
        "The emulator does not answer under a public host name. Use its address or `localhost`."
    } else {
        return Ok(());
    };
    Err(Failure::new(Code::PermissionDenied, refusal))
}

fn is_own_host(authority: &str) -> bool {
    authority.parse::<Authority>().is_ok_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        let own_domain = OWN_DOMAINS.iter().any(|ending| host.ends_with(ending));
        own_domain || !host.contains('.') || host.parse::<IpAddr>().is_ok()
    })
}

async fn read_json(body: Body) -> Result<Value> {
    let bytes = to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| {
        Failure::invalid(format!("Request payload size exceeds the limit: {MAX_BODY_BYTES} bytes."))
    })?;
    if bytes.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    serde_json::from_slice(&bytes)
        .map_err(|error| Failure::malformed(format!("Invalid JSON payload received. {error}")))
}
