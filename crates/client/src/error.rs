//! Why a call failed, and what to do about it.

use gkeform_model::{ApiError, Code};
use std::time::Duration;

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed call. No variant holds a token or a key.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Google refused the request.
    #[error(transparent)]
    Api(#[from] ApiError),
    /// The caller's stop token was cancelled. From `start`, this means that nothing was changed.
    #[error("interrupted")]
    Stopped,
    /// The budget ran out. From `start`, this means that nothing was changed.
    #[error("gave up after {:#} waiting for {waiting_for}", jiff::SignedDuration::try_from(*after).unwrap_or_default())]
    TimedOut {
        /// The whole budget.
        after: Duration,
        /// The operation awaited or in the way, or the failure that was being retried.
        waiting_for: String,
    },
    /// Google accepted the request, and then failed to carry it out.
    #[error("{} failed: {error}", format!("operation {operation}").trim_end())]
    OperationFailed {
        /// The operation's name, or empty if it is not known.
        operation: String,
        /// Google's reason.
        error: ApiError,
    },
    /// A cluster or a pool exists, and its status says that it does not work.
    #[error("it is not healthy. {0}")]
    Unhealthy(String),
    /// A change was sent, no reply came, and we could not find out whether it took effect.
    #[error("no reply came, so the change to {target} may or may not be under way: {cause}")]
    Unconfirmed {
        /// The cluster or pool.
        target: String,
        /// What ended the attempt to find out.
        cause: Box<Error>,
    },
    /// A create may or may not have reached GKE, and something now has its name.
    #[error(
        "GKE did not confirm the request, and {target} now exists. It may be someone else's, since \
         {reason}, so it has been left as it is"
    )]
    Unclaimed {
        /// The cluster or pool.
        target: String,
        /// What speaks against its being ours.
        reason: String,
    },
    /// No reply came.
    #[error("cannot reach {server}: {cause}")]
    Unreachable {
        /// Scheme, host and port.
        server: String,
        /// The innermost cause.
        cause: String,
        /// Whether the request may have arrived.
        sent: bool,
        /// Whether it was the network that failed, and not the address that refused.
        is_network_fault: bool,
    },
    /// No token could be had.
    #[error("{problem}")]
    Credentials {
        /// What is wrong.
        problem: String,
        /// The way out.
        hint: &'static str,
        /// Whether trying again may help.
        transient: bool,
        /// Whether the token server was reached, which shows that its address is right.
        reached: bool,
    },
    /// The reply is not one that Google's API would give.
    #[error("{server} answered {status} with {problem}")]
    BadReply {
        /// Scheme, host and port.
        server: String,
        /// The HTTP status.
        status: u16,
        /// What is wrong with the body.
        problem: &'static str,
    },
    /// A name or a setting cannot be used. Nothing was sent.
    #[error("{problem}")]
    Invalid {
        /// What is wrong.
        problem: String,
        /// The way out.
        hint: &'static str,
    },
}

impl Error {
    /// Google's refusal, if this is one.
    pub fn api(&self) -> Option<&ApiError> {
        match self {
            Self::Api(error) => Some(error),
            _ => None,
        }
    }

    /// Google said that the resource does not exist. A proxy's 404 page does not count.
    pub fn is_not_found(&self) -> bool {
        self.api().is_some_and(ApiError::is_not_found)
    }

    /// The way out, where we know it.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Api(error) if error.is_service_disabled() => {
                "Switch the API on with `gcloud services enable` (GKE's is \
                 container.googleapis.com), or apply its `google_project_service` first. If the \
                 project named above is not yours, set `user_project_override = true`."
            }
            Self::Api(error) if error.code == Code::Unauthenticated => {
                "Google did not accept the credentials. An access token lasts an hour: get a new \
                 one, or run `gcloud auth application-default login`."
            }
            Self::Api(error) if error.code == Code::PermissionDenied => {
                "Check the project's id, and that the account in use has the permission."
            }
            Self::TimedOut { .. } => {
                "Google carries on with what it has started. Run the command again, or allow more \
                 time in the resource's `timeouts` block."
            }
            Self::Unconfirmed { .. } => {
                "Run the command again. If it then says that the cluster or pool already exists, \
                 and nobody else has made one of that name, import it."
            }
            Self::Unclaimed { .. } => {
                "The project's audit log names who created it. If that was this apply, import it. \
                 If not, choose another name."
            }
            Self::Unreachable { .. } | Self::BadReply { .. } => {
                "Check the network, HTTPS_PROXY, and any `*_custom_endpoint` argument or \
                 GOOGLE_*_CUSTOM_ENDPOINT variable. An endpoint ends in the API's version."
            }
            Self::Credentials { hint, .. } | Self::Invalid { hint, .. } => hint,
            Self::Api(_) | Self::Stopped | Self::OperationFailed { .. } | Self::Unhealthy(_) => {
                return None;
            }
        })
    }
}

/// Credentials that trying again will not mend.
pub(crate) fn unusable(problem: impl Into<String>, hint: &'static str) -> Error {
    Error::Credentials { problem: problem.into(), hint, transient: false, reached: false }
}

/// An error, and each that led to it.
pub(crate) fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |error| error.source())
}

/// The innermost cause. Libraries wrap a plain one ("Connection refused") in layers that add only the URL.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    causes(error).last().unwrap_or(error).to_string()
}
