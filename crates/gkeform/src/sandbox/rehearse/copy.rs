//! The copy of the real state that the engine works on, in the workspace that it came from.

use crate::{
    engine::{DATA, workspace_in},
    loopback,
    problem::problem,
    providers::{BETA_SOURCE, SOURCE, short_source},
    sandbox::{
        engine::{BACKEND_FILE, Engine},
        stage::Stage,
    },
};
use anyhow::{Context, Result, ensure};
use gkeform_model::json::JsonPath;
use gkeform_value::state::State;
use serde_json::{Value, json};
use std::{
    collections::{BTreeSet, HashSet},
    env, fs,
    path::{Path, PathBuf},
};

pub struct StateCopy {
    document: Value,
    pub workspace: String,
}

impl StateCopy {
    /// `document` is the state of the root module in `folder`.
    pub fn new(document: Value, folder: &Path) -> Result<Self> {
        let data = folder
            .join(env::var_os("TF_DATA_DIR").filter(|it| !it.is_empty()).unwrap_or(DATA.into()));
        let workspace = workspace_in(&data, loopback::users_workspace());
        ensure!(
            Path::new(&workspace).file_name().is_some_and(|name| *name == *workspace),
            problem(
                "the workspace's name is not valid",
                "set TF_WORKSPACE to the state's workspace"
            )
        );
        Ok(Self { document, workspace })
    }

    /// The providers that the state's resources belong to, which `init` has to install. The state
    /// may be the other engine's, so they have no default registry's host.
    pub fn providers(&self) -> Vec<String> {
        let sources = self.document.list_at("resources").iter().map(source_of).map(short_source);
        let is_built_in =
            |it: &str| it.contains("/builtin/") || [SOURCE, BETA_SOURCE].contains(&it);
        let needed: BTreeSet<_> = sources.filter(|it| !is_built_in(it) && !it.is_empty()).collect();
        needed.into_iter().collect()
    }

    /// Names each provider as this engine does.
    pub fn for_engine(mut self, engine: &Engine) -> Self {
        let resources = self.document.get_mut("resources").and_then(Value::as_array_mut);
        for resource in resources.into_iter().flatten() {
            let source = source_of(resource);
            let mut installed = engine.installed.iter().map(|it| &it.source);
            if let Some(same) = installed.find(|it| short_source(it) == short_source(source)) {
                resource["provider"] = resource.str_at("provider").replace(source, same).into();
            }
        }
        self
    }

    /// Makes the copy the state of the `stage`, without the instances at these addresses.
    pub fn put_on(&self, stage: &Stage, dropped: &HashSet<&str>) -> Result<()> {
        // With no backend, the engine keeps state in the folder that it runs in.
        stage.clear(BACKEND_FILE)?;
        stage.clear(Path::new(DATA).join("terraform.tfstate"))?;
        let mut resources = Vec::new();
        for resource in self.document.list_at("resources") {
            let instances = resource.list_at("instances").iter();
            let kept = instances.filter(|it| !dropped.contains(address_of(resource, it).as_str()));
            let mut copy = json!({"instances": kept.collect::<Vec<_>>()});
            for (name, value) in resource.as_object().into_iter().flatten() {
                if name != "instances" {
                    copy[name] = value.clone();
                }
            }
            resources.push(copy);
        }
        let lineage = &self.document["lineage"];
        let mut state = json!({"version": 4, "serial": 1, "lineage": lineage});
        state["resources"] = resources.into();
        stage.write(self.path(), state.to_string())
    }

    /// The state as the engine has left it.
    pub fn as_it_is_now(&self, stage: &Stage) -> Result<State> {
        let text = fs::read_to_string(stage.dir.join(self.path()));
        State::parse(&text?).context("cannot read the state that the rehearsal has left")
    }

    fn path(&self) -> PathBuf {
        match self.workspace.as_str() {
            "default" => "terraform.tfstate".into(),
            name => Path::new("terraform.tfstate.d").join(name).join("terraform.tfstate"),
        }
    }
}

/// The source in a resource's `provider["SOURCE"]`, which a module's name may precede and an alias
/// may follow.
fn source_of(resource: &Value) -> &str {
    let after = resource.str_at("provider").split_once("provider[\"").unwrap_or_default().1;
    after.split('"').next().unwrap_or_default()
}

/// The address of a current instance of a resource. Any other has none.
fn address_of(resource: &Value, instance: &Value) -> String {
    if resource["mode"] != "managed" || instance.has("deposed") {
        return String::new();
    }
    let names = ["module", "type", "name"].map(|part| resource.str_at(part));
    let address = names.join(".").trim_start_matches('.').to_owned();
    instance.get("index_key").map_or(address.clone(), |key| format!("{address}[{key}]"))
}
