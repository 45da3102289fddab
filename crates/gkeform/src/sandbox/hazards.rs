//! What could act outside the sandbox in spite of its proxy, and so needs `--allow`.

use crate::{
    config::{Item, Module},
    problem::problem,
    providers::{BETA_SOURCE, SOURCE, short_source},
};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;

/// Providers that reach Google's APIs, all through the endpoints and the proxy that we set.
pub const GOOGLE: [&str; 4] = [SOURCE, BETA_SOURCE, "hashicorp/google", "hashicorp/google-beta"];

/// Providers that only compute.
pub const PURE: [&str; 4] =
    ["hashicorp/cloudinit", "hashicorp/null", "hashicorp/random", "hashicorp/time"];

const CREDENTIALS: [&str; 6] = [
    "access_token",
    "credentials",
    "external_credentials",
    "impersonate_service_account",
    "impersonate_service_account_delegates",
    "universe_domain",
];

/// Why each thing is a hazard, by the name that allows it.
pub type Hazards = BTreeMap<String, &'static str>;

/// The credentials and endpoints in `block`, if it configures a provider for Google.
pub fn real_access<'a>(module: &Module, block: &'a Item) -> Vec<&'a Item> {
    let is_access = |argument: &&Item| {
        CREDENTIALS.contains(&argument.name.as_str()) || argument.name.ends_with("_custom_endpoint")
    };
    if block.name == "provider" && GOOGLE.contains(&module.provider_source(block.label()).as_str())
    {
        block.children.iter().filter(is_access).collect()
    } else {
        Vec::new()
    }
}

/// The address of the module with this key, with a trailing dot.
pub fn module_prefix(key: &str) -> String {
    key.split_terminator('.').map(|name| format!("module.{name}.")).collect()
}

pub fn of_provider(source: &str) -> Option<(String, &'static str)> {
    let source = short_source(source);
    let is_known = GOOGLE.contains(&source.as_str()) || PURE.contains(&source.as_str());
    (!is_known)
        .then_some((source, "a provider that may run programs, write files or pass the proxy"))
}

pub fn of_remote_state(key: &str, block: &Item) -> Option<(String, &'static str)> {
    let is_remote = block.name == "data" && block.label() == "terraform_remote_state";
    is_remote.then(|| (module_prefix(key) + &block.address(), "reads a real state"))
}

/// The hazards in every module that the engine will load, in its test files, and in the
/// providers that it has installed.
pub fn find(modules: &BTreeMap<String, Module>, tests: &Module, installed: &[String]) -> Hazards {
    let mut found: Hazards = installed.iter().filter_map(|it| of_provider(it)).collect();
    // The stage removes credentials and endpoints from the root module's files. It cannot do so in
    // child modules or test files, which it only links to.
    let access = "sets credentials or endpoints of its own";
    for (key, module) in modules {
        for block in module.files.iter().flat_map(|file| &file.items) {
            let address = || module_prefix(key) + &block.address();
            if block.all("provisioner").next().is_some() {
                let from = block.all("from").next().filter(|_| block.name == "removed");
                let removed = from.map(|from| module_prefix(key) + from.value.trim_matches('"'));
                found.insert(removed.unwrap_or_else(address), "has a provisioner");
            }
            if !key.is_empty() && !real_access(module, block).is_empty() {
                found.insert(address(), access);
            }
            let scoped = block.all("data").filter(|_| block.name == "check");
            found.extend(scoped.chain([block]).filter_map(|data| of_remote_state(key, data)));
        }
    }
    for file in &tests.files {
        for block in &file.items {
            let name = file.name().display().to_string();
            if !real_access(&modules[""], block).is_empty() {
                found.insert(name, access);
            } else if block.name == "run" && block.all("backend").next().is_some() {
                found.insert(name, "has a backend");
            }
        }
    }
    found
}

/// Fails, naming them all, unless each hazard is `allowed`.
pub fn refuse(mut hazards: Hazards, allowed: &[String]) -> Result<()> {
    hazards
        .retain(|name, _| !allowed.iter().any(|it| it.trim() == name || short_source(it) == *name));
    let lines: String = hazards.iter().map(|(name, why)| format!("\n  {name}: {why}")).collect();
    let names = Vec::from_iter(hazards.into_keys()).join(",");
    ensure!(
        names.is_empty(),
        problem(
            format!("these could act outside the sandbox:{lines}"),
            format!("if each is safe to run for real, use `gkeform sandbox --allow {names} …`")
        )
    );
    Ok(())
}
