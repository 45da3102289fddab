//! A real Kubernetes API server behind each cluster, started when something first connects.

mod controllers;
mod endpoints;
mod nodes;
mod plane;
mod relay;
mod setup;
mod tls;

pub use endpoints::Endpoints;
