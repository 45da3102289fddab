//! What to do when a pool's update does not go as sent.
//!
//! Nobody has seen what GKE does with a request that merges several changes. However one fails, the
//! changes that are left go singly, as far as that recreates no more nodes than the plan named.

use gkeform_client::{Error, Tried};
use gkeform_model::{Code, json::JsonPath};
use serde_json::Value as Json;
use std::time::Duration;
use tokio::time::Instant;

/// How often a merged request is sent if it fails in a way that may pass. Giving up at once would
/// let a brief fault cost more rounds of new nodes.
const MERGED_TRIES: u32 = 4;
/// No node is drained and replaced in less time than this.
const SHORTEST_ROUND: Duration = Duration::from_secs(30);

/// The course of one update step.
#[derive(Default)]
pub struct Fallback {
    /// The changes go singly from now on.
    pub is_unmerged: bool,
    merged_tries: u32,
    /// How often the plan lets the nodes be recreated: once for each request, if none is merged.
    pub named_rounds: Option<usize>,
    rounds: usize,
    /// When a request was sent that may be recreating nodes, with no operation to tell.
    unsure_since: Option<Instant>,
    /// The error of the merged request's operation.
    failure: Option<Error>,
}

impl Fallback {
    /// Notes what came of a merged request. Returns whether that settles it, or else the step fails.
    pub fn takes_over(&mut self, tried: &Tried) -> bool {
        match tried {
            Tried::Blocked => return true,
            Tried::TurnedAway | Tried::Unanswered if self.merged_tries + 1 < MERGED_TRIES => {
                self.merged_tries += 1;
                return true;
            }
            Tried::Failed(_, error) if is_final(error) => return false,
            Tried::Failed(_, error) => self.failure = Some(error.clone()),
            _ => {}
        }
        self.is_unmerged = true;
        true
    }

    /// Notes what came of a request that recreates nodes, and that was sent at `sent`.
    pub fn count_round(&mut self, tried: &Tried, sent: Instant) {
        match tried {
            Tried::Done(operation) | Tried::Failed(operation, _) => {
                self.unsure_since = None;
                let took_long = sent.elapsed() >= SHORTEST_ROUND;
                self.rounds += usize::from(has_reached_nodes(operation).unwrap_or(took_long));
            }
            Tried::Lost | Tried::Unanswered => self.unsure_since = Some(sent),
            // The operation that was in the way may be the one that we are unsure of.
            Tried::Blocked => {}
            Tried::Refused(_) | Tried::TurnedAway => self.unsure_since = None,
        }
    }

    /// Whether the plan allows for one more round. The pool must be at rest.
    pub fn has_a_round_left(&mut self) -> bool {
        if self.unsure_since.take_if(|sent| sent.elapsed() >= SHORTEST_ROUND).is_some() {
            self.rounds += 1;
        }
        self.named_rounds.is_none_or(|named| self.rounds < named)
    }

    /// Why a request is not sent.
    pub fn out_of_rounds(&self) -> Error {
        let cause = self.failure.as_ref().map(|error| format!(" ({error})")).unwrap_or_default();
        Error::Invalid {
            problem: format!(
                "GKE did not make all the changes of an earlier request{cause}, but may have \
                 recreated nodes for it. gkeform has sent no further request, because that would \
                 recreate the nodes more often than the plan said"
            ),
            hint: "The other changes have been made. Plan and apply again to make this one.",
        }
    }
}

/// Whether single requests would be of no use or unwanted: there are no machines to be had, or
/// somebody has stopped the operation.
fn is_final(error: &Error) -> bool {
    let Error::OperationFailed { error, .. } = error else { return false };
    let message = error.message.to_lowercase();
    let wordings = ["stockout", "enough resources", "quota", "was aborted", "cancel"];
    error.code == Code::Cancelled || wordings.iter().any(|words| message.contains(words))
}

/// Whether an operation has touched any node, if its progress tells.
fn has_reached_nodes(operation: &Json) -> Option<bool> {
    let metrics = operation.list_at("progress.metrics").iter();
    let mut of_nodes = metrics.filter(|it| it.str_at("name").starts_with("NODES_")).peekable();
    of_nodes.peek()?;
    Some(of_nodes.any(|it| it.str_at("name") != "NODES_TOTAL" && it.int_at("intValue") > Some(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use gkeform_model::ApiError;
    use serde_json::json;

    #[test]
    fn a_round_counts_by_the_operations_progress_or_else_by_its_length() {
        let done = |nodes: &str| {
            let total = json!({"name": "NODES_TOTAL", "intValue": "3"});
            let metrics = json!([total, {"name": "NODES_DONE", "intValue": nodes}]);
            Tried::Done(json!({"progress": {"metrics": metrics}}))
        };
        let (now, long_ago) = (Instant::now(), Instant::now() - SHORTEST_ROUND);
        for (tried, sent, counts) in [
            (done("1"), now, true),
            (done("0"), long_ago, false),
            (Tried::Done(json!({})), long_ago, true),
            (Tried::Lost, long_ago, true),
            (Tried::Unanswered, long_ago, true),
            (Tried::Unanswered, now, false),
            (Tried::Blocked, long_ago, false),
        ] {
            let mut fallback = Fallback { named_rounds: Some(1), ..Fallback::default() };
            fallback.count_round(&tried, sent);
            assert_eq!(fallback.has_a_round_left(), !counts, "{tried:?}");
        }
    }

    #[test]
    fn an_operation_that_was_cancelled_or_lacked_machines_is_not_followed_by_others() {
        for (code, message, goes_on) in [
            (Code::Internal, "Internal error.", true),
            (Code::Aborted, "Operation was aborted: operation-1.", false),
            (Code::Unavailable, "[GCE_STOCKOUT]: Instance creation failed", false),
        ] {
            let error = ApiError::new(code, message);
            let failed = Error::OperationFailed { operation: String::new(), error };
            assert_eq!(Fallback::default().takes_over(&Tried::Failed(Json::Null, failed)), goes_on);
        }
    }
}
