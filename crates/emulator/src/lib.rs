//! An emulator of the GKE API and the services around a cluster.
//!
//! ```
//! use gkeform_emulator::{Emulator, Options};
//! use serde_json::json;
//!
//! let emulator = Emulator::start(Options::default())?;
//! let clusters = "/v1/projects/demo/locations/europe-west1/clusters";
//! emulator.call("POST", clusters, json!({"cluster": {"name": "web", "initialNodeCount": 1}}));
//! assert_eq!(emulator.get(&format!("{clusters}/web")).body["currentNodeCount"], 3);
//! assert_eq!(emulator.journal().nodes_booted(), 3);
//! # Ok::<(), gkeform_emulator::Error>(())
//! ```
//!
//! The code is in layers, and each uses only those after it: `emulator` and `http`; `server` and
//! `kubernetes`; `serve`, `control` and `time`; the APIs in `gke` and `services`; `operations`;
//! and the data in `state`. Each layer adds its own methods to the one `World`.

mod address_use;
mod apis;
mod background;
mod clock;
mod control;
mod disabled_rules;
mod edit;
mod emulator;
mod error;
mod faults;
mod gke;
mod http;
mod ids;
mod journal;
mod kubernetes;
mod links;
mod operation_error;
mod operations;
mod options;
mod overrides;
mod page;
mod refusal;
mod releases;
mod reply;
mod serve;
mod server;
mod services;
mod shared_world;
mod state;
mod store;
mod time;
mod wire;

pub use control::Command;
pub use emulator::{Emulator, service};
pub use error::Error;
pub use faults::{Fault, FaultKind};
pub use journal::{Journal, OperationRecord, PoolImpact, RefusedRequest};
pub use options::{Kubernetes, MergedPoolUpdates, Options, Speed, parse_duration};
pub use reply::Reply;
