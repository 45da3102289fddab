//! A misspelt attribute or a value of the wrong type fails the plan, at any depth.

use super::{call_for_each, errors_in, required_inputs, set};
use anyhow::Result;
use gkeform_testkit::{Emulator, Engine, Input, Options, Provider, Workspace, module_inputs};
use serde_json::{Value, json};

/// The least that has the type of `input`.
fn least_value(input: &Input) -> Value {
    let required = input.attributes.iter().filter(|attribute| attribute.is_required);
    let object = Value::from_iter(required.map(|it| (it.name.clone(), least_value(it))));
    match input.kind.as_str() {
        "object" => object,
        "list(object)" => json!([object]),
        "map(object)" => json!({"x": object}),
        "string" => "text".into(),
        "number" => 1.into(),
        "bool" => true.into(),
        kind if kind.starts_with("map") => json!({}),
        _ => json!([]),
    }
}

/// The inputs of a call in which only the attribute at `path` is misspelt, and the error's words.
fn misspelt(path: &str, attribute: &Input, all: &[(String, &Input)]) -> (Value, String) {
    let mut inputs = required_inputs();
    inputs["project"] = "test-project".into();
    for (above, input) in all.iter().filter(|(above, _)| path.starts_with(&format!("{above}."))) {
        set(&mut inputs, above, &least_value(input));
    }
    let (parent, name) = path.rsplit_once('.').unwrap();
    // The second letter is typed twice.
    let typo = format!("{}{}", &name[..2], &name[1..]);
    set(&mut inputs, &format!("{parent}.{typo}"), &least_value(attribute));
    if attribute.is_required {
        let object = inputs.pointer_mut(&format!("/{}", parent.replace('.', "/"))).unwrap();
        object.as_object_mut().unwrap().remove(name);
    }
    let place = format!("{parent}.{typo}").replace(".0.", "[0].");
    (inputs, format!("`{place}` is not an input, and the nearest one is `{name}`"))
}

#[test]
fn every_misspelt_attribute_fails_the_plan_and_is_given_its_right_name() -> Result<()> {
    let variables = module_inputs()?;
    let all: Vec<_> = variables.iter().flat_map(Input::with_descendants).collect();
    let attributes = Vec::from_iter(all.iter().filter(|(path, _)| path.contains('.')));
    let emulator = Emulator::start(Options::default())?;
    for engine in Engine::BOTH {
        for batch in attributes.chunks(40) {
            let cases = batch.iter().map(|(path, it)| (path, misspelt(path, it, &all)));
            let cases = Vec::from_iter(cases);
            let calls = cases.iter().map(|(path, (inputs, _))| (*path, inputs.clone()));
            let workspace = Workspace::new(engine, Provider::Ours, &emulator)?;
            call_for_each(&workspace, &Value::from_iter(calls))?;
            let errors = errors_in(&workspace.run(&["plan", "-json"])?);
            for (path, (_, words)) in &cases {
                let is_said =
                    errors.iter().any(|it| it["detail"].as_str().unwrap().contains(words));
                assert!(is_said, "{engine}, {path}: {words} is not among {errors:#?}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_misspelling_is_found_beside_values_that_are_unknown_or_sensitive() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    for engine in Engine::BOTH {
        let workspace = Workspace::new(engine, Provider::Ours, &emulator)?;
        let stack = |key: &str| {
            let inputs = format!(
                "security = {{ {key} = terraform_data.key.output }}\n\
                 node_pools = {{ web = {{ metadata = {{ token = sensitive(\"hunter2\") }} }} }}"
            );
            let key = "projects/p/locations/us-central1/keyRings/r/cryptoKeys/k";
            super::day_two::call(super::day_two::MODULE, &inputs)
                + &format!("\nresource \"terraform_data\" \"key\" {{ input = {key:?} }}")
        };
        workspace.configure(&stack("secret_kms_key"))?;
        let error = workspace.run(&["plan"])?.failure()?;
        crate::site::assert_says(&error, &["security.secret_kms_key", "`secrets_kms_key`"]);
        workspace.configure(&stack("secrets_kms_key"))?;
        let said = workspace.run(&["plan"])?.success()?.text();
        assert!(said.contains("3 to add") && !said.contains("hunter2"), "{said}");
    }
    Ok(())
}

#[test]
fn a_null_element_or_a_wrong_type_gives_one_error_that_names_its_place() -> Result<()> {
    let cases = [
        ("node_pools = { a = null }", "`node_pools.a` is null. Leave it out, or make it an object"),
        ("node_pools = { a = { taints = [null] } }", "`node_pools.a.taints[0]` is null"),
        (
            "observability = { logging_components = [null] }",
            "`observability.logging_components[0]` is null",
        ),
        ("node_pools = { web_v2 = {} }", "A pool's name cannot begin with \"web_v2-\""),
        ("node_pools = [{}]", "`node_pools` must be a map, but is a list"),
        (
            "node_pools = { a = { node_count = \"two\" }, b = {} }",
            "`node_pools.a.node_count` must be a number, but is a string",
        ),
        ("networking = { calico = \"yes\" }", "`networking.calico` must be true or false"),
    ];
    let emulator = Emulator::start(Options::default())?;
    for engine in Engine::BOTH {
        let workspace = Workspace::new(engine, Provider::Ours, &emulator)?;
        for (inputs, words) in cases {
            workspace.configure(&super::day_two::call(super::day_two::MODULE, inputs))?;
            let errors = errors_in(&workspace.run(&["plan", "-json"])?);
            let [error] = &errors[..] else { panic!("{engine}, {inputs}: {errors:#?}") };
            crate::site::assert_says(error["detail"].as_str().unwrap(), &[words]);
        }
    }
    Ok(())
}
