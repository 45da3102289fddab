//! Which failures are transient, and for how long each kind is retried.

use crate::{Budget, Error, Result, http::Http};
use gkeform_model::{ApiError, Code};
use std::time::Duration;
use tokio::time::Instant;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

/// The kinds of failure that may go away by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transient {
    /// A fault on Google's side or on the way.
    Fault,
    /// No answer from an address that never gave one: most likely a wrong setting.
    NeverAnswered,
    /// A limit per minute, or on operations at once.
    RateLimit,
    /// A token was refused, and a new one may be accepted.
    StaleToken,
    /// An API or a network that was only just set up.
    NewService,
    /// A service account that was only just made.
    NewAccount,
}

impl Transient {
    fn of(error: &Error, has_connected: bool) -> Option<Self> {
        match error {
            Error::Api(error) => Self::of_refusal(error),
            Error::Unreachable { sent: false, .. } | Error::Credentials { transient: true, .. }
                if !has_connected =>
            {
                Some(Self::NeverAnswered)
            }
            Error::Unreachable { .. } | Error::Credentials { transient: true, .. } => {
                Some(Self::Fault)
            }
            Error::BadReply { status: 429, .. } => Some(Self::RateLimit),
            Error::BadReply { status: 408 | 500 | 502..=504, .. } => Some(Self::Fault),
            Error::BadReply { status: 200, .. } => Some(Self::NeverAnswered),
            _ => None,
        }
    }

    fn of_refusal(error: &ApiError) -> Option<Self> {
        let message = error.message.to_lowercase();
        let says = |words: &str| message.contains(words);
        let has_reason = |reasons: &[&str]| reasons.iter().any(|reason| error.has_reason(reason));
        if is_fault(error.code) {
            Some(Self::Fault)
        } else if error.code == Code::ResourceExhausted
            || has_reason(&["rateLimitExceeded", "RATE_LIMIT_EXCEEDED"])
            || says("quota exceeded for quota metric") && says("per minute")
        {
            Some(Self::RateLimit)
        } else if error.code == Code::Unauthenticated {
            Some(Self::StaleToken)
        } else if error.is_service_disabled()
            || has_reason(&["resourceNotReady"])
            || says("before generating a service account")
            || says("another activation or deactivation is in progress")
        {
            Some(Self::NewService)
        } else if says("service account") && (says("does not exist") || says("not have access")) {
            Some(Self::NewAccount)
        } else {
            None
        }
    }

    /// How long to keep trying. `Duration::MAX` means until the budget's own deadline.
    fn retry_for(self, patient: bool) -> Duration {
        match (self, patient) {
            (Self::Fault | Self::RateLimit, true) => Duration::MAX,
            (Self::Fault, false) => Duration::from_secs(15),
            (Self::RateLimit, false) => Duration::from_secs(90),
            (Self::NeverAnswered, _) => Duration::from_millis(500),
            // This is just long enough for one more try, which gets a new token.
            (Self::StaleToken, _) => FIRST_PAUSE / 2,
            (Self::NewService, true) => Duration::from_secs(5 * 60),
            (Self::NewAccount, true) => Duration::from_secs(2 * 60),
            (Self::NewService | Self::NewAccount, false) => Duration::ZERO,
        }
    }
}

fn is_fault(code: Code) -> bool {
    matches!(code, Code::Unknown | Code::Internal | Code::Unavailable | Code::DeadlineExceeded)
}

/// Whether a request that failed this way may still have been carried out.
pub fn may_have_arrived(error: &Error) -> bool {
    match error {
        Error::Api(error) => is_fault(error.code),
        Error::Unreachable { sent, .. } => *sent,
        Error::BadReply { status, .. } => matches!(status, 200..300 | 500..),
        _ => false,
    }
}

/// The pauses between attempts at one request.
pub struct Retry<'a> {
    http: &'a Http,
    budget: &'a Budget,
    next_pause: Duration,
    /// The kind of the latest failures, and when the first of that kind came.
    failing: Option<(Transient, Instant)>,
}

impl<'a> Retry<'a> {
    pub fn new(http: &'a Http, budget: &'a Budget) -> Self {
        Self { http, budget, next_pause: FIRST_PAUSE, failing: None }
    }

    /// Waits until the next attempt is due, or gives `error` back if none is.
    pub async fn pause(&mut self, error: Error) -> Result<()> {
        let Some(kind) = Transient::of(&error, self.http.has_connected()) else {
            return Err(error);
        };
        // The time allowed starts afresh when the kind of failure changes.
        let since = match self.failing {
            Some((earlier, since)) if earlier == kind => since,
            _ => Instant::now(),
        };
        self.failing = Some((kind, since));
        if since.elapsed() >= kind.retry_for(self.budget.patient) {
            return Err(error);
        }
        self.back_off(&error).await
    }

    /// Waits longer each time. The jitter keeps parallel callers from returning together.
    pub async fn back_off(&mut self, error: &Error) -> Result<()> {
        let pause = self.next_pause.mul_f32(0.5 + fastrand::f32() / 2.0);
        self.next_pause = LONGEST_PAUSE.min(self.next_pause * 2);
        self.budget.sleep(pause, format!("this to pass: {error}")).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_are_told_apart_by_code_reason_and_wording() {
        let per_minute = "Quota exceeded for quota metric 'Reads' and limit 'Reads per minute'";
        for (code, message, expected) in [
            (Code::Unavailable, "not fully initialized", Some(Transient::Fault)),
            (Code::PermissionDenied, per_minute, Some(Transient::RateLimit)),
            (Code::PermissionDenied, "Insufficient regional quota: CPUS", None),
            (
                Code::InvalidArgument,
                "Service account \"a\" does not exist.",
                Some(Transient::NewAccount),
            ),
            (Code::FailedPrecondition, "Autopilot node pools cannot be accessed", None),
            (Code::Unimplemented, "no such method", None),
        ] {
            assert_eq!(Transient::of_refusal(&ApiError::new(code, message)), expected, "{message}");
        }
    }
}
