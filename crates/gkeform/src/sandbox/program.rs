//! Choosing between Terraform and OpenTofu for a folder.

use crate::{
    config::{MODULE_FILES, Module, paths_in},
    engine::{constraint::meets, lock::LOCK_FILE},
    input, loopback,
    problem::problem,
    providers::DEFAULT_HOSTS,
    terminal::say,
};
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// Which of the two a program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Terraform,
    OpenTofu,
}

impl Product {
    /// Whether `program` says that it is this one. Its file may have any name.
    pub fn is(self, program: &Path, folder: &Path) -> bool {
        version_of(program, &[], folder).starts_with(self.name())
    }

    /// The one that wrote the lock file in `folder`, if that shows.
    pub fn of_lock_file(folder: &Path) -> Option<Self> {
        Self::of_lock_text(&input::read_text(&folder.join(LOCK_FILE)).ok()?)
    }

    fn of_lock_text(text: &str) -> Option<Self> {
        // The heading comes first, since either program can install from the other's registry.
        let both = [Self::OpenTofu, Self::Terraform];
        let by_heading = |it: &Self| text.contains(&format!("by \"{} init\"", it.command()));
        let by_registry = |it: &Self| text.contains(&format!("\"{}/", it.registry()));
        both.into_iter().find(by_heading).or_else(|| both.into_iter().find(by_registry))
    }

    /// The host that a source such as `hashicorp/google` means to it.
    pub fn registry(self) -> &'static str {
        let [terraform, tofu] = DEFAULT_HOSTS;
        if self == Self::Terraform { terraform } else { tofu }
    }

    fn command(self) -> &'static str {
        if self == Self::Terraform { "terraform" } else { "tofu" }
    }

    fn name(self) -> &'static str {
        if self == Self::Terraform { "Terraform" } else { "OpenTofu" }
    }

    fn other(self) -> Self {
        if self == Self::Terraform { Self::OpenTofu } else { Self::Terraform }
    }

    fn on_path(self) -> Option<PathBuf> {
        std::path::absolute(which::which(self.command()).ok()?).ok()
    }
}

/// The program to run on the configuration in `folder`: the one that the user has `named`, or else
/// the one that the folder calls for. It says on standard error which that is, and why.
///
/// # Errors
/// The named program does not exist, or neither is on `PATH`.
pub fn choose(named: Option<&OsStr>, folder: &Path) -> Result<PathBuf> {
    let (program, reason) = match named.filter(|name| !name.is_empty()) {
        Some(name) => (find_named(name)?, "--engine or GKEFORM_ENGINE names it".into()),
        None => called_for(folder)?,
    };
    say(format_args!("Using {}, because {reason}.", program.display()));
    Ok(program)
}

fn find_named(name: &OsStr) -> Result<PathBuf> {
    let command = match name.to_ascii_lowercase().to_str() {
        Some("terraform") => OsStr::new("terraform"),
        Some("tofu" | "opentofu") => OsStr::new("tofu"),
        _ => name,
    };
    let found = which::which(command).ok().with_context(|| {
        problem(
            format!("--engine or GKEFORM_ENGINE names {}, which is not a program", name.display()),
            "give `terraform` or `tofu` and put it on PATH, or give the program's path",
        )
    })?;
    Ok(std::path::absolute(found)?)
}

/// The program, and the reason for it.
fn called_for(folder: &Path) -> Result<(PathBuf, String)> {
    let wish = wish_of(folder);
    let wanted = wish.as_ref().map_or(Product::OpenTofu, |(product, _)| *product);
    let (first, second) = match (wanted.on_path(), wanted.other().on_path()) {
        (Some(first), Some(second)) => (first, second),
        (Some(only), None) => match wish {
            Some((_, reason)) => return Ok((only, reason)),
            None => return Ok((only, not_on_path(wanted.other()))),
        },
        (None, Some(only)) => match wish {
            Some((_, reason)) => {
                return Ok((only, format!("{}, although {reason}", not_on_path(wanted))));
            }
            None => return Ok((only, not_on_path(wanted))),
        },
        (None, None) => bail!(problem(
            "neither tofu nor terraform is on PATH",
            "install Terraform or OpenTofu, or give its path with --engine or GKEFORM_ENGINE",
        )),
    };

    let required = required_versions(folder, wanted);
    if !fits(&first, &required, folder) {
        let unmet = format!("required_version \"{required}\"");
        if fits(&second, &required_versions(folder, wanted.other()), folder) {
            return Ok((second, format!("{} does not meet {unmet}", wanted.command())));
        }
        return Ok((first, format!("neither terraform nor tofu meets {unmet}")));
    }
    match wish {
        Some((_, reason)) => Ok((first, reason)),
        None => Ok((first, "no lock file calls for Terraform (choose with --engine)".into())),
    }
}

fn not_on_path(product: Product) -> String {
    format!("{} is not on PATH", product.command())
}

/// What the files in `folder` call for, and how that shows.
fn wish_of(folder: &Path) -> Option<(Product, String)> {
    if let Some(product) = Product::of_lock_file(folder) {
        return Some((product, format!("{} wrote {LOCK_FILE}", product.name())));
    }
    let files = paths_in(folder, &[".tofu", ".tofu.json"]).ok()?;
    (!files.is_empty()).then(|| (Product::OpenTofu, "only OpenTofu reads .tofu files".into()))
}

/// The `required_version` settings that `product` finds in the root module and in the local modules
/// that it calls, joined by commas.
fn required_versions(root: &Path, product: Product) -> String {
    let (mut waiting, mut seen) = (vec![root.to_owned()], HashSet::new());
    let mut required = Vec::new();
    while let Some(folder) = waiting.pop() {
        if !folder.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let module = module_as_read_by(product, &folder);
        required.extend(required_by(&module));
        let sources = module.all("module").flat_map(|call| call.all("source"));
        let local = sources.filter_map(|it| it.literal.as_deref()).filter(|it| it.starts_with('.'));
        waiting.extend(local.map(|source| folder.join(source)));
    }
    required.join(", ")
}

/// Its override files come last. A file that cannot be read is reported when the sandbox is set up.
fn module_as_read_by(product: Product, folder: &Path) -> Module {
    let endings =
        if product == Product::Terraform { &[".tf", ".tf.json"][..] } else { &MODULE_FILES };
    let mut module = Module::read(folder, endings).unwrap_or_default();
    if product == Product::OpenTofu {
        module.files.retain(|file| !has_tofu_twin(&file.path));
    }
    module.files.sort_by_key(|file| is_override(file.name()));
    module
}

/// OpenTofu reads `a.tofu` in place of `a.tf`.
fn has_tofu_twin(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((start, end)) = name.rsplit_once(".tf") else { return false };
    ["", ".json"].contains(&end) && path.with_file_name(format!("{start}.tofu{end}")).is_file()
}

fn required_by(module: &Module) -> Vec<String> {
    let mut required = Vec::new();
    for file in &module.files {
        let blocks = file.items.iter().filter(|block| block.name == "terraform");
        let settings = blocks.flat_map(|block| block.all("required_version"));
        let own: Vec<_> = settings.filter_map(|setting| setting.literal.clone()).collect();
        if is_override(file.name()) && !own.is_empty() {
            required.clear();
        }
        required.extend(own);
    }
    required
}

fn is_override(name: &Path) -> bool {
    let name = name.to_string_lossy();
    name.starts_with("override.t") || name.contains("_override.t")
}

/// Whether `program` runs in `folder`, with a version that `required` does not rule out.
fn fits(program: &Path, required: &str, folder: &Path) -> bool {
    if required.is_empty() {
        return true;
    }
    let answer = version_of(program, &["-json"], folder);
    let answer: Value = serde_json::from_str(&answer).unwrap_or_default();
    let version = answer["terraform_version"].as_str();
    version.is_some_and(|version| meets(version, required) != Some(false))
}

/// What the command `version` prints, or nothing if `program` cannot run.
fn version_of(program: &Path, flags: &[&str], folder: &Path) -> String {
    // A version manager's shim picks the version by the folder, and needs the user's variables.
    let mut command = Command::new(program);
    command.arg("version").args(flags).current_dir(folder).stdin(Stdio::null());
    command.env_clear().envs(loopback::inherited(|name| !name.starts_with("TF_")));
    let printed = command.env("CHECKPOINT_DISABLE", "1").output().map(|output| output.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_lock_files_heading_counts_before_its_registries() {
        let entry = |product: Product| format!("provider \"{}/a/b\" {{}}\r\n", product.registry());
        for product in [Product::Terraform, Product::OpenTofu] {
            let heading = format!(
                "# This file is maintained automatically by \"{} init\".",
                product.command()
            );
            assert_eq!(Product::of_lock_text(&entry(product)), Some(product));
            assert_eq!(Product::of_lock_text(&(heading + &entry(product.other()))), Some(product));
        }
        assert_eq!(Product::of_lock_text("provider \"gkeform.local/gkeform/gke\" {}"), None);
    }

    #[test]
    fn required_versions_add_up_unless_an_override_file_replaces_them() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("b.tf", "terraform { required_version = \">= 1.5\" }");
        write("c.tf.json", r#"{"terraform": {"required_version": "< 2"}}"#);
        assert_eq!(required_versions(folder.path(), Product::Terraform), ">= 1.5, < 2");
        write("a_override.tf", "terraform { required_version = \"1.9.0\" }");
        assert_eq!(required_versions(folder.path(), Product::Terraform), "1.9.0");
    }

    #[test]
    fn local_modules_count_and_each_program_reads_its_own_files() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        fs::create_dir(folder.path().join("m")).unwrap();
        write("main.tf", "module \"m\" { source = \"./m\" }");
        write("m/loop.tf", "module \"root\" { source = \"../\" }");
        write("m/v.tf", "terraform { required_version = \">= 1.13\" }");
        write("m/v.tofu", "terraform { required_version = \">= 1.8\" }");
        assert_eq!(required_versions(folder.path(), Product::Terraform), ">= 1.13");
        assert_eq!(required_versions(folder.path(), Product::OpenTofu), ">= 1.8");
    }
}
