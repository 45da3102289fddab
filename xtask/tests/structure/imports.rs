//! Which of a crate's files uses what another defines.
//!
//! Every path in the code is followed, through re-exports, to the file that defines the item. A
//! re-export is no use by itself, and code under `#[cfg(test)]` is left out.

use anyhow::{Context, Result};
use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use proc_macro2::{TokenStream, TokenTree};
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};
use syn::{Attribute, Item, UseTree, Visibility, visit::Visit};

/// The segments of a path such as `crate::a::B`.
type Names = Vec<String>;

/// Imports that lead on to each other for longer than this are taken to lead nowhere.
const LONGEST_CHAIN: usize = 8;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The items that it defines, other than modules.
    defined: BTreeSet<String>,
    /// What each imported name stands for.
    imported: BTreeMap<String, Names>,
    /// The paths before each `::*`.
    globs: Vec<Names>,
    /// Every path that it uses.
    used: BTreeSet<Names>,
}

/// A crate's modules, by their path from its root.
#[derive(Default)]
struct Crate(BTreeMap<Names, Module>);

/// What a path leads to.
enum Found {
    Module(Names),
    /// An item of the module at this path.
    ItemIn(Names),
}

/// Files of which each uses, directly or not, all the others.
pub struct Circle {
    /// What each file takes from another, one pair of files a line.
    pub imports: String,
}

/// Each circle in the crate whose root file is `root`.
pub fn circles(root: &Path) -> Result<Vec<Circle>> {
    let folder = root.parent().context("the root is in no folder")?;
    let mut modules = Crate::default();
    modules.read(Names::new(), root, folder, &parse(root)?)?;

    let mut graph = DiGraphMap::<&Path, BTreeSet<String>>::new();
    for (path, module) in &modules.0 {
        for used in &module.used {
            let Some(Found::ItemIn(home)) = modules.resolve(path, used, false, 0) else { continue };
            let (from, to) = (module.file.as_path(), modules.0[&home].file.as_path());
            if from != to {
                let mut names = graph.remove_edge(from, to).unwrap_or_default();
                names.insert(used.join("::"));
                graph.add_edge(from, to, names);
            }
        }
    }

    let mut circles = Vec::new();
    for files in tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1) {
        let mut lines = BTreeSet::new();
        for (from, to, names) in graph.all_edges() {
            if files.contains(&from) && files.contains(&to) {
                let (from, to) = (from.strip_prefix(folder)?, to.strip_prefix(folder)?);
                lines.insert(format!("  {} -> {}: {names:?}\n", from.display(), to.display()));
            }
        }
        circles.push(Circle {
            imports: format!("In {}:\n{}", folder.display(), String::from_iter(lines)),
        });
    }
    Ok(circles)
}

fn parse(file: &Path) -> Result<Vec<Item>> {
    let cannot_read = || format!("cannot read {}", file.display());
    let text = fs::read_to_string(file).with_context(cannot_read)?;
    Ok(syn::parse_file(&text).with_context(cannot_read)?.items)
}

fn child(parent: &[String], name: &str) -> Names {
    [parent, &[name.to_owned()]].concat()
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
    })
}

/// The file that `#[path = "…"]` names.
fn path_given_in(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

impl Crate {
    /// Adds the module at `path`, and those below it, whose files are in `folder`.
    fn read(&mut self, path: Names, file: &Path, folder: &Path, items: &[Item]) -> Result<()> {
        let mut module = Module { file: file.into(), ..Module::default() };
        for item in items {
            let Item::Mod(declared) = item else {
                module.defined.extend(name_of(item));
                module.visit_item(item);
                continue;
            };
            if is_for_tests(&declared.attrs) {
                continue;
            }
            let name = declared.ident.to_string();
            let (path, below) = (child(&path, &name), folder.join(&name));
            if let Some((_, items)) = &declared.content {
                self.read(path, file, &below, items)?;
            } else if let Some(given) = path_given_in(&declared.attrs) {
                let file = file.with_file_name(given);
                self.read(path, &file, &below, &parse(&file)?)?;
            } else {
                let beside = below.with_extension("rs");
                let file = if beside.is_file() { beside } else { below.join("mod.rs") };
                self.read(path, &file, &below, &parse(&file)?)?;
            }
        }
        self.0.insert(path, module);
        Ok(())
    }

    /// Follows `names` from the module at `from`. It gives nothing for what is not of this crate.
    ///
    /// A module and a function may share a name. `wants_module` says which the last name means.
    fn resolve(
        &self,
        from: &[String],
        names: &[String],
        wants_module: bool,
        depth: usize,
    ) -> Option<Found> {
        let mut at = from.to_vec();
        for (index, name) in names.iter().enumerate() {
            let wants_module = wants_module || index + 1 < names.len();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ => match self.look_up(&at, name, wants_module, depth) {
                    Some(Found::Module(module)) => at = module,
                    Some(item) => return Some(item),
                    // The module is named, and neither defines nor imports this: a macro made it.
                    None if index > 0 && !self.0[&at].imported.contains_key(name) => {
                        return Some(Found::ItemIn(at));
                    }
                    None => return None,
                },
            }
        }
        Some(Found::Module(at))
    }

    /// What `name` means in the module at `at`.
    fn look_up(
        &self,
        at: &[String],
        name: &str,
        wants_module: bool,
        depth: usize,
    ) -> Option<Found> {
        if depth > LONGEST_CHAIN {
            return None;
        }
        let module = &self.0[at];
        let is_module = self.0.contains_key(&child(at, name));
        let is_also_item = module.defined.contains(name) || module.imported.contains_key(name);
        if is_module && (wants_module || !is_also_item) {
            return Some(Found::Module(child(at, name)));
        }
        if module.defined.contains(name) {
            return Some(Found::ItemIn(at.to_vec()));
        }
        if let Some(names) = module.imported.get(name) {
            return self.resolve(at, names, wants_module, depth + 1);
        }
        // A glob's own path does not come from a glob, or every lookup would try them all again.
        let mut globs = module.globs.iter().filter(|glob| glob[0] != name);
        globs.find_map(|glob| match self.resolve(at, glob, true, depth + 1)? {
            Found::Module(source) => self.look_up(&source, name, wants_module, depth + 1),
            Found::ItemIn(_) => None,
        })
    }
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, before: &[String], is_re_export: bool) {
        let (name, alias) = match tree {
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => return self.globs.push(before.to_vec()),
            UseTree::Path(step) => {
                let before = child(before, &step.ident.to_string());
                return self.add_use(&step.tree, &before, is_re_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_use(it, before, is_re_export));
            }
        };
        let path = child(before, &name);
        let own_name = if name == "self" { before.last().cloned() } else { Some(name) };
        if !is_re_export {
            self.used.insert(path.clone());
        }
        self.imported.extend(alias.or(own_name).map(|name| (name, path)));
    }

    /// A macro's arguments are not parsed, so this takes each run of names joined by `::`.
    fn add_paths_in(&mut self, tokens: TokenStream) {
        let mut path = Names::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.used.insert(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_paths_in(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.used.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.add_use(&item.tree, &[], !matches!(item.vis, Visibility::Inherited));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.insert(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_paths_in(call.tokens.clone());
    }
}
