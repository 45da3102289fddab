//! The arguments of one API resource, and the calls that change them.

use crate::{
    argument::{Argument, Form, OnChange},
    route::{Route, RouteByName},
};
use gkeform_model::Message;

/// What the API model cannot say about each field of a resource. [`Builder`](crate::Builder)
/// makes one.
pub struct Table {
    /// The API resource.
    pub message: &'static Message,
    /// The top-level arguments.
    pub arguments: Vec<Argument>,
    /// API fields that are no argument, each with the reason.
    pub exclusions: Vec<(String, &'static str)>,
    /// The argument whose JSON is laid over requests, or `""`. See [`extra`](crate::extra).
    pub extra_argument: &'static str,
    /// The API fields that this JSON may not set.
    pub(crate) reserved_fields: &'static [&'static str],
    pub(crate) routes: Vec<Route>,
    pub(crate) by_name: RouteByName,
}

impl Table {
    /// The argument at a dotted path of names.
    pub fn argument(&self, path: &str) -> Option<&Argument> {
        let mut names = path.split('.');
        let first = names.next()?;
        let mut found = self.arguments.iter().find(|argument| argument.name == first)?;
        for name in names {
            found = found.children.iter().find(|child| child.name == name)?;
        }
        Some(found)
    }

    /// Every argument at any depth, each block before its parts.
    pub fn all_arguments(&self) -> Vec<&Argument> {
        self.arguments.iter().flat_map(Argument::with_descendants).collect()
    }

    /// Whether an argument stands for the API field at `path`.
    pub(crate) fn serves(&self, path: &str) -> bool {
        self.all_arguments().iter().any(|argument| argument.api == path)
    }

    /// The call that changes the API field at `path`, or `None` if it is fixed at creation.
    pub fn route(&self, path: &str) -> Option<Route> {
        let from_rows = self.routes.iter().filter_map(|route| route.covering(path));
        let most_specific = from_rows.max_by_key(|route| route.api_path.len());
        most_specific.or_else(|| self.by_name.route(self.message, path))
    }

    /// The call that changes `argument` in place.
    pub fn route_of(&self, argument: &Argument) -> Option<Route> {
        match argument.on_change {
            OnChange::UpdatesIfPossible | OnChange::ReplacesWhen(..) => self.route(&argument.api),
            OnChange::Replaces | OnChange::Nothing | OnChange::OnlyState => None,
        }
    }

    /// Whether any part of `argument` can change in place.
    pub fn can_update(&self, argument: &Argument) -> bool {
        if self.route_of(argument).is_some() {
            return true;
        }
        argument.form == Form::Block && argument.children.iter().any(|child| self.can_update(child))
    }
}
