//! What one row can say about the arguments that it names.

use crate::{
    argument::{Argument, Form, Inputs, Omitted, OnChange, Presence, Source},
    spelling::{self, Site, Spelling},
};
use gkeform_value::{Type, Value};
use serde_json::Value as Json;

/// The arguments that one row names. [`Argument`] says what each flag means.
pub struct Row<'a> {
    pub(crate) arguments: Vec<&'a mut Argument>,
    pub(crate) base: &'a str,
}

macro_rules! setters {
    ($($method:ident($($input:ident: $ty:ty),*) => $field:ident = $value:expr;)*) => {$(
        #[doc = concat!("Sets [`Argument::", stringify!($field), "`].")]
        pub fn $method(self, $($input: $ty),*) -> Self {
            self.each(|argument| argument.$field = $value)
        }
    )*};
}

impl Row<'_> {
    setters! {
        keeps() => omitted = Omitted::Keeps;
        resets() => omitted = Omitted::Resets;
        required() => omitted = Omitted::Required;
        derived() => omitted = Omitted::Derived;
        on_change(on_change: OnChange) => on_change = on_change;
        replaces() => on_change = OnChange::Replaces;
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
        identified_by(names: &'static [&'static str]) => identity = names;
        quotable() => quotable = true;
        typed(ty: Type) => form = Form::Attribute(ty.clone());
        choices(texts: &'static [&'static str]) => choices = texts;
        absent_reads(text: &'static str) => absent_reads = Some(text);
        unset_as(text: &'static str) => unset_as = Some(text);
        spelt(spelling: &'static Spelling) => spelling = Some(spelling);
        gke_owns(test: fn(&str) -> bool) => gke_owns = Some(test);
        gke_adds(key: fn(&Value) -> Option<&'static str>) => gke_adds = Some(key);
        on_when_absent() => on_when_absent = true;
        gke_decides(test: fn(&Inputs) -> bool) => gke_decides = Some(test);
        normalize(hook: fn(&Value, &Site) -> Value) => normalize = Some(hook);
        read(hook: fn(&Source) -> Value) => read = Some(hook);
        write(hook: fn(&Value, &mut Json, &Site)) => write = Some(hook);
    }

    fn each(mut self, change: impl Fn(&mut Argument)) -> Self {
        self.arguments.iter_mut().for_each(|argument| change(argument));
        self
    }

    /// Left out, it goes back to this value.
    pub fn defaults_to(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.resets().each(|argument| argument.default = value.clone())
    }

    /// It cannot be written, and neither can its parts.
    pub fn output(self) -> Self {
        fn mark(argument: &mut Argument) {
            (argument.omitted, argument.hidden) = (Omitted::Output, false);
            argument.children.iter_mut().for_each(mark);
        }
        self.each(mark)
    }

    /// It matters only when the resource is created.
    pub fn at_creation(self) -> Self {
        self.on_change(OnChange::Nothing)
    }

    /// Its type is a set, where the API has a list.
    pub fn set(self) -> Self {
        self.unordered().each(|argument| {
            argument.form = match &argument.form {
                Form::Attribute(Type::List(element)) => Form::Attribute(Type::Set(element.clone())),
                _ => Form::BlockSet,
            }
        })
    }

    /// The block is there exactly when this API flag inside it is on.
    pub fn switch(self, flag: &'static str) -> Self {
        self.presence_matters().each(|argument| argument.switch = Some(flag))
    }

    /// Its blocks stand for an API map, and the attribute `name` holds each key.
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

    /// GKE may change these arguments when this one changes, unless they are configured.
    /// Paths are comma-separated and relative to the rows' block, or to the resource after a `/`.
    pub fn moves(self, paths: &str) -> Self {
        let paths = self.resolve(paths);
        self.each(|argument| argument.moves.extend(paths.clone()))
    }

    /// Like [`moves`](Self::moves), and their old values must also stay out of the request.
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
