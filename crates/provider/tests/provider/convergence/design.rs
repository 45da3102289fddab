//! What the user wants, from which a configuration is written.

use super::choices::{Choices, OF_ANY_CLUSTER, OF_NODES, OF_POOL, OF_STANDARD_CLUSTER};
use crate::engine::{CLUSTER, CREATE_BEFORE_DESTROY, Config};
use fastrand::Rng;
use gkeform_mapping::extra::merge;
use gkeform_model::json::JsonPath;
use serde_json::{Value as Json, json};

pub const CLUSTER_NAME: &str = "test";
pub const DEFAULT_POOL: &str = "default-pool";

/// How many characters the provider adds to a prefix.
const SUFFIX_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    Name(&'static str),
    Prefix(&'static str),
}

impl Naming {
    pub fn fits(self, pool: &str) -> bool {
        match self {
            Self::Name(name) => pool == name,
            Self::Prefix(prefix) => {
                pool.strip_prefix(prefix).is_some_and(|suffix| suffix.len() == SUFFIX_LENGTH)
            }
        }
    }
}

/// The jobs that a pool can have, each with the ways to name its pool. A job is also the address of
/// its resource. Some prefixes start with others, and go on with what could be part of a suffix.
const JOBS: [(&str, [Naming; 4]); 4] = {
    use Naming::{Name, Prefix};
    [
        ("web", [Name("web"), Name("web-v2"), Prefix("web-"), Prefix("front-")]),
        ("api", [Name("api"), Name("web-api"), Prefix("web-a"), Prefix("api-")]),
        ("batch", [Name("batch"), Name("jobs"), Prefix("web-batch-"), Prefix("batch-")]),
        ("spare", [Name("spare"), Name("extra"), Prefix("batch-b"), Prefix("spare-")]),
    ]
};

/// The job that the pool of this name was made for.
pub fn job_of(pool: &str) -> Option<&'static str> {
    let mut jobs = JOBS.iter();
    jobs.find(|(_, namings)| namings.iter().any(|naming| naming.fits(pool))).map(|(job, _)| *job)
}

/// The name or the prefix that gave a pool this name.
pub fn naming_of(pool: &str) -> Naming {
    JOBS.iter().flat_map(|(_, namings)| *namings).find(|naming| naming.fits(pool)).unwrap()
}

pub fn happens(rng: &mut Rng, percent: u8) -> bool {
    rng.u8(..100) < percent
}

#[derive(Clone)]
pub struct Pool {
    pub job: &'static str,
    pub naming: Naming,
    /// It is a `node_pool` block, and not a resource.
    pub is_inline: bool,
    pub creates_first: bool,
    settings: Choices,
    nodes: Choices,
}

impl Pool {
    /// Its arguments, which are the same for a block and a resource.
    pub fn arguments(&self) -> Json {
        let mut arguments = self.settings.arguments();
        arguments.set_at("node_config", self.nodes.arguments());
        match self.naming {
            Naming::Name(name) => arguments.set_at("name", name),
            Naming::Prefix(prefix) => arguments.set_at("name_prefix", prefix),
        }
        arguments
    }

    /// Whether it may stand for the pool of this name. A resource that is given a new prefix keeps
    /// its pool until something else replaces that. So does a block, if the name starts with it.
    pub fn may_hold(&self, name: &str) -> bool {
        let Naming::Prefix(prefix) = self.naming else { return self.naming.fits(name) };
        job_of(name) == Some(self.job) && (!self.is_inline || name.starts_with(prefix))
    }

    /// The nodes in each zone, if the configuration decides that.
    pub fn fixed_size(&self) -> Option<u64> {
        let arguments = self.settings.arguments();
        arguments["node_count"].as_u64().filter(|_| !arguments.has("autoscaling"))
    }
}

/// Where a cluster's first nodes come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Autopilot,
    /// The cluster's `node_config` describes the default pool. Other pools are resources.
    KeepsDefaultPool,
    RemovesDefaultPool {
        boots_nodes: bool,
    },
    /// There is always a `node_pool` block, and so no default pool.
    Blocks,
}

#[derive(Clone)]
pub struct Design {
    pub layout: Layout,
    pub location: &'static str,
    pub is_protected: bool,
    /// The cluster's description, which only a replacement can change.
    pub edition: u32,
    pub abandoned: Vec<String>,
    pub pools: Vec<Pool>,
    settings: Choices,
    standard_settings: Choices,
    default_nodes: Choices,
}

impl Design {
    pub fn draw(rng: &mut Rng) -> Self {
        let layout = match rng.u8(..20) {
            0 => Layout::Autopilot,
            1..3 => Layout::KeepsDefaultPool,
            3..11 => Layout::RemovesDefaultPool { boots_nodes: rng.bool() },
            _ => Layout::Blocks,
        };
        let is_regional = layout == Layout::Autopilot || rng.bool();
        let mut design = Self {
            layout,
            location: if is_regional { "us-central1" } else { "us-central1-a" },
            is_protected: happens(rng, 25),
            edition: 0,
            abandoned: Vec::new(),
            pools: Vec::new(),
            settings: Choices::draw(&OF_ANY_CLUSTER, rng),
            standard_settings: Choices::draw(&OF_STANDARD_CLUSTER, rng),
            default_nodes: Choices::draw(&OF_NODES, rng),
        };
        for _ in 0..rng.usize(1..=3) {
            design.add_pool(rng);
        }
        design
    }

    pub fn pool(&self, job: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.job == job)
    }

    pub fn blocks(&self) -> usize {
        self.pools.iter().filter(|pool| pool.is_inline).count()
    }

    pub fn takes_blocks(&self) -> bool {
        matches!(self.layout, Layout::RemovesDefaultPool { .. } | Layout::Blocks)
    }

    /// Whether the cluster could still be created without this pool's block.
    pub fn can_spare(&self, pool: &Pool) -> bool {
        !pool.is_inline || self.layout != Layout::Blocks || self.blocks() > 1
    }

    fn add_pool(&mut self, rng: &mut Rng) {
        let free: Vec<_> = JOBS.iter().filter(|(job, _)| self.pool(job).is_none()).collect();
        let Some(&(job, namings)) = rng.choice(free).filter(|_| self.layout != Layout::Autopilot)
        else {
            return;
        };
        let naming = rng.choice(namings).unwrap();
        let needs_block = self.layout == Layout::Blocks && self.blocks() == 0;
        self.abandoned.retain(|name| job_of(name) != Some(job));
        self.pools.push(Pool {
            job,
            naming,
            is_inline: needs_block || (self.takes_blocks() && happens(rng, 45)),
            // With a fixed name, `create_before_destroy` only works for a rename.
            creates_first: happens(rng, if matches!(naming, Naming::Prefix(_)) { 70 } else { 25 }),
            settings: Choices::draw(&OF_POOL, rng),
            nodes: Choices::draw(&OF_NODES, rng),
        });
    }

    /// Changes some settings, and may add, remove, rename and reorder pools.
    pub fn edit(&mut self, rng: &mut Rng) {
        let percent = rng.choice([0, 10, 35]).unwrap();
        self.settings.vary(percent, rng);
        self.standard_settings.vary(percent, rng);
        self.default_nodes.vary(percent, rng);
        for pool in &mut self.pools {
            let percent = rng.choice([0, 25, 50]).unwrap();
            pool.settings.vary(percent, rng);
            pool.nodes.vary(percent, rng);
            if happens(rng, 25) {
                let (_, namings) = JOBS.iter().find(|(job, _)| *job == pool.job).unwrap();
                pool.naming = *rng.choice(namings).unwrap();
            }
            pool.creates_first ^= happens(rng, 5);
        }
        if happens(rng, 30) {
            self.add_pool(rng);
        }
        if let Some(index) = rng.choice(0..self.pools.len())
            && happens(rng, 25)
            && self.can_spare(&self.pools[index])
        {
            self.pools.remove(index);
        }
        if happens(rng, 40) {
            rng.shuffle(&mut self.pools);
        }
        if rng.bool() {
            self.abandoned.clear();
        }
    }

    /// Gives this job's pool a prefix in place of its name.
    pub fn use_prefix(&mut self, job: &str) {
        let (_, [.., prefix]) = JOBS.iter().find(|(other, _)| *other == job).unwrap();
        self.pools.iter_mut().find(|pool| pool.job == job).unwrap().naming = *prefix;
    }

    /// Takes back the edits that would replace the cluster.
    pub fn keep_cluster_of(&mut self, earlier: &Self) {
        self.edition = earlier.edition;
        let is_spot = |design: &Self| design.default_nodes.arguments().is_true("spot");
        if is_spot(self) != is_spot(earlier) {
            self.default_nodes = earlier.default_nodes.clone();
        }
    }

    pub fn config(&self) -> Config {
        let mut cluster = json!({
            "name": CLUSTER_NAME,
            "location": self.location,
            "description": format!("Edition {}", self.edition),
            "deletion_protection": self.is_protected,
            "release_channel": {"channel": "REGULAR"},
        });
        merge(&mut cluster, &self.settings.arguments());
        let first_nodes = match self.layout {
            Layout::Autopilot => json!({"enable_autopilot": true}),
            Layout::KeepsDefaultPool => {
                json!({"initial_node_count": 1, "node_config": self.default_nodes.arguments()})
            }
            Layout::RemovesDefaultPool { boots_nodes: true } => {
                json!({"remove_default_node_pool": true, "initial_node_count": 1})
            }
            Layout::RemovesDefaultPool { .. } => json!({"remove_default_node_pool": true}),
            Layout::Blocks => json!({}),
        };
        merge(&mut cluster, &first_nodes);
        if self.layout != Layout::Autopilot {
            merge(&mut cluster, &self.standard_settings.arguments());
        }
        if !self.abandoned.is_empty() {
            cluster.set_at("abandoned_node_pools", self.abandoned.clone());
        }
        let (mut config, mut blocks) = (Config::new(), Vec::new());
        for pool in &self.pools {
            let mut arguments = pool.arguments();
            if pool.is_inline {
                blocks.push(arguments);
            } else {
                arguments.set_at(CREATE_BEFORE_DESTROY, pool.creates_first);
                config.insert(pool.job.into(), arguments);
            }
        }
        if !blocks.is_empty() {
            cluster.set_at("node_pool", blocks);
        }
        config.insert(CLUSTER.into(), cluster);
        config
    }
}
