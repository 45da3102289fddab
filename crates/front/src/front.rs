//! Starting the front, and telling the engine where it is.

use crate::{
    calls::{Provider, Session},
    children::Children,
    ledger::Ledger,
    remote_state::REMOTE_STATE_SOURCE,
    routes::Role,
    settings::{Installed, Settings},
    stand_in::StandIns,
};
use futures_util::future::try_join_all;
use gkeform_plugin::Relay;
use serde_json::Value as Json;
use std::{io, sync::Arc};
use tokio::runtime::{Builder, Runtime};

/// A provider, or the front itself, did not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {what}: {cause}")]
pub struct StartError {
    what: String,
    cause: io::Error,
}

/// A running front. When it is dropped, its providers are killed.
pub struct Front {
    stand_ins: Arc<StandIns>,
    relays: Vec<(String, Relay)>,
    _runtime: Runtime,
}

impl Front {
    /// Starts these providers side by side, and serves in their place.
    ///
    /// # Errors
    /// One of them does not start.
    pub fn start(
        providers: Vec<(Installed, Role)>,
        settings: Settings,
    ) -> Result<Self, StartError> {
        let own = |cause| StartError { what: "gkeform's server for the providers".into(), cause };
        let runtime =
            Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(own)?;
        let settings = Arc::new(settings);
        let stand_ins = Arc::new(StandIns::new(settings.clone()));
        let start = async |(installed, role): (Installed, Role)| {
            let source = installed.source.clone();
            let failed = |cause| StartError { what: format!("the provider {source}"), cause };
            let children = Children::start(installed, settings.clone()).await.map_err(failed)?;
            Ok(Provider::new(&source, role, Some(children), stand_ins.clone()))
        };
        let relays = runtime.block_on(async {
            let mut providers = try_join_all(providers.into_iter().map(start)).await?;
            providers.push(Provider::new(
                REMOTE_STATE_SOURCE,
                Role::StandIn,
                None,
                stand_ins.clone(),
            ));
            providers.into_iter().map(serve).collect::<Result<_, _>>().map_err(own)
        })?;
        Ok(Self { stand_ins, relays, _runtime: runtime })
    }

    /// The value for the engine's `TF_REATTACH_PROVIDERS`.
    pub fn addresses(&self) -> String {
        let addresses = self.relays.iter().map(|(source, relay)| (source, relay.address()));
        Json::from_iter(addresses).to_string()
    }

    /// What it has stood in for so far.
    pub fn ledger(&self) -> Ledger {
        self.stand_ins.ledger().clone()
    }
}

fn serve(provider: Provider) -> io::Result<(String, Relay)> {
    let (source, protocol) = (provider.source.clone(), provider.protocol());
    let provider = Arc::new(provider);
    // The schemas are the engine's first question, so they are fetched while it starts.
    let early = provider.clone();
    tokio::spawn(async move { _ = early.schemas().await });
    let (relay, listener) = Relay::bind(protocol)?;
    Relay::serve(protocol, listener, move || Session::new(provider.clone()))?;
    Ok((source, relay))
}
