//! Derives arguments from the API model, and lets rows amend them.
//!
//! A row that names nothing is a mistake in the table, so it panics. Any test finds that.

use super::{
    Argument, Form, Life, Omitted, Place, Presence, Route, Setting, Source, Table,
    route::{self, Call},
    spelling::{self, Spelling},
};
use gkeform_model::{Field, Kind, Message, Shape};
use gkeform_value::{Type, Value};
use heck::ToSnakeCase;
use serde_json::Value as Json;

/// A table while its rows are applied.
pub struct Builder {
    table: Table,
    /// The block that rows are relative to, as `name.` and `apiName.` prefixes.
    base: (String, String),
}

impl Builder {
    pub(super) fn new(message: &'static Message, rule: route::Rule) -> Self {
        let arguments = derive_all(message, "");
        let table = Table { message, arguments, exclusions: Vec::new(), routes: Vec::new(), rule };
        Self { table, base: Default::default() }
    }

    pub(super) fn build(mut self, rows: fn(&mut Self)) -> Table {
        rows(&mut self);
        settle(&mut self.table.arguments, "", 0, false);
        self.table
    }

    /// Applies `rows` relative to the block at `path`.
    pub fn within(&mut self, path: &str, rows: fn(&mut Self)) {
        let api = format!("{}.", self.at(path).arguments[0].api);
        let inner = (format!("{}{path}.", self.base.0), api);
        let outer = std::mem::replace(&mut self.base, inner);
        rows(self);
        self.base = outer;
    }

    /// The arguments that `pattern` names. A segment may be `*` or `{one, other}`.
    pub fn at(&mut self, pattern: &str) -> Rows<'_> {
        let pattern = format!("{}{pattern}", self.base.0);
        let mut arguments = Vec::new();
        select(&mut self.table.arguments, &pattern, true, &mut arguments);
        assert!(!arguments.is_empty(), "no argument matches {pattern}");
        arguments.iter_mut().for_each(|argument| argument.hidden = false);
        Rows { arguments, base: &self.base.0 }
    }

    /// Serves the API field at `api` under another name or parent.
    pub fn field(&mut self, path: &str, api: &str) -> Rows<'_> {
        let argument = self.take(api);
        self.insert(path, argument)
    }

    /// Serves the API field at `api` a second time.
    pub fn second(&mut self, path: &str, api: &str) -> Rows<'_> {
        let api = format!("{}{api}", self.base.1);
        let field = self.table.message.field_at(&api).unwrap_or_else(|| panic!("no field {api}"));
        self.insert(path, derive(field, api))
    }

    /// Adds an attribute that has no API field.
    pub fn local(&mut self, path: &str, ty: Type) -> Rows<'_> {
        let argument = Argument { form: Form::Attribute(ty), ..Argument::default() };
        self.insert(path, argument).life(Life::Local).not_read().resets()
    }

    /// Adds a block that only groups arguments.
    pub fn group(&mut self, path: &str) -> Rows<'_> {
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
        let object = self.table.message.field_at(&format!("{}{api}", self.base.1));
        let fields = object.and_then(Field::message).map_or(&[][..], |message| message.fields);
        for field in fields.iter().filter(|field| !names.split(", ").any(|name| name == field.name))
        {
            self.exclude(&format!("{api}.{}", field.name), reason);
        }
    }

    /// Says that `call` changes the API value at `unit`, taking it whole as its field `request`.
    /// A last segment of `*` in both stands for each field there.
    pub fn update(&mut self, unit: &str, call: Call, request: &str) -> &mut Route {
        self.table.routes.push_mut(Route::new(format!("{}{unit}", self.base.1), call, request))
    }

    /// The route that the rule gives for `unit`, to say more about it.
    pub fn update_by_rule(&mut self, unit: &str) -> &mut Route {
        let unit = format!("{}{unit}", self.base.1);
        let route = (self.table.rule)(&unit).unwrap_or_else(|| panic!("no update for {unit}"));
        self.table.routes.push_mut(route)
    }

    fn take(&mut self, api: &str) -> Argument {
        let api = format!("{}{api}", self.base.1);
        take(&mut self.table.arguments, &api).unwrap_or_else(|| panic!("no field {api}"))
    }

    fn insert(&mut self, path: &str, argument: Argument) -> Rows<'_> {
        let full = format!("{}{path}", self.base.0);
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
fn settle(arguments: &mut Vec<Argument>, parent: &str, scope: usize, fixed: bool) {
    arguments.retain_mut(|argument| {
        argument.path = [parent, &argument.name].concat();
        argument.scope = scope;
        if fixed && matches!(argument.life, Life::InPlace) {
            argument.life = Life::Replaces;
        }
        let inner_scope = match argument.form {
            _ if argument.hidden => return false,
            Form::Attribute(_) => return true,
            Form::Block => scope,
            Form::BlockList | Form::BlockSet => argument.api.len() + 1,
        };
        let fixed = matches!(argument.life, Life::Replaces);
        settle(&mut argument.children, &format!("{}.", argument.path), inner_scope, fixed);
        !argument.children.is_empty()
    });
    arguments.sort_by(|a, b| a.name.cmp(&b.name));
}

/// The arguments that one row names. [`Argument`] says what each setting means.
pub struct Rows<'a> {
    arguments: Vec<&'a mut Argument>,
    base: &'a str,
}

macro_rules! setters {
    ($($method:ident($($input:ident: $ty:ty),*) => $field:ident = $value:expr;)*) => {$(
        pub fn $method(self, $($input: $ty),*) -> Self {
            self.each(|argument| argument.$field = $value)
        }
    )*};
}

impl Rows<'_> {
    setters! {
        keeps() => omitted = Omitted::Keeps;
        resets() => omitted = Omitted::Resets;
        required() => omitted = Omitted::Required;
        derived() => omitted = Omitted::Derived;
        life(life: Life) => life = life;
        replaces() => life = Life::Replaces;
        presence(presence: Presence) => presence = presence;
        always() => presence = Presence::Always;
        unless_blank() => presence = Presence::UnlessBlank;
        presence_matters() => presence_matters = true;
        max_blocks(max: u32) => max_blocks = max;
        unordered() => unordered = true;
        empty_is_omitted() => empty_is_omitted = true;
        sends_zero() => sends_zero = true;
        sent_empty() => sent_empty = true;
        not_read() => not_read = true;
        sensitive() => sensitive = true;
        shared() => shared = true;
        typed(ty: Type) => form = Form::Attribute(ty.clone());
        choices(texts: &'static [&'static str]) => choices = texts;
        absent_reads(text: &'static str) => absent_reads = Some(text);
        unset_as(text: &'static str) => unset_as = Some(text);
        spelt(spelling: &'static Spelling) => spelling = Some(spelling);
        gke_owns(test: fn(&str) -> bool) => gke_owns = Some(test);
        gke_adds(key: fn(&Value) -> Option<&'static str>) => gke_adds = Some(key);
        on_when_absent() => on_when_absent = true;
        dictated(test: fn(&Setting) -> bool) => dictated = Some(test);
        tidy(hook: fn(&Value, &Place) -> Value) => tidy = Some(hook);
        read(hook: fn(&Source) -> Value) => read = Some(hook);
        write(hook: fn(&Value, &mut Json, &Place)) => write = Some(hook);
    }

    fn each(mut self, change: impl Fn(&mut Argument)) -> Self {
        self.arguments.iter_mut().for_each(|argument| change(argument));
        self
    }

    pub fn defaults_to(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.resets().each(|argument| argument.default = value.clone())
    }

    pub fn output(self) -> Self {
        fn mark(argument: &mut Argument) {
            (argument.omitted, argument.hidden) = (Omitted::Output, false);
            argument.children.iter_mut().for_each(mark);
        }
        self.each(mark)
    }

    pub fn at_creation(self) -> Self {
        self.life(Life::AtCreation)
    }

    pub fn set(self) -> Self {
        self.unordered().each(|argument| {
            argument.form = match &argument.form {
                Form::Attribute(Type::List(element)) => Form::Attribute(Type::Set(element.clone())),
                _ => Form::BlockSet,
            }
        })
    }

    pub fn switch(self, flag: &'static str) -> Self {
        self.presence_matters().each(|argument| argument.switch = Some(flag))
    }

    pub fn keyed_by(self, name: &'static str) -> Self {
        let form = Form::Attribute(Type::String);
        let key = Argument { name: name.into(), form, ..Argument::default() };
        self.set().each(|argument| {
            argument.map_key = Some(name);
            argument.children.push(Argument { omitted: Omitted::Required, ..key.clone() });
        })
    }

    /// A tri-state flag, which the official provider writes as `"TRUE"` or `"FALSE"`.
    pub fn bool_as_text(self) -> Self {
        let read = |source: &Source| if *source.own == true { "TRUE" } else { "FALSE" }.into();
        self.typed(Type::String).choices(&["TRUE", "FALSE"]).spelt(&spelling::UPPER_CASE).read(read)
    }

    /// Paths are comma-separated and relative to the rows' block, or to the resource after a `/`.
    pub fn moves(self, paths: &str) -> Self {
        let paths = self.resolve(paths);
        self.each(|argument| argument.moves.extend(paths.clone()))
    }

    pub fn displaces(self, paths: &str) -> Self {
        let paths = self.resolve(paths);
        self.each(|argument| argument.displaces.extend(paths.clone()))
    }

    fn resolve(&self, paths: &str) -> Vec<String> {
        let resolve = |path: &str| match path.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => format!("{}{path}", self.base),
        };
        paths.split(',').map(str::trim).map(resolve).collect()
    }
}
