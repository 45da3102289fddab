//! One configuration of an official provider, for one walk of the engine.

use super::official::Official;
use crate::{calls::has_errors, packed, routes::is_gke};
use gkeform_plugin::{
    Answer, Call, Connection, Protocol, Relay, Served, Status, async_trait, messages as m,
    messages::Reply,
};
use gkeform_value::Diagnostic;
use std::{
    io,
    os::unix::net::UnixListener,
    sync::{Arc, OnceLock},
};
use tokio::sync::OnceCell;

/// The calls on a resource whose first field is the name of its type.
const ON_A_RESOURCE: [&str; 6] = [
    "ApplyResourceChange",
    "ImportResourceState",
    "PlanResourceChange",
    "ReadResource",
    "UpgradeResourceState",
    "ValidateResourceConfig",
];

/// Serves in the place of `official` until the runtime ends. It must be called within that runtime.
///
/// # Errors
/// `listener` is no socket.
pub fn serve(official: Official, listener: UnixListener) -> io::Result<()> {
    let official = Arc::new(official);
    let early = official.clone();
    tokio::spawn(async move { early.get_ready().await });
    Relay::serve(Protocol::Five, listener, move || Session {
        official: official.clone(),
        ours: OnceCell::new(),
        configuration: OnceLock::new(),
        child: OnceCell::new(),
    })
}

struct Session {
    official: Arc<Official>,
    ours: OnceCell<Served>,
    /// The call that configured this session, kept until the official provider is needed.
    configuration: OnceLock<Call>,
    /// The official provider's process that has this configuration.
    child: OnceCell<Arc<Connection>>,
}

#[async_trait]
impl gkeform_plugin::Session for Session {
    async fn answer(&self, call: Call) -> Answer {
        let official = &self.official;
        match call.method.as_str() {
            "GetProviderSchema" => official.catalogue().await?.offer_schemas(official.wanted()),
            "GetResourceIdentitySchemas" => {
                official.catalogue().await?.offer_identities(official.wanted())
            }
            "ValidateProviderConfig" if !official.is_needed().await? => self.ask_ours(&call).await,
            "ConfigureProvider" => self.configure(call).await,
            "StopProvider" => self.stop(&call).await,
            "MoveResourceState" if is_gke(&call.read::<m::MoveRequest>()?.type_name) => {
                self.ask_ours(&call).await
            }
            method if ON_A_RESOURCE.contains(&method) && is_gke(&call.read::<m::Named>()?.name) => {
                self.ask_ours_about_a_resource(&call).await
            }
            _ => self.ask_official(&call).await,
        }
    }
}

impl Session {
    async fn configure(&self, call: Call) -> Answer {
        let call = self.configuration.get_or_init(|| call);
        let mut replies = Call::answer(&m::Empty {})?;
        if self.official.may_have_gke() {
            replies = self.ask_ours(call).await?;
        }
        if !self.official.is_needed().await? {
            return Ok(replies);
        }
        let (child, theirs) = self.configure_official(call).await?;
        _ = self.child.set(child);
        let theirs: m::DiagnosticsReply = Call::reply_in(&theirs)?;
        Call::amend(&replies, &theirs)
    }

    async fn configure_official(
        &self,
        call: &Call,
    ) -> Result<(Arc<Connection>, Vec<bytes::Bytes>), Status> {
        self.official.children().await?.configure(call, self.official.needs_asking().await?).await
    }

    /// Configures the official provider for a type that only the state has.
    async fn configure_late(&self, call: &Call) -> Result<Arc<Connection>, Status> {
        let (child, replies) = self.configure_official(call).await?;
        let diagnostics = Call::reply_in::<m::DiagnosticsReply>(&replies)?.diagnostics;
        if !has_errors(&diagnostics) {
            return Ok(child);
        }
        let said = diagnostics.iter().map(|it| format!("{}\n{}", it.summary, it.detail));
        Err(Status::aborted(Vec::from_iter(said).join("\n")))
    }

    async fn stop(&self, call: &Call) -> Answer {
        if let Some(ours) = self.ours.get() {
            ours.answer(call).await?;
        }
        if self.child.initialized() {
            return self.ask_official(call).await;
        }
        Call::answer(&m::Empty {})
    }

    async fn ask_ours(&self, call: &Call) -> Answer {
        self.ours.get_or_try_init(|| self.official.new_ours()).await?.answer(call).await
    }

    /// Our provider knows no identities, so one that the official provider gave is handed back.
    async fn ask_ours_about_a_resource(&self, call: &Call) -> Answer {
        if call.method == "ImportResourceState" && call.read::<m::ImportRequest>()?.id.is_empty() {
            let error = Diagnostic::error("gkeform cannot import by identity");
            return Call::answer(&m::ImportReply::failure(error.detail(
                "Give the resource's `id` in the `import` block, in place of `identity`.",
            )));
        }
        let replies = self.ask_ours(call).await?;
        match call.method.as_str() {
            "ReadResource" => {
                let identity = call.read::<m::ReadRequest>()?.identity;
                Call::amend(&replies, &m::StateReply { identity, ..Default::default() })
            }
            "PlanResourceChange" => {
                let identity = call.read::<m::ChangeRequest>()?.identity_at_plan;
                Call::amend(&replies, &m::PlanReply { identity, ..Default::default() })
            }
            "ApplyResourceChange" => {
                let identity = call.read::<m::ChangeRequest>()?.identity_at_apply;
                Call::amend(&replies, &m::ApplyReply { identity, ..Default::default() })
            }
            _ => Ok(replies),
        }
    }

    async fn ask_official(&self, call: &Call) -> Answer {
        if call.method == "PlanResourceChange"
            && !self.official.catalogue().await?.capabilities().plan_destroy
        {
            // The engine would not have asked this provider about a destroy.
            let m::ChangeRequest { next, private, .. } = call.read()?;
            if packed::read(next.as_ref())?.is_nil() {
                return Call::answer(&m::PlanReply { state: next, private, ..Default::default() });
            }
        }
        let children = self.official.children().await?;
        let Some(configuration) = self.configuration.get() else {
            return children.forward(&children.first, call).await;
        };
        let child = self.child.get_or_try_init(|| self.configure_late(configuration)).await?;
        if leaves_a_trace(call)? {
            children.stop_sharing(child).await;
        }
        children.forward(child, call).await
    }
}

/// Whether a process that has answered `call` may answer a later walk otherwise than a new one
/// would. It remembers the pools that it has read, and would give out the same, older token again.
fn leaves_a_trace(call: &Call) -> Result<bool, Status> {
    Ok(match call.method.as_str() {
        "ApplyResourceChange" | "OpenEphemeralResource" | "StopProvider" => true,
        "ReadDataSource" => {
            let name = call.read::<m::Named>()?.name;
            is_gke(&name) || name == "google_client_config"
        }
        _ => false,
    })
}
