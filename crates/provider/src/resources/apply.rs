//! Creating, updating and deleting, so that whatever GKE has made is in state however it ends.

use super::{
    executor::{Executor, Failure, Log, fresh},
    facts::{self, Live, fetch, fetch_groups},
    messages,
    read::outcome,
    schema::timeouts,
    shared_arguments::with_shared,
};
use crate::{
    context::{Context, Result},
    run::Vacancy,
};
use gkeform_client::{Budget, Client, Error};
use gkeform_gke::{
    ChangeSet, Facts, Kind, Notes, Step, Successor, Work, analyze,
    cluster::{plan::pools_mut, state::stores_sizes},
    common::{describe, is_abandoned, is_creation, is_healthy, protection},
    pool::{
        names::{name_for, name_or_prefix},
        succession::{find_successor, has_fixed_size},
    },
    record::{Applied, Record},
    refresh::{has_failed, mark_failed},
    wording::with_import_step,
};
use gkeform_model::{Code, Groups, Target, json::JsonPath};
use gkeform_plugin::{ApplyRequest, Outcome, Stored};
use gkeform_value::{Diagnostic, Value};

/// Creates or updates.
pub async fn apply(kind: Kind, cx: &Context, request: &ApplyRequest) -> Result<Outcome> {
    let ApplyRequest { prior, config, private, .. } = request;
    let mut planned = request.planned.clone();
    generate_names(kind, &mut planned);
    let notes = if prior.is_null() { Notes::default() } else { Notes::load(private, prior) };
    let changes = analyze_apply(kind, cx, config, prior, &planned, &notes).await;
    let target = &changes.target;
    if kind == Kind::Cluster {
        cx.run.note_applied(target.cluster());
    }

    let is_creating = is_creation(prior);
    let (client, action) = (cx.client()?, if is_creating { "create" } else { "update" });
    let budget = timeouts(kind).budget(cx, &planned, action);
    let operation = prior.get("operation").as_nonempty_str();
    let executor = Executor::new(client, &budget, target, is_creating, operation);
    let (Log { mut progress, operation, .. }, mut failed) = executor.run(&changes.steps).await;

    let mut diagnostics = Vec::new();
    if let Some((_, failure)) =
        failed.take_if(|(step, _)| matches!(step.work, Work::DeleteThrowaway))
    {
        diagnostics.push(messages::default_pool_left(&failure));
        progress.is_complete = true;
    }
    let applied = Applied {
        changes: &changes,
        progress: &progress,
        config,
        prior,
        planned: &planned,
        notes: &notes,
    };
    let mut outcome = match (failed, operation) {
        (Some((_, failure)), None) if is_creating => return Err(refusal(target, failure)),
        (Some((step, failure)), Some(operation)) => {
            unfinished(client, applied, &operation, is_own_creation(step, target), failure).await
        }
        (failed, operation) => {
            let cut_short = failed.map(|(step, failure)| explain(&changes, step, &failure));
            match (read_back(client, &budget, applied).await, cut_short, operation) {
                (Ok(record), cut_short, _) => {
                    finished(applied, record, cut_short.into_iter().chain(diagnostics))
                }
                (Err(_), Some(cut_short), _) => return Err(cut_short),
                (Err(error), None, None) => {
                    return Err(messages::failed(&Failure::to("read back", target, error)));
                }
                (Err(error), None, Some(operation)) => {
                    unfinished(
                        client,
                        applied,
                        &operation,
                        false,
                        Failure::to("read back", target, error),
                    )
                    .await
                }
            }
        }
    };
    if let (true, Target::Pool(name)) = (is_creating, target) {
        cx.run.note_created(name, has_fixed_size(config));
    }
    if prior.is_null() {
        add_untaint_step(&mut outcome, target);
    }
    Ok(outcome)
}

/// Fills in the names that the plan left to be made.
fn generate_names(kind: Kind, planned: &mut Value) {
    let pools = if kind == Kind::Pool { std::slice::from_mut(planned) } else { pools_mut(planned) };
    for pool in pools {
        pool.set("name", name_for(pool, fastrand::u32(..)));
    }
}

/// The steps follow from prior state and the plan, which the user has seen. Facts from GKE decide
/// only how large a successor starts, and which requests can be left out.
async fn analyze_apply(
    kind: Kind,
    cx: &Context,
    config: &Value,
    prior: &Value,
    planned: &Value,
    notes: &Notes,
) -> ChangeSet {
    let target = kind.target(planned);
    let (mut live, mut cluster, mut predecessor) = (Live::default(), None, None);
    if kind == Kind::Cluster && !prior.is_null() {
        live = Live::of(cx, &target).await;
    } else if kind == Kind::Pool && prior.is_null() {
        predecessor = cx.run.take_vacancy(target.cluster(), name_or_prefix(config));
    }
    if predecessor.is_some() {
        cluster = facts::cluster_of_pool(cx, target.cluster()).await;
    }
    let facts = Facts {
        config: Some(config),
        notes: Some(notes),
        live: live.api.as_deref(),
        groups: live.groups.as_ref(),
        cluster: cluster.as_deref(),
        cluster_changes_zones: kind == Kind::Pool
            && !prior.is_null()
            && cx.run.changes_zones(target.cluster()),
        predecessor,
        ..Facts::of(kind)
    };
    analyze(prior, planned, &facts)
}

fn is_own_creation(step: &Step, target: &Target) -> bool {
    step.target == *target && matches!(step.work, Work::Create(_) | Work::AwaitHealthy)
}

/// A create request that GKE did not take, or may not have.
fn refusal(target: &Target, failure: Failure) -> Diagnostic {
    if failure.error.api().is_some_and(|refusal| refusal.code == Code::AlreadyExists) {
        return messages::name_taken(target);
    }
    let diagnostic = messages::failed(&failure);
    if matches!(failure.error, Error::Unconfirmed { .. }) {
        with_import_step(diagnostic, target)
    } else {
        diagnostic
    }
}

/// Why a step failed, and which old pools stay because of it.
fn explain(changes: &ChangeSet, failed: &Step, failure: &Failure) -> Diagnostic {
    let diagnostic = messages::failed(failure);
    let later = changes.steps.iter().filter(|step| step.stage > failed.stage);
    let deletions = later.filter(|step| matches!(step.work, Work::Delete));
    let kept: Vec<&str> = deletions.filter_map(|step| step.target.pool()).collect();
    let is_about_a_successor =
        matches!(failed.work, Work::Create(_) | Work::AwaitHealthy | Work::Grow(_));
    if is_about_a_successor && !kept.is_empty() {
        messages::with_old_pool_kept(diagnostic, &kept)
    } else {
        diagnostic
    }
}

/// Reads back what the apply has left, with a few more seconds if its budget has ended.
async fn read_back(
    client: &Client,
    budget: &Budget,
    applied: Applied<'_>,
) -> Result<Record, Error> {
    let target = &applied.changes.target;
    let with_sizes = stores_sizes(applied.planned) || applied.changes.changes_sizes();
    let read = async |budget: &Budget| {
        let (api, mut groups) = fresh(client, budget, target, with_sizes).await?;
        if with_sizes && groups.is_none() {
            groups = Some(fetch_groups(client, budget, target, &api).await?);
        }
        Ok(applied.record(&api, groups.as_ref()))
    };
    match read(budget).await {
        Err(Error::Stopped | Error::TimedOut { .. }) => read(&Budget::grace()).await,
        record => record,
    }
}

fn finished(applied: Applied, record: Record, first: impl Iterator<Item = Diagnostic>) -> Outcome {
    let mut state =
        with_shared(record.state, applied.planned).with("id", applied.changes.target.to_string());
    if is_creation(applied.prior) {
        state.set("operation", Value::Null);
    }
    outcome(state, record.notes, first.chain(record.diagnostics).collect())
}

/// The outcome of a create that GKE has taken, but that did not get to its end. `is_own_creation`
/// says that it was the create itself that failed, and no step after it.
async fn unfinished(
    client: &Client,
    applied: Applied<'_>,
    operation: &str,
    is_own_creation: bool,
    failure: Failure,
) -> Outcome {
    let target = &applied.changes.target;
    let said = match failure.error {
        // An error would taint it. The engine itself reports that it was stopped.
        Error::Stopped => messages::interrupted(target),
        _ => messages::failed(&failure),
    };
    let Record { state, mut notes, .. } = applied.unfinished();
    let mut state = with_shared(state, applied.planned)
        .with("id", target.to_string())
        .with("operation", operation);
    if let (true, Error::OperationFailed { error, .. }) = (is_own_creation, &failure.error) {
        let kind = if target.pool().is_some() { Kind::Pool } else { Kind::Cluster };
        match fetch(client, &Budget::grace(), target).await {
            Ok(None) => return said.into(),
            Ok(Some(api)) if !has_failed(kind, api.str_at("status")) => {}
            _ => mark_failed(&mut state, &mut notes, error.message.clone()),
        }
    }
    outcome(state, notes, vec![said])
}

/// Any error from a create taints the resource, which is right only if it is broken.
fn add_untaint_step(outcome: &mut Outcome, target: &Target) {
    let is_broken = Notes::parse(&outcome.private).is_some_and(|notes| notes.failure.is_some());
    if let Some(error) = outcome.diagnostics.iter_mut().find(|said| said.is_error())
        && !outcome.state.is_null()
        && !is_broken
    {
        *error = messages::with_untaint_step(error.clone(), target);
    }
}

pub async fn delete(
    kind: Kind,
    cx: &Context,
    Stored { state, private }: Stored,
) -> Result<Outcome> {
    let (target, mut notes) = (kind.target(&state), Notes::load(&private, &state));
    if let Some(attribute) = protection(&state) {
        return Err(messages::protected_and_tainted(&target, attribute));
    }
    if is_abandoned(&state) {
        return Ok(Outcome::default());
    }
    let (client, budget) = (cx.client()?, timeouts(kind).budget(cx, &state, "delete"));
    let cannot_read = |error| messages::failed(&Failure::to("read", &target, error));
    if notes.protection_lifted
        && let Some(api) = fetch(client, &budget, &target).await.map_err(cannot_read)?
        && is_healthy(api.str_at("status"))
    {
        let cause = "Its creation had failed, but GKE has repaired it since the plan.";
        return Err(messages::protected(
            &describe(&target),
            "deletion_protection",
            "destroy",
            cause,
        ));
    }

    // The engine plans a delete during an apply only for the old half of `create_before_destroy`.
    let is_deposed = kind == Kind::Pool && cx.run.was_destroy_planned(&target);
    let mut live = if is_deposed || notes.planned_pool.is_some() {
        Live::of(cx, &target).await
    } else {
        Live::default()
    };
    let mut successor = None;
    if is_deposed {
        let groups = live.groups.get_or_insert_default();
        successor = successor_of(cx, &budget, &state, &notes, groups).await.map_err(cannot_read)?;
    }
    let facts = Facts {
        notes: Some(&notes),
        live: live.api.as_deref(),
        groups: live.groups.as_ref(),
        successor: successor.as_ref(),
        ..Facts::of(kind)
    };
    let changes = analyze(&state, &Value::Null, &facts);
    let (_, failed) =
        Executor::new(client, &budget, &target, false, None).run(&changes.steps).await;
    if let Some((step, failure)) = failed {
        notes.successor = successor.map(|successor| successor.live.str_at("name").into());
        return Ok(outcome(state, notes, vec![explain(&changes, step, &failure)]));
    }
    cx.run.note_gone(&target);
    if let (Some(planned), Some(old)) = (notes.planned_pool, changes.impact.pools.first()) {
        let cluster = target.cluster().clone();
        cx.run.note_vacancy(Vacancy {
            cluster,
            name_or_prefix: planned.name_or_prefix,
            nodes: old.size.total(),
        });
    }
    Ok(Outcome::default())
}

/// The pool that has taken the place of `old`, whose instance groups are added to `groups`.
async fn successor_of(
    cx: &Context,
    budget: &Budget,
    old: &Value,
    notes: &Notes,
    groups: &mut Groups,
) -> Result<Option<Successor>, Error> {
    let (Ok(client), target) = (cx.client(), Kind::Pool.target(old)) else { return Ok(None) };
    let Some(cluster) = client.cluster(target.cluster(), budget).await? else { return Ok(None) };
    let Some(successor) =
        find_successor(old, notes, &cluster, &cx.run.created_in(target.cluster()))
    else {
        return Ok(None);
    };
    // Without its size the successor is not grown, but it still has to be healthy.
    groups.extend(fetch_groups(client, budget, &target, &successor.live).await.unwrap_or_default());
    Ok(Some(successor))
}
