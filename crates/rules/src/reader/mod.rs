//! The reader through which rules see a value.
//!
//! It notes whether a rule has read anything unknown, and anything that differs from what GKE
//! holds. A finding stands only on known values of which at least one has changed, so no rule
//! needs code for either case.

mod limits;
mod values;

use crate::{Finding, Rule, finding::MARK};
use gkeform_model::json::is_unknown;
use jiff::Timestamp;
use serde_json::Value;
use std::{
    cell::{Cell, RefCell},
    fmt,
};

/// What the running rule has read so far.
#[derive(Clone, Copy, Default)]
struct Basis {
    unknown: bool,
    changed: bool,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

/// A value, its counterpart in what GKE holds, and the last step of the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    wanted: &'a Value,
    held: &'a Value,
    step: Option<usize>,
}

impl<'a> Place<'a> {
    pub fn root(wanted: &'a Value, held: &'a Value) -> Self {
        Self { wanted, held, step: None }
    }
}

/// The state of one check.
pub(crate) struct Run<'a> {
    now: Timestamp,
    location: &'a Value,
    /// What [`crate::check_service`] was told of the service.
    pub service: &'a Value,
    cluster: Cell<Place<'a>>,
    pool: Cell<Place<'a>>,
    /// The object being checked does not exist yet, so all of it counts as changed.
    creating: Cell<bool>,
    rule: Cell<Option<&'static Rule>>,
    basis: Cell<Basis>,
    /// Steps with their parents. Paths are spelt out only for findings.
    steps: RefCell<Vec<(Option<usize>, Step<'a>)>>,
    findings: RefCell<Vec<Finding>>,
}

impl<'a> Run<'a> {
    pub fn new(location: &'a Value, now: Timestamp) -> Self {
        let nothing = Cell::new(Place::root(&Value::Null, &Value::Null));
        Self {
            now,
            location,
            service: &Value::Null,
            cluster: nothing.clone(),
            pool: nothing,
            creating: Cell::default(),
            rule: Cell::default(),
            basis: Cell::default(),
            steps: RefCell::default(),
            findings: RefCell::default(),
        }
    }

    pub fn read<'r>(&'r self, place: Place<'a>) -> Reader<'r, 'a> {
        Reader { run: self, place }
    }

    /// A value beside the checked one, under its own name. It never counts as changed.
    pub fn beside<'r>(&'r self, name: &'a str, value: &'a Value) -> Reader<'r, 'a> {
        self.read(Place::root(value, value)).descend(Step::Name(name), value, value)
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }
}

/// One place in the checked value. It prints as a mention of that setting.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'r, 'a> {
    run: &'r Run<'a>,
    place: Place<'a>,
}

/// Setting the scene for rules.
impl<'a> Reader<'_, 'a> {
    /// Makes this the cluster that rules see.
    pub fn enter_cluster(self) {
        self.run.cluster.set(self.place);
        self.run.creating.set(self.place.held.is_null());
    }

    /// Makes this the pool that rules see.
    pub fn enter_pool(self) {
        self.run.pool.set(self.place);
        self.run.creating.set(self.place.held.is_null());
    }

    /// The same place, compared with another held value.
    pub fn against(self, held: &'a Value) -> Self {
        self.run.read(Place { held, ..self.place })
    }

    /// The value, unnoted.
    pub fn peek(self) -> &'a Value {
        self.place.wanted
    }

    pub fn apply(self, rule: &'static Rule) {
        let run = self.run;
        let steps = run.steps.borrow().len();
        run.rule.set(Some(rule));
        run.basis.set(Basis { unknown: false, changed: run.creating.get() });
        (rule.check)(self);
        run.steps.borrow_mut().truncate(steps);
    }
}

/// Moving about, which reads nothing.
impl<'r, 'a> Reader<'r, 'a> {
    fn descend(self, step: Step<'a>, wanted: &'a Value, held: &'a Value) -> Self {
        let mut steps = self.run.steps.borrow_mut();
        steps.push((self.place.step, step));
        self.run.read(Place { wanted, held, step: Some(steps.len() - 1) })
    }

    /// The place at a dotted path. All that lies below an unknown value is unknown.
    pub fn at(self, path: &'a str) -> Self {
        let follow = |start: &'a Value| {
            let mut value = start;
            for name in path.split('.') {
                match value {
                    Value::Object(fields) => value = fields.get(name).unwrap_or(&Value::Null),
                    _ if is_unknown(value) => break,
                    _ => return &Value::Null,
                }
            }
            value
        };
        self.descend(Step::Name(path), follow(self.place.wanted), follow(self.place.held))
    }

    pub fn cluster(self) -> Self {
        self.run.read(self.run.cluster.get())
    }

    /// The pool that this lies in. For a cluster's `nodeConfig`, the cluster stands in.
    pub fn pool(self) -> Self {
        self.run.read(self.run.pool.get())
    }

    /// Whether this is the cluster itself.
    pub fn is_cluster(self) -> bool {
        std::ptr::eq(self.place.wanted, self.run.cluster.get().wanted)
    }

    /// Whether the pool is being checked as part of its cluster.
    pub fn is_inline(self) -> bool {
        self.run.cluster.get().step.is_none()
    }

    /// This place as GKE holds it now.
    pub fn before(self) -> Self {
        self.run.read(Place { wanted: self.place.held, ..self.place })
    }

    pub fn now(self) -> Timestamp {
        self.run.now
    }

    /// Runs through cases that do not bear on each other: what one reads is forgotten at the next.
    pub fn separately<T>(self, cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let (basis, mut cases) = (self.run.basis.get(), cases.into_iter());
        std::iter::from_fn(move || {
            self.run.basis.set(basis);
            cases.next()
        })
    }

    /// The places at several paths, [`Self::separately`].
    pub fn each_at(self, paths: &[&'a str]) -> impl Iterator<Item = Self> {
        self.separately(paths).map(move |path| self.at(path))
    }

    pub fn location(self) -> Self {
        self.run.beside("location", self.run.location)
    }

    pub fn service(self) -> Self {
        self.run.beside("service", self.run.service)
    }

    pub fn path(self) -> String {
        let steps = self.run.steps.borrow();
        let way = std::iter::successors(self.place.step, |&step| steps[step].0);
        let mut names: Vec<String> = way
            .map(|step| match steps[step].1 {
                Step::Name(name) => name.replace(MARK, ""),
                Step::Index(index) => index.to_string(),
            })
            .collect();
        names.reverse();
        names.join(".")
    }
}

/// Reporting.
impl Reader<'_, '_> {
    /// Reports a problem here, unless it rests on an unknown value or on no change.
    pub fn report(self, cause: impl Into<String>, fix: impl Into<String>) {
        self.record(cause.into(), fix.into(), None);
    }

    /// As [`Self::report`], with the words in which GKE refuses.
    pub fn refuse(self, cause: impl Into<String>, fix: impl Into<String>, gke: impl Into<String>) {
        self.record(cause.into(), fix.into(), Some(gke.into()));
    }

    fn record(self, cause: String, fix: String, gke_wording: Option<String>) {
        if let (Some(rule), Basis { unknown: false, changed: true }) =
            (self.run.rule.get(), self.run.basis.get())
        {
            let finding = Finding { rule, path: self.path(), cause, fix, gke_wording };
            self.run.findings.borrow_mut().push(finding);
        }
    }
}

impl fmt::Display for Reader<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK}{}{MARK}", self.path())
    }
}
