//! Datagrams: which room each is for, netcode's encryption and connections, and answers to server browsers.

mod datagrams;
mod gateway;
mod netcode_header;
mod queries;
mod router;
mod tokens;
mod transport;

pub(crate) use datagrams::Datagrams;
pub(crate) use gateway::{ClientId, Gateway, Incoming, Outgoing};
pub(crate) use netcode_header::TokenNonce;
pub(crate) use queries::QueryResponder;
pub(crate) use router::Router;
pub(crate) use tokens::{TOKEN_LIFETIME_S, TokenIssuer};
pub use transport::TransportKind;
pub(crate) use transport::{tunnel_address, tunnel_client};
