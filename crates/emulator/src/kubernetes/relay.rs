//! Passes connections on to a cluster's API server, which it starts for the first one.

use super::{controllers, plane::Plane, setup::PlaneSetup, tls};
use crate::error::AnyError;
use serde_json::json;
use std::{io, net::TcpListener, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    task::JoinSet,
};

const SYNC_EVERY: Duration = Duration::from_millis(200);

type Running = Arc<tokio::sync::Mutex<Option<Plane>>>;

/// Owns the plane and the connections, so that aborting it stops them all.
pub async fn accept_connections(
    setup: Arc<PlaneSetup>,
    listener: TcpListener,
    acceptor: tokio_rustls::TlsAcceptor,
) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let (running, mut tasks) = (Running::default(), JoinSet::new());
    tasks.spawn(keep_in_step(setup.clone(), running.clone()));
    loop {
        let (stream, _) = listener.accept().await?;
        tasks.spawn(relay(setup.clone(), running.clone(), acceptor.clone(), stream));
        while tasks.try_join_next().is_some() {}
    }
}

async fn keep_in_step(setup: Arc<PlaneSetup>, running: Running) -> Result<(), AnyError> {
    loop {
        tokio::time::sleep(SYNC_EVERY).await;
        if let Some(plane) = running.lock().await.as_mut() {
            // The next round tries again, and the next connection reports what keeps failing.
            let _ = controllers::reconcile(&setup, plane).await;
        }
    }
}

/// Clients give a TLS handshake ten seconds, and an API server may take longer to start. So the
/// emulator makes the handshake itself, and opens a second connection to the server.
async fn relay(
    setup: Arc<PlaneSetup>,
    running: Running,
    acceptor: tokio_rustls::TlsAcceptor,
    stream: TcpStream,
) -> Result<(), AnyError> {
    stream.set_nodelay(true)?;
    let mut client = acceptor.accept(stream).await?;
    match connect(&setup, &running).await {
        Ok(mut server) => drop(tokio::io::copy_bidirectional(&mut client, &mut server).await?),
        Err(error) => {
            let message =
                format!("gkeform cannot run Kubernetes for {}: {error}", setup.name.cluster);
            let body = json!({"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": 500, "message": message});
            let head = "HTTP/1.1 500 Internal Server Error\r\nContent-Type: application/json\r\nConnection: close";
            let _request = client.read(&mut [0; 16_384]).await?;
            client.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await?;
            client.shutdown().await?;
        }
    }
    Ok(())
}

async fn connect(setup: &PlaneSetup, running: &Running) -> Result<tls::Upstream, AnyError> {
    let mut running = running.lock().await;
    let alive = running.take().and_then(Plane::if_alive);
    let plane = match alive {
        Some(plane) => running.insert(plane),
        None => running.insert(Plane::start(setup).await?),
    };
    controllers::reconcile(setup, plane).await?;
    tls::connect(&setup.authority, plane.port).await
}
