//! `gkeform install`: put the provider in a filesystem mirror.

use crate::{
    problem::problem,
    providers::{self, DEFAULT_HOSTS, Package},
    terminal::{print, say},
};
use anyhow::{Context, Result, ensure};
use std::{
    env, fs,
    path::{Path, PathBuf},
};

const EXAMPLES: &str = "\
Examples:
  gkeform install
  gkeform install --dir terraform.d/plugins --as hashicorp/google-beta@7.33.0

Only a configuration that names gkeform.local/gkeform/gke needs this. The commands review, run,
sandbox and rehearse work without it.";

/// The arguments of `gkeform install`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The filesystem mirror to install into [default: ~/.terraform.d/plugins, which Terraform and OpenTofu search]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Install under another provider's name too, such as hashicorp/google-beta@7.33.0
    #[arg(long = "as", value_name = "SOURCE@VERSION", value_parser = parse_alias)]
    aliases: Vec<Alias>,
}

/// Another name for our provider. A source without a host stands for one package per engine.
#[derive(Clone, Debug)]
struct Alias(Vec<Package>);

fn parse_alias(text: &str) -> Result<Alias, String> {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    };
    let usage = "write [HOST/]NAMESPACE/TYPE@X.Y.Z, such as hashicorp/google-beta@7.33.0";
    let text = text.trim().to_ascii_lowercase();
    let (source, version) = text.split_once('@').ok_or(usage)?;
    let version = version.trim_start_matches('v');
    let numbers = version.split('-').next().unwrap_or_default().split('.');
    let is_version = numbers.map(|part| part.parse::<u32>().is_ok()).eq([true; 3]);
    let sources = match source.split('/').count() {
        _ if !is_version || !is_word(version) || !source.split('/').all(is_word) => Err(usage)?,
        2 => DEFAULT_HOSTS.map(|host| format!("{host}/{source}")).to_vec(),
        3 => vec![source.to_owned()],
        _ => Err(usage)?,
    };
    Ok(Alias(sources.into_iter().map(|source| Package::new(source, version)).collect()))
}

/// Copies the provider into the mirror, and says what to do next.
///
/// # Errors
/// The provider binary is missing, the mirror cannot be written, or an alias would shadow another
/// provider for every configuration of the user's.
pub fn run(args: &Args) -> Result<()> {
    let default = default_mirror();
    let mirror = args
        .dir
        .clone()
        .or(default.clone())
        .context(problem("cannot find your home folder", "name a mirror with --dir"))?;
    let mirror = std::path::absolute(mirror)?;
    let is_default = default.is_some_and(|default| resolved(&default) == resolved(&mirror));
    ensure!(
        args.aliases.is_empty() || !is_default,
        problem(
            "in the default mirror, --as would replace that provider in all of your configurations",
            "add --dir with a mirror that only this configuration uses, such as --dir terraform.d/plugins"
        )
    );

    let binary = providers::our_binary()?;
    let bytes = fs::read(&binary).with_context(|| format!("cannot read {}", binary.display()))?;
    let aliases = args.aliases.iter().flat_map(|alias| alias.0.clone());
    let mut rebuilt = Vec::new();
    for package in Package::ours().into_iter().chain(aliases) {
        let target = package.binary_in(&mirror);
        let previous = fs::read(&target).ok();
        if previous.as_ref() != Some(&bytes) {
            replace(&binary, &target).with_context(|| {
                problem(format!("cannot write {}", target.display()), "choose a mirror with --dir")
            })?;
            rebuilt.extend(previous.map(|_| package.source.clone()));
        }
        say(format_args!("Installed {} {}", package.source, package.version));
    }
    print(&format!("{}\n", mirror.display()))?;

    if !is_default {
        say(
            "To use this mirror, pass it to `terraform init -plugin-dir`, or name it in a filesystem_mirror block.",
        );
    }
    if !rebuilt.is_empty() {
        // `init -upgrade` does not help: it keeps the checksums of a version that is still chosen.
        say(format_args!(
            "warning: this build replaced another of the same version, so lock files that hold the \
             old checksum no longer match\nhint: in each .terraform.lock.hcl, delete the block of \
             {}, then run `init`",
            rebuilt.join(" and ")
        ));
    }
    Ok(())
}

fn default_mirror() -> Option<PathBuf> {
    let folder = if cfg!(windows) {
        PathBuf::from(env::var_os("APPDATA")?).join("terraform.d")
    } else {
        env::home_dir()?.join(".terraform.d")
    };
    Some(folder.join("plugins"))
}

/// `path` with the links and `..` of its existing part resolved.
fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    }
}

/// Swaps the file in whole, so that a running engine never sees half a binary. The copy waits one
/// folder up, because the engine takes the checksum of every file beside the binary.
fn replace(binary: &Path, target: &Path) -> Result<()> {
    let folder = target.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let copy = tempfile::NamedTempFile::new_in(folder.join(".."))?.into_temp_path();
    fs::copy(binary, &copy)?;
    Ok(copy.persist(target)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_without_a_host_serves_both_engines() {
        assert_eq!(
            parse_alias("HashiCorp/google-beta@v7.33.0").unwrap().0,
            [
                Package::new("registry.terraform.io/hashicorp/google-beta", "7.33.0"),
                Package::new("registry.opentofu.org/hashicorp/google-beta", "7.33.0"),
            ]
        );
    }

    #[test]
    fn an_alias_is_a_source_and_a_full_version() {
        for text in ["a/b", "a@1.0.0", "a/b@1.0", "../a/b@1.0.0", "a/b@1.0.0-/..", "a/b/c/d@1.0.0"]
        {
            assert!(parse_alias(text).is_err(), "{text}");
        }
    }
}
