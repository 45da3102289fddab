//! Reads that many callers share.

use crate::{Budget, Error, Result, lock::lock};
use std::{collections::HashMap, hash::Hash, sync::Arc, sync::Mutex, time::Duration};
use tokio::{sync::OnceCell, time::Instant};

/// Bounds how long a change made by someone else can go unseen in a long apply.
const LIFETIME: Duration = Duration::from_secs(120);

/// The most reply text to keep, in bytes: some thousands of clusters.
const CAPACITY: usize = 32 << 20;

/// Values fetched once for all who ask at about the same time.
pub struct Shared<K, V>(Mutex<HashMap<K, Arc<Slot<V>>>>);

struct Slot<V> {
    made: Instant,
    /// The value, and the size of the replies that it came from.
    cell: OnceCell<Result<(V, usize)>>,
}

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Shared<K, V> {
    /// The value for `key`, from `fetch` unless another caller has it or is getting it. A
    /// failure goes to those who were waiting, so that they do not each repeat its retries.
    pub async fn get(
        &self,
        key: &K,
        budget: &Budget,
        fetch: impl Future<Output = Result<(V, usize)>>,
    ) -> Result<V> {
        let slot = self.slot(key);
        let fetch = async {
            match fetch.await {
                // The end of this caller's budget is not stored, because another caller's may be longer.
                Err(ended @ (Error::TimedOut { .. } | Error::Stopped)) => Err(ended),
                fetched => Ok(fetched),
            }
        };
        // `fetch` watches the budget too, and its error says more, so it is polled first.
        tokio::select! {
            biased;
            filled = slot.cell.get_or_try_init(|| fetch) => filled?.clone().map(|(value, _)| value),
            Err(ended) = budget.within("a reply", std::future::pending::<()>()) => Err(ended),
        }
    }

    /// Makes later calls fetch again. A fetch in flight fills a slot that they will not see.
    pub fn forget(&self, outdated: impl Fn(&K) -> bool) {
        lock(&self.0).retain(|key, _| !outdated(key));
    }

    fn slot(&self, key: &K) -> Arc<Slot<V>> {
        let mut slots = lock(&self.0);
        let live = |slot: &Slot<V>| {
            slot.made.elapsed() < LIFETIME && !matches!(slot.cell.get(), Some(Err(_)))
        };
        if let Some(slot) = slots.get(key).filter(|slot| live(slot)) {
            return slot.clone();
        }
        let now = Instant::now();
        let mut kept = 0;
        slots.retain(|_, slot| {
            if let Some(Ok((_, bytes))) = slot.cell.get() {
                kept += bytes;
            }
            now - slot.made < LIFETIME && kept <= CAPACITY
        });
        let slot = Arc::new(Slot { made: now, cell: OnceCell::new() });
        slots.insert(key.clone(), slot.clone());
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_fetch_that_began_before_a_write_is_not_served_after_it() {
        let (shared, budget) = (Shared::default(), Budget::grace());
        let overtaken = async {
            shared.forget(|_| true);
            Ok(("old", 1))
        };
        assert_eq!(shared.get(&1, &budget, overtaken).await.unwrap(), "old");
        assert_eq!(shared.get(&1, &budget, async { Ok(("new", 1)) }).await.unwrap(), "new");
        assert_eq!(shared.get(&1, &budget, async { Ok(("unasked", 1)) }).await.unwrap(), "new");
    }

    #[tokio::test]
    async fn memory_is_bounded() {
        let (shared, budget) = (Shared::default(), Budget::grace());
        for key in 0..100 {
            shared.get(&key, &budget, async { Ok(((), CAPACITY / 10)) }).await.unwrap();
        }
        assert_eq!(lock(&shared.0).len(), 11);
    }
}
