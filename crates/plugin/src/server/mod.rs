//! The plugin process: handshake, listening and exit.

mod calls;
mod log;
mod routes;
mod served;
mod tls;

pub use log::start as start_log;
pub use served::Served;

use crate::Provider;
use crate::wire::{HTTP2_WINDOW, MAGIC_COOKIE};
use futures_util::{Stream, StreamExt, stream};
use routes::Routes;
use std::{env, io, io::Write, process::ExitCode, task::Poll};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tonic::transport::{Server, server::Connected};

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(
        "this is a provider, which Terraform or OpenTofu starts by itself\nhint: install it, name \
         it in `required_providers`, and run `terraform` or `tofu`"
    )]
    NotAPlugin,
    #[error(
        "this version of Terraform or OpenTofu does not support plugin protocol 6\nhint: use \
         version 1.0 or later"
    )]
    OldEngine,
    #[error("cannot set up TLS with Terraform or OpenTofu: {0}")]
    Tls(Box<dyn std::error::Error>),
    #[error("cannot listen for Terraform or OpenTofu: {0}")]
    Io(#[from] io::Error),
    #[error("cannot serve Terraform or OpenTofu: {0}")]
    Transport(#[from] tonic::transport::Error),
}

/// Serves `provider` to the engine that started this process, until that engine is done or gone.
///
/// Runs on one thread: calls are short or wait on the network, and more threads cost start-up
/// time, memory and hand-offs. Failures are printed on standard error.
pub fn serve(provider: impl Provider) -> ExitCode {
    log::start();
    let served = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let served = served.map_err(Error::from).and_then(|runtime| {
        let served = runtime.block_on(run(Served::new(provider)));
        runtime.shutdown_background();
        served
    });
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(provider: Served) -> Result<(), Error> {
    if env::var("TF_PLUGIN_MAGIC_COOKIE").as_deref() != Ok(MAGIC_COOKIE) {
        return Err(Error::NotAPlugin);
    }
    if env::var("PLUGIN_PROTOCOL_VERSIONS").is_ok_and(|all| !all.split(',').any(|v| v == "6")) {
        return Err(Error::OldEngine);
    }
    // Ctrl-C reaches the whole process group. The engine answers it by calling StopProvider, and
    // needs us alive to record what was made.
    #[cfg(unix)]
    let _ignored = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())?;
    #[cfg(windows)]
    let _ignored = tokio::signal::windows::ctrl_c()?;

    // Where no folder for a socket can be made, we listen on TCP.
    #[cfg(unix)]
    if let Ok((_folder, path, listener)) = unix_socket() {
        let accept = move |cx: &mut std::task::Context<'_>| {
            listener.poll_accept(cx).map_ok(|(socket, _)| socket).map(Some)
        };
        return listen(provider, &format!("unix|{}", path.display()), stream::poll_fn(accept))
            .await;
    }
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = format!("tcp|{}", listener.local_addr()?);
    let connections = stream::poll_fn(move |cx| {
        let accepted = std::task::ready!(listener.poll_accept(cx));
        Poll::Ready(Some(
            accepted.and_then(|(socket, _)| socket.set_nodelay(true).map(|()| socket)),
        ))
    });
    listen(provider, &address, connections).await
}

/// A folder for a socket, which only this user can enter, and which goes when it is dropped.
#[cfg(unix)]
pub(crate) fn private_folder() -> io::Result<tempfile::TempDir> {
    use std::{fs::Permissions, os::unix::fs::PermissionsExt};
    let mut parent = env::var_os("PLUGIN_UNIX_SOCKET_DIR").map_or_else(env::temp_dir, Into::into);
    // A socket's whole path is limited to about 100 bytes.
    if parent.as_os_str().len() > 70 {
        parent = "/tmp".into();
    }
    let private = Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix("plugin").permissions(private).tempdir_in(parent)
}

#[cfg(unix)]
fn unix_socket() -> io::Result<(tempfile::TempDir, std::path::PathBuf, tokio::net::UnixListener)> {
    let folder = private_folder()?;
    let path = folder.path().join("socket");
    let listener = tokio::net::UnixListener::bind(&path)?;
    Ok((folder, path, listener))
}

async fn listen<IO>(
    provider: Served,
    address: &str,
    connections: impl Stream<Item = io::Result<IO>>,
) -> Result<(), Error>
where
    IO: AsyncRead + AsyncWrite + Connected + Unpin + Send + 'static,
{
    let shutdown = CancellationToken::new();
    let routes = Routes::new(provider, shutdown.clone());
    let server = Server::builder()
        .initial_stream_window_size(HTTP2_WINDOW)
        .initial_connection_window_size(HTTP2_WINDOW);
    let orphaned = orphaned();
    let serving = async {
        // The engine sends no certificate when TF_DISABLE_PLUGIN_TLS is set.
        let Some(client) = env::var("PLUGIN_CLIENT_CERT").ok().filter(|pem| !pem.is_empty()) else {
            announce(address, "")?;
            return Ok(server.serve_with_incoming(routes, connections).await?);
        };
        let (acceptor, certificate) = tls::acceptor(&client).map_err(Error::Tls)?;
        announce(address, &certificate)?;
        let secured = connections
            .map(|socket| async { acceptor.accept(socket?).await })
            .buffer_unordered(16)
            .filter(|handshake| std::future::ready(handshake.is_ok()));
        Ok(server.serve_with_incoming(routes, secured).await?)
    };
    tokio::select! {
        served = serving => served,
        () = shutdown.cancelled() => Ok(()),
        () = orphaned => Ok(()),
    }
}

/// The line that the engine waits for: core version, protocol, address, transport, certificate.
fn announce(address: &str, certificate: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "1|6|{address}|grpc|{certificate}")?;
    stdout.flush()
}

/// Ends when the engine has died without calling Shutdown, as after `kill -9`.
#[cfg(unix)]
fn orphaned() -> impl Future<Output = ()> {
    use std::os::unix::process::parent_id;
    let engine = parent_id();
    async move {
        while parent_id() == engine {
            tokio::time::sleep(std::time::Duration::from_millis(250)).await;
        }
    }
}

#[cfg(not(unix))]
fn orphaned() -> impl Future<Output = ()> {
    std::future::pending()
}
