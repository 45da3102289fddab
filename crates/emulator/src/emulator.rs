//! The handle that starts an emulator and drives it from Rust.

use crate::{
    background::Background,
    control::Command,
    error::Error,
    http,
    journal::Journal,
    kubernetes::Endpoints,
    options::Options,
    reply::{Reply, Request},
    server::Server,
    shared_world::SharedWorld,
    state::World,
};
use gkeform_model::{ApiError, ApiVersion};
use serde_json::Value;
use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

/// A running emulator. It has its own threads, so it suits plain and async callers alike, and it
/// stops when dropped.
pub struct Emulator {
    address: SocketAddr,
    /// Dropped first, so that nothing is still using the data folder when that closes.
    _runtime: Background,
    server: Arc<Server>,
}

impl Emulator {
    /// Starts on a free loopback port.
    ///
    /// # Errors
    /// As [`Self::serve`].
    pub fn start(options: Options) -> Result<Self, Error> {
        Self::serve(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, options)
    }

    /// Starts on `listener`. Requests are served as soon as this returns.
    ///
    /// # Errors
    /// The data folder cannot be used, or a cluster cannot be loaded.
    pub fn serve(listener: TcpListener, options: Options) -> Result<Self, Error> {
        let mut world = World::open(&options)?;
        world.load(options.clusters)?;
        let runtime = Background::start()?;
        let mut endpoints = None;
        if let Some(settings) = options.kubernetes {
            let (data, handle) = (options.data.as_deref(), runtime.handle.clone());
            endpoints = Some(Endpoints::new(settings, data, handle, &mut world)?);
        }
        let server = Arc::new(Server {
            world: Arc::new(SharedWorld::new(world)),
            latency: options.latency,
            endpoints,
        });
        let saved = server.finish_change(&mut server.world.lock());
        saved.map_err(|failure| std::io::Error::other(failure.message))?;

        let address = listener.local_addr()?;
        let _context = runtime.handle.enter();
        http::spawn(listener, server.clone())?;
        Ok(Self { address, _runtime: runtime, server })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// `http://ADDRESS`, with no trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Makes an API call without HTTP. `target` is a path such as `/v1/projects/…`, with a query
    /// if wanted. It is counted and meets faults like any other; a lost response has status 0.
    pub fn call(&self, verb: &str, target: &str, body: Value) -> Reply {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let reply = self.server.serve(Request { verb, path, query, body, disabled_rules: "" });
        reply.unwrap_or(Reply { status: 0, body: Value::Null })
    }

    /// [`Self::call`] with `GET`.
    pub fn get(&self, target: &str) -> Reply {
        self.call("GET", target, Value::Null)
    }

    /// Every cluster of every project, as v1beta1 shows it. This is not counted as a request.
    pub fn clusters(&self) -> Vec<Value> {
        let world = self.server.world.lock();
        world
            .clusters
            .values()
            .map(|cluster| world.cluster_view(cluster, ApiVersion::V1Beta1))
            .collect()
    }

    /// Drives the clock, sets faults, or changes a cluster from outside.
    ///
    /// # Errors
    /// The command names something that does not exist, or asks for what GKE would not do.
    pub fn control(&self, command: Command) -> Result<(), ApiError> {
        let result = self.server.control(command);
        result.map(drop).map_err(|failure| ApiError::new(failure.code, failure.message))
    }

    /// A kubeconfig, as JSON, for the clusters that exist now. `None` without [`Options::kubernetes`].
    pub fn kubeconfig(&self) -> Option<Value> {
        Some(self.server.endpoints.as_ref()?.kubeconfig(&self.server.world.lock()))
    }

    /// The certificate, as PEM, of the authority behind the DNS endpoint of every cluster, present
    /// or future. It stays the same for one [`Options::data`]. `None` without [`Options::kubernetes`].
    pub fn dns_authority(&self) -> Option<String> {
        Some(self.server.endpoints.as_ref()?.dns_authority().into())
    }

    /// What has happened since the start, or since [`Command::ClearJournal`].
    pub fn journal(&self) -> Journal {
        self.server.world.lock().journal()
    }
}

impl std::fmt::Debug for Emulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Emulator").field(&self.address).finish()
    }
}

/// An emulator that answers HTTP requests in this process, with no socket. It runs no Kubernetes.
///
/// # Errors
/// As [`Emulator::serve`].
pub fn service(options: Options) -> Result<axum::Router, Error> {
    let mut world = World::open(&options)?;
    world.load(options.clusters)?;
    let world = Arc::new(SharedWorld::new(world));
    Ok(http::router(Arc::new(Server { world, latency: options.latency, endpoints: None })))
}
