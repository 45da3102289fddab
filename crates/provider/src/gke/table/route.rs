//! Which call changes which API field.

use gkeform_model::{Field, Kind, Message, api, json::JsonPath};
use gkeform_value::Value;
use serde_json::Value as Json;

/// An API method that changes a cluster or a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// `clusters.update`, which takes one `desired…` field at a time.
    UpdateCluster,
    /// `nodePools.update`, which takes many fields at once.
    UpdatePool,
    /// A method of its own, such as `setMaintenancePolicy`.
    Method(&'static str),
}

impl Call {
    /// The method's name in Google's reference.
    pub fn name(self) -> &'static str {
        match self {
            Self::UpdateCluster => "clusters.update",
            Self::UpdatePool => "nodePools.update",
            Self::Method(name) => name,
        }
    }
}

/// What a change does to running workloads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Nothing.
    #[default]
    None,
    /// GKE rebuilds the control plane, which is briefly away unless the cluster is regional.
    RestartsControlPlane,
    /// Nodes are added or drained.
    ResizesNodes,
    /// GKE recreates every node of the cluster when its maintenance policy next allows.
    RecreatesNodesLater,
    /// The pool's nodes are drained and recreated now.
    RecreatesNodes,
}

/// When a step runs. Steps of equal order keep the table's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    /// Other settings need it first.
    Early,
    /// It depends on nothing.
    #[default]
    Normal,
    /// It needs other settings first.
    Late,
    /// It needs the inline pools to have changed.
    AfterPools,
    /// It is judged against everything else.
    Last,
}

/// What a route's hooks work from.
pub struct Draft<'a> {
    /// The resource as GKE holds it.
    pub held: &'a Json,
    /// `held` with the changes laid over it.
    pub desired: &'a Json,
    /// The arguments that are asked for.
    pub wanted: &'a Value,
}

/// How one part of an API resource is updated.
#[derive(Clone, Debug)]
pub struct Route {
    /// The API path of the value that the request carries whole.
    pub unit: String,
    /// The method.
    pub call: Call,
    /// Where the value goes in the request.
    pub request: String,
    /// What the change does to workloads.
    pub effect: Effect,
    /// When it runs.
    pub order: fn(&Draft) -> Order,
    /// Routes of one bundle are known to work in one request.
    pub bundle: Option<&'static str>,
    /// It shares its request with nothing.
    pub alone: bool,
    /// Turns the plain request into the one or more that GKE needs.
    pub shape: Option<fn(Json, &Draft) -> Vec<Json>>,
}

impl Route {
    pub(super) fn new(unit: String, call: Call, request: &str) -> Self {
        // GKE applies most node settings by recreating the nodes, so a new one is taken to do so.
        let recreates = call == Call::UpdatePool && unit.starts_with("config.");
        let effect = if recreates { Effect::RecreatesNodes } else { Effect::None };
        let (request, order) = (request.into(), |_: &Draft| Order::Normal);
        Self { unit, call, request, effect, order, bundle: None, alone: false, shape: None }
    }

    pub(super) fn effect(&mut self, effect: Effect) -> &mut Self {
        self.effect = effect;
        self
    }

    pub(super) fn order(&mut self, order: fn(&Draft) -> Order) -> &mut Self {
        self.order = order;
        self
    }

    pub(super) fn bundle(&mut self, name: &'static str) -> &mut Self {
        self.bundle = Some(name);
        self
    }

    pub(super) fn alone(&mut self) -> &mut Self {
        self.alone = true;
        self
    }

    pub(super) fn shape(&mut self, shape: fn(Json, &Draft) -> Vec<Json>) -> &mut Self {
        self.shape = Some(shape);
        self
    }

    /// This route, with any `*` filled in, if it covers the API field at `path`.
    pub(super) fn covering(&self, path: &str) -> Option<Self> {
        let Some(parent) = self.unit.strip_suffix('*') else {
            let rest = path.strip_prefix(&self.unit)?;
            return (rest.is_empty() || rest.starts_with('.')).then(|| self.clone());
        };
        let name = path.strip_prefix(parent)?.split('.').next()?;
        let (unit, request) = (format!("{parent}{name}"), self.request.replace('*', name));
        Some(Self { unit, request, ..self.clone() })
    }

    /// The request field that this route fills.
    pub fn request_field(&self) -> &str {
        self.request.split('.').next().unwrap_or_default()
    }

    /// The request for this route alone, before any shaping.
    pub fn plain_request(&self, value: Json) -> Json {
        let mut request = Json::Null;
        request.set_at(&self.request, value);
        request
    }
}

/// Finds the route of an API path that no row covers.
pub type Rule = fn(&str) -> Option<Route>;

/// A cluster's field `x` is updated by `desiredX`.
pub fn cluster_rule(path: &str) -> Option<Route> {
    let request = |name: &str| {
        let mut letters = name.chars();
        let first = letters.next().map(|letter| letter.to_ascii_uppercase());
        "desired".chars().chain(first).chain(letters).collect()
    };
    by_name(
        path,
        &api::CLUSTER,
        &api::CLUSTER_UPDATE,
        Call::UpdateCluster,
        "networkConfig",
        request,
    )
}

/// A pool's field `x` is updated by the request's field `x`.
pub fn pool_rule(path: &str) -> Option<Route> {
    let update = &api::UPDATE_NODE_POOL_REQUEST;
    by_name(path, &api::NODE_POOL, update, Call::UpdatePool, "config", str::to_owned)
}

/// Looks at the top-level field, or inside `container`, whose fields are updated one by one.
/// A field that is newer than the model is taken to follow the rule.
fn by_name(
    path: &str,
    resource: &Message,
    update: &Message,
    call: Call,
    container: &str,
    request: impl Fn(&str) -> String,
) -> Option<Route> {
    let depth = if path.split('.').next() == Some(container) { 2 } else { 1 };
    let segments: Vec<&str> = path.split('.').take(depth).collect();
    let (unit, request) = (segments.join("."), request(segments.get(depth - 1)?));
    let fits = match (resource.field_at(&unit), update.field(&request)) {
        (Some(field), Some(target)) => field.name != "name" && same_type(field, target),
        (Some(_), None) => false,
        (None, _) => !unit.is_empty(),
    };
    fits.then(|| Route::new(unit, call, &request))
}

fn same_type(a: &Field, b: &Field) -> bool {
    let message = |field: &Field| match field.kind {
        Kind::Message(message) => Some(message.name),
        _ => None,
    };
    a.shape == b.shape && message(a) == message(b)
}
