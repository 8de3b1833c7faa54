//! The parts that do I/O on the desktop: the join over HTTPS, known servers, downloads, feeds, the UDP socket and its thread.

mod cache;
mod client_thread;
mod download;
mod feed;
mod files;
mod join;
mod known_servers;
mod lan;
mod udp_client;
mod verifier;

pub use client_thread::ClientThread;
pub use files::FileFetcher;
pub use join::{Contact, Dialler};
pub use lan::LanBrowser;
pub use udp_client::UdpClient;
