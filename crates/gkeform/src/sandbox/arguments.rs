//! The engine's command line: what is let through, and where its files go.

use crate::{
    engine::words::{self, FILE_FLAGS, Word, render},
    problem::{problem, without_value},
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

/// Commands that may configure providers, and so make them act.
const ACTING: [&str; 8] =
    ["apply", "console", "destroy", "import", "plan", "query", "refresh", "test"];

/// The other commands that touch nothing but the sandbox. Whatever is not listed is refused.
const QUIET: [&str; 12] = [
    "get",
    "graph",
    "init",
    "modules",
    "output",
    "providers",
    "show",
    "state",
    "taint",
    "untaint",
    "validate",
    "workspace",
];

/// Flags that lead to another state, backend or configuration.
const REFUSED_FLAGS: [&str; 13] = [
    "backend",
    "backend-config",
    "backup",
    "backup-out",
    "cloud",
    "cloud-run",
    "config",
    "force-copy",
    "from-module",
    "migrate-state",
    "module",
    "state",
    "state-out",
];

/// The options of the sandbox and of a rehearsal, which people also put after the command.
const OWN_OPTIONS: [&str; 15] = [
    "allow",
    "clusters",
    "disabled-rules",
    "engine",
    "fail-on",
    "format",
    "keep-env",
    "kubernetes",
    "kubernetes-bin",
    "latency",
    "merged-pool-updates",
    "remote-state",
    "speed",
    "unprotect",
    "values",
];

/// The flags that decide what a plan holds. `apply` takes them too.
const PLANNING_FLAGS: [&str; 11] = [
    "destroy",
    "exclude",
    "exclude-file",
    "parallelism",
    "refresh",
    "refresh-only",
    "replace",
    "target",
    "target-file",
    "var",
    "var-file",
];

/// The commands of the engine that the sandbox runs.
pub fn engine_commands() -> impl Iterator<Item = &'static str> {
    ACTING.into_iter().chain(QUIET)
}

/// A command line for the engine that cannot lead it out of the sandbox.
#[derive(Debug)]
pub struct Invocation {
    /// The user's folder: `-chdir`, else the current one.
    pub folder: PathBuf,
    pub command: String,
    words: Vec<Word>,
}

impl Invocation {
    pub fn parse(words: &[String]) -> Result<Self> {
        let (folder, words) = words::folder_and_rest(words);
        let mut words = words.into_iter();
        let Some(Word::Plain(command)) = words.next() else {
            bail!(problem(
                "a command such as `plan` must come before its flags",
                "write `gkeform sandbox [OPTIONS] plan [FLAGS]`; `gkeform sandbox --help` lists the options"
            ));
        };
        let invocation = Self { folder, command, words: words.collect() };
        invocation.check()?;
        Ok(invocation)
    }

    fn check(&self) -> Result<()> {
        let command = self.command.as_str();
        let refuse = |what: &str| {
            problem(
                format!("the sandbox does not run `{}`", without_value(what)),
                format!(
                    "it runs {}, {}, exec, rehearse and reset",
                    ACTING.join(", "),
                    QUIET.join(", ")
                ),
            )
        };
        ensure!(
            !["terraform", "tofu"].contains(&command),
            problem(
                format!(
                    "`{command}` is not needed here, since the sandbox starts the program itself"
                ),
                format!(
                    "write `gkeform sandbox plan`, or `gkeform sandbox --engine {command} plan`"
                )
            )
        );
        ensure!(ACTING.contains(&command) || QUIET.contains(&command), refuse(command));
        for word in &self.words {
            match (command, word) {
                ("state", Word::Plain(next)) if next == "push" => bail!(problem(
                    "the sandbox does not take in another state",
                    "to try a change on a copy of one, use `gkeform rehearse --state FILE`"
                )),
                ("providers", Word::Plain(next)) if next != "schema" => {
                    bail!(refuse(&format!("providers {next}")))
                }
                (_, Word::Flag(name, _)) if REFUSED_FLAGS.contains(&name.as_str()) => {
                    bail!(problem(
                        format!(
                            "the sandbox refuses -{name}: it uses only its own state and backend"
                        ),
                        "leave the flag out; to start from a real state, use `gkeform rehearse --state FILE`"
                    ))
                }
                (_, Word::Flag(name, _)) if OWN_OPTIONS.contains(&name.as_str()) => {
                    bail!(problem(
                        format!("--{name} is an option of gkeform, not of Terraform or OpenTofu"),
                        "move it to the left: gkeform's options go before any command or flag for Terraform"
                    ))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds the flags that the engine would take from `TF_CLI_ARGS` and from its command's own
    /// variable, but for those that lead out of the sandbox.
    pub fn add_flags_from_environment(&mut self) -> Result<()> {
        if self.configures_providers() {
            let mut flags = flags_from_environment(&self.command)?;
            flags.retain(|flag| !flag.is_one_of(&REFUSED_FLAGS));
            self.words.splice(..0, flags);
        }
        Ok(())
    }

    /// The same for a rehearsal, which takes only the planning flags. Those who apply without a
    /// saved plan set them for `apply`.
    pub fn add_planning_flags_from_environment(&mut self) -> Result<()> {
        let sets_plan = env::var_os("TF_CLI_ARGS_plan").is_some();
        let mut flags = flags_from_environment(if sets_plan { "plan" } else { "apply" })?;
        flags.retain(|flag| flag.is_one_of(&PLANNING_FLAGS));
        self.words.splice(..0, flags);
        Ok(())
    }

    /// Copies into `folder` each file of variables that is a pipe, and so can be read only once.
    pub fn keep_piped_variables(&mut self, folder: &Path) -> Result<()> {
        for (place, word) in self.words.iter_mut().enumerate() {
            if let Word::Flag(name, Some(path)) = word
                && name == "var-file"
                && fs::metadata(&path).is_ok_and(|it| !it.is_file() && !it.is_dir())
            {
                let name = Path::new(path).file_name().unwrap_or_default().display();
                let copy = folder.join(format!("variables-{place}-{name}"));
                fs::create_dir_all(folder)?;
                fs::write(&copy, fs::read(&path)?)?;
                *path = copy.to_string_lossy().into_owned();
            }
        }
        Ok(())
    }

    /// Drops the flags with these names.
    pub fn drop_flags(&mut self, names: &[&str]) {
        self.words.retain(|word| !word.is_one_of(names));
    }

    /// The flags that decide what a plan holds.
    pub fn planning_flags(&self) -> Vec<String> {
        self.words.iter().filter(|word| word.is_one_of(&PLANNING_FLAGS)).map(render).collect()
    }

    /// Whether it plans to destroy everything.
    pub fn is_destroy(&self) -> bool {
        words::is_destroy(&self.command, &self.words)
    }

    /// The name of the saved plan that `apply` is given.
    pub fn plan_to_apply(&self) -> Option<&str> {
        self.words.iter().find_map(|word| match word {
            Word::Plain(plan) if self.command == "apply" => Some(plan.as_str()),
            _ => None,
        })
    }

    pub fn configures_providers(&self) -> bool {
        ACTING.contains(&self.command.as_str())
    }

    /// The values of each flag with this name.
    pub fn values<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        words::values(&self.words, wanted)
    }

    /// The value of every flag, and every word that is no flag.
    pub fn all_values(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter_map(|word| match word {
            Word::Flag(_, value) => value.as_deref(),
            Word::Plain(word) => Some(word.as_str()),
        })
    }

    /// The flags to pass to `init`: all of them if that is the command, and otherwise those that it
    /// needs because a module's source may use variables.
    pub fn flags_for_init(&self) -> Vec<String> {
        let is_shared = |word: &Word| word.is_one_of(&["var", "var-file", "test-directory"]);
        let words = self.words.iter().filter(|word| self.command == "init" || is_shared(word));
        words.map(render).collect()
    }

    /// The engine's arguments, with each file that it writes, and each saved plan, in `outputs`.
    ///
    /// A plan holds its backend and state, so one made outside the sandbox must never be applied.
    pub fn words_for(&self, outputs: &Path) -> Result<Vec<OsString>> {
        let inside = |path: &str| {
            let name = Path::new(path).file_name();
            name.map(|name| outputs.join(name))
                .with_context(|| format!("`{}` is not a file", without_value(path)))
        };
        let mut words = vec![self.command.clone().into()];
        for word in &self.words {
            words.push(match word {
                Word::Flag(name, Some(path)) if FILE_FLAGS.contains(&name.as_str()) => {
                    [format!("-{name}=").into(), inside(path)?.into_os_string()]
                        .into_iter()
                        .collect()
                }
                Word::Plain(path) if ["apply", "show"].contains(&self.command.as_str()) => {
                    let plan = inside(path)?;
                    ensure!(
                        plan.is_file(),
                        // The word is not shown: it may be a secret that lost its `-var`.
                        problem(
                            format!(
                                "the argument of `{}` is not a plan that this sandbox saved",
                                self.command
                            ),
                            "make one with `gkeform sandbox plan -out=FILE`"
                        )
                    );
                    plan.into()
                }
                other => render(other).into(),
            });
        }
        Ok(words)
    }
}

fn flags_from_environment(command: &str) -> Result<Vec<Word>> {
    let mut words = words::from_environment(command)?;
    words.retain(|word| matches!(word, Word::Flag(..)));
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Invocation> {
        Invocation::parse(&line.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn every_spelling_of_a_way_out_is_refused() {
        for line in [
            "apply -state=a",
            "apply --state a",
            "plan -var a=b -state-out=a",
            "init -backend-config=a",
            "init -migrate-state",
            "import -config=../b a.b c",
            "state push a",
            "state mv -state-out a b c",
            "providers mirror a",
            "fmt",
            "login",
            "force-unlock 1",
            "-version",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }

    #[test]
    fn no_error_repeats_a_value() {
        for line in ["TF_VAR_a=hunter2 plan", "providers a=hunter2", "apply -var a= hunter2"] {
            let error = parse(line).and_then(|it| it.words_for(Path::new("/out"))).unwrap_err();
            assert!(!format!("{error:#?}").contains("hunter2"), "{error:#?}");
        }
    }

    #[test]
    fn written_files_and_plans_are_the_sandboxs_own() {
        let plan = parse("-chdir=env plan --out ../real.tfplan -var -state=a -destroy").unwrap();
        assert_eq!(plan.folder, Path::new("env"));
        assert_eq!(
            plan.words_for(Path::new("/out")).unwrap(),
            ["plan", "-out=/out/real.tfplan", "-var=-state=a", "-destroy"]
        );
        assert_eq!(plan.flags_for_init(), ["-var=-state=a"]);
        assert!(parse("apply Cargo.toml").unwrap().words_for(Path::new("/out")).is_err());
    }
}
