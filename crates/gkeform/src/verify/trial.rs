//! Tries each assumption on the trial's cluster. Deleting that cluster is not this file's job.

use super::{
    assumptions::{self, Assumptions, Change, Claim, Judgement},
    design::{Design, POOL},
    engine::{Engine, Process, as_error, changed_arguments},
    report::{Resource, Verdict},
    survey,
};
use crate::terminal::say;
use anyhow::{Context, Result, bail, ensure};
use gkeform_client::{Budget, Error, Exchange, Method, Mutation};
use gkeform_gke::{ChangeSet, EventKind, Facts, Kind, Notes, Work, analyze};
use gkeform_mapping::{Request, extra::merge};
use gkeform_model::{ApiError, Code, Target, is_zone, json::JsonPath};
use gkeform_plugin::Stored;
use gkeform_provider::lost_a_race;
use serde_json::{Value as Json, json};
use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

/// A fingerprint or a version of the right form, which the cluster does not have.
const STALE: &str = "00000000";
/// How long one request of the trial's own may take, with its operation.
const REQUEST_LIMIT: Duration = Duration::from_secs(20 * 60);
/// How long an instance group may take to settle after GKE has said that it is done.
const SETTLING_LIMIT: Duration = Duration::from_secs(5 * 60);

/// Tries all that it can, and gives the findings of a survey of its own cluster. An error says why
/// it ended early.
pub async fn run(
    engine: &Engine,
    design: &Design<'_>,
    assumptions: &mut Assumptions,
) -> Result<Vec<Resource>> {
    let mut trial = Trial { engine, design, assumptions, unsettled: BTreeSet::new() };
    let result = trial.try_all().await;
    if !trial.unsettled.is_empty() {
        let arguments = Vec::from_iter(trial.unsettled).join(", ");
        let note = format!("After an apply, GKE reported other values for {arguments}.");
        assumptions.judge(assumptions::EMPTY_PLANS, (Verdict::DoesNotHold, note), None);
    } else if result.is_ok() {
        let note = "Every plan after an apply was empty.".into();
        assumptions.judge(assumptions::EMPTY_PLANS, (Verdict::Holds, note), None);
    }
    result
}

/// A resource as an engine would know it.
struct Managed {
    kind: Kind,
    /// The arguments of its last apply that took effect.
    arguments: Json,
    stored: Stored,
}

/// An apply that succeeded.
struct Applied {
    /// What the provider expected it to do.
    expected: ChangeSet,
    /// Whether all that it asked for has settled, and it has unsettled nothing else.
    took_effect: bool,
}

struct Trial<'a> {
    engine: &'a Engine,
    design: &'a Design<'a>,
    assumptions: &'a mut Assumptions,
    /// The arguments that GKE overrode, or that a plan would change right after an apply.
    unsettled: BTreeSet<String>,
}

impl Trial<'_> {
    async fn try_all(&mut self) -> Result<Vec<Resource>> {
        let mut cluster = self.create_cluster().await?;
        self.try_weekly_window(&mut cluster).await?;
        self.try_refusals().await?;

        self.begin("Creating a pool of one node")?;
        let location = self.design.name.location.as_str();
        let zones = cluster.stored.state.get("node_locations");
        let zone = if is_zone(location) { Some(location) } else { zones.strs().min() };
        let arguments = self.design.pool(zone.context("GKE names no zone of the cluster.")?);
        let mut pool = Managed { kind: Kind::Pool, arguments, stored: Stored::default() };
        self.apply(&mut pool, &Json::Null).await?;
        for change in assumptions::changes() {
            self.try_change(&mut pool, &change).await?;
        }

        self.begin("Checking the new cluster as the existing ones were checked")?;
        let process = self.engine.start()?;
        let api = self.read_cluster(&process).await?;
        Ok(survey::of_cluster(&process, &self.design.name, &api).await)
    }

    /// Says what comes next, unless the trial has been stopped. Gives the moment at which it began.
    fn begin(&self, doing: &str) -> Result<Beginning> {
        ensure!(!self.engine.stop.is_cancelled(), "The trial was stopped.");
        say(format_args!("{doing}."));
        let exchanges = self.engine.traffic.as_ref().map_or(0, |traffic| traffic.count());
        Ok(Beginning { time: Instant::now(), exchanges })
    }

    fn exchanges_since(&self, beginning: &Beginning) -> Vec<Exchange> {
        let traffic = self.engine.traffic.as_ref();
        traffic.map(|traffic| traffic.after(beginning.exchanges)).unwrap_or_default()
    }

    /// Whether GKE found fault with the last change that was sent.
    fn was_refused(&self, beginning: &Beginning) -> bool {
        let exchanges = self.exchanges_since(beginning);
        let last = exchanges.iter().rfind(|exchange| exchange.method != Method::GET);
        last.is_some_and(|exchange| exchange.status == Some(400))
            && !self.engine.stop.is_cancelled()
    }

    fn judge(&mut self, claim: Claim, judgement: Judgement, beginning: &Beginning) {
        self.assumptions.judge(claim, judgement, Some(beginning.time.elapsed()));
    }

    fn budget(&self, limit: Duration) -> Budget {
        Budget::prompt(limit, self.engine.stop.clone())
    }

    async fn read_cluster(&self, process: &Process) -> Result<Json> {
        let budget = self.budget(REQUEST_LIMIT);
        let cluster = process.client().fresh_cluster(&self.design.name, &budget).await?;
        Ok(Json::clone(cluster.as_deref().context("The cluster no longer exists.")?))
    }

    /// Refreshes, plans and applies the resource's arguments with `patch` laid over them, and then
    /// plans again. A patch that does not take effect is forgotten.
    async fn apply(&mut self, resource: &mut Managed, patch: &Json) -> Result<Applied> {
        let (kind, process) = (resource.kind, self.engine.start()?);
        let mut arguments = resource.arguments.clone();
        merge(&mut arguments, patch);
        let config = process.configuration(kind, (&arguments).into());
        let stored = &mut resource.stored;
        if !stored.state.is_null() {
            *stored = process.refresh(kind, stored.clone()).await.map_err(as_error)?;
        }
        let plan = process.plan(kind, stored, &config).await.map_err(as_error)?;
        if let Some(path) = plan.requires_replace.first() {
            bail!("The plan would replace it, because of {path}.");
        }
        let notes = Notes::load(&plan.private, &stored.state);
        let facts = Facts { config: Some(&config), notes: Some(&notes), ..Facts::of(kind) };
        let expected = analyze(&stored.state, &plan.state, &facts);
        process.apply(kind, stored, config.clone(), plan).await.map_err(as_error)?;
        // A create that is interrupted ends with no error.
        ensure!(!self.engine.stop.is_cancelled(), "The trial was stopped.");

        let process = self.engine.start()?;
        *stored = process.refresh(kind, stored.clone()).await.map_err(as_error)?;
        let next_plan = process.plan(kind, stored, &config).await.map_err(as_error)?;
        let mut unsettled = changed_arguments(kind, stored, &next_plan);
        // A plan leaves alone what GKE has overridden, so only the provider's notes show that.
        let notes = Notes::load(&stored.private, &stored.state);
        unsettled.extend(notes.overrides.into_keys());
        unsettled.extend(notes.pool.into_iter().flat_map(|pool| pool.overrides.into_keys()));
        // What an earlier apply left unsettled counts only if this one asked for it again.
        let took_effect = unsettled
            .iter()
            .all(|argument| self.unsettled.contains(argument) && !is_in_patch(patch, argument));
        self.unsettled.extend(unsettled);
        if took_effect {
            resource.arguments = arguments;
        }
        Ok(Applied { expected, took_effect })
    }

    async fn create_cluster(&mut self) -> Result<Managed> {
        let claim = assumptions::ZERO_NODE_POOL;
        let beginning = self.begin("Creating the cluster")?;
        let arguments = self.design.cluster();
        let mut cluster = Managed { kind: Kind::Cluster, arguments, stored: Stored::default() };
        let Err(error) = self.apply(&mut cluster, &Json::Null).await else {
            self.judge(claim, judge_first_nodes(&self.exchanges_since(&beginning)), &beginning);
            return Ok(cluster);
        };
        self.judge(claim, could_not_tell(&error), &beginning);
        if !cluster.stored.state.is_null() || !self.was_refused(&beginning) {
            return Err(error);
        }
        // The empty pool was the cause only if GKE takes the same cluster with a node.
        self.begin("GKE refused that. Creating the same cluster with a node")?;
        cluster.arguments["initial_node_count"] = 1.into();
        self.apply(&mut cluster, &Json::Null).await?;
        let note = format!("GKE accepted the cluster only with a node. {error:#}");
        self.judge(claim, (Verdict::DoesNotHold, note), &beginning);
        Ok(cluster)
    }

    async fn try_weekly_window(&mut self, cluster: &mut Managed) -> Result<()> {
        let beginning = self.begin("Setting a maintenance window")?;
        let patch = json!({"maintenance_policy": {"recurring_window": {
            "start_time": "2026-01-03T02:00:00Z",
            "end_time": "2026-01-03T06:00:00Z",
            "recurrence": "FREQ=WEEKLY;BYDAY=SA",
        }}});
        let judgement = match self.apply(cluster, &patch).await {
            Ok(applied) if applied.took_effect => {
                (Verdict::Holds, "GKE accepted the window.".into())
            }
            Ok(_) => (Verdict::CouldNotTell, "The window did not take effect.".into()),
            Err(error) if self.was_refused(&beginning) => {
                (Verdict::DoesNotHold, format!("{error:#}"))
            }
            Err(error) => could_not_tell(&error),
        };
        self.judge(assumptions::WEEKLY_WINDOW, judgement, &beginning);
        Ok(())
    }

    /// Sends what the provider never would, so these requests go through the client alone. None
    /// boots a node if GKE takes it after all.
    async fn try_refusals(&mut self) -> Result<()> {
        let name = &self.design.name;
        let call = |method, body| Mutation::call(Target::Cluster(name.clone()), method, body);
        let labels = json!({
            "resourceLabels": {"made-by": "gkeform-verify", "stale": "true"},
            "labelFingerprint": STALE,
        });
        let policy = json!({"maintenancePolicy": {
            "window": {"dailyMaintenanceWindow": {"startTime": "03:00"}},
            "resourceVersion": STALE,
        }});
        let mut pool = json!({"name": "Not_Valid", "initialNodeCount": 0});
        if let Some(account) = &self.design.flags.service_account {
            pool.set_at("config.serviceAccount", account.as_str());
        }
        let bad_name = Mutation::create(Target::Pool(name.pool("Not_Valid")), pool);

        let (labels, policy) =
            (call("setResourceLabels", labels), call("setMaintenancePolicy", policy));
        // The claim about labels includes that the provider recognises the refusal.
        self.expect_refusal(assumptions::STALE_LABELS, labels, lost_a_race, Verdict::DoesNotHold)
            .await?;
        // These two can be refused for a reason that has nothing to do with their claims.
        let of_version =
            |it: &ApiError| mentions(it, "resource version") || mentions(it, "fingerprint");
        self.expect_refusal(
            assumptions::STALE_MAINTENANCE,
            policy,
            of_version,
            Verdict::CouldNotTell,
        )
        .await?;
        let of_name = |it: &ApiError| mentions(it, "pool name");
        self.expect_refusal(assumptions::POOL_NAME, bad_name, of_name, Verdict::CouldNotTell).await
    }

    /// `otherwise` is the verdict if GKE finds fault with the request in unexpected words.
    async fn expect_refusal(
        &mut self,
        claim: Claim,
        request: Mutation,
        is_expected: fn(&ApiError) -> bool,
        otherwise: Verdict,
    ) -> Result<()> {
        let beginning = self.begin(&format!("Trying {}, which GKE should refuse", claim.id))?;
        let process = self.engine.start()?;
        let judgement = match process.client().run(request, &self.budget(REQUEST_LIMIT)).await {
            Ok(_) => (Verdict::DoesNotHold, "GKE accepted the request.".into()),
            Err(Error::Api(refusal)) if is_about_the_request(&refusal) => {
                let verdict = if is_expected(&refusal) { Verdict::Holds } else { otherwise };
                (verdict, format!("GKE answered {}: {refusal}", refusal.code.name()))
            }
            Err(error) => could_not_tell(&error.into()),
        };
        self.judge(claim, judgement, &beginning);
        Ok(())
    }

    async fn try_change(&mut self, pool: &mut Managed, change: &Change) -> Result<()> {
        let beginning =
            self.begin(&format!("Trying {}", change.merged.unwrap_or(change.nodes).id))?;
        let before = self.machines().await;
        let applied = self.apply(pool, &change.patch).await;
        if let Some(claim) = change.merged {
            let judgement = match &applied {
                Ok(applied) => judge_merge(applied, &self.exchanges_since(&beginning)),
                Err(error) => could_not_tell(error),
            };
            self.judge(claim, judgement, &beginning);
        }
        let judgement = async {
            let (applied, before) = (applied?, before?);
            ensure!(applied.took_effect, "The change did not take effect.");
            Ok(judge_nodes(&applied.expected, &before, &self.machines().await?))
        };
        let judgement = judgement.await.unwrap_or_else(|error| could_not_tell(&error));
        self.judge(change.nodes, judgement, &beginning);
        Ok(())
    }

    /// The link and the id of each of the pool's machines, once none is coming or going.
    async fn machines(&self) -> Result<BTreeSet<String>> {
        let (process, budget) = (self.engine.start()?, self.budget(SETTLING_LIMIT));
        let (client, name) = (process.client(), self.design.name.pool(POOL));
        loop {
            let pool = client.pool(&name, &budget).await?.context("The pool no longer exists.")?;
            let mut machines = Vec::new();
            for group in pool.strs_at("instanceGroupUrls") {
                let listed = client.instances(group, &budget).await;
                machines.extend(listed.context("Cannot list the pool's machines")?);
            }
            ensure!(!machines.is_empty(), "Compute Engine lists no machine of the pool.");
            if machines.iter().all(|machine| machine.str_at("currentAction") == "NONE") {
                let identity = |it: &Json| format!("{} {}", it["instance"], it["id"]);
                return Ok(machines.iter().map(identity).collect());
            }
            budget.sleep(Duration::from_secs(2), "the pool's machines to settle").await?;
        }
    }
}

/// Where the time and the traffic stood when a step began.
struct Beginning {
    time: Instant,
    exchanges: usize,
}

/// Whether the patch sets the argument at this dotted path, a part of it, or a list that holds it.
fn is_in_patch(patch: &Json, argument: &str) -> bool {
    let mut names = argument.split('.');
    let found =
        names.try_fold(patch, |at, name| if at.is_object() { at.get(name) } else { Some(at) });
    found.is_some()
}

/// Any other refusal, such as that of a missing permission, says nothing of what was asked for.
fn is_about_the_request(refusal: &ApiError) -> bool {
    matches!(refusal.code, Code::InvalidArgument | Code::FailedPrecondition | Code::Aborted)
}

/// Whether the message has these words, in any spelling: `resource version` is also found in
/// `resourceVersion` and in `resource_version`.
fn mentions(refusal: &ApiError, words: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    letters(&refusal.message).contains(&letters(words))
}

fn could_not_tell(error: &anyhow::Error) -> Judgement {
    (Verdict::CouldNotTell, format!("{error:#}"))
}

/// Judges by the replies that showed the new cluster while it had its default pool.
fn judge_first_nodes(exchanges: &[Exchange]) -> Judgement {
    let mut nodes = None;
    for cluster in exchanges.iter().map(|exchange| &exchange.response) {
        if let Some(pool) = cluster.list_at("nodePools").first() {
            let counts = [cluster.int_at("currentNodeCount"), pool.int_at("initialNodeCount")];
            nodes = nodes.max(Some(counts.into_iter().flatten().max().unwrap_or(0)));
        }
    }
    match nodes {
        None => (Verdict::CouldNotTell, "No reply showed the first pool.".into()),
        Some(0) => (Verdict::Holds, "The first pool had no nodes.".into()),
        Some(_) => (Verdict::DoesNotHold, "GKE accepted the pool, and gave it nodes.".into()),
    }
}

/// The provider falls back on single requests by itself, so it is their number that tells.
fn judge_merge(applied: &Applied, exchanges: &[Exchange]) -> Judgement {
    let mut planned: Vec<&Request> = Vec::new();
    for step in &applied.expected.steps {
        if let Work::Update { requests, .. } = &step.work {
            planned.extend(requests);
        }
    }
    let updates = || exchanges.iter().filter(|exchange| exchange.method == Method::PUT);
    let bodies: BTreeSet<String> = updates().map(|update| update.request.to_string()).collect();
    let first_body = updates().next().map(|update| &update.request);
    let tries = updates().filter(|update| Some(&update.request) == first_body);
    let last_answer = tries.rev().find_map(|update| Some((update.status?, &update.response)));

    if !planned.iter().any(|request| request.is_merged) {
        return (Verdict::CouldNotTell, "The provider planned no merged request.".into());
    }
    if bodies.len() <= planned.len() && applied.took_effect {
        return (Verdict::Holds, "One request made all the changes.".into());
    }
    let Some((status, answer)) = last_answer else {
        return (Verdict::CouldNotTell, "The merged request got no answer.".into());
    };
    let (verdict, cause) = match ApiError::from_reply(status, answer) {
        _ if status == 200 => (
            Verdict::DoesNotHold,
            "GKE accepted the request, and did not make all of its changes.".into(),
        ),
        Some(refusal) => {
            let verdict = if is_about_the_request(&refusal) {
                Verdict::DoesNotHold
            } else {
                Verdict::CouldNotTell
            };
            (verdict, format!("GKE answered {}: {refusal}", refusal.code.name()))
        }
        None => (
            Verdict::CouldNotTell,
            format!("The answer had the status {status}, and was not an error from GKE."),
        ),
    };
    (verdict, format!("It took {} requests. {cause}", bodies.len()))
}

fn judge_nodes(
    expected: &ChangeSet,
    before: &BTreeSet<String>,
    after: &BTreeSet<String>,
) -> Judgement {
    let mut pools = expected.impact.pools.iter();
    let is_predicted = pools.any(|pool| pool.events_of(EventKind::Recreated).next().is_some());
    let is_observed = !before.is_subset(after);
    let (verdict, note) = match (is_predicted, is_observed) {
        (true, true) => (Verdict::Holds, "Nodes were recreated, as planned."),
        (false, false) => (Verdict::Holds, "Nodes stayed, as planned."),
        (true, false) => {
            (Verdict::DoesNotHold, "The plan warned of a recreation, but nodes stayed.")
        }
        (false, true) => (Verdict::DoesNotHold, "Nodes were recreated, and the plan did not warn."),
    };
    (verdict, note.into())
}
