//! One argument of a resource, as the table has resolved it.

use super::spelling::Spelling;
use gkeform_model::{Field, Kind};
use gkeform_value::{Path, Type, Value};
use serde_json::Value as Json;

/// An attribute or a block, with everything that schema, requests, read-back and docs derive from.
#[derive(Clone, Default)]
pub struct Argument {
    /// The name in a configuration.
    pub name: String,
    /// The dotted names from the resource down to this one.
    pub path: String,
    /// The dotted API path from the resource, or `""` if there is no field of its own.
    pub api: String,
    /// Where in `api` the path from the nearest enclosing list element starts.
    pub(super) scope: usize,
    /// The model's field at `api`.
    pub field: Option<&'static Field>,
    /// Attribute or block.
    pub form: Form,
    /// What a block holds.
    pub children: Vec<Argument>,
    /// The most blocks that the schema allows, or 0 for no limit.
    pub max_blocks: u32,
    /// What leaving it out means.
    pub omitted: Omitted,
    /// The value of an [`Omitted::Resets`] argument that is left out. Null stands for zero.
    pub default: Value,
    /// What changing it takes.
    pub life: Life,
    /// When a block appears in state.
    pub presence: Presence,
    /// The API flag, inside the block, that is on exactly when the block is there.
    pub switch: Option<&'static str>,
    /// The block means something even when all it holds is zero.
    pub presence_matters: bool,
    /// For blocks that the API keeps in a map: the attribute that holds the key.
    pub map_key: Option<&'static str>,
    /// The order of the elements means nothing.
    pub unordered: bool,
    /// An empty collection means the same as leaving it out.
    pub empty_is_omitted: bool,
    /// Zero is sent even where leaving the argument out means zero.
    pub sends_zero: bool,
    /// Left out, its message is still sent empty, as by the official provider. GKE echoes that, and
    /// fills in some defaults only then.
    pub sent_empty: bool,
    /// State keeps what the configuration said, since GKE does not report it.
    pub not_read: bool,
    /// The engine hides it in plans.
    pub sensitive: bool,
    /// What state holds when GKE leaves the field out.
    pub absent_reads: Option<&'static str>,
    /// GKE's own name for "not set". It equals zero, and is what a reset sends.
    pub unset_as: Option<&'static str>,
    /// The only texts that it takes, where the API field is no enum to say so.
    pub choices: &'static [&'static str],
    /// Other ways to write the same text.
    pub spelling: Option<&'static Spelling>,
    /// Other tools add entries too. Only those that the configuration names are ours.
    pub shared: bool,
    /// Says which keys or elements GKE adds by itself.
    pub gke_owns: Option<fn(&str) -> bool>,
    /// The map key that GKE will add to a new resource with this configuration.
    pub gke_adds: Option<fn(&Value) -> Option<&'static str>>,
    /// A flag that is on while GKE leaves it out. State then has null, and a new block sets it.
    pub on_when_absent: bool,
    /// Arguments that GKE may change when this one changes, unless they are configured.
    pub moves: Vec<String>,
    /// Like `moves`, and their old values must also stay out of the request.
    pub displaces: Vec<String>,
    /// Says when GKE decides the value, whatever the configuration holds.
    pub dictated: Option<fn(&Setting) -> bool>,
    /// Drops from a configured value what has no meaning.
    pub tidy: Option<fn(&Value, &Place) -> Value>,
    /// Reads a value that is not simply the API field.
    pub read: Option<fn(&Source) -> Value>,
    /// Writes a value that is not simply the API field, given the enclosing API object.
    pub write: Option<fn(&Value, &mut Json, &Place)>,
    /// Output-only and deprecated fields are hidden until a row names them.
    pub(super) hidden: bool,
}

impl Argument {
    /// The API path from the nearest enclosing list element, or else from the resource.
    pub fn scoped_api(&self) -> &str {
        self.api.get(self.scope..).unwrap_or_default()
    }

    /// Where it stands in a resource whose own place is `root`, taking the first of each block.
    pub fn attribute_path(&self, root: &Path) -> Path {
        let mut names = self.path.split('.');
        let top = root.attr(names.next().unwrap_or_default());
        names.fold(top, |path, name| path.index(0).attr(name))
    }

    /// The API type of one value.
    pub fn kind(&self) -> Option<Kind> {
        self.field.map(|field| field.kind)
    }

    /// Whether GKE fills it in when the configuration does not.
    pub fn is_computed(&self) -> bool {
        matches!(self.omitted, Omitted::Keeps | Omitted::Output | Omitted::Derived)
    }

    /// Whether `text` means "not set".
    pub fn is_unset_text(&self, text: &str) -> bool {
        text.is_empty()
            || self.unset_as.is_some_and(|unset| unset.eq_ignore_ascii_case(text))
            || matches!(self.kind(), Some(Kind::Enum(names)) if names.zero() == text)
    }
}

/// How an argument is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    /// `name = value`.
    Attribute(Type),
    /// One block for one API object.
    #[default]
    Block,
    /// A list of blocks for a list of API objects.
    BlockList,
    /// A set of blocks for a list or map of API objects.
    BlockSet,
}

/// What leaving an argument out means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Omitted {
    /// GKE's value stays. This is the rule, so that a new field never changes an old cluster.
    #[default]
    Keeps,
    /// It goes back to its default.
    Resets,
    /// It is an error.
    Required,
    /// It is an output, and cannot be written.
    Output,
    /// It cannot be written. The provider works it out from other arguments, and sends it.
    Derived,
}

/// What changing an argument takes.
#[derive(Clone, Copy, Default)]
pub enum Life {
    /// An update if the API has one for the field, and otherwise a replacement.
    #[default]
    InPlace,
    /// A replacement.
    Replaces,
    /// A replacement in the case described, given the old and new values, and otherwise an update.
    ReplacesWhen(&'static str, fn(&Value, &Value, &Setting) -> bool),
    /// Nothing: it matters only at creation.
    AtCreation,
    /// Only state changes.
    Local,
}

/// When a block appears in state.
#[derive(Clone, Copy, Default)]
pub enum Presence {
    /// When GKE returns its object.
    #[default]
    AsReturned,
    /// Always.
    Always,
    /// When it holds something.
    UnlessBlank,
    /// When this is true of the enclosing API object.
    When(fn(&Json) -> bool),
}

/// Where a resource lives. Either part is `None` until it is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place<'a> {
    /// The project.
    pub project: Option<&'a str>,
    /// The cluster's region or zone.
    pub location: Option<&'a str>,
}

/// The resource around an argument that is being planned.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// The resource's configuration.
    pub config: &'a Value,
    /// The resource's state, or null if it is being created.
    pub prior: &'a Value,
    /// Where it lives.
    pub place: Place<'a>,
}

/// What a read hook works from.
pub struct Source<'a> {
    /// The API value at the argument's path.
    pub own: &'a Json,
    /// The enclosing list element, or else the resource.
    pub scope: &'a Json,
    /// The argument's last known value.
    pub remembered: &'a Value,
}
