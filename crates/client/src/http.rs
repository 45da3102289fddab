//! One attempt at one request.

use crate::error::{causes, root_cause};
use crate::{Error, Method, Result, log::Redactor};
use gkeform_model::ApiError;
use reqwest::{RequestBuilder, redirect::Policy};
use serde_json::Value;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, time::Duration};
use tokio::time::Instant;
use url::Url;

/// A cluster with 1,000 pools is about 3 MB.
const MAX_REPLY: usize = 256 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Connections, made on first use.
pub struct Http {
    timeout: Duration,
    secure: OnceLock<Result<reqwest::Client, String>>,
    loopback: OnceLock<Result<reqwest::Client, String>>,
    has_connected: AtomicBool,
    /// What the log may show of the traffic.
    pub redactor: Redactor,
}

/// A reply's status and JSON. A body that is not JSON is null.
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub bytes: usize,
}

pub fn server_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// A request as the log names it. A password or a query in the address stays out.
pub fn describe(method: &Method, url: &Url) -> String {
    format!("{method} {}{}", server_of(url), url.path())
}

/// A timeout, a connection that was cut, or a name server that is busy.
fn is_network_fault(error: &reqwest::Error) -> bool {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    let mut kinds = causes(error).filter_map(|cause| cause.downcast_ref()).map(io::Error::kind);
    error.is_timeout()
        || kinds.any(|kind| matches!(kind, ConnectionAborted | ConnectionReset | UnexpectedEof))
        || root_cause(error).contains("Temporary failure")
}

impl Http {
    pub fn new(timeout: Duration) -> Self {
        let (secure, loopback, redactor) = Default::default();
        Self { timeout, secure, loopback, has_connected: false.into(), redactor }
    }

    /// Whether an API has answered yet. Until one has, silence suggests a wrong address.
    pub fn has_connected(&self) -> bool {
        self.has_connected.load(Ordering::Relaxed)
    }

    /// Records that an API has answered. An answer from a token server does not count.
    pub fn set_connected(&self) {
        self.has_connected.store(true, Ordering::Relaxed);
    }

    /// Sends a request. The URL must have come from `safe_url`.
    ///
    /// This logs no header and no body, because it also serves the token servers.
    pub async fn exchange(
        &self,
        method: Method,
        url: &Url,
        prepare: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply> {
        let began = Instant::now();
        tracing::debug!("Request: {}", describe(&method, url));
        let reply = self.transfer(method.clone(), url, prepare).await;
        let ms = began.elapsed().as_millis() as u64;
        match &reply {
            Ok(Reply { status, bytes, .. }) => {
                tracing::debug!(bytes, ms, "Answer {status}: {}", describe(&method, url));
            }
            Err(error) => tracing::debug!(%error, ms, "No answer: {}", describe(&method, url)),
        }
        reply
    }

    async fn transfer(
        &self,
        method: Method,
        url: &Url,
        prepare: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply> {
        let unreachable = |cause, sent, is_network_fault| Error::Unreachable {
            server: server_of(url),
            cause,
            sent,
            is_network_fault,
        };
        let failed = |error: reqwest::Error| {
            if error.is_builder() {
                Error::Invalid {
                    problem: "a request header would hold a line break or a control character"
                        .into(),
                    hint: "Check the access token, `billing_project` and `request_reason`.",
                }
            } else {
                unreachable(root_cause(&error), !error.is_connect(), is_network_fault(&error))
            }
        };
        let client =
            self.client(url).as_ref().map_err(|cause| unreachable(cause.clone(), false, false))?;
        let request = prepare(client.request(method, url.clone()));
        let mut response = request.send().await.map_err(failed)?;
        let status = response.status().as_u16();
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY {
                return Err(Error::BadReply {
                    server: server_of(url),
                    status,
                    problem: "over 256 MiB",
                });
            }
        }
        let bytes = body.len();
        Ok(Reply { status, body: serde_json::from_slice(&body).unwrap_or_default(), bytes })
    }

    fn client(&self, url: &Url) -> &Result<reqwest::Client, String> {
        let builder = || {
            reqwest::Client::builder()
                .user_agent(concat!("gkeform/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(self.timeout)
        };
        let build = |builder: reqwest::ClientBuilder| builder.build().map_err(|e| root_cause(&e));
        match url.scheme() {
            // Plain HTTP goes only to loopback. It skips the proxy, which would see the token, and
            // the system's TLS roots, which take milliseconds to load.
            "http" => self.loopback.get_or_init(|| build(builder().no_proxy().tls_certs_only([]))),
            _ => self.secure.get_or_init(|| build(builder())),
        }
    }
}

impl Reply {
    /// The reply if it is a success with a JSON object, else the error that it stands for.
    pub fn checked(self, url: &Url) -> Result<Self> {
        let status = self.status;
        let bad = |problem| Error::BadReply { server: server_of(url), status, problem };
        match status {
            200..300 if self.body.is_object() => Ok(self),
            200..300 => Err(bad("something other than a JSON object")),
            _ => Err(ApiError::from_reply(status, &self.body)
                .map_or_else(|| bad("something other than a Google API error"), Error::Api)),
        }
    }
}
