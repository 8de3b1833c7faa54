//! Describes a client for a test to join to a server.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use sortie_core::Loaded;
use sortie_netclient::{Faults, Games};
use sortie_protocol::{JoinRequest, VERSION};

use crate::UdpPath;

/// Who joins, where, and over what sort of link.
#[derive(Clone)]
pub struct Guest {
    /// The client's join request.
    pub request: JoinRequest,
    /// The address that it joins from.
    pub address: IpAddr,
    /// The latency, jitter and loss of its link.
    pub faults: Faults,
    /// With this, a simulated guest is a browser, and plays through a tunnel.
    pub browser: Option<UdpPath>,
    /// The share by which its clock runs fast.
    pub drift: f64,
    /// The games that it knows.
    pub games: Games,
    /// Whether it comes back to its seat after losing the connection.
    pub resumes: bool,
    /// Whether a bot plays its seat.
    pub has_autopilot: bool,
    /// Whether it reports itself ready as soon as each round is set up.
    pub loads_at_once: bool,
    /// A simulated guest supplies this at once to any round that requires a file.
    pub cached_file: Option<Loaded>,
}

impl Guest {
    /// A person on a perfect link, who does only what the test makes them do.
    pub fn person(name: &str) -> Self {
        Self {
            request: JoinRequest { version: VERSION, name: name.into(), ..JoinRequest::default() },
            address: Ipv4Addr::LOCALHOST.into(),
            faults: Faults::default(),
            browser: None,
            drift: 0.0,
            games: sortie_games::games(),
            resumes: false,
            has_autopilot: false,
            loads_at_once: true,
            cached_file: None,
        }
    }

    /// A client like those of the `bots` subcommand.
    pub fn bot() -> Self {
        let mut guest = Self::person("").on_autopilot();
        guest.request.bot = true;
        guest
    }

    /// Puts a bot at the controls.
    pub fn on_autopilot(self) -> Self {
        Self { has_autopilot: true, ..self }
    }

    /// Makes the client reconnect by itself, as the game does.
    pub fn resuming(self) -> Self {
        Self { resumes: true, ..self }
    }

    /// Asks for a room by name.
    pub fn room(mut self, room: &str) -> Self {
        self.request.room = Some(room.into());
        self
    }

    /// Sets the link's round-trip time.
    pub fn round_trip_ms(mut self, milliseconds: u64) -> Self {
        self.faults.latency = Duration::from_millis(milliseconds);
        self
    }

    /// Sets the link's latency, jitter and loss.
    pub fn over(self, faults: Faults) -> Self {
        Self { faults, ..self }
    }
}
