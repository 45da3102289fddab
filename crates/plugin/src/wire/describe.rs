//! Schemas, paths and diagnostics as protobuf messages.

use super::messages as wire;
use crate::{Accepts, Function};
use gkeform_value::{Block, Diagnostic, Nesting, Path, Schema, Segment, Severity, Type};
use serde_json::{Value as Json, json};

fn type_json(ty: &Type) -> Json {
    let compound = |kind: &str, inner| Json::Array(vec![kind.into(), inner]);
    match ty {
        Type::Bool => json!("bool"),
        Type::Number => json!("number"),
        Type::String => json!("string"),
        Type::List(element) => compound("list", type_json(element)),
        Type::Set(element) => compound("set", type_json(element)),
        Type::Map(element) => compound("map", type_json(element)),
        Type::Object(attributes) => {
            compound("object", attributes.iter().map(|(name, ty)| (name, type_json(ty))).collect())
        }
    }
}

fn type_bytes(ty: &Type) -> Vec<u8> {
    type_json(ty).to_string().into_bytes()
}

impl From<&Schema> for wire::Schema {
    fn from(schema: &Schema) -> Self {
        Self { version: schema.version, block: Some((&schema.block).into()) }
    }
}

impl From<&Block> for wire::Block {
    fn from(block: &Block) -> Self {
        let attributes = block.attributes.iter().map(|(name, attribute)| wire::Attribute {
            name: name.clone(),
            ty: type_bytes(&attribute.ty),
            description: attribute.description.clone(),
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            deprecated: attribute.deprecated,
        });
        let block_types = block.blocks.iter().map(|(name, nested)| wire::NestedBlock {
            type_name: name.clone(),
            block: Some((&nested.block).into()),
            nesting: match nested.nesting {
                Nesting::Single => 1,
                Nesting::List => 2,
                Nesting::Set => 3,
            },
            min_items: nested.min_items.into(),
            max_items: nested.max_items.into(),
        });
        Self {
            attributes: attributes.collect(),
            block_types: block_types.collect(),
            description: block.description.clone(),
            deprecated: block.deprecated,
        }
    }
}

impl From<&Function> for wire::Function {
    fn from(function: &Function) -> Self {
        let parameters = function.parameters.iter().map(|parameter| {
            let ty = match &parameter.accepts {
                Accepts::Value(ty) => Some(ty),
                Accepts::AnyValue | Accepts::AnyType => None,
            };
            wire::Parameter {
                name: parameter.name.into(),
                ty: ty.map_or(br#""dynamic""#.into(), type_bytes),
                allows_null: ty.is_none(),
                allows_unknown: ty.is_none(),
            }
        });
        Self {
            parameters: parameters.collect(),
            returns: Some(wire::Return { ty: type_bytes(&function.returns) }),
            summary: function.summary.into(),
        }
    }
}

impl From<Path> for wire::AttributePath {
    fn from(path: Path) -> Self {
        let selectors = path.segments.into_iter().map(|step| match step {
            Segment::Attr(name) => wire::Selector::Attribute(name),
            Segment::Key(key) => wire::Selector::Key(key),
            Segment::Index(index) => wire::Selector::Index(index as i64),
        });
        Self { steps: selectors.map(|step| wire::PathStep { selector: Some(step) }).collect() }
    }
}

impl From<Diagnostic> for wire::Diagnostic {
    fn from(Diagnostic { severity, summary, detail, path }: Diagnostic) -> Self {
        let severity = match severity {
            Severity::Error => 1,
            Severity::Warning => 2,
        };
        Self {
            severity,
            summary,
            detail,
            attribute: (!path.segments.is_empty()).then(|| path.into()),
        }
    }
}
