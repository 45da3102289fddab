//! The reader through which rules see a value.
//!
//! It notes whether a rule has read anything unknown, and anything that differs from what GKE
//! holds. A finding stands only on known values of which at least one has changed, so no rule
//! needs code for either case.

mod limits;
mod values;

use gkeform_model::json::is_unknown;
use jiff::Timestamp;
use serde_json::Value;
use std::{
    cell::{Cell, RefCell},
    fmt,
};

/// Stands on both sides of a setting's path in a message, until the caller spells that path its own
/// way. Users' text is always quoted with escapes, so it cannot hold this character.
pub(crate) const MARK: char = '\u{1}';

/// What a rule has reported. It becomes a `Finding` once the rule is added.
pub(crate) struct Breach {
    pub path: String,
    pub cause: String,
    pub fix: String,
    pub gke_wording: Option<String>,
}

/// Whether the running rule has so far read anything unknown, and anything that has changed.
#[derive(Clone, Copy, Default)]
struct Seen {
    unknown: bool,
    changed: bool,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

/// A value, its counterpart in what GKE holds, and the index of the last step on the way to it.
#[derive(Clone, Copy)]
pub(crate) struct Position<'a> {
    wanted: &'a Value,
    held: &'a Value,
    step: Option<usize>,
}

impl<'a> Position<'a> {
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
    cluster: Cell<Position<'a>>,
    pool: Cell<Position<'a>>,
    /// The object being checked does not exist yet, so all of it counts as changed.
    creating: Cell<bool>,
    seen: Cell<Seen>,
    /// Each step taken, with the index of the step before it. A path is joined from these only when
    /// a rule reports, which spares a string for every value that is read.
    steps: RefCell<Vec<(Option<usize>, Step<'a>)>>,
    /// What the running rule has reported.
    breaches: RefCell<Vec<Breach>>,
}

impl<'a> Run<'a> {
    pub fn new(location: &'a Value, now: Timestamp) -> Self {
        let nothing = Cell::new(Position::root(&Value::Null, &Value::Null));
        Self {
            now,
            location,
            service: &Value::Null,
            cluster: nothing.clone(),
            pool: nothing,
            creating: Cell::default(),
            seen: Cell::default(),
            steps: RefCell::default(),
            breaches: RefCell::default(),
        }
    }

    pub fn read<'r>(&'r self, position: Position<'a>) -> Reader<'r, 'a> {
        Reader { run: self, position }
    }

    /// A value beside the checked one, under its own name. It never counts as changed.
    pub fn beside<'r>(&'r self, name: &'a str, value: &'a Value) -> Reader<'r, 'a> {
        self.read(Position::root(value, value)).descend(Step::Name(name), value, value)
    }
}

/// One place in the checked value. It prints as a mention of that setting.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'r, 'a> {
    run: &'r Run<'a>,
    position: Position<'a>,
}

/// What the code that runs the rules needs.
impl<'a> Reader<'_, 'a> {
    /// Makes this the cluster that rules see.
    pub fn enter_cluster(self) {
        self.run.cluster.set(self.position);
        self.run.creating.set(self.position.held.is_null());
    }

    /// Makes this the pool that rules see.
    pub fn enter_pool(self) {
        self.run.pool.set(self.position);
        self.run.creating.set(self.position.held.is_null());
    }

    /// The same place, compared with another held value.
    pub fn against(self, held: &'a Value) -> Self {
        self.run.read(Position { held, ..self.position })
    }

    /// The value. Unlike the other ways to read it, this does not count as the rule having read it.
    pub fn peek(self) -> &'a Value {
        self.position.wanted
    }

    /// Runs one rule's check here, and gives what it reported.
    pub fn run_rule(self, check: fn(Reader)) -> Vec<Breach> {
        let run = self.run;
        let steps = run.steps.borrow().len();
        run.seen.set(Seen { unknown: false, changed: run.creating.get() });
        check(self);
        run.steps.borrow_mut().truncate(steps);
        run.breaches.take()
    }
}

/// Going to another setting. None of this counts as reading a value.
impl<'r, 'a> Reader<'r, 'a> {
    fn descend(self, step: Step<'a>, wanted: &'a Value, held: &'a Value) -> Self {
        let mut steps = self.run.steps.borrow_mut();
        steps.push((self.position.step, step));
        self.run.read(Position { wanted, held, step: Some(steps.len() - 1) })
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
        self.descend(Step::Name(path), follow(self.position.wanted), follow(self.position.held))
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
        std::ptr::eq(self.position.wanted, self.run.cluster.get().wanted)
    }

    /// Whether the pool is being checked as part of its cluster.
    pub fn is_inline(self) -> bool {
        self.run.cluster.get().step.is_none()
    }

    /// This place as GKE holds it now.
    pub fn before(self) -> Self {
        self.run.read(Position { wanted: self.position.held, ..self.position })
    }

    pub fn now(self) -> Timestamp {
        self.run.now
    }

    /// Runs through cases that do not bear on each other: what one reads is forgotten at the next.
    pub fn separately<T>(self, cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let (seen, mut cases) = (self.run.seen.get(), cases.into_iter());
        std::iter::from_fn(move || {
            self.run.seen.set(seen);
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
        let way = std::iter::successors(self.position.step, |&step| steps[step].0);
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
        if let Seen { unknown: false, changed: true } = self.run.seen.get() {
            let breach = Breach { path: self.path(), cause, fix, gke_wording };
            self.run.breaches.borrow_mut().push(breach);
        }
    }
}

impl fmt::Display for Reader<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK}{}{MARK}", self.path())
    }
}
