//! The parts that touch the world: HTTPS, known servers, downloads, the UDP socket and its thread.

mod address;
mod cache;
mod dial;
mod download;
mod files;
mod known_servers;
mod lan;
mod online;
mod remote;
mod verifier;

pub use address::{Address, AddressError};
pub use dial::{CertificateChange, Contact, DialError, Dialler};
pub use files::{Files, Transfer};
pub use lan::Lan;
pub use online::Online;
pub use remote::Remote;
