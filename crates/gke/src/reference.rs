//! The reference pages for the two resources, written from the field table.

use crate::rows::{
    CLUSTER, POOL,
    disruptions::{Disruption, Effect, OF_CLUSTER, OF_POOL, Reach, rows_for},
};
use gkeform_mapping::{Argument, Form, Omitted, OnChange, Table};
use gkeform_model::Kind;
use gkeform_value::{Type, Value};
use std::fmt::Write;

/// Each page's path in the repository, and its text.
pub fn pages() -> Vec<(&'static str, String)> {
    vec![
        (
            "docs/resources/container_cluster.md",
            page(include_str!("cluster/reference.md"), &CLUSTER),
        ),
        ("docs/resources/container_node_pool.md", page(include_str!("pool/reference.md"), &POOL)),
    ]
}

fn page(introduction: &str, table: &Table) -> String {
    let mut text = format!("{introduction}\n## Arguments and outputs\n\n{LEGEND}");
    let (blocks, attributes): (Vec<_>, Vec<_>) =
        table.arguments.iter().partition(|a| !a.children.is_empty());
    section(&mut text, table, attributes);
    for block in blocks {
        let _ = writeln!(text, "\n### `{}`", block.name);
        section(&mut text, table, vec![block]);
    }
    sources(&mut text, table);
    text.push_str("\n## API fields that have no argument\n\nThese fields of the GKE API have no argument, for the reason given. An output-only or deprecated field has an attribute only if the official provider has one.\n\n| API field | Reason |\n|---|---|\n");
    let mut exclusions: Vec<_> =
        table.exclusions.iter().map(|(api, reason)| (group(api, table), *reason)).collect();
    exclusions.sort();
    exclusions.dedup();
    for (api, reason) in exclusions {
        let _ = writeln!(text, "| {api} | {reason} |");
    }
    text
}

const LEGEND: &str = "\
<!-- Written by `cargo xtask generate` from the field table. -->

The tables list each argument with the field of the GKE API that it sets. Google's
[API reference](https://cloud.google.com/kubernetes-engine/docs/reference/rest) describes those fields. One that is marked
(beta) exists only in v1beta1. The type *block* is written once, and *blocks* may be repeated.

The column \"If left out\" says what happens when the configuration does not set the argument, or stops setting it:

| If left out | Meaning |
|---|---|
| kept | GKE chooses the value for a new resource. An existing resource keeps the value that it has |
| reset | The setting is cleared or switched off |
| A value, such as `true` | The argument gets that value |
| (required) | The argument has to be set whenever its block is written |
| (output) | You cannot set it. The provider reports it |

The column \"If changed\" says what an apply does when you change the argument:

| If changed | Meaning |
|---|---|
| in place | GKE updates the existing resource. Anything that the update [disturbs](#sources-for-what-a-change-disturbs) follows the semicolon |
| **replaces** | The resource is deleted and created again |
| nothing; matters only at creation | The apply changes nothing in GKE |
| see above | The [first table](#arguments-that-the-provider-handles-itself) describes it |
";

/// An excluded field, or its whole message if most of that is excluded.
fn group(api: &str, table: &Table) -> String {
    let parent = api.rsplit_once('.').map_or("", |(parent, _)| parent);
    let siblings = table
        .exclusions
        .iter()
        .filter(|(other, _)| other.rsplit_once('.').is_some_and(|(p, _)| p == parent));
    if siblings.count() > 3 { format!("the rest of `{parent}`") } else { format!("`{api}`") }
}

fn section(text: &mut String, table: &Table, arguments: Vec<&Argument>) {
    text.push_str(
        "\n| Name | Type | If left out | API field | If changed |\n|---|---|---|---|---|\n",
    );
    let mut pending: Vec<(&Argument, Option<&Argument>)> =
        arguments.into_iter().rev().map(|a| (a, None)).collect();
    while let Some((argument, list)) = pending.pop() {
        let api =
            if argument.api.is_empty() { String::new() } else { format!("`{}`", argument.api) };
        let beta = if argument.field.is_some_and(|field| field.beta_only) { " (beta)" } else { "" };
        // A list of blocks changes as a whole.
        let change = if argument.omitted == Omitted::Output {
            String::new()
        } else {
            change(table, list.unwrap_or(argument))
        };
        let _ = writeln!(
            text,
            "| `{}` | {} | {} | {api}{beta} | {change} |",
            argument.path,
            kind(argument),
            left_out(argument)
        );
        let list = list.or((argument.form != Form::Block).then_some(argument));
        pending.extend(argument.children.iter().rev().map(|child| (child, list)));
    }
}

fn kind(argument: &Argument) -> String {
    fn name(ty: &Type) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Number => "number".into(),
            Type::String => "string".into(),
            Type::List(element) => format!("list({})", name(element)),
            Type::Set(element) => format!("set({})", name(element)),
            Type::Map(element) => format!("map({})", name(element)),
            Type::Object(_) => "object".into(),
        }
    }
    let values: Vec<&str> = match argument.kind() {
        Some(Kind::Enum(names)) => names
            .values
            .iter()
            .map(|value| value.name)
            .filter(|name| !name.ends_with("_UNSPECIFIED"))
            .collect(),
        _ => argument.choices.to_vec(),
    };
    match &argument.form {
        Form::Attribute(ty) if values.is_empty() => name(ty),
        Form::Attribute(ty) => format!("{}: `{}`", name(ty), values.join("`, `")),
        Form::Block => "block".into(),
        Form::BlockList | Form::BlockSet => "blocks".into(),
    }
}

fn left_out(argument: &Argument) -> String {
    match (argument.omitted, &argument.default) {
        (Omitted::Output | Omitted::Derived, _) => "(output)".into(),
        (Omitted::Required, _) => "(required)".into(),
        (Omitted::Keeps, _) => "kept".into(),
        (_, Value::String(text)) => format!("`\"{text}\"`"),
        (_, Value::Number(number)) => format!("`{number}`"),
        (_, Value::Bool(flag)) => format!("`{flag}`"),
        (Omitted::Resets, _) => "reset".into(),
    }
}

fn change(table: &Table, argument: &Argument) -> String {
    let in_place = if table.route_of(argument).is_some() {
        effects(table, argument)
    } else if table.can_update(argument) || argument.not_read {
        String::new()
    } else {
        "**replaces**".into()
    };
    match argument.on_change {
        OnChange::Nothing => "nothing; matters only at creation".into(),
        OnChange::OnlyState => "see above".into(),
        OnChange::ReplacesWhen(case, _) => format!("{in_place}; **replaces** when {case}"),
        OnChange::UpdatesIfPossible | OnChange::Replaces => in_place,
    }
}

fn disruptions(table: &Table) -> &'static [Disruption] {
    if table.message.name == CLUSTER.message.name { OF_CLUSTER } else { OF_POOL }
}

/// What updating an argument in place disturbs.
fn effects(table: &Table, argument: &Argument) -> String {
    if ["locations", "initialNodeCount"].contains(&argument.api.as_str()) {
        return "in place; adds or drains nodes".into();
    }
    let mut words = vec!["in place".to_owned()];
    for said in rows_for(disruptions(table), &argument.api).into_iter().flat_map(describe_row) {
        if !words.contains(&said) {
            words.push(said);
        }
    }
    words.join("; ")
}

fn describe_row(row: &Disruption) -> Vec<String> {
    row.effects.iter().map(|effect| describe(*effect, row.is_certain)).collect()
}

fn describe(effect: Effect, is_certain: bool) -> String {
    let nodes = |reach| match reach {
        Reach::All => "nodes",
        Reach::AutoProvisioned => "auto-provisioned nodes",
        Reach::Autopilot => "Autopilot's nodes",
        Reach::WithoutOwnStreaming | Reach::WithoutOwnContainerd(_) => {
            "the nodes of pools that do not set it"
        }
    };
    let (restarts, recreates) =
        if is_certain { ("restarts", "recreates") } else { ("may restart", "may recreate") };
    match effect {
        Effect::RestartsControlPlane => format!("{restarts} the control plane"),
        Effect::SurgesNodes(reach) => format!("{recreates} {} by surge", nodes(reach)),
        Effect::UpgradesNodes(reach) => format!("{recreates} {}", nodes(reach)),
        Effect::SurgesOrUpgradesNodes(reach) => {
            format!("{recreates} {}, possibly by surge", nodes(reach))
        }
        Effect::RecreatesNodesLater(reach) => {
            format!("{recreates} {} in a maintenance window", nodes(reach))
        }
        Effect::DisturbsWorkloads(_) => "may disturb workloads".into(),
    }
}

fn sources(text: &mut String, table: &Table) {
    text.push_str(
        "\n## Sources for what a change disturbs\n\n\
         This table gives the evidence for the column \"If changed\".\n\n\
         - An entry covers its API field and every field inside it, unless a more specific entry \
         exists. Some entries apply only to certain values, and a plan tells you whether yours is one.\n\
         - \"May\" means that the source does not say for certain.\n\
         - \"By surge\" means that GKE uses a surge upgrade, even if the pool is set to blue-green.\n\
         - A source such as `concepts/managing-clusters` is a page of \
         [GKE's documentation](https://cloud.google.com/kubernetes-engine/docs), and one that starts \
         with `gcloud` is the help of that flag or command.\n\n\
         | API field | If changed | Source |\n|---|---|---|\n",
    );
    for row in disruptions(table) {
        let effects = describe_row(row);
        let effects =
            if effects.is_empty() { "disturbs nothing".into() } else { effects.join("; ") };
        let _ = writeln!(text, "| `{}` | {effects} | {} |", row.api_path, row.source);
    }
}
