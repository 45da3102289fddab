//! The calls on resources.

use super::session::{OUT_OF_REACH, Session, all_errors_say, has_errors};
use crate::{
    packed::{self, Packed, Spelling},
    routes::{ResourceRoute, is_gke},
    settings::Purpose,
    stand_in::{Mark, is_marked},
};
use gkeform_plugin::{Answer, Call, Status, messages as m, messages::Reply};
use gkeform_value::Diagnostic;

fn purpose(session: &Session) -> Purpose {
    session.provider.stand_ins.settings.purpose
}

/// An instance that a stand-in has taken over stays with it, although the emulator serves its type.
fn route(session: &Session, type_name: &str, private: &[u8]) -> ResourceRoute {
    match session.provider.role.resource(type_name, purpose(session)) {
        ResourceRoute::Provider if is_marked(private) => ResourceRoute::ProviderPlans,
        route => route,
    }
}

/// A provider that was once allowed may have made real things. A stand-in that deleted them would
/// only drop them from the state, and leave them running.
fn refuse_if_real(session: &Session, type_name: &str, private: &[u8]) -> Result<(), Diagnostic> {
    let is_stand_in = route(session, type_name, private) == ResourceRoute::StandIn;
    if is_stand_in && purpose(session) == Purpose::Sandbox && !is_marked(private) {
        let source = session.provider.source.split_once('/').unwrap_or_default().1;
        return Err(Diagnostic::error("This resource was made for real").detail(format!(
            "An earlier command ran with `--allow {source}`, so this resource may really exist, \
             and the sandbox will not simulate it. Use `gkeform sandbox --allow {source} …` until \
             that provider's resources are destroyed, or drop them with `gkeform sandbox state \
             rm`."
        )));
    }
    Ok(())
}

pub async fn upgrade(session: &Session, call: &Call) -> Answer {
    let request: m::UpgradeRequest = call.read()?;
    // Some providers ask their service even for this.
    if route(session, &request.type_name, &[]) != ResourceRoute::StandIn {
        return session.forward(call).await;
    }
    let shape = session.stand_in(&request.type_name).await?.shape;
    let stored = serde_json::from_slice(&request.state.unwrap_or_default().json);
    let stored = stored.map_err(|_| Status::internal("the state of a resource is not JSON"))?;
    let state = packed::write(&packed::from_json(&shape, &stored, Spelling::Stored));
    Call::answer(&m::StateReply { state, ..Default::default() })
}

pub async fn move_state(session: &Session, call: &Call) -> Answer {
    let request: m::MoveRequest = call.read()?;
    let replies = session.forward(call).await?;
    if !is_marked(&request.private) {
        return Ok(replies);
    }
    let private = Mark::default().added_to(&Call::reply_in::<m::StateReply>(&replies)?.private);
    Call::amend(&replies, &m::StateReply { private, ..Default::default() })
}

pub async fn read(session: &Session, call: &Call) -> Answer {
    let m::ReadRequest { type_name, state, private, identity } = call.read()?;
    if route(session, &type_name, &private) == ResourceRoute::Provider {
        return session.forward(call).await;
    }
    let stand_in = session.stand_in(&type_name).await?;
    let mut state = packed::read(state.as_ref())?;
    let done = refuse_if_real(session, &type_name, &private)
        .and_then(|()| stand_in.refresh(&mut state, Mark::read(&private)));
    let diagnostics = done.err().into_iter().map(Into::into).collect();
    Call::answer(&m::StateReply { state: packed::write(&state), private, identity, diagnostics })
}

pub async fn plan(session: &Session, call: &Call) -> Answer {
    let request: m::ChangeRequest = call.read()?;
    let route = route(session, &request.type_name, &request.private);
    if route == ResourceRoute::Provider {
        if purpose(session) == Purpose::Rehearsal && is_gke(&request.type_name) {
            let config = packed::read(request.config.as_ref())?;
            session.provider.stand_ins.note_unknown_arguments(&request.type_name, &config);
        }
        return session.forward(call).await;
    }
    let stand_in = session.stand_in(&request.type_name).await?;
    let prior = packed::read(request.prior.as_ref())?;
    let proposed = packed::read(request.next.as_ref())?;
    let config = packed::read(request.config.as_ref())?;
    let mark = Mark::read(&request.private);
    if !prior.is_nil()
        && let Err(error) = refuse_if_real(session, &request.type_name, &request.private)
    {
        return Call::answer(&m::PlanReply::failure(error));
    }

    let settled = stand_in.settled_plan(&prior, &proposed, &config, mark.as_ref());
    if settled.is_none() && route == ResourceRoute::ProviderPlans {
        let replies = session.forward(call).await?;
        let reply: m::PlanReply = Call::reply_in(&replies)?;
        if !all_errors_say(&reply.diagnostics, &OUT_OF_REACH) {
            let private = mark.map(|mark| mark.added_to(&reply.private)).unwrap_or_default();
            return Call::amend(&replies, &m::PlanReply { private, ..Default::default() });
        }
    }
    let planned = settled.unwrap_or_else(|| stand_in.plan(&prior, proposed, &config));
    Call::answer(&m::PlanReply {
        state: packed::write(&planned),
        private: request.private,
        identity: request.identity_at_plan,
        // A stand-in keeps values that the configuration leaves out, as the older providers do.
        legacy_type_system: true,
        ..Default::default()
    })
}

pub async fn apply(session: &Session, call: &Call) -> Answer {
    let request: m::ChangeRequest = call.read()?;
    if route(session, &request.type_name, &request.private) == ResourceRoute::Provider {
        session.stop_sharing().await;
        return session.forward(call).await;
    }
    let stand_in = session.stand_in(&request.type_name).await?;
    let mut state = packed::read(request.next.as_ref())?;
    if state.is_nil() {
        return Call::answer(&m::ApplyReply { state: request.next, ..Default::default() });
    }
    let config = packed::read(request.config.as_ref())?;
    let mark = match stand_in.apply(&mut state, &config, Mark::read(&request.private)) {
        Ok(mark) => mark,
        Err(error) => {
            let (state, private) = (request.prior, request.private);
            return Call::answer(&m::ApplyReply { state, private, ..Reply::failure(error) });
        }
    };
    Call::answer(&m::ApplyReply {
        state: packed::write(&state),
        private: mark.added_to(&request.private),
        identity: request.identity_at_apply,
        legacy_type_system: true,
        diagnostics: Vec::new(),
    })
}

pub async fn import(session: &Session, call: &Call) -> Answer {
    let m::ImportRequest { type_name, id, identity } = call.read()?;
    if route(session, &type_name, &[]) == ResourceRoute::Provider {
        let replies = session.forward(call).await?;
        // A made-up cluster would hold no pools, so a missing one is the user's to hear of.
        if is_gke(&type_name) || exists(session, Call::reply_in(&replies)?).await? {
            return Ok(replies);
        }
    }
    let state = packed::write(&session.stand_in(&type_name).await?.import(&id));
    let private = Mark { is_imported: true, ..Mark::default() }.added_to(&[]);
    let imported = vec![m::Imported { type_name, state, private, identity }];
    Call::answer(&m::ImportReply { imported, diagnostics: Vec::new() })
}

/// Whether the emulator has what an import names. Most imports only take the id apart, and leave it
/// to the read that follows to find that out.
async fn exists(session: &Session, reply: m::ImportReply) -> Result<bool, Status> {
    let Some(m::Imported { type_name, state, private, identity }) =
        reply.imported.into_iter().next().filter(|_| !has_errors(&reply.diagnostics))
    else {
        return Ok(false);
    };
    let read = Call::new("ReadResource", &m::ReadRequest { type_name, state, private, identity });
    let reply: m::StateReply = Call::reply_in(&session.forward(&read).await?)?;
    Ok(!has_errors(&reply.diagnostics) && packed::read(reply.state.as_ref())? != Packed::Nil)
}
