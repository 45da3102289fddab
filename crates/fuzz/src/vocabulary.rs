//! The members that an object may have, and the values that a member may take.
//!
//! Both go by the nearest name alone. That is often wrong, and wrong inputs are wanted too.

use crate::targets::TARGETS;
use gkeform_gke::{cluster, pool};
use gkeform_model::{Kind, Message, Shape, api};
use gkeform_value::{Block, Type};
use heck::ToSnakeCase;
use serde_json::{Value as Json, json};
use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

/// The members of plans and states that hold a resource's attributes.
const RESOURCE_HOLDERS: [&str; 5] = ["", "after", "attributes", "before", "values"];

/// Larger values of the seeds are not copied whole, or the inputs would soon be huge.
const LONGEST_VALUE: usize = 400;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::learn);

#[derive(Default)]
pub struct Vocabulary {
    members: HashMap<String, Vec<String>>,
    values: HashMap<String, Vec<Json>>,
}

impl Vocabulary {
    /// The names that the object called `name` may have in it.
    pub fn members_of(&self, name: &str) -> &[String] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn values_of(&self, name: &str) -> &[Json] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }

    fn learn() -> Self {
        let mut vocabulary = Self::default();
        for seed in TARGETS.iter().flat_map(|target| (target.seeds)()) {
            if let Ok(json) = serde_json::from_slice(&seed) {
                vocabulary.learn_from_seed("", &json);
            }
        }
        for block in [cluster::state::block(), pool::resource::block()] {
            for holder in RESOURCE_HOLDERS {
                vocabulary.learn_from_block(holder, &block);
            }
        }
        let mut seen = HashSet::new();
        for request in api::METHODS.iter().filter_map(|method| method.request) {
            vocabulary.learn_from_message("body", request, &mut seen);
        }
        vocabulary
    }

    fn learn_from_seed(&mut self, name: &str, json: &Json) {
        match json {
            Json::Array(items) => items.iter().for_each(|item| self.learn_from_seed(name, item)),
            Json::Object(members) => {
                for (member, value) in members {
                    if value.to_string().len() <= LONGEST_VALUE {
                        self.add(name, member, value.clone());
                    }
                    self.learn_from_seed(member, value);
                }
            }
            _ => {}
        }
    }

    fn learn_from_block(&mut self, name: &str, block: &Block) {
        for (member, attribute) in &block.attributes {
            self.add(name, member, example_of(&attribute.ty));
        }
        for (member, nested) in &block.blocks {
            self.add(name, member, json!([{}]));
            self.learn_from_block(member, &nested.block);
        }
    }

    fn learn_from_message(
        &mut self,
        name: &'static str,
        message: &Message,
        seen: &mut HashSet<(&str, &str)>,
    ) {
        if !seen.insert((name, message.name)) {
            return;
        }
        for field in message.fields {
            for example in examples_of(field.kind) {
                let value = match field.shape {
                    Shape::Single => example,
                    Shape::List => json!([example]),
                    Shape::Map => json!({"key": example}),
                };
                self.add(name, field.name, value);
            }
            if let Some(inner) = field.message() {
                self.learn_from_message(field.name, inner, seen);
            }
        }
    }

    fn add(&mut self, name: &str, member: &str, value: Json) {
        add_once(self.members.entry(name.into()).or_default(), member.into());
        // An argument takes the same texts and numbers as the API field that it is named after.
        if value.is_string() || value.is_number() {
            add_once(self.values.entry(member.to_snake_case()).or_default(), value.clone());
        }
        add_once(self.values.entry(member.into()).or_default(), value);
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn example_of(ty: &Type) -> Json {
    match ty {
        Type::Bool => json!(true),
        Type::Number => json!(1),
        Type::String => json!("a"),
        Type::List(element) | Type::Set(element) => json!([example_of(element)]),
        Type::Map(element) => json!({"key": example_of(element)}),
        Type::Object(members) => members.iter().map(|(name, ty)| (name, example_of(ty))).collect(),
    }
}

fn examples_of(kind: Kind) -> Vec<Json> {
    match kind {
        Kind::Bool => vec![json!(true)],
        Kind::Int32 | Kind::Int64 | Kind::Float => vec![json!(1)],
        Kind::String => vec![json!("a")],
        Kind::Duration => vec![json!("3600s"), json!("-1s"), json!("315576000000s")],
        Kind::Time => vec![json!("2027-02-01T00:00:00Z"), json!("9999-12-30T00:00:00Z")],
        Kind::Any | Kind::Message(_) => vec![json!({})],
        Kind::Enum(names) => names.values.iter().map(|value| json!(value.name)).collect(),
    }
}
