//! An HTTP proxy that refuses every request and remembers which host it was for.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

/// How much of a request is read before the connection is dropped.
const REQUEST_LIMIT: u64 = 1 << 20;

/// A proxy on loopback that forwards nothing. It also stands in for the metadata server.
#[derive(Debug)]
pub struct Proxy {
    address: SocketAddr,
    refused: Arc<Mutex<BTreeSet<String>>>,
}

impl Proxy {
    /// Starts on a free port, and serves until dropped.
    ///
    /// # Errors
    /// No loopback port can be opened.
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let proxy = Self { address: listener.local_addr()?, refused: Arc::default() };
        let refused = Arc::downgrade(&proxy.refused);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(refused) = refused.upgrade() else { break };
                thread::spawn(move || refuse(&stream, &refused));
            }
        });
        Ok(proxy)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The hosts asked for so far, in order of name.
    pub fn refused(&self) -> Vec<String> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        // The listening thread ends when it finds that the list has been dropped. It looks only
        // when a connection comes, so we make one.
        self.refused = Arc::default();
        _ = TcpStream::connect(self.address);
    }
}

fn refuse(mut stream: &TcpStream, refused: &Mutex<BTreeSet<String>>) -> io::Result<()> {
    stream.set_read_timeout(Some(Duration::from_secs(5)))?;
    let mut request = BufReader::new(stream.take(REQUEST_LIMIT));
    let mut line = String::new();
    request.read_line(&mut line)?;
    let host = host_of(&line);
    let reason = format!(
        "The gkeform sandbox refuses requests to {}",
        host.as_deref().unwrap_or("the metadata server")
    );
    refused.lock().unwrap_or_else(PoisonError::into_inner).extend(host);
    // The explanation goes in the reason phrase, because that is all that Go's client shows of a
    // refused CONNECT.
    write!(
        stream,
        "HTTP/1.1 403 {reason}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{reason}",
        reason.len()
    )?;
    // Closing with bytes unread would reset the connection before the client has the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut request, &mut io::sink()).map(drop)
}

/// The host that a request line asks a proxy for. Paths and user names may hold secrets.
fn host_of(line: &str) -> Option<String> {
    let url = match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["CONNECT", authority, ..] => url::Url::parse(&format!("https://{authority}")),
        [_, target, ..] => url::Url::parse(target),
        _ => return None,
    };
    url.ok()?.host_str().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_refused_and_only_their_hosts_are_kept() {
        let proxy = Proxy::start().unwrap();
        for (line, named) in [
            ("CONNECT storage.example:443", "storage.example"),
            ("GET http://user:secret@plain.example/path?key=secret", "plain.example"),
            ("GET /computeMetadata/v1/", "the metadata server"),
        ] {
            let mut stream = TcpStream::connect(proxy.address()).unwrap();
            write!(stream, "{line} HTTP/1.1\r\n\r\n").unwrap();
            let answer = io::read_to_string(stream).unwrap();
            assert!(answer.starts_with("HTTP/1.1 403 ") && answer.ends_with(named), "{answer}");
        }
        assert_eq!(proxy.refused(), ["plain.example", "storage.example"]);
    }
}
