//! The life of one cluster, as a seed draws it.

use super::{
    design::{CLUSTER_NAME, Design, Layout, Naming, Pool, happens, job_of, naming_of},
    mishap::Mishap,
    unknowns::with_unknowns,
    user::User,
};
use crate::engine::{CLUSTER, Config, IMPORT, PROJECT, REMOVED};
use fastrand::Rng;
use gkeform_emulator::Command;
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_value::Value;
use serde_json::json;

/// How many configurations follow the first.
const CHAPTERS: usize = 3;

pub struct Story<'a> {
    pub user: User<'a>,
    pub rng: Rng,
}

impl Story<'_> {
    pub async fn tell(&mut self) -> Result<(), String> {
        self.apply_design(&[], 30).await?;
        for _ in 0..CHAPTERS {
            self.autoscale();
            match self.rng.u8(..100) {
                0..22 if self.can_hand_over() => self.hand_over().await?,
                22..32 => self.import().await?,
                32..50 if self.can_migrate() => self.migrate().await?,
                50..64 => self.taint().await?,
                _ => {
                    self.edit(true);
                    self.apply_design(&[], 60).await?;
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, thing: &'static str, about: impl std::fmt::Debug) {
        self.user.tally.count(thing);
        self.user.log.push(format!("{thing}: {about:?}"));
    }

    fn edit(&mut self, may_replace_cluster: bool) {
        self.user.design.edit(&mut self.rng);
        while self.is_ambiguous() {
            self.user.design = self.user.earlier.clone();
            self.user.design.edit(&mut self.rng);
        }
        let User { design, earlier, tally, .. } = &mut self.user;
        design.edition += u32::from(happens(&mut self.rng, 5));
        if design.is_protected || !may_replace_cluster {
            design.keep_cluster_of(earlier);
        }
        for pool in &design.pools {
            let is_renamed = earlier.pool(pool.job).is_some_and(|old| old.naming != pool.naming);
            tally.count_if(is_renamed, "rename");
        }
        let kept_blocks = |of: &Design, other: &Design| -> Vec<&str> {
            let kept = of.pools.iter().filter(|it| it.is_inline && other.pool(it.job).is_some());
            kept.map(|pool| pool.job).collect()
        };
        let is_reordered = kept_blocks(design, earlier) != kept_blocks(earlier, design);
        tally.count_if(is_reordered, "blocks in a new order");
    }

    /// Whether the edited configuration could also mean something else than the design does.
    fn is_ambiguous(&self) -> bool {
        let User { design, earlier, engine, .. } = &self.user;
        // Until an apply of ours has recorded the blocks, a cluster that has lost them all looks like
        // one whose pools are resources. Its pools stay, as they do with the official provider.
        if !self.user.are_blocks_recorded() && design.blocks() == 0 && earlier.blocks() > 0 {
            return true;
        }
        // A block with a prefix adopts a pool that has lost its own block, unless state says that
        // another prefix named that pool.
        engine.state[CLUSTER].state.get("node_pool").items().iter().any(|entry| {
            let name = entry.get("name").as_str().unwrap();
            let is_tempted = |pool: &Pool| match pool.naming {
                Naming::Prefix(prefix) => pool.is_inline && name.starts_with(prefix),
                Naming::Name(_) => false,
            };
            entry.get("name_prefix").as_nonempty_str().is_none()
                && design.pools.iter().any(is_tempted)
                && !design.pools.iter().any(|pool| pool.may_hold(name))
        })
    }

    /// The design's configuration, with an `import` block for each of these addresses.
    fn config(&self, imports: &[&str]) -> Config {
        let mut config = self.user.design.config();
        for (address, resource) in &mut config {
            if imports.contains(&address.as_str()) {
                resource.set_at(IMPORT, self.id_of(address));
            }
        }
        config
    }

    /// The id of the cluster, or of the pool that does this job now.
    fn id_of(&self, address: &str) -> String {
        let cluster = ClusterName::new(PROJECT, self.user.design.location, CLUSTER_NAME);
        if address == CLUSTER {
            return cluster.to_string();
        }
        cluster.pool(&self.name_of(address)).to_string()
    }

    fn name_of(&self, job: &str) -> String {
        let cluster = self.user.cluster();
        let mut names = cluster.list_at("nodePools").iter().map(|pool| pool.str_at("name"));
        names.find(|name| job_of(name) == Some(job)).unwrap().into()
    }

    /// Applies the design, perhaps with unknown values and, in this share of cases, a mishap.
    async fn apply_design(&mut self, imports: &[&str], unlucky: u8) -> Result<(), String> {
        self.count_design();
        let mut first = self.config(imports);
        if happens(&mut self.rng, 30) {
            first = with_unknowns(&first, &mut self.rng, self.user.tally);
        }
        let mut mishaps = Vec::new();
        if happens(&mut self.rng, unlucky) {
            mishaps.push(Mishap::draw(&mut self.rng));
        }
        self.user.log.push(format!("configuration: {}", json!(first)));
        self.user.converge(first, mishaps).await.map(drop)
    }

    fn count_design(&self) {
        let User { design, tally, .. } = &self.user;
        let is_mixed = (1..design.pools.len()).contains(&design.blocks());
        tally.count_if(is_mixed, "blocks and resources together");
        tally.count_if(design.layout == Layout::Autopilot, "Autopilot");
        let mut prefixes = Vec::new();
        for pool in &design.pools {
            if let Naming::Prefix(prefix) = pool.naming {
                tally.count(if pool.is_inline {
                    "block with a prefix"
                } else {
                    "resource with a prefix"
                });
                prefixes.push(prefix);
            }
            let has_taints = pool.arguments().has("node_config.taint");
            tally.count_if(has_taints, "node taints");
        }
        let is_start_of_another = |a: &&str| prefixes.iter().any(|b| a != b && b.starts_with(a));
        tally.count_if(prefixes.iter().any(is_start_of_another), "prefix of a prefix");
    }

    /// Applies a configuration that only changes what state says of the same cluster and pools.
    async fn apply_without_operations(&mut self, config: &Config) -> Result<(), String> {
        self.user.log.push(format!("configuration: {}", json!(config)));
        let allowed = self.pools_that_seem_to_be_grown();
        let operations = self.user.converge(config.clone(), Vec::new()).await?;
        if operations > allowed {
            return Err(format!("nothing was to change, and {operations} operations ran"));
        }
        Ok(())
    }

    /// The new owner of an autoscaled pool has no record of its `node_count`. If the pool is smaller
    /// than that, and was last given another size by hand, the count reads as a wish to grow it.
    fn pools_that_seem_to_be_grown(&self) -> usize {
        let mut found = 0;
        for pool in self.user.cluster().list_at("nodePools") {
            let name = pool.str_at("name");
            let Some(wanted) = job_of(name).and_then(|job| self.user.design.pool(job)) else {
                continue;
            };
            let Some(count) = wanted.arguments()["node_count"].as_u64() else { continue };
            let nodes = *self.user.sizes.get(name).unwrap_or(&0);
            let is_smaller = nodes < count * pool.list_at("locations").len() as u64;
            found += usize::from(is_smaller && pool["initialNodeCount"] != count);
        }
        found
    }

    /// The autoscaler moves some pools, mostly to sizes that differ from zone to zone.
    fn autoscale(&mut self) {
        for pool in self.user.cluster().list_at("nodePools") {
            let is_ours = self.user.design.layout != Layout::Autopilot;
            if !(is_ours && pool.is_true("autoscaling.enabled") && happens(&mut self.rng, 70)) {
                continue;
            }
            let (name, zones) = (pool.str_at("name"), pool.list_at("locations").len() as u32);
            let limit = |field: &str| pool["autoscaling"][field].as_u64().unwrap_or(0) as u32;
            let most = limit("totalMaxNodeCount").max(limit("maxNodeCount") * zones);
            let nodes = self.rng.u32(limit("minNodeCount") * zones..=most);
            self.user.control(Command::Autoscale { pool: format!("{CLUSTER_NAME}/{name}"), nodes });
            self.user.sizes.insert(name.into(), nodes.into());
            let thing =
                if nodes.is_multiple_of(zones) { "autoscaled" } else { "autoscaled unevenly" };
            self.note(thing, (name, nodes));
        }
    }

    fn can_hand_over(&self) -> bool {
        let design = &self.user.design;
        design.takes_blocks() && design.pools.iter().any(|pool| design.can_spare(pool))
    }

    /// Hands a pool from its block to a resource, or back. The first try may leave out a step.
    async fn hand_over(&mut self) -> Result<(), String> {
        let design = &self.user.design;
        let free: Vec<_> = design.pools.iter().filter(|pool| design.can_spare(pool)).collect();
        let job = self.rng.choice(free).unwrap().job;
        let (name, before) = (self.name_of(job), design.config());

        let design = &mut self.user.design;
        let pool = design.pools.iter_mut().find(|pool| pool.job == job).unwrap();
        pool.is_inline = !pool.is_inline;
        pool.naming = naming_of(&name);
        let goes_to_block = pool.is_inline;
        design.abandoned.retain(|other| *other != name);
        design.abandoned.extend((!goes_to_block).then(|| name.clone()));
        let mut config = self.config(&[job]);
        if goes_to_block {
            config.insert(job.into(), json!({ REMOVED: true }));
        }

        // A cluster with no record of its blocks lets go of a pool without being told to.
        if self.rng.bool() && (goes_to_block || self.user.are_blocks_recorded()) {
            let mut botched = config.clone();
            let mistake = match (goes_to_block, self.rng.bool()) {
                (true, true) => {
                    botched.remove(job);
                    "the resource is destroyed"
                }
                (true, false) => {
                    botched.insert(job.into(), before[job].clone());
                    "the resource stays"
                }
                (false, true) => {
                    botched.get_mut(CLUSTER).unwrap().remove_at("abandoned_node_pools");
                    "the pool is not abandoned"
                }
                (false, false) => {
                    botched.insert(CLUSTER.into(), before[CLUSTER].clone());
                    "the block stays"
                }
            };
            self.note("botched hand-over", (&name, mistake, json!(botched).to_string()));
            let errors = self.user.plan(&botched).await.errors();
            if !errors.iter().any(|error| error.contains(&format!("`{name}`"))) {
                return Err(format!("{mistake}, and the plan's errors are {errors:?}"));
            }
        }
        let thing = if goes_to_block { "hand-over to a block" } else { "hand-over to a resource" };
        self.note(thing, name);
        self.apply_without_operations(&config).await
    }

    /// Drops some resources from state, and brings them back by `import` blocks.
    async fn import(&mut self) -> Result<(), String> {
        let mut addresses: Vec<String> = self.user.engine.state.keys().cloned().collect();
        self.rng.shuffle(&mut addresses);
        addresses.truncate(self.rng.usize(1..=addresses.len()));
        let addresses: Vec<&str> = addresses.iter().map(String::as_str).collect();
        for address in &addresses {
            self.user.engine.state.remove(*address);
            let thing = if *address == CLUSTER { "cluster imported" } else { "pool imported" };
            self.note(thing, address);
        }
        self.apply_without_operations(&self.config(&addresses)).await
    }

    /// The official provider wants a block for every pool if there is any.
    fn can_migrate(&self) -> bool {
        let design = &self.user.design;
        design.blocks() == 0 || design.blocks() == design.pools.len()
    }

    /// Makes the state one that the official provider wrote, and goes on from there.
    async fn migrate(&mut self) -> Result<(), String> {
        self.note("migrated state", ());
        self.user.has_migrated = true;
        self.user.design.abandoned.clear();
        self.user.earlier.abandoned.clear();
        let User { engine, design, sizes, .. } = &mut self.user;
        let count_nodes = |pool: &mut Value| {
            let nodes = *sizes.get(pool.get("name").as_str().unwrap()).unwrap_or(&0);
            pool.set("node_count", nodes / pool.get("node_locations").items().len() as u64);
        };
        let mut state = engine.preview(&design.config()).await.refreshed;
        for (address, object) in &mut state {
            let version = if address == CLUSTER { "2" } else { "1" };
            object.private = json!({"schema_version": version}).to_string().into_bytes();
            if address != CLUSTER {
                count_nodes(&mut object.state);
                continue;
            }
            object.state.take("declared_node_pools");
            object.state.take("abandoned_node_pools");
            if let Some(pools) = object.state.get_mut("node_pool")
                && design.layout != Layout::Autopilot
            {
                pools.items_mut().iter_mut().for_each(count_nodes);
            }
        }
        engine.state = state;
        if happens(&mut self.rng, 25) {
            return self.apply_without_operations(&self.config(&[])).await;
        }
        self.edit(true);
        self.apply_design(&[], 50).await
    }

    /// Marks a resource as tainted, as `terraform taint` does.
    async fn taint(&mut self) -> Result<(), String> {
        let state = &mut self.user.engine.state;
        let (address, object) = self.rng.choice(state.iter_mut()).unwrap();
        object.is_tainted = true;
        let address = address.clone();
        if address == CLUSTER && self.user.design.is_protected {
            self.note("protected cluster tainted", ());
            // The plan has to refuse, and print the step that keeps the cluster.
            return self.apply_without_operations(&self.config(&[])).await;
        }
        self.note(if address == CLUSTER { "cluster tainted" } else { "pool tainted" }, address);
        if self.rng.bool() {
            self.edit(false);
        }
        self.apply_design(&[], 50).await
    }
}
