//! The parts that do I/O in a browser: the tunnel to the server that served the page, and requests for its files.
//!
//! Every URL is relative to the page, so the game also works under a path of a reverse proxy.

mod channel;
mod client;
mod feed;
mod files;
mod http;
mod timeout;
mod tunnel;

use std::net::{Ipv4Addr, SocketAddr};

pub use client::BrowserClient;
pub use feed::{fetch_replay, spectate};
pub use http::{fetch_bytes, fetch_info};
use wasm_bindgen::{JsCast, JsValue};

use crate::{Address, DialError};

/// Stands in where an address is needed and a browser has none to give.
const NO_ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

/// The server that served this page.
pub fn page_address() -> Address {
    let origin = window().location().origin().unwrap_or_default();
    origin.parse().unwrap_or_else(|_| NO_ADDRESS.into())
}

fn window() -> web_sys::Window {
    web_sys::window().expect("the game runs in a page, and not in a worker")
}

fn unreachable(cause: impl Into<String>) -> DialError {
    DialError::Unreachable { address: page_address(), cause: cause.into() }
}

/// The message of something that JavaScript has thrown.
fn describe(error: JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| "an unknown error".into(), |error| error.message().into())
}
