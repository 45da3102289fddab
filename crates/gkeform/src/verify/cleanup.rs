//! Deletes the trial's cluster, and nothing else.

use super::{design::Design, report::Cleanup};
use crate::terminal::say;
use gkeform_client::{Budget, Client, Error, Exchange, Method, Mutation, Traffic};
use gkeform_model::{Target, json::JsonPath};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// GKE deletes a cluster only after the operation that is running on it, which may be an upgrade.
const TIME_LIMIT: Duration = Duration::from_secs(45 * 60);
const DELETES: usize = 3;

/// Deletes the cluster if a request can have created it, and if it bears this run's mark.
pub async fn run(
    client: &Client,
    design: &Design<'_>,
    traffic: &Traffic,
    give_up: &CancellationToken,
) -> Cleanup {
    let is_create =
        |it: &Exchange| it.method == Method::POST && it.url.path().ends_with("/clusters");
    let creates: Vec<Exchange> = traffic.after(0).into_iter().filter(is_create).collect();
    if creates.is_empty() {
        return Cleanup::NeverCreated;
    }
    let budget = Budget::patient(TIME_LIMIT, give_up.clone());
    // A proxy can pass a create on and still answer with a refusal, so a read has to agree.
    if creates.iter().all(is_refused)
        && matches!(client.fresh_cluster(&design.name, &budget).await, Ok(None))
    {
        return Cleanup::NeverCreated;
    }
    say(format_args!(
        "Deleting the cluster, which takes some minutes. If this is cut short, run:\n\n  {}\n",
        design.delete_command()
    ));
    let accepted = creates.iter().find(|create| create.status == Some(200));
    let operation = accepted.map(|create| create.response.str_at("name"));
    delete(client, design, operation, &budget).await.unwrap_or_else(|error| {
        say(format_args!("warning: cannot read the cluster: {error}"));
        Cleanup::Unconfirmed
    })
}

/// 408 and 499 say only that somebody stopped waiting, so they count as no answer.
fn is_refused(create: &Exchange) -> bool {
    matches!(create.status, Some(status @ 400..500) if status != 408 && status != 499)
}

/// Only a read decides that the cluster is gone, whatever a delete has answered. `creation` is the
/// operation of a create that GKE has taken.
async fn delete(
    client: &Client,
    design: &Design<'_>,
    creation: Option<&str>,
    budget: &Budget,
) -> Result<Cleanup, Error> {
    // A read may not show a cluster whose create has only just begun. How that ends is no matter.
    if let Some(operation) = creation
        && client.fresh_cluster(&design.name, budget).await?.is_none()
    {
        _ = client.wait_for(&design.name, operation, budget).await;
    }
    let (was_accepted, mut deletes) = (creation.is_some(), 0);
    while let Some(cluster) = client.fresh_cluster(&design.name, budget).await? {
        if cluster.str_at("description") != design.mark {
            // If GKE took our create, this may still be ours. That is for the user to decide.
            say("warning: the cluster of that name lacks the description that this run gave its \
                 own, so it is left alone");
            return Ok(if was_accepted { Cleanup::Unconfirmed } else { Cleanup::NotOurs });
        }
        if deletes == DELETES {
            return Ok(Cleanup::Unconfirmed);
        }
        deletes += 1;
        let deletion = Mutation::delete(Target::Cluster(design.name.clone()));
        if let Err(error) = client.run(deletion, budget).await {
            say(format_args!("warning: cannot delete the cluster: {error}"));
        }
    }
    // A create that got no answer may still arrive, so never having seen the cluster proves nothing.
    Ok(if was_accepted || deletes > 0 { Cleanup::Deleted } else { Cleanup::Unconfirmed })
}
