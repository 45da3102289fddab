//! Sending a change until GKE has it, although a reply may be lost.
//!
//! GKE has no idempotency keys, and an operation does not say who started it. So after a lost reply
//! no operation is taken for ours: the resource itself is read, and then watched.

use super::likeness::first_difference;
use super::tries::{Tries, unconfirmed};
use super::watch::{Expected, is_gone};
use crate::{Budget, Client, Error, Mutation, Result, retry::may_have_arrived};
use gkeform_model::{Code, json::JsonPath};
use serde_json::Value;

const APPEARED_LATER: &str = "it was not there right after the request";

/// What is known about the tries at one change.
pub struct Attempt<'a> {
    client: &'a Client,
    change: &'a Mutation,
    budget: &'a Budget,
    tries: Tries<'a>,
    /// A try may have reached GKE.
    is_in_doubt: bool,
}

impl<'a> Attempt<'a> {
    pub fn new(client: &'a Client, change: &'a Mutation, budget: &'a Budget) -> Self {
        Self { client, change, budget, tries: Tries::new(client, budget), is_in_doubt: false }
    }

    /// Gives the change's operation, which is null if only a read has shown that it is under way.
    pub async fn send_until_accepted(mut self) -> Result<(Value, Expected)> {
        let accepted = if self.change.is_create() {
            self.create().await.map(|operation| (operation, Expected::Created))
        } else if self.change.is_delete() {
            self.delete().await
        } else {
            self.update().await.map(|operation| (operation, Expected::Updated))
        };
        accepted.map_err(
            |error| {
                if self.is_in_doubt { unconfirmed(self.change, error) } else { error }
            },
        )
    }

    async fn find(&self, budget: &Budget) -> Result<Option<Value>> {
        Ok(self.client.find(&self.change.target, budget).await?.map(|reply| reply.body))
    }

    async fn create(&mut self) -> Result<Value> {
        loop {
            // What has the name before a try cannot have come from that try.
            let was_free = self.find(self.budget).await?.is_none();
            if !was_free && self.is_in_doubt {
                return Err(self.unclaimed(APPEARED_LATER.into()));
            }
            let error = match self.tries.send(self.change).await {
                Ok(operation) => return Ok(operation),
                Err(error) => error,
            };
            if was_free && may_have_arrived(&error) {
                self.is_in_doubt = true;
                if let Ok(Some(found)) = self.find(&Budget::grace()).await {
                    return self.claim(&found, &error).map(|()| Value::Null);
                }
            } else if self.is_in_doubt
                && error.api().is_some_and(|it| it.code == Code::AlreadyExists)
            {
                return Err(self.unclaimed(APPEARED_LATER.into()));
            }
            self.pause(error).await?;
        }
    }

    /// `found` came into being while our request was on its way. It is ours only if nothing speaks
    /// against that: neither GKE's answer, nor any of its settings.
    fn claim(&mut self, found: &Value, error: &Error) -> Result<()> {
        // A missed deadline is the one error that says nothing about the request's fate.
        if error.api().is_some_and(|answer| answer.code != Code::DeadlineExceeded) {
            return Err(self.unclaimed("GKE answered that the request had failed".into()));
        }
        if let Some(field) = first_difference(&self.change.body, found) {
            return Err(self.unclaimed(format!("its `{field}` is not what was sent")));
        }
        tracing::info!("The reply was lost, but {} is as it was sent", self.change.target);
        Ok(())
    }

    fn unclaimed(&mut self, reason: String) -> Error {
        self.is_in_doubt = false;
        Error::Unclaimed { target: self.change.target.to_string(), reason }
    }

    async fn delete(&mut self) -> Result<(Value, Expected)> {
        let Some(before) = self.client.at_rest(&self.change.target, self.budget).await? else {
            return Ok((Value::Null, Expected::Nothing));
        };
        loop {
            let error = match self.tries.send(self.change).await {
                Ok(operation) => return Ok((operation, Expected::Deleted(before))),
                Err(error) => error,
            };
            self.is_in_doubt |= may_have_arrived(&error);
            // A 404 may be about something else, so the read decides then too.
            let refusal = match self.pause(error).await {
                Err(error) if !error.is_not_found() => return Err(error),
                paused => paused.err(),
            };
            // Without this look, the next try could delete a newcomer that has taken the name.
            let found = self.find(self.budget).await?;
            if is_gone(&before, found.as_ref()) {
                return Ok((Value::Null, Expected::Nothing));
            }
            if found.is_some_and(|found| found.str_at("status") == "STOPPING") {
                return Ok((Value::Null, Expected::Deleted(before)));
            }
            if let Some(refusal) = refusal {
                return Err(refusal);
            }
        }
    }

    /// GKE refuses a repeated update if the first try has changed a fingerprint or a version. So a
    /// refusal does not end the doubt here.
    async fn update(&mut self) -> Result<Value> {
        loop {
            let error = match self.tries.send(self.change).await {
                Ok(operation) => return Ok(operation),
                Err(error) => error,
            };
            self.is_in_doubt |= may_have_arrived(&error);
            self.tries.pause(self.change, error).await?;
        }
    }

    /// A final refusal ends the doubt, since a read has shown that no earlier try had an effect.
    async fn pause(&mut self, error: Error) -> Result<()> {
        let paused = self.tries.pause(self.change, error).await;
        if paused.as_ref().is_err_and(|error| error.api().is_some() && !may_have_arrived(error)) {
            self.is_in_doubt = false;
        }
        paused
    }
}
