//! What the engine is asked to do. Its words are only read here, and reach it as they were given.

use crate::{
    engine::{
        DATA,
        words::{self, Word},
    },
    problem::{problem, without_value},
};
use anyhow::{Result, ensure};
use std::{
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

/// The commands in which a provider checks, reads or changes a resource. The others run as they are:
/// under a front, `init` would take the official provider out of the lock file.
const SERVED: [&str; 8] =
    ["apply", "console", "destroy", "import", "plan", "refresh", "test", "validate"];

/// How the engines' programs are named. Atlantis, for one, adds the version.
const ENGINES: [&str; 3] = ["terraform", "tofu", "opentofu"];

pub struct Line {
    program: OsString,
    given: Vec<OsString>,
    /// `-chdir`, else the current folder.
    pub folder: PathBuf,
    /// It is empty if there is none.
    pub command: String,
    /// The words after the command, with those of `TF_CLI_ARGS` in front.
    words: Vec<Word>,
}

impl Line {
    pub fn parse(program: &OsStr, given: &[OsString]) -> Result<Self> {
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            ENGINES.iter().any(|engine| name.to_lowercase().starts_with(engine)),
            problem(
                format!("`{}` is neither Terraform nor OpenTofu", without_value(&name)),
                "write `gkeform run terraform plan` or `gkeform run tofu plan`; for a tool such \
                 as Terragrunt, put that in a script and have the tool run the script in place of \
                 Terraform or OpenTofu"
            )
        );
        let texts: Vec<String> = given.iter().map(|word| word.to_string_lossy().into()).collect();
        let (folder, mut words) = words::folder_and_rest(&texts);
        let mut command = String::new();
        // The engine takes its first word that is no flag, even after flags of that command.
        let place = words.iter().position(|word| matches!(word, Word::Plain(_)));
        if let Some(Word::Plain(word)) = place.map(|place| words.remove(place)) {
            command = word;
        }
        if SERVED.contains(&command.as_str()) {
            words.splice(..0, words::from_environment(&command)?);
        }
        Ok(Self { program: program.into(), given: given.into(), folder, command, words })
    }

    /// Whether a provider has any part in it.
    pub fn needs_front(&self) -> bool {
        let only_tells = self.has_flag(&["h", "help", "v", "version"]);
        !only_tells && (SERVED.contains(&self.command.as_str()) || self.plan_to_read().is_some())
    }

    /// The engine, with these very words.
    pub fn engine(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.given);
        command
    }

    /// Makes the engine read `copy` in place of the saved plan.
    pub fn replace_plan(&mut self, copy: &Path) {
        let plan = self.plain_word().map(OsString::from);
        if let Some(word) = self.given.iter_mut().rfind(|word| Some(&**word) == plan.as_ref()) {
            *word = copy.into();
        }
    }

    /// The file that `apply` or `show` is given.
    pub fn plan_to_read(&self) -> Option<PathBuf> {
        let word = self.plain_word().filter(|_| self.command == "apply" || self.command == "show");
        word.map(|word| self.folder.join(word)).filter(|path| path.is_file())
    }

    /// The file that `plan` writes.
    pub fn plan_to_save(&self) -> Option<PathBuf> {
        let file = self.value("out").filter(|file| self.command == "plan" && !file.is_empty());
        file.map(|file| self.folder.join(file))
    }

    /// The engine's data folder.
    pub fn data(&self) -> PathBuf {
        let named = env::var_os("TF_DATA_DIR").filter(|name| !name.is_empty());
        self.folder.join(named.unwrap_or(DATA.into()))
    }

    pub fn is_destroy(&self) -> bool {
        words::is_destroy(&self.command, &self.words)
    }

    pub fn has_flag(&self, names: &[&str]) -> bool {
        self.words.iter().any(|word| word.is_one_of(names))
    }

    /// The value of the last flag with this name.
    pub fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        words::values(&self.words, name).last()
    }

    /// The program as the user would name it.
    pub fn program(&self) -> impl std::fmt::Display {
        self.program.display()
    }

    fn plain_word(&self) -> Option<&str> {
        self.words.iter().rev().find_map(|word| match word {
            Word::Plain(word) => Some(word.as_str()),
            Word::Flag(..) => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Line> {
        let words: Vec<OsString> = line.split(' ').map(Into::into).collect();
        Line::parse(&words[0], &words[1..])
    }

    #[test]
    fn only_commands_that_reach_a_resource_get_a_front() {
        for line in ["tofu -chdir=a plan", "/bin/terraform1.9.8 -no-color apply", "tofu test"] {
            assert!(parse(line).unwrap().needs_front(), "{line}");
        }
        for line in ["tofu", "tofu init", "tofu plan -help", "tofu -version", "tofu state show a"] {
            assert!(!parse(line).unwrap().needs_front(), "{line}");
        }
    }

    #[test]
    fn the_program_is_never_guessed_and_no_error_repeats_a_value() {
        for line in ["plan", "terragrunt plan", "TF_VAR_a=hunter2 tofu plan"] {
            assert!(!parse(line).err().unwrap().to_string().contains("hunter2"));
        }
    }

    #[test]
    fn a_flags_value_is_no_plan() {
        let line = parse("tofu -chdir=env plan --out a -var b=c -out=d").unwrap();
        assert_eq!(line.plan_to_save(), Some("env/d".into()));
        assert_eq!(parse("tofu apply -state Cargo.toml").unwrap().plan_to_read(), None);
        assert!(parse("tofu apply -state a Cargo.toml").unwrap().plan_to_read().is_some());
    }
}
