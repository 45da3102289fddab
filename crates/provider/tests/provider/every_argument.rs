//! Sets each writable argument, reads it back, changes it, removes it, and imports the result.

use super::{
    engine::{self, Action, Config, Engine, block_on, compare, in_threads},
    samples,
};
use gkeform_emulator::Options;
use gkeform_gke::{CLUSTER, POOL};
use gkeform_mapping::{Argument, Form, Omitted, OnChange, Table, extra::merge};
use gkeform_model::{Kind, json::JsonPath};
use gkeform_value::{Type, Value};
use serde_json::{Value as Json, json};

/// Each attribute that a configuration can set, after the blocks that enclose it.
fn writable(
    arguments: &'static [Argument],
    above: &[&'static Argument],
) -> Vec<Vec<&'static Argument>> {
    let inputs =
        arguments.iter().filter(|a| !matches!(a.omitted, Omitted::Output | Omitted::Derived));
    let chains = inputs.flat_map(|argument| {
        let chain = [above, &[argument]].concat();
        if argument.children.is_empty() {
            vec![chain]
        } else {
            writable(&argument.children, &chain)
        }
    });
    chains.collect()
}

/// Two values for an attribute: those of its sample, or else any two of its type.
fn values(argument: &Argument) -> [Json; 2] {
    if let Some(values) = samples::values(&argument.path) {
        return values;
    }
    let Form::Attribute(ty) = &argument.form else { unreachable!("blocks have no value") };
    let scalars = match (argument.choices, argument.kind()) {
        ([first, second, ..], _) => [json!(first), json!(second)],
        (_, Some(Kind::Enum(names))) => {
            let usable: Vec<_> =
                names.values[1..].iter().filter(|value| !value.deprecated).collect();
            [0, 1].map(|index| json!(usable.get(index).map_or(names.zero(), |value| value.name)))
        }
        (_, Some(Kind::Int32 | Kind::Int64)) => [json!(2), json!(3)],
        (_, Some(Kind::Float)) => [json!(0.25), json!(0.5)],
        (_, Some(Kind::Duration)) => [json!("120s"), json!("180s")],
        _ if *ty == Type::Bool => [json!(true), json!(false)],
        _ => [json!("one"), json!("two")],
    };
    scalars.map(|scalar| match ty {
        Type::List(_) | Type::Set(_) => json!([scalar]),
        Type::Map(_) => json!({"key": scalar}),
        _ => scalar,
    })
}

/// Gives each block in `config` the arguments that it requires.
fn complete(arguments: &[Argument], config: &mut Json) {
    for argument in arguments {
        if argument.omitted == Omitted::Required && !config.has(&argument.name) {
            let [first, _] = if argument.children.is_empty() {
                values(argument)
            } else {
                [json!({}), Json::Null]
            };
            config.set_at(&argument.name, first);
        }
        if let Some(block) = config.get_mut(&argument.name).filter(|block| block.is_object()) {
            complete(&argument.children, block);
        }
    }
}

/// A configuration in which the attribute has `value`, or is left out if that is null.
fn configuration(table: &Table, address: &str, path: &str, value: &Json) -> Config {
    let mut all = json!({"cluster": {"name": "test", "location": "us-central1-a", "initial_node_count": 1, "deletion_protection": false}});
    if address != engine::CLUSTER {
        all[address] = json!({"name": "pool"});
    }
    samples::surroundings(address, path).iter().for_each(|part| merge(&mut all, part));
    match value {
        Json::Null => drop(all[address].remove_at(path)),
        _ => all[address].set_at(path, value.clone()),
    }
    complete(&table.arguments, &mut all[address]);
    all.as_object().unwrap().clone().into_iter().collect()
}

async fn check(table: &'static Table, address: &str, chain: &[&Argument]) -> Result<(), String> {
    let argument = chain[chain.len() - 1];
    let mut engine = Engine::new(Options::default());
    let [first, second] = values(argument);
    let removed = (argument.omitted != Omitted::Required
        && samples::can_be_left_out(&argument.path))
    .then_some(Json::Null);
    let mut config = Config::new();
    for (stage, value) in
        ["set", "change", "remove"].into_iter().zip([first, second].into_iter().chain(removed))
    {
        config = configuration(table, address, &argument.path, &value);
        let run = engine.apply(&config, None).await;
        let mut faults = [run.errors(), run.broken_promises].concat();
        let held = chain
            .iter()
            .fold(
                &engine.state.get(address).map(|it| it.state.clone()).unwrap_or_default(),
                |value, argument| {
                    if argument.children.is_empty() {
                        value.get(&argument.name)
                    } else {
                        value.get(&argument.name).first()
                    }
                },
            )
            .clone();
        let stays = stage == "change" && matches!(argument.on_change, OnChange::Nothing);
        if !value.is_null() && !stays && faults.is_empty() && !reads_back(argument, &value, &held) {
            faults.push(format!("{value} reads back as {held:?}"));
        }
        let replaced =
            run.changes.get(address).is_some_and(|(action, _)| *action == Action::Replace);
        let outermost_list =
            chain.iter().find(|argument| argument.form != Form::Block).unwrap_or(&argument);
        if replaced
            && table.can_update(outermost_list)
            && !matches!(outermost_list.on_change, OnChange::ReplacesWhen(..))
        {
            faults.push("the reference says in place, but it was replaced".into());
        }
        if faults.is_empty() {
            faults = differences(&mut engine, &config).await;
        }
        if !faults.is_empty() {
            return Err(format!("{stage}: {}", faults.join("; ").replace('\n', " ")));
        }
    }
    let id = engine.state[address].state.get("id").as_str().unwrap().to_owned();
    engine.import(address, &id).await;
    let before = engine.emulator.journal().operations.len();
    let run = engine.apply(&config, None).await;
    match (&engine.emulator.journal().operations[before..], run.errors()) {
        ([], errors) if errors.is_empty() => Ok(()),
        (operations, errors) => Err(format!(
            "import: {errors:?} {:?}",
            operations.iter().map(|it| it.summary()).collect::<Vec<_>>()
        )),
    }
}

fn reads_back(argument: &Argument, sent: &Json, held: &Value) -> bool {
    let accepts = |sent: &str, held: &str| {
        argument.spelling.is_some_and(|spelling| (spelling.accepts)(sent, held))
    };
    match (Value::from(sent), held) {
        (Value::Map(entries), _) => entries.iter().all(|(key, value)| held.get(key) == value),
        (Value::List(items), _) => items.iter().all(|item| held.items().contains(item)),
        (Value::String(sent), Value::String(held)) => {
            sent == *held
                || accepts(&sent, held)
                || argument.is_unset_text(&sent) && argument.is_unset_text(held)
        }
        (sent, _) => sent == *held || sent == false.into() && held.is_null(),
    }
}

/// What a new plan would change.
pub async fn differences(engine: &mut Engine, config: &Config) -> Vec<String> {
    let run = engine.plan(config).await;
    let mut found = run.errors();
    for (address, (action, planned)) in &run.changes {
        found.push(format!("the next plan has {action:?} {address}"));
        if let (Action::Update, Some(stored)) = (action, engine.state.get(address)) {
            compare(address, planned, &stored.state, &mut found);
        }
    }
    found
}

fn check_all(table: &'static Table, address: &str) {
    let only = std::env::var("GKEFORM_ARGUMENTS").unwrap_or_default();
    let mut chains = writable(&table.arguments, &[]);
    chains.retain(|chain| {
        let path = &chain[chain.len() - 1].path;
        only.split(',').any(|part| path.contains(part)) && !samples::is_exempt(path)
    });
    let failure = |chain: &Vec<&Argument>| {
        let fault = block_on(check(table, address, chain)).err()?;
        Some(format!(
            "{}: {}",
            chain[chain.len() - 1].path,
            fault.chars().take(420).collect::<String>()
        ))
    };
    let failures = in_threads(&chains, failure);
    assert!(
        failures.is_empty(),
        "{} of {} arguments fail:\n{}",
        failures.len(),
        chains.len(),
        failures.join("\n")
    );
    println!("{} arguments of {address} checked", chains.len());
}

#[test]
fn of_a_cluster() {
    check_all(&CLUSTER, engine::CLUSTER);
}

#[test]
fn of_a_pool() {
    check_all(&POOL, "pool");
}
