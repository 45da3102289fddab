//! A client for GKE: credentials, retries, operations and shared reads.
//!
//! JSON goes in and JSON comes out. Making a [`Client`] does no I/O: connections, TLS roots and
//! credentials are set up by the first call that needs them.

mod auth;
mod budget;
mod changes;
mod config;
mod error;
mod groups;
mod http;
mod projects;
mod reads;
mod retry;
mod shared;

pub use auth::{Auth, Impersonation, Secret, Source};
pub use budget::Budget;
pub use changes::{Mutation, Started, Target};
pub use config::{Config, Endpoint, Endpoints, QuotaProject};
pub use error::Error;
pub use groups::Group;
pub use reqwest::Method;

use gkeform_model::{ApiVersion, ClusterName};
use serde_json::Value;
use shared::Shared;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One identity's access to GKE and the few APIs around it. Share one across a process: it holds
/// the connections, the token, the shared reads and the queue of changes for each cluster.
pub struct Client {
    config: Config,
    http: http::Http,
    tokens: auth::Tokens,
    queues: changes::Queues,
    clusters: Shared<ClusterName, Option<Arc<Value>>>,
    /// Groups by name, for each project and zone.
    groups: Shared<(String, String), Arc<HashMap<String, Group>>>,
    /// Enabled services, for each project.
    services: Shared<String, Arc<BTreeSet<String>>>,
    /// Documents that none of our writes change, by URL.
    documents: Shared<String, Arc<Value>>,
}

impl Client {
    /// A client that has not yet connected to anything.
    pub fn new(config: Config) -> Self {
        Self {
            http: http::Http::new(config.request_timeout),
            config,
            tokens: Default::default(),
            queues: Default::default(),
            clusters: Default::default(),
            groups: Default::default(),
            services: Default::default(),
            documents: Default::default(),
        }
    }

    /// The version of the GKE API that requests go to.
    pub fn api_version(&self) -> ApiVersion {
        self.config.api_version
    }
}

/// Locks a map that stays whole even if a holder panicked.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
