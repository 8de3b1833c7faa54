//! The harnesses of the end-to-end tests.
//!
//! [`Sim`] runs a server and any number of clients on a virtual clock and a seeded, faulty network, so a
//! seed repeats a failure. [`Served`] and [`Running`] run the real binaries on loopback. Nothing here may
//! depend on Bevy, or reach a host other than this one.

mod arena;
pub mod fuzz;
mod guest;
mod impostor;
mod junk;
mod maps;
mod network;
mod process;
mod recordings;
mod rogue;
mod sim;
mod tab;

pub use arena::Arena;
pub use guest::Guest;
pub use impostor::Impostor;
pub use junk::junk;
pub use maps::{write_floors, write_map};
pub use network::{Island, Neighbour, skip};
pub use process::{Finished, Running, Served, client_command, eventually, server_command};
pub use recordings::Recordings;
pub use rogue::{ELSEWHERE, Rogue, packet};
pub use sim::{ModelledPool, Peer, Sim, SimNetwork, UdpPath};
pub use tab::{Blocked, RecordedStream, Recording, Tab, TabState, TunnelSocket, WatchingTab, connect_from};
