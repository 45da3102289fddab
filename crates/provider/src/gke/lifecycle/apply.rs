//! Creating and updating, so that whatever GKE has made is in state however the apply ends.

use super::{Job, Managed, Record, mark_failed, outcome};
use crate::{
    Context, Result,
    gke::{
        executor::{Executor, Failure},
        frame,
        memory::Memory,
        messages,
        table::Setting,
    },
};
use gkeform_client::{Budget, Error, Mutation, Target};
use gkeform_model::Code;
use gkeform_plugin::{ApplyRequest, Outcome};
use gkeform_value::{Diagnostic, Value, has_errors};

pub async fn create<T: Managed>(
    managed: &T,
    cx: &Context,
    request: ApplyRequest,
) -> Result<Outcome> {
    let ApplyRequest { prior, mut planned, config, .. } = request;
    managed.name(&mut planned);
    let target = managed.target(&planned);
    cx.planned_clusters.forget(target.cluster());
    let setting = Setting { config: &config, prior: &prior, place: frame::place(&planned) };
    let job = Job { setting, planned: &planned, memory: &Memory::default() };
    let (client, budget) = (cx.client()?, T::TIMEOUTS.budget(cx, &planned, "create"));
    let executor = Executor { client, budget: &budget, creating: true };

    let change = Mutation::create(target.clone(), managed.creation(job));
    let started = client.start(change, &budget).await.map_err(|error| refusal(&target, error))?;
    let operation = started.name().to_owned();
    let created = match client.wait(started, &budget).await {
        Ok(_) => executor.await_creation(&target, "").await,
        Err(error) => Err(error),
    };
    let mut outcome = finish_creation(managed, executor, job, &operation, created).await;
    let is_broken = Memory::load(&outcome.private).failure.is_some();
    if let Some(error) = outcome.diagnostics.iter_mut().find(|said| said.is_error())
        && !outcome.state.is_null()
        && !is_broken
    {
        *error = messages::with_untaint_step(error.clone(), &target);
    }
    Ok(outcome)
}

fn refusal(target: &Target, error: Error) -> Diagnostic {
    let taken = error.api().is_some_and(|refusal| refusal.code == Code::AlreadyExists);
    let in_doubt = matches!(error, Error::Unconfirmed { .. });
    match messages::failed(&Failure::to("create", target, error)) {
        _ if taken => messages::name_taken(target),
        failed if in_doubt => messages::with_import_step(failed, target),
        failed => failed,
    }
}

pub async fn update<T: Managed>(
    managed: &T,
    cx: &Context,
    request: ApplyRequest,
) -> Result<Outcome> {
    let ApplyRequest { prior, mut planned, config, private } = request;
    managed.name(&mut planned);
    let target = managed.target(&prior);
    cx.planned_clusters.forget(target.cluster());
    let setting = Setting { config: &config, prior: &prior, place: frame::place(&prior) };
    let job = Job { setting, planned: &planned, memory: &Memory::load(&private) };
    let creating = job.is_creation();
    let budget = T::TIMEOUTS.budget(cx, &planned, if creating { "create" } else { "update" });
    let executor = Executor { client: cx.client()?, budget: &budget, creating };
    if let Some(operation) = prior.get("operation").as_nonempty_str() {
        let created = executor.await_creation(&target, operation).await;
        return Ok(finish_creation(managed, executor, job, operation, created).await);
    }

    let converged = managed.converge(executor, job).await;
    match (read_back(managed, executor, job).await, converged) {
        (Ok(record), Ok(warnings)) => Ok(finished(job, &target, record, warnings)),
        // The steps after the one that failed were never sent, so they are no news.
        (Ok(record), Err(failure)) => {
            let mut record = Record { diagnostics: Vec::new(), ..record };
            let pools = prior.get("node_pool").items();
            let is_new =
                |name: &str| pools.iter().all(|pool| pool.get("name").as_str() != Some(name));
            record.memory.forget_fills_since(job.memory, is_new);
            Ok(finished(job, &target, record, vec![messages::failed(&failure)]))
        }
        (Err(_), Err(failure)) => Err(messages::failed(&failure)),
        (Err(error), Ok(_)) => Err(messages::failed(&Failure::to("read back", &target, error))),
    }
}

/// Makes the steps that follow the create operation, which ended as `created`.
async fn finish_creation(
    managed: &impl Managed,
    executor: Executor<'_>,
    job: Job<'_>,
    operation: &str,
    created: Result<(), Error>,
) -> Outcome {
    let target = managed.target(job.planned);
    let broke = match &created {
        Err(Error::OperationFailed { error, .. }) => Some(error.message.clone()),
        _ => None,
    };
    let finish = async {
        created.map_err(|error| Failure::to("create", &target, error))?;
        let warnings = managed.converge(executor, job).await?;
        let record = read_back(managed, executor, job).await;
        Ok((record.map_err(|error| Failure::to("read back", &target, error))?, warnings))
    };
    let failure: Failure = match finish.await {
        Ok((record, warnings)) => return finished(job, &target, record, warnings),
        Err(failure) => failure,
    };
    let said = match failure.error {
        // An error would taint it. The engine itself reports that it was stopped.
        Error::Stopped => messages::interrupted(&target),
        _ => messages::failed(&failure),
    };
    let Record { state, mut memory, .. } = managed.unfinished(job);
    let mut state = frame::framed(state, job.planned)
        .with("id", target.to_string())
        .with("operation", operation);
    if let Some(reason) = broke {
        let left = managed.fetch(executor.client, &Budget::grace(), &target).await;
        if matches!(left, Ok(None)) {
            return said.into();
        }
        mark_failed(&mut state, &mut memory, reason);
    }
    outcome(state, memory, vec![said])
}

/// Reads back, with a few more seconds if the budget has ended.
async fn read_back(
    managed: &impl Managed,
    executor: Executor<'_>,
    job: Job<'_>,
) -> Result<Record, Error> {
    match managed.record(executor, job).await {
        Err(Error::Stopped | Error::TimedOut { .. }) => {
            managed.record(Executor { budget: &Budget::grace(), ..executor }, job).await
        }
        record => record,
    }
}

fn finished(
    job: Job,
    target: &Target,
    record: Record,
    mut diagnostics: Vec<Diagnostic>,
) -> Outcome {
    diagnostics.extend(record.diagnostics);
    let mut state = frame::framed(record.state, job.planned).with("id", target.to_string());
    if job.is_creation() {
        state.set("operation", Value::Null);
    }
    // Entries that an import found stay off limits until an apply has gone through.
    let origin = if has_errors(&diagnostics) && !job.is_creation() {
        job.memory.origin
    } else {
        record.memory.origin
    };
    outcome(state, Memory { origin, ..record.memory }, diagnostics)
}
