//! What ends a trial early, and what ends even its clean-up.

use crate::terminal::say;
use std::{io, time::Duration};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Signals {
    /// Cancelled by Ctrl-C, SIGTERM, SIGHUP or the time limit.
    pub stop: CancellationToken,
    /// Cancelled by a second Ctrl-C alone. Supervisors send the other signals more than once.
    pub give_up: CancellationToken,
}

impl Signals {
    /// From here on, none of these signals ends the process.
    pub fn listen(time_limit: Duration) -> io::Result<Self> {
        let signals = Self::default();
        signals.stop_after("The time limit is reached.", tokio::time::sleep(time_limit));
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            for kind in [SignalKind::terminate(), SignalKind::hangup()] {
                let mut received = signal(kind)?;
                signals.stop_after("gkeform was asked to stop.", async move {
                    _ = received.recv().await
                });
            }
        }
        let Self { stop, give_up } = signals.clone();
        tokio::spawn(async move {
            if tokio::signal::ctrl_c().await.is_ok() {
                say("Interrupted. The clean-up comes next; another Ctrl-C abandons it.");
                stop.cancel();
            }
            if tokio::signal::ctrl_c().await.is_ok() {
                give_up.cancel();
            }
        });
        Ok(signals)
    }

    fn stop_after(&self, cause: &'static str, event: impl Future<Output = ()> + Send + 'static) {
        let stop = self.stop.clone();
        tokio::spawn(async move {
            event.await;
            say(format_args!("{cause} The trial ends here, and the clean-up comes next."));
            stop.cancel();
        });
    }
}
