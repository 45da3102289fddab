//! Derives arguments from the API model, and lets rows amend them.
//!
//! Every writable API field is an argument without any row. It has the field's name in snake case
//! under its parent, keeps GKE's value when left out, and is updated by the request field that
//! bears its name. Rows list the departures from that.
//!
//! A row that names nothing is a mistake in the table, so it panics. Any test finds that.

use crate::{
    argument::{Argument, Form, OnChange},
    route::{Call, Route, RouteByName},
    row::Row,
    spelling,
    table::Table,
};
use gkeform_model::{Field, Kind, Message, Shape};
use gkeform_value::Type;
use heck::ToSnakeCase;

/// A table while its rows are applied.
pub struct Builder {
    table: Table,
    base: Base,
}

/// The block that rows are relative to. Each prefix is empty, or ends in a dot.
#[derive(Default)]
struct Base {
    path: String,
    api: String,
}

impl Builder {
    /// The table of the API resource `message`, as `rows` amend it.
    pub fn build(message: &'static Message, by_name: RouteByName, rows: fn(&mut Self)) -> Table {
        let table = Table {
            message,
            arguments: derive_all(message, ""),
            exclusions: Vec::new(),
            extra_argument: "",
            reserved_fields: &[],
            routes: Vec::new(),
            by_name,
        };
        let mut builder = Self { table, base: Base::default() };
        rows(&mut builder);
        finish(&mut builder.table.arguments, "", 0, false);
        builder.table
    }

    /// Applies `rows` relative to the block at `path`.
    pub fn within(&mut self, path: &str, rows: fn(&mut Self)) {
        let api = format!("{}.", self.at(path).arguments[0].api);
        let inner = Base { path: format!("{}{path}.", self.base.path), api };
        let outer = std::mem::replace(&mut self.base, inner);
        rows(self);
        self.base = outer;
    }

    /// The arguments that `pattern` names. A segment may be `*` or `{one, other}`.
    pub fn at(&mut self, pattern: &str) -> Row<'_> {
        let pattern = format!("{}{pattern}", self.base.path);
        let mut arguments = Vec::new();
        select(&mut self.table.arguments, &pattern, true, &mut arguments);
        assert!(!arguments.is_empty(), "no argument matches {pattern}");
        for argument in &mut arguments {
            argument.hidden = false;
        }
        Row { arguments, base: &self.base.path }
    }

    /// Serves the API field at `api` under another name or parent.
    pub fn field(&mut self, path: &str, api: &str) -> Row<'_> {
        let argument = self.take(api);
        self.insert(path, argument)
    }

    /// Serves the API field at `api` a second time.
    pub fn second(&mut self, path: &str, api: &str) -> Row<'_> {
        let api = format!("{}{api}", self.base.api);
        let field = self.table.message.field_at(&api).unwrap_or_else(|| panic!("no field {api}"));
        self.insert(path, derive(field, api))
    }

    /// Adds an attribute that has no API field.
    pub fn local(&mut self, path: &str, ty: Type) -> Row<'_> {
        let argument = Argument { form: Form::Attribute(ty), ..Argument::default() };
        self.insert(path, argument).on_change(OnChange::OnlyState).not_read().resets()
    }

    /// Adds the attribute whose JSON is laid over requests. It may not set the `reserved` fields.
    pub fn extra_fields(&mut self, name: &'static str, reserved: &'static [&'static str]) {
        self.local(name, Type::String).spelt(&spelling::JSON);
        self.table.extra_argument = name;
        self.table.reserved_fields = reserved;
    }

    /// Adds a block that only groups arguments.
    pub fn group(&mut self, path: &str) -> Row<'_> {
        self.insert(path, Argument { max_blocks: 1, ..Argument::default() }).always()
    }

    /// Serves what is left in the API object at `api` at the top level, new fields included.
    pub fn hoist(&mut self, api: &str) {
        let children = self.take(api).children;
        self.table.arguments.extend(children);
    }

    /// Serves none of the API fields in the comma-separated `paths`, for this reason.
    pub fn exclude(&mut self, paths: &str, reason: &'static str) {
        for api in paths.split(',').map(str::trim) {
            let argument = self.take(api);
            self.table.exclusions.push((argument.api, reason));
        }
    }

    /// Serves only the comma-separated `names` of the API object at `api`.
    pub fn serve_only(&mut self, api: &str, names: &str, reason: &'static str) {
        let object = self.table.message.field_at(&format!("{}{api}", self.base.api));
        let fields = object.and_then(Field::message).map_or(&[][..], |message| message.fields);
        for field in fields.iter().filter(|field| !names.split(", ").any(|name| name == field.name))
        {
            self.exclude(&format!("{api}.{}", field.name), reason);
        }
    }

    /// Says that `call` changes the API value at `api_path`, taking it whole as its field `request`.
    /// A last segment of `*` in both stands for each field there.
    pub fn update(&mut self, api_path: &str, call: Call, request: &str) -> &mut Route {
        self.table.routes.push_mut(Route::new(
            format!("{}{api_path}", self.base.api),
            call,
            request,
        ))
    }

    /// The route that its name gives `api_path`, to say more about it.
    pub fn update_by_name(&mut self, api_path: &str) -> &mut Route {
        let api_path = format!("{}{api_path}", self.base.api);
        let route = self
            .table
            .by_name
            .route(self.table.message, &api_path)
            .unwrap_or_else(|| panic!("no update for {api_path}"));
        self.table.routes.push_mut(route)
    }

    fn take(&mut self, api: &str) -> Argument {
        let api = format!("{}{api}", self.base.api);
        take(&mut self.table.arguments, &api).unwrap_or_else(|| panic!("no field {api}"))
    }

    fn insert(&mut self, path: &str, argument: Argument) -> Row<'_> {
        let full = format!("{}{path}", self.base.path);
        let (parents, name) = full.rsplit_once('.').unwrap_or(("", &full));
        let mut siblings = &mut self.table.arguments;
        for parent in parents.split_terminator('.') {
            let found = siblings.iter_mut().find(|argument| argument.name == parent);
            siblings = &mut found.unwrap_or_else(|| panic!("no block above {full}")).children;
        }
        siblings.retain(|sibling| sibling.name != name);
        siblings.push(Argument { name: name.into(), ..argument });
        self.at(path)
    }
}

fn derive_all(message: &'static Message, prefix: &str) -> Vec<Argument> {
    message.fields.iter().map(|field| derive(field, format!("{prefix}{}", field.name))).collect()
}

fn derive(field: &'static Field, api: String) -> Argument {
    let mut argument = Argument {
        name: field.name.to_snake_case(),
        field: Some(field),
        hidden: field.output_only || field.deprecated,
        unordered: field.shape == Shape::List && matches!(field.kind, Kind::Enum(_)),
        ..Argument::default()
    };
    let element = match field.kind {
        Kind::Message(message) => {
            argument.children = derive_all(message, &format!("{api}."));
            (argument.form, argument.max_blocks) = match field.shape {
                Shape::Single => (Form::Block, 1),
                Shape::List | Shape::Map => (Form::BlockList, 0),
            };
            // Blocks for a map need a name for its key, which only a row can give.
            argument.hidden |= field.shape == Shape::Map;
            return Argument { api, ..argument };
        }
        Kind::Any => return Argument { api, hidden: true, ..argument },
        Kind::Bool => Type::Bool,
        Kind::Int32 | Kind::Int64 | Kind::Float => Type::Number,
        Kind::String | Kind::Duration | Kind::Time | Kind::Enum(_) => Type::String,
    };
    argument.spelling = spelling::of_kind(field.kind);
    argument.form = Form::Attribute(match field.shape {
        Shape::Single => element,
        Shape::List => Type::list(element),
        Shape::Map => Type::map(element),
    });
    Argument { api, ..argument }
}

fn select<'a>(
    arguments: &'a mut [Argument],
    pattern: &str,
    must_match: bool,
    found: &mut Vec<&'a mut Argument>,
) {
    let (segment, rest) = pattern.split_once('.').map_or((pattern, None), |(a, b)| (a, Some(b)));
    let names = || segment.trim_matches(['{', '}']).split(',').map(str::trim);
    let any = segment == "*";
    if cfg!(debug_assertions) && must_match && !any {
        let missing = names().find(|name| !arguments.iter().any(|argument| argument.name == *name));
        assert_eq!(missing, None, "in {pattern}");
    }
    for argument in arguments {
        let matches =
            if any { !argument.hidden } else { names().any(|name| name == argument.name) };
        match rest {
            Some(rest) if matches => {
                select(&mut argument.children, rest, must_match && !any, found)
            }
            None if matches => found.push(argument),
            _ => {}
        }
    }
}

fn take(arguments: &mut Vec<Argument>, api: &str) -> Option<Argument> {
    match arguments.iter().position(|argument| argument.api == api) {
        Some(index) => Some(arguments.remove(index)),
        None => arguments
            .iter_mut()
            .filter(|argument| api.starts_with(&argument.api))
            .find_map(|argument| take(&mut argument.children, api)),
    }
}

/// Drops what is hidden or left empty, and passes a block's scope and fixedness down to its parts.
fn finish(arguments: &mut Vec<Argument>, parent: &str, scope: usize, fixed: bool) {
    arguments.retain_mut(|argument| {
        argument.path = [parent, &argument.name].concat();
        argument.scope = scope;
        if fixed && matches!(argument.on_change, OnChange::UpdatesIfPossible) {
            argument.on_change = OnChange::Replaces;
        }
        let inner_scope = match argument.form {
            _ if argument.hidden => return false,
            Form::Attribute(_) => return true,
            Form::Block => scope,
            Form::BlockList | Form::BlockSet => argument.api.len() + 1,
        };
        let fixed = matches!(argument.on_change, OnChange::Replaces);
        finish(&mut argument.children, &format!("{}.", argument.path), inner_scope, fixed);
        !argument.children.is_empty()
    });
    arguments.sort_by(|a, b| a.name.cmp(&b.name));
}
