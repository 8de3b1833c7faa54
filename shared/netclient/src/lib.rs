//! A client with no window: joining, clock sync, prediction and interpolation.
//!
//! [`Client`] is the core. It takes datagrams and the time and gives back datagrams, so whole matches
//! run in tests on a virtual clock. Only the `shell` module touches sockets, files, threads or the real
//! clock. Nothing here knows a game: the caller lists them in [`Games`].

mod client;
mod clock;
mod connection;
mod faults;
mod fingerprint;
mod lobby;
mod round;
mod search;
mod shell;
mod stats;

pub use client::Client;
pub use connection::{Ended, Ticket};
pub use faults::{Faults, Pipe};
pub use fingerprint::{Fingerprint, FingerprintError};
pub use lobby::{Notice, RoomState, RoundInfo};
pub use round::{Games, View, Wanted};
pub use search::Found;
pub use shell::{
    Address, AddressError, CertificateChange, Contact, DialError, Dialler, Files, Lan, Online, Remote,
    Transfer,
};
pub use stats::{StatCounts, Stats};
