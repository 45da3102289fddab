//! Finding out what became of a request whose reply was lost. GKE has no idempotency keys.

use super::operations::{is_done, start_of, target_of};
use crate::{Budget, Client, Error, Method, Mutation, Result, retry::may_have_arrived};
use gkeform_model::json::JsonPath;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// How far our clock may be ahead of Google's.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(5);

/// What is known about the tries at one change.
pub struct Attempt<'a> {
    client: &'a Client,
    change: &'a Mutation,
    began: Timestamp,
    /// The name of what we would create was taken before we asked, so it can never be ours.
    taken: bool,
    in_doubt: bool,
}

impl<'a> Attempt<'a> {
    pub async fn begin(client: &'a Client, change: &'a Mutation, budget: &Budget) -> Result<Self> {
        let taken = change.is_create() && client.find(&change.target, budget).await?.is_some();
        Ok(Self { client, change, began: Timestamp::now(), taken, in_doubt: false })
    }

    /// Notes that a try got no answer, and so may have reached GKE.
    pub fn mark_in_doubt(&mut self) {
        self.in_doubt = !self.taken;
    }

    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt
    }

    /// The create or delete that an unanswered try started. Other changes are harmless to repeat,
    /// and cannot be told from someone else's.
    pub async fn find_own(&self, budget: &Budget) -> Result<Option<Value>> {
        if !self.in_doubt {
            Ok(None)
        } else if self.change.is_create() {
            self.find_create(budget).await
        } else if self.change.method == Method::DELETE {
            Ok(self.newest("DELETE_", budget).await?.filter(|operation| !is_done(operation)))
        } else {
            Ok(None)
        }
    }

    /// Finds out whether an unanswered try took effect, after the last try ended in `error`. That
    /// error may itself come from such a try: a second create is told that the name is taken.
    pub async fn find_outcome(&self, error: Error) -> Result<Value> {
        let refused = error.api().is_some() && !may_have_arrived(&error);
        let budget = Budget::grace();
        let own = match self.change.method {
            Method::DELETE if error.is_not_found() => return Ok(json!({"status": "DONE"})),
            Method::DELETE => self.find_own(&budget).await,
            _ if self.change.is_create() => self.find_own(&budget).await,
            // GKE refuses a repeated update if the first try changed a fingerprint or a version, so
            // an operation that began since that try is taken to be ours.
            _ if refused => self.newest("", &budget).await.map(|newest| {
                newest.filter(|operation| start_of(operation) >= Some(self.began - CLOCK_SKEW))
            }),
            _ => Ok(None),
        };
        match own {
            Ok(Some(operation)) => Ok(operation),
            Ok(None) if refused => Err(error),
            _ => Err(Error::Unconfirmed {
                target: self.change.target.to_string(),
                cause: error.into(),
            }),
        }
    }

    /// The name was free just before our request, so what holds it now is ours, unless it differs
    /// from what we sent. An operation alone proves nothing: it may be that of an earlier
    /// resource with the same name.
    async fn find_create(&self, budget: &Budget) -> Result<Option<Value>> {
        match self.client.find(&self.change.target, budget).await? {
            Some(found) if resembles(&found.body, &self.change.body) => {
                self.newest("CREATE_", budget).await
            }
            _ => Ok(None),
        }
    }

    /// The latest operation on the target itself whose type starts with `kind`.
    async fn newest(&self, kind: &str, budget: &Budget) -> Result<Option<Value>> {
        let target = &self.change.target;
        let operations = self.client.operations(target.cluster(), budget).await?;
        Ok(operations.into_iter().rfind(|operation| {
            operation.str_at("operationType").starts_with(kind)
                && target_of(operation).is_some_and(|other| other.pool() == target.pool())
        }))
    }
}

/// Compares the fields that GKE echoes as they were sent. It may add labels of its own.
fn resembles(found: &Value, request: &Value) -> bool {
    let sent = if request.has("cluster") { request.at("cluster") } else { request.at("nodePool") };
    let has_all = |field: &&str| {
        let mut labels = sent.at(field).as_object().into_iter().flatten();
        labels.all(|(key, value)| found.at(field).get(key) == Some(value))
    };
    found.str_at("description") == sent.str_at("description")
        && ["resourceLabels", "config.labels"].iter().all(has_all)
}
