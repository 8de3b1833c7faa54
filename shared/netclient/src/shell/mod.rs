//! The parts that do I/O: the join over HTTPS, known servers, downloads, the UDP socket and its thread.

mod address;
mod cache;
mod client_thread;
mod download;
mod files;
mod join;
mod known_servers;
mod lan;
mod udp_client;
mod verifier;

pub use address::{Address, AddressError};
pub use client_thread::ClientThread;
pub use files::{DownloadProgress, FileFetcher};
pub use join::{CertificateChange, Contact, DialError, Dialler};
pub use lan::LanBrowser;
pub use udp_client::UdpClient;
