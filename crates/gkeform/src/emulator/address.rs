//! Where an emulator listens, as the command line spells it.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8480";

/// Reads a port, an address with a port, or the URL that an emulator prints.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim_start_matches("http://").trim_end_matches('/');
    if let Ok(port) = text.trim_start_matches(':').parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    // Browsers take these names for this machine, but the system's resolver may not know them.
    if let Some((_, port)) = text.split_once(".localhost:")
        && let Ok(port) = port.parse::<u16>()
    {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    // `localhost` may resolve to both families. IPv4 is chosen because not every client tries both.
    let addresses = text.to_socket_addrs().unwrap_or_default();
    match addresses.min_by_key(SocketAddr::is_ipv6) {
        Some(address) => Ok(address),
        None => Err(format!("use a port, or an address such as {DEFAULT_ADDRESS}")),
    }
}
