//! Initialising the stage for the engine whenever its dependencies change.

use super::{
    arguments::Invocation,
    folder::Folder,
    lock, log,
    program::Product,
    stage::{self, Stage},
};
use crate::{
    config::{Item, MODULE_FILES, Manifest, Module, Record, TEST_FILES},
    engine::{DATA, lock::LOCK_FILE},
    loopback::{self, Environment},
    problem::problem,
    providers::{self, Package},
    terminal::Progress,
};
use anyhow::{Context, Result, anyhow};
use gkeform_front::{Installed, REMOTE_STATE_SOURCE};
use gkeform_plugin::{Protocol, Relay};
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The file of the stage that gives the sandbox its own state.
pub const BACKEND_FILE: &str = "gkeform_sandbox.tf";

/// The file of the stage that makes `init` install the providers that only a state names.
const STATE_PROVIDERS_FILE: &str = "gkeform_state_override.tf.json";

/// An engine with a stage that is ready for any command.
pub struct Engine<'a> {
    pub program: PathBuf,
    pub stage: Stage,
    /// Every module by its key. The root's is empty.
    pub modules: BTreeMap<String, Module>,
    /// The files for `test`, when that is the command.
    pub tests: Module,
    /// The providers that `init` installed. Ours is not among them.
    pub installed: Vec<Installed>,
    /// The sources of the providers that are needed although no module may name them.
    also_needed: &'a [String],
    pub folder: &'a Folder,
    pub is_destroying: bool,
}

impl<'a> Engine<'a> {
    /// `also_needed` has the sources of a state's providers.
    pub fn prepare(
        program: PathBuf,
        folder: &'a Folder,
        invocation: &Invocation,
        also_needed: &'a [String],
    ) -> Result<Self> {
        let root = Module::read(&folder.real, &MODULE_FILES)?;
        let mut tests = Module::default();
        if invocation.command == "test" {
            let named = invocation.values("test-directory").last().unwrap_or("tests");
            for dir in
                [folder.real.clone(), folder.real.join(named)].iter().filter(|dir| dir.is_dir())
            {
                tests.files.extend(Module::read(dir, &TEST_FILES)?.files);
            }
        }
        let texts = root.files.iter().chain(&tests.files).map(|file| file.text.as_str());
        let flags = invocation.flags_for_init();
        let parents =
            stage::parents_in_reach(&folder.real, texts.chain(flags.iter().map(String::as_str)));
        let top = folder.scratch().join("stage");
        let stage = Stage::build(&folder.real, &root, parents, &top)?;
        stage.write(BACKEND_FILE, local_backend(&folder.state()))?;

        let modules = BTreeMap::from([(String::new(), root)]);
        let mut engine = Self {
            program,
            stage,
            modules,
            tests,
            installed: Vec::new(),
            also_needed,
            folder,
            is_destroying: invocation.is_destroy(),
        };
        let stamp = folder.engine_data().join("dependencies");
        let is_current = engine.read_children().is_ok()
            && fs::read_to_string(&stamp).is_ok_and(|last| last == engine.dependencies(&flags));
        if !is_current || invocation.command == "init" {
            _ = fs::remove_file(&stamp);
            engine.init(&flags, invocation.command == "init")?;
            engine.read_children()?;
            fs::write(&stamp, engine.dependencies(&flags))?;
        }
        engine.installed = lock::installed(&folder.engine_data())?;
        engine.add_our_provider()?;
        engine.stage.link(DATA, &folder.engine_data())?;
        Ok(engine)
    }

    /// The program's name, for messages.
    pub fn name(&self) -> impl Display {
        self.program.file_name().unwrap_or_default().display()
    }

    /// The engine on its stage, with nothing but `environment`.
    pub fn command(&self, environment: &Environment) -> Command {
        let mut command = Command::new(&self.program);
        command
            .current_dir(&self.stage.dir)
            .env_clear()
            .envs(environment)
            .env_remove("TF_DATA_DIR");
        // Neither engine heeds this variable by itself.
        if std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty()) {
            command.env("TF_CLI_ARGS", "-no-color");
        }
        command
    }

    /// The same for a command that writes to the engine's data, of which the stage has only a view.
    pub fn command_that_keeps_data(&self, environment: &Environment) -> Command {
        let mut command = self.command(environment);
        command.env("TF_DATA_DIR", self.folder.engine_data());
        command
    }

    fn read_children(&mut self) -> Result<()> {
        self.modules.retain(|key, _| key.is_empty());
        // The engine's list may still hold modules whose calls have been removed. Sorting by key
        // puts each caller before the modules it calls, so that we can leave those out.
        let mut records = Manifest::read(&self.folder.engine_data())?.modules;
        records.sort_by(|a, b| a.key.cmp(&b.key));
        for Record { key, dir, .. } in records.into_iter().filter(|record| !record.key.is_empty()) {
            let (parent, name) = key.rsplit_once('.').unwrap_or(("", &key));
            let is_called = match self.modules.get(parent) {
                Some(parent) => parent.all("module").any(|call| call.label() == name),
                None => key.starts_with("test.") && !self.tests.files.is_empty(),
            };
            if is_called {
                self.modules.insert(key, Module::read(&self.stage.dir.join(dir), &MODULE_FILES)?);
            }
        }
        Ok(())
    }

    /// All that decides what `init` installs, as text.
    fn dependencies(&self, flags: &[String]) -> String {
        let mut lines = BTreeSet::new();
        for (key, module) in self.modules.iter().chain([(&String::new(), &self.tests)]) {
            for block in module.files.iter().flat_map(|file| &file.items) {
                lines.extend(
                    dependencies_of(block).into_iter().map(|line| format!("{key}: {line}")),
                );
            }
        }
        let calls = self.modules.values().flat_map(|module| module.all("module"));
        if calls.flat_map(source_of).any(|argument| argument.literal.is_none()) {
            lines.extend(flags.iter().cloned());
        }
        lines.extend(self.also_needed.iter().cloned());
        // Only `init` checks the providers that the front runs, so it has to see each new binary.
        let installed = lock::installed(&self.folder.engine_data()).ok();
        let programs = installed.iter().flatten().map(|it| &it.binary).chain([&self.program]);
        let programs: Vec<_> = programs.map(|path| (path, last_change(path))).collect();
        let users_lock = fs::read(self.folder.real.join(LOCK_FILE)).unwrap_or_default();
        let users_lock = String::from_utf8_lossy(&users_lock);
        format!("{programs:?}\n{:?}\n{lines:#?}\n{users_lock}", self.stage.dir)
    }

    /// Runs `init` with the user's own environment, so that their mirrors and registry logins work.
    /// It starts no provider, and the stage has no backend for it to contact.
    fn init(&self, flags: &[String], is_asked_for: bool) -> Result<()> {
        let data = self.folder.engine_data();
        let own_lock = data.join(LOCK_FILE);
        if Product::of_lock_file(&data) == Some(Product::OpenTofu)
            && Product::Terraform.is(&self.program, &self.folder.real)
        {
            hand_states_to_terraform(self.folder)?;
        }
        let users_lock = lock::of_user(&self.folder.real)?;
        let is_pinned = users_lock.is_some();
        self.stage.write(
            LOCK_FILE,
            users_lock.or(fs::read_to_string(&own_lock).ok()).unwrap_or_default(),
        )?;
        let needed = self.also_needed.iter().zip(1..);
        let needed =
            needed.map(|(source, n)| (format!("gkeform-state-{n}"), json!({"source": source})));
        let needed = json!({"terraform": {"required_providers": Value::from_iter(needed)}});
        self.stage.write(STATE_PROVIDERS_FILE, needed.to_string())?;

        let mut environment = loopback::inherited(|name| {
            !["TF_CLI_ARGS", "TF_ENCRYPTION", "TF_WORKSPACE", "KUBE"]
                .iter()
                .any(|p| name.starts_with(p))
        });
        log::keep_out_of_users_files(&mut environment, self.folder);
        // The engine does not install a provider that it is told is already running. So ours needs
        // no mirror, and the lock file gets no checksum of it that the next build would break.
        let running = Relay::address_at(Protocol::Six, &data.join("unused.sock"));
        let ours =
            Package::ours().map(|it| it.source).into_iter().chain([REMOTE_STATE_SOURCE.into()]);
        let running = Value::from_iter(ours.map(|source| (source, running.clone())));
        if !is_asked_for {
            log::keep_out_of_errors(&mut environment);
        }
        let mut command = self.command_that_keeps_data(&environment);
        command.env("TF_REATTACH_PROVIDERS", running.to_string()).env("CHECKPOINT_DISABLE", "1");
        command.args(["init", "-input=false", "-reconfigure"]).args(flags).stdin(Stdio::null());
        let errors = self.folder.scratch().join("init.log");
        let _progress = (!is_asked_for).then(|| Progress::announce("Initialising the sandbox"));
        if !is_asked_for {
            command.arg("-no-color").stdout(Stdio::null());
            // Where the user has no lock file, the sandbox's own follows the configuration.
            command.args((!is_pinned).then_some("-upgrade"));
            // Its errors may quote secrets, so they go into ours, where a rehearsal can hide them.
            command.stderr(fs::File::create(&errors)?);
        }
        if !self.folder.processes.run(&mut command)?.success() {
            let failure = problem(
                format!("`{} init` failed in the sandbox", self.name()),
                "correct what it reports above. If the configuration needs another program or version, name that with --engine",
            );
            return Err(match fs::read_to_string(errors) {
                Ok(errors) => anyhow!("{}", errors.trim()).context(failure),
                Err(_) => failure.into(),
            });
        }
        fs::copy(self.stage.dir.join(LOCK_FILE), own_lock).context("cannot keep the lock file")?;
        self.stage.clear(STATE_PROVIDERS_FILE)?;
        Ok(())
    }

    fn add_our_provider(&self) -> Result<()> {
        let data = self.folder.engine_data();
        let (binary, mut text) =
            (providers::our_binary()?, fs::read_to_string(data.join(LOCK_FILE))?);
        for package in Package::ours() {
            package.link(&binary, &data.join("providers"))?;
            text += &package.lock_entry();
        }
        self.stage.write(LOCK_FILE, text)
    }
}

/// OpenTofu takes over the providers in a state of Terraform's, but Terraform would go on looking
/// for them in OpenTofu's registry.
fn hand_states_to_terraform(folder: &Folder) -> Result<()> {
    let [from, to] = [Product::OpenTofu, Product::Terraform]
        .map(|product| format!("provider[\\\"{}/", product.registry()));
    for file in folder.state_files()? {
        let new = tempfile::NamedTempFile::new_in(folder.state())?;
        fs::write(&new, fs::read_to_string(&file)?.replace(&from, &to))?;
        new.persist(file)?;
    }
    Ok(())
}

/// The settings that keep state in the folder `state`. They are not JSON, in which only one of the
/// engines takes `${` and `%{` for a template.
fn local_backend(state: &Path) -> String {
    let [file, folder] = [&state.join("terraform.tfstate"), state].map(hcl_string);
    format!("terraform {{\nbackend \"local\" {{\npath = {file}\nworkspace_dir = {folder}\n}}\n}}\n")
}

/// `path` in quotes. HCL's own `$${` cannot spell every run of such signs, so they are all escaped
/// by their numbers.
fn hcl_string(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        if character.is_ascii_control() || "$%\"\\".contains(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    format!("\"{text}\"")
}

/// The size of a file and the time of its last change, which no program can set back.
fn last_change(path: &Path) -> Option<(u64, i64, i64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|it| (it.len(), it.ctime(), it.ctime_nsec()))
}

fn source_of(call: &Item) -> impl Iterator<Item = &Item> {
    call.all("source").chain(call.all("version"))
}

fn dependencies_of(block: &Item) -> Vec<String> {
    let line =
        |argument: &Item| format!("{} {} = {}", block.label(), argument.name, argument.value);
    match block.name.as_str() {
        "terraform" => {
            block.all("required_providers").flat_map(|it| &it.children).map(line).collect()
        }
        "module" => source_of(block).map(line).collect(),
        "run" => block.all("module").flat_map(source_of).map(line).collect(),
        "check" => block.all("data").flat_map(dependencies_of).collect(),
        "provider" => source_of(block).map(line).chain([block.label().to_owned()]).collect(),
        "resource" | "data" | "ephemeral" | "action" => vec![block.provider_name().to_owned()],
        _ => Vec::new(),
    }
}
