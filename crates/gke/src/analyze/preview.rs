//! A cluster's pools before and after an update, as the rules are to see them.

use super::{context::Context, forecast::Forecast, pool::Update};
use crate::impact::Fate;
use gkeform_model::json::JsonPath;
use gkeform_value::Path;
use serde_json::Value as Json;
use std::collections::HashMap;

#[derive(Default)]
pub struct Preview {
    pub held: Vec<Json>,
    pub desired: Vec<Json>,
    /// The block of each desired pool that changes.
    pub sources: Vec<Option<Path>>,
}

impl Preview {
    /// `updated` has the update of each pool that changes, by its place in `existing`.
    pub fn of(
        cx: &Context,
        existing: &[Forecast],
        mut updated: HashMap<usize, Update>,
        created: &[Forecast],
    ) -> Self {
        let mut preview = Self::default();
        let live = cx.facts.live.map_or(&[][..], |cluster| cluster.list_at("nodePools"));
        for (place, pool) in existing.iter().enumerate() {
            let goes = matches!(pool.impact.fate, Fate::Deleted | Fate::Replaced { .. });
            if pool.api.is_null() || goes {
                continue;
            }
            let (mut held, desired, source) = match updated.remove(&place) {
                Some(update) => (update.held, update.desired, Some(pool.impact.path.clone())),
                None => (pool.api.clone(), pool.api.clone(), None),
            };
            // The forecast has moved the pool with the cluster's zones already.
            if let Some(live) = live.get(place) {
                held.set_at("locations", live["locations"].clone());
            }
            preview.held.push(held);
            preview.desired.push(desired);
            preview.sources.push(source);
        }
        for pool in created {
            preview.desired.push(pool.api.clone());
            preview.sources.push(Some(pool.impact.path.clone()));
        }
        preview
    }
}
