//! Which parts of a configuration its clusters and pools need, found by following references.

use super::{
    imports,
    recorded::{GKE_TYPES, Recorded},
};
use crate::{
    config::{Item, Module, Reference},
    sandbox::hazards::{self, GOOGLE, Hazards, PURE, module_prefix},
};
use std::collections::{BTreeMap, BTreeSet};

/// The arguments of a module call that are not the module's variables.
pub const CALL_ARGUMENTS: [&str; 6] =
    ["count", "depends_on", "for_each", "providers", "source", "version"];

/// The parts of a block that a rehearsal never evaluates.
pub const NEVER_RUN: [&str; 3] = ["connection", "provisioner", "action_trigger"];

/// A module's key, and a name in it such as `local.zones` or `output.id`.
type Declared = (String, String);

pub struct Needs<'a> {
    modules: &'a BTreeMap<String, Module>,
    recorded: &'a Recorded<'a>,
    /// Everything that is declared. Override files declare a name again.
    declared: BTreeMap<Declared, Vec<&'a Item>>,
    live: BTreeSet<Declared>,
    /// Resources that stand as their values in the state.
    frozen: BTreeSet<Declared>,
    waiting: Vec<Declared>,
    /// The root module's `import` blocks that are run.
    imports: Vec<&'a Item>,
}

impl<'a> Needs<'a> {
    pub fn find(
        modules: &'a BTreeMap<String, Module>,
        recorded: &'a Recorded,
        imports: Vec<&'a Item>,
    ) -> Self {
        let (declared, live, frozen, waiting) = Default::default();
        let mut needs = Self { modules, recorded, declared, live, frozen, waiting, imports };
        for (key, module) in modules {
            for (name, item) in
                module.files.iter().flat_map(|file| &file.items).flat_map(declarations)
            {
                // A cluster that has left the configuration still needs a provider to delete it.
                let is_root_provider = key.is_empty()
                    && item.name == "provider"
                    && GOOGLE.contains(&module.provider_source(item.label()).as_str());
                if is_gke(item) || is_root_provider {
                    needs.waiting.push((key.clone(), name.clone()));
                }
                needs.declared.entry((key.clone(), name)).or_default().push(item);
            }
        }
        for block in needs.imports.clone() {
            block.children.iter().for_each(|argument| needs.follow("", argument));
        }
        while let Some(place) = needs.waiting.pop() {
            if needs.declared.contains_key(&place) && needs.live.insert(place.clone()) {
                needs.visit(&place);
            }
        }
        needs
    }

    fn visit(&mut self, (key, name): &Declared) {
        let module = &self.modules[key];
        if let Some(call) = call_of(key) {
            if let Some(variable) = name.strip_prefix("var.") {
                let calls = self.declared.get(&call).cloned().unwrap_or_default();
                calls
                    .iter()
                    .flat_map(|it| it.all(variable))
                    .for_each(|it| self.follow(&call.0, it));
            } else if name.starts_with("provider.") {
                self.waiting.push((call.0.clone(), name.clone()));
            }
            self.waiting.push(call);
        }
        for item in self.declared[&(key.clone(), name.clone())].clone() {
            if is_resource(item) {
                let provider = format!("provider.{}", item.provider_name());
                let callers = std::iter::successors(Some(key.clone()), |key| Some(call_of(key)?.0));
                self.waiting.extend(callers.map(|key| (key, provider.clone())));
            }
            if name.starts_with("local.") {
                self.follow(key, item);
            }
            let access = hazards::real_access(module, item);
            for part in &item.children {
                let is_input =
                    item.name == "module" && !CALL_ARGUMENTS.contains(&part.name.as_str());
                if !is_input && !access.iter().any(|it| it.name == part.name) {
                    self.follow(key, part);
                }
            }
        }
    }

    /// Marks all that `item` refers to. Waiting for something does not make it needed.
    fn follow(&mut self, key: &str, item: &Item) {
        if item.name == "depends_on" || NEVER_RUN.contains(&item.name.as_str()) {
            return;
        }
        item.children.iter().for_each(|child| self.follow(key, child));
        for reference in &item.references {
            let place = (key.to_owned(), target(reference).0);
            let Some(declared) = self.declared.get(&place).map(|items| items[0]) else { continue };
            // An import's target leads into a module to one of its resources, and not to an output.
            let leads_to_gke =
                reference.names.iter().any(|(name, _)| GKE_TYPES.contains(&name.as_str()));
            if place.1.starts_with("module.") && !(item.name == "to" && leads_to_gke) {
                let child = child_key(key, declared.label());
                let outputs = self.modules.get(&child).into_iter().flat_map(|it| it.all("output"));
                let outputs: Vec<_> = outputs.map(|it| (child.clone(), it.address())).collect();
                // The name after the call may also be a key of its for_each.
                let wanted = reference.names.get(2).map(|(name, _)| format!("output.{name}"));
                match outputs.iter().find(|(_, name)| Some(name) == wanted.as_ref()) {
                    Some(output) => self.waiting.push(output.clone()),
                    None => self.waiting.extend(outputs),
                }
            }
            let is_recorded = self.recorded.resources.contains_key(&address(&place));
            if is_recorded && !is_gke(declared) && !self.only_computes(key, declared) {
                self.frozen.insert(place);
            } else {
                self.waiting.push(place);
            }
        }
    }

    fn only_computes(&self, key: &str, resource: &Item) -> bool {
        let source = self.modules[key].provider_source(resource.provider_name());
        PURE.contains(&source.as_str()) || resource.label() == "terraform_data"
    }

    pub fn is_live(&self, key: &str, name: &str) -> bool {
        self.live.contains(&(key.into(), name.into()))
    }

    pub fn is_frozen(&self, key: &str, name: &str) -> bool {
        self.frozen.contains(&(key.into(), name.into()))
    }

    pub fn runs_import(&self, block: &Item) -> bool {
        self.imports.iter().any(|kept| std::ptr::eq(*kept, block))
    }

    /// The targets of the imports that are not run, where the rehearsal creates them instead.
    pub fn imports_left_out(&self) -> Vec<String> {
        let live = self.live_addresses();
        let dropped = self.modules[""].all("import").filter(|block| !self.runs_import(block));
        let targets: BTreeSet<_> = dropped.map(imports::target).collect();
        targets.intersection(&live).cloned().collect()
    }

    /// The frozen resources of one module.
    pub fn frozen_in(&self, key: &str) -> impl Iterator<Item = &str> {
        self.frozen.iter().filter(move |place| place.0 == key).map(|place| place.1.as_str())
    }

    /// The addresses, without keys, of everything that the engine will evaluate.
    pub fn live_addresses(&self) -> BTreeSet<String> {
        self.live.iter().map(address).collect()
    }

    /// The resources, in the configuration or only in the state, whose changes are not rehearsed.
    pub fn left_out(&self) -> Vec<String> {
        let is_other = |kind: &str| !GKE_TYPES.contains(&kind);
        let declared = self.declared.iter().filter(|(_, items)| items[0].name == "resource");
        let recorded = self.recorded.resources.iter().filter(|(_, found)| {
            found
                .values()
                .map(|entry| entry.json)
                .any(|it| it["mode"] == "managed" && it["type"].as_str().is_some_and(is_other))
        });
        let all: BTreeSet<_> = (declared.map(|(place, _)| address(place)))
            .chain(recorded.map(|(address, _)| address.clone()))
            .chain(self.frozen.iter().map(address))
            .collect();
        all.difference(&self.live_addresses()).cloned().collect()
    }

    /// What is needed, is not in the state yet, and could act outside the sandbox.
    pub fn hazards(&self) -> Hazards {
        let live = self.live.iter().map(|place| (&place.0, self.declared[place][0]));
        let found = live.filter(|(_, item)| is_resource(item)).filter_map(|(key, item)| match item
            .provider_name()
        {
            "terraform" => hazards::of_remote_state(key, item),
            name => hazards::of_provider(&self.modules[key].provider_source(name)),
        });
        found.collect()
    }
}

/// The names that a top-level block declares.
pub fn declarations(block: &Item) -> Vec<(String, &Item)> {
    match block.name.as_str() {
        "locals" => block.children.iter().map(|it| (format!("local.{}", it.name), it)).collect(),
        "terraform" | "moved" | "removed" => Vec::new(),
        _ => vec![(block.address(), block)],
    }
}

/// The declaration that `reference` starts with, and the offset at which its name ends.
pub fn target(reference: &Reference) -> (String, usize) {
    let count = if matches!(reference.names[0].0.as_str(), "data" | "ephemeral") { 3 } else { 2 };
    let names = &reference.names[..count.min(reference.names.len())];
    let words: Vec<_> = names.iter().map(|(name, _)| name.as_str()).collect();
    (words.join("."), names[names.len() - 1].1)
}

pub fn child_key(key: &str, call: &str) -> String {
    if key.is_empty() { call.to_owned() } else { format!("{key}.{call}") }
}

/// The call that the module with this key answers, unless it is the root.
pub fn call_of(key: &str) -> Option<Declared> {
    let (parent, name) = key.rsplit_once('.').unwrap_or(("", key));
    (!key.is_empty()).then(|| (parent.to_owned(), format!("module.{name}")))
}

fn address((key, name): &Declared) -> String {
    module_prefix(key) + name
}

fn is_resource(item: &Item) -> bool {
    matches!(item.name.as_str(), "resource" | "data" | "ephemeral") && item.labels.len() == 2
}

fn is_gke(item: &Item) -> bool {
    item.name == "resource" && GKE_TYPES.contains(&item.label())
}
