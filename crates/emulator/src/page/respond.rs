//! From a browser's request to one view of the page.

use super::{
    cluster, cluster_list, layout,
    link::{Link, View},
    operations, start,
};
use crate::state::World;
use axum::{
    http::{Method, StatusCode, header, request::Parts},
    response::{Html, IntoResponse, Response},
};
use std::net::SocketAddr;

/// The view that a request asks for. `None` if it is for something else than the page.
pub fn asked_for(request: &Parts) -> Option<Link> {
    if request.method != Method::GET && request.method != Method::HEAD {
        return None;
    }
    Link::parse(request.uri.path(), request.uri.query().unwrap_or_default())
}

pub fn respond(world: &World, link: &Link, request: &Parts) -> Response {
    let content = match &link.view {
        View::Clusters { .. } if world.clusters.is_empty() => {
            start::render(world, &emulator_address(request))
        }
        View::Start => start::render(world, &emulator_address(request)),
        View::Clusters { .. } => cluster_list::render(world, link),
        View::Operations { .. } => operations::of_all_clusters(world, link),
        View::Cluster(name) => cluster::render(world, name, link),
    };
    let status = match &link.view {
        View::Cluster(name) if !world.clusters.contains_key(name) => StatusCode::NOT_FOUND,
        _ => StatusCode::OK,
    };
    // Other sites may link to the page. These headers keep them from framing it, loading it as a
    // resource of their own, or holding on to the tab that shows it.
    let headers = [
        ("content-security-policy", layout::POLICY.as_str()),
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ];
    (status, headers, Html(layout::render(world, &link.view, content))).into_response()
}

/// Where the user's commands reach the emulator. The browser's own way in comes first, since it
/// also holds behind a forwarded port.
fn emulator_address(request: &Parts) -> String {
    let host = request.headers.get(header::HOST).and_then(|host| host.to_str().ok());
    if let Some(host) = host.filter(|host| is_plain_host_and_port(host)) {
        return host.into();
    }
    request.extensions.get::<SocketAddr>().map(SocketAddr::to_string).unwrap_or_default()
}

/// The address goes into a shell command, and whoever writes a link chooses its host. So a name
/// may hold nothing that a shell would act on.
fn is_plain_host_and_port(host: &str) -> bool {
    let Some((name, port)) = host.rsplit_once(':') else { return false };
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-');
    (is_plain && port.parse::<u16>().is_ok()) || host.parse::<SocketAddr>().is_ok()
}
