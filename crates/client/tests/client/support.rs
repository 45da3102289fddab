//! Servers to talk to, and clients that talk only to them.

use axum::http::{HeaderMap, Method, StatusCode, Uri};
use gkeform_client::{Auth, Budget, Client, Config, Endpoints, Mutation, Source};
use gkeform_emulator::{Command, Emulator, Fault, FaultKind, Options};
use gkeform_model::{ApiVersion, ClusterName, Target};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

pub const TOKEN: &str = "token-of-the-test";
pub const LONG: Duration = Duration::from_secs(120);

pub fn config(server: &str) -> Config {
    let auth = Auth { source: Source::AccessToken(TOKEN.into()), ..Auth::default() };
    Config {
        endpoints: Endpoints::on_one_server(server, ApiVersion::V1Beta1),
        auth,
        ..Config::default()
    }
}

pub fn planning() -> Budget {
    Budget::prompt(LONG, CancellationToken::new())
}

pub fn applying() -> Budget {
    Budget::patient(LONG, CancellationToken::new())
}

pub fn name(cluster: &str) -> ClusterName {
    ClusterName::new("project-a", "us-central1", cluster)
}

pub fn create_cluster(cluster: &str) -> Mutation {
    Mutation::create(
        Target::Cluster(name(cluster)),
        json!({"name": cluster, "initialNodeCount": 1}),
    )
}

pub fn create_pool(cluster: &str, pool: &str) -> Mutation {
    Mutation::create(
        Target::Pool(name(cluster).pool(pool)),
        json!({"name": pool, "initialNodeCount": 1}),
    )
}

pub fn update_cluster(cluster: &str) -> Mutation {
    let update = json!({"update": {"desiredCostManagementConfig": {"enabled": true}}});
    Mutation::update(Target::Cluster(name(cluster)), update)
}

pub async fn until(mut condition: impl FnMut() -> bool) {
    let waiting = async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    };
    tokio::time::timeout(LONG, waiting).await.expect("the condition should come to hold");
}

/// The emulator, and a client of it.
pub struct Cloud {
    pub emulator: Emulator,
    pub client: Client,
}

impl Cloud {
    pub async fn with_clusters(clusters: &[&str]) -> Self {
        let emulator = Emulator::start(Options::default()).unwrap();
        let cloud = Self { client: Client::new(config(&emulator.url())), emulator };
        for cluster in clusters {
            cloud.client.run(create_cluster(cluster), &applying()).await.unwrap();
        }
        cloud.control(Command::ClearJournal);
        cloud
    }

    pub fn control(&self, command: Command) {
        self.emulator.control(command).unwrap();
    }

    pub fn fail_once(&self, kind: FaultKind, method: &str) {
        self.control(Command::Fault(Fault::new(kind).matching(method)));
    }

    pub fn requests(&self, method: &str) -> u64 {
        self.emulator.journal().requests.get(method).copied().unwrap_or(0)
    }

    /// The type of each operation so far.
    pub fn operations(&self) -> Vec<String> {
        self.emulator.journal().operations.into_iter().map(|it| it.operation_type).collect()
    }
}

/// A request that a [`Script`] received.
#[derive(Clone, Debug)]
pub struct Seen {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: String,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    pub fn form(&self, field: &str) -> String {
        let mut fields = url::form_urlencoded::parse(self.body.as_bytes());
        fields.find(|(name, _)| name == field).map(|(_, value)| value.into()).unwrap_or_default()
    }
}

pub type Answer = (u16, Value);

/// A server that answers by a function of the request and of how many came before it.
pub struct Script {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Script {
    pub async fn new(
        answer: impl Fn(&Seen, usize) -> Answer + Clone + Send + Sync + 'static,
    ) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let script = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
        };
        let seen = script.seen.clone();
        let handler = move |method, uri, headers, body| {
            let (request, mut seen) = (Seen { method, uri, headers, body }, seen.lock().unwrap());
            let (status, body) = answer(&request, seen.len());
            seen.push(request);
            let text = body.as_str().map_or_else(|| body.to_string(), Into::into);
            std::future::ready((StatusCode::from_u16(status).unwrap(), text))
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        script
    }

    /// Gives these answers in order, and then the last again.
    pub async fn answering(answers: Vec<Answer>) -> Self {
        Self::new(move |_, count| answers[count.min(answers.len() - 1)].clone()).await
    }

    pub fn client(&self) -> Client {
        Client::new(config(&self.url))
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

pub fn refusal(code: u16, status: &str, message: &str) -> Answer {
    (code, json!({"error": {"code": code, "status": status, "message": message}}))
}

pub fn a_cluster() -> Answer {
    (200, json!({"name": "a"}))
}
