//! A pool that some declaration still wants is never deleted, and has one owner.

use super::*;

const DB: &str = "google_container_node_pool.db";
const ABANDON_DB: &str = "abandoned_node_pools = [\"db\"]\n";

/// The pool `db` as a resource, with the block that imports it.
fn imported_db() -> String {
    let import = format!("import {{\nto = {DB}\nid = \"{CLUSTER_ID}/nodePools/db\"\n}}\n");
    pool("db", "node_count = 1") + &import
}

#[test]
fn an_imported_pool_that_is_also_a_block_is_refused_and_outlives_the_block() -> Result<()> {
    let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
    let config = |names: &[&str]| cluster(&blocks(names)) + &pool("db", "node_count = 1");
    site.workspace.configure(&config(&["web"]))?;
    site.workspace.import(CLUSTER, CLUSTER_ID)?;
    site.workspace.import(DB, &format!("{CLUSTER_ID}/nodePools/db"))?;

    let error = site.failed_apply(&config(&["web", "db"]))?;
    site.apply(&config(&["web"]))?;
    assert_eq!(site.pool_names(), ["web", "db"]);
    assert_says(&error, &["`db`", "declared twice"]);
    Ok(())
}

/// Each declaration would undo the other's settings on every apply.
#[test]
fn a_pool_that_is_declared_twice_fails_the_plan_before_it_exists() -> Result<()> {
    let site = Site::new()?;
    let web = pool("web", "node_count = 2");
    let again = web.replace("_pool\" \"web\"", "_pool\" \"again\"");
    let default_pool = cluster(&format!("initial_node_count = 1\n{}", machine("e2-standard-2")));
    // A new cluster's `id` is not known yet, whereas its name and location are.
    let by_name = format!("cluster = {CLUSTER}.name\nlocation = {CLUSTER}.location");
    for config in [
        cluster(&blocks(&["web"])) + &web,
        cluster(NO_DEFAULT_POOL) + &web + &again,
        default_pool + &pool("default-pool", "node_count = 2"),
    ] {
        let config = config.replace(&format!("cluster = {CLUSTER}.id"), &by_name);
        assert_says(&site.refusal(&config)?, &["declared twice"]);
    }
    Ok(())
}

#[test]
fn a_block_for_a_pool_that_a_resource_manages_fails_the_plan() -> Result<()> {
    let db = pool("db", "node_count = 1");
    let site = Site::with(&(cluster(&blocks(&["web"])) + &db))?;
    let twice = cluster(&(blocks(&["web"]) + &block("db", "node_count = 2"))) + &db;
    let output = site.try_apply(&twice)?;
    assert_eq!(site.operations(), NOTHING);
    assert_says(&output.failure()?, &["`db`", "declared twice"]);
    Ok(())
}

#[test]
fn removing_a_block_whose_pool_a_resource_imports_is_refused_with_the_way_to_do_it() -> Result<()> {
    let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
    let config = cluster(&blocks(&["web"])) + &imported_db();
    site.try_apply(&config)?;
    assert_eq!(site.operations(), NOTHING);
    assert_says(&site.refusal(&config)?, &["`db`", "abandoned_node_pools"]);
    Ok(())
}

#[test]
fn a_pool_goes_from_a_block_to_a_resource_and_back_with_no_operation() -> Result<()> {
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Ours)?;
        let inline = cluster(&blocks(&["web", "db"]));
        site.set_up(&inline)?;
        site.apply(&(cluster(&(blocks(&["web"]) + ABANDON_DB)) + &imported_db()))?;
        assert_eq!(site.operations(), NOTHING);
        assert_eq!(site.workspace.resource(DB)?["name"], "db");

        let forget = format!("removed {{\nfrom = {DB}\nlifecycle {{ destroy = false }}\n}}\n");
        site.apply(&(inline + &forget))?;
        assert_eq!(site.operations(), NOTHING);
        assert!(!site.workspace.resources()?.contains_key(DB));

        // The block owns the pool again.
        site.apply(&cluster(&blocks(&["web"])))?;
        assert_eq!(site.operations(), ["nodePools.delete db"]);
    }
    Ok(())
}

#[test]
fn a_resource_is_not_destroyed_while_a_block_declares_its_pool() -> Result<()> {
    let site = Site::with(&(cluster(&blocks(&["web"])) + &pool("db", "node_count = 1")))?;
    let inline = cluster(&blocks(&["web", "db"]));
    site.try_apply(&inline)?;
    assert_eq!(site.operations(), NOTHING);
    assert_says(&site.refusal(&inline)?, &["`db`"]);
    Ok(())
}

#[test]
fn the_default_pool_is_not_removed_while_a_resource_manages_it() -> Result<()> {
    let site = Site::with(&cluster("initial_node_count = 1"))?;
    let config = |more| {
        cluster(&format!("initial_node_count = 1\n{more}"))
            + &pool("default-pool", "node_count = 1")
    };
    site.workspace.configure(&config(""))?;
    let id = format!("{CLUSTER_ID}/nodePools/default-pool");
    site.workspace.import("google_container_node_pool.default-pool", &id)?;
    site.try_apply(&config(NO_DEFAULT_POOL))?;
    assert_eq!(site.operations(), NOTHING);
    assert_says(&site.refusal(&config(NO_DEFAULT_POOL))?, &["remove_default_node_pool"]);
    Ok(())
}

#[test]
fn a_prefix_that_starts_another_keeps_its_own_pool() -> Result<()> {
    let config = |prefixes: &[&str]| {
        let block = |prefix: &&str| {
            nested("node_pool", &format!("name_prefix = \"{prefix}\"\nnode_count = 1"))
        };
        cluster(&prefixes.iter().map(block).collect::<String>())
    };
    let site = Site::with(&config(&["web-canary-", "web-"]))?;
    let names = site.pool_names();
    site.apply(&config(&["web-", "web-canary-"]))?;
    assert_eq!(site.operations(), NOTHING);
    site.apply(&config(&["web-"]))?;
    assert_eq!(site.operations(), [format!("nodePools.delete {}", names[0])]);
    Ok(())
}

#[test]
fn a_block_whose_name_is_unknown_hides_no_loss_of_another_pool() -> Result<()> {
    let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
    let spot = block("web", "node_count = 1\nnode_config { spot = true }");
    let unnamed = block(&format!("${{{LATER}}}"), "node_count = 1");
    let config = cluster(&(spot + &unnamed)) + &known_later(json!("cache"));
    let warnings = site.warnings(&config)?;
    site.apply(&config)?;
    assert_eq!(site.nodes_deleted(), 6);
    // The unknown name might have been `db`, so that loss is not certain.
    assert_says(&warnings, &["Node pool `web` will be replaced", "Node pool `db`: 3 nodes may be"]);
    Ok(())
}

/// A site at which `web` is the second block, although GKE lists it first.
fn with_web_second() -> Result<Site> {
    let site = Site::with(&cluster(&blocks(&["web", "db"])))?;
    site.set_up(&cluster(&blocks(&["api", "web", "db"])))?;
    assert_eq!(site.pool_names(), ["web", "db", "api"]);
    Ok(site)
}

#[test]
fn ignoring_the_count_of_a_block_spares_the_pool_at_that_place_in_the_configuration() -> Result<()>
{
    let site = with_web_second()?;
    site.resize_by_hand("web", 5)?;
    site.resize_by_hand("db", 4)?;
    site.control(gkeform_emulator::Command::ClearJournal)?;
    let ignore = "lifecycle { ignore_changes = [node_pool[1].node_count] }";
    site.try_apply(&cluster(&(blocks(&["api", "web", "db"]) + ignore)))?.success()?;
    assert_eq!(site.operations(), ["nodePools.setSize db"]);
    assert_eq!(site.nodes(), 3 + 15 + 3);
    site.workspace.assert_empty_plan()
}

#[test]
fn ignoring_a_whole_block_hides_no_change_to_the_others() -> Result<()> {
    let site = with_web_second()?;
    let pools = blocks(&["api"]) + &block("web", "node_count = 2") + &block("db", "node_count = 3");
    site.apply(&cluster(&(pools + "lifecycle { ignore_changes = [node_pool[1]] }")))?;
    assert_eq!(site.operations(), ["nodePools.setSize db"]);
    assert_eq!(site.nodes(), 3 + 3 + 9);
    Ok(())
}

#[test]
fn a_migrated_cluster_that_gets_its_first_block_leaves_the_other_pools_alone() -> Result<()> {
    let start = format!("initial_node_count = 1\n{NO_DEFAULT_POOL}");
    let mut site = Site::on(Engine::Tofu, Provider::Official)?;
    let pools = pool("web", "node_count = 1") + &pool("db", "node_count = 1");
    site.set_up(&(cluster(&start) + &pools + QUICK_POLLS))?;
    site.refresh()?;
    site.hand_over(Provider::Ours)?;
    // From here on `web` stands for a pool that another state manages.
    site.workspace.run(&["state", "rm", WEB, DB])?.success()?;
    site.apply(&cluster(
        &(format!("{NO_DEFAULT_POOL}resource_labels = {{ a = \"b\" }}\n") + &blocks(&["db"])),
    ))?;
    assert_eq!(site.operations(), ["clusters.setResourceLabels"]);
    Ok(())
}
