//! Replaces `hosting.rs` in a build that has no server. Every attempt to start one is refused.

use std::net::SocketAddr;

use anyhow::bail;
use sortie_games::ModeName;
use sortie_netclient::Fingerprint;
use sortie_shooter::Difficulty;

use super::{CANNOT_HOST, HostOptions};
use crate::settings::DataDir;

/// This type has no values, since no server can be started.
pub(super) enum EmbeddedServer {}

impl EmbeddedServer {
    pub(super) fn start_solo(_: ModeName, _: Option<&str>, _: Difficulty, _: u64) -> anyhow::Result<Self> {
        bail!(CANNOT_HOST)
    }

    pub(super) fn start_hosted(_: &HostOptions, _: &str, _: u64, _: &DataDir) -> anyhow::Result<Self> {
        bail!(CANNOT_HOST)
    }

    pub(super) fn local_address(&self) -> SocketAddr {
        match *self {}
    }

    pub(super) fn set_paused(&self, _: bool) {
        match *self {}
    }
}

/// Only the server's crate knows where servers store their certificates, so this build treats the user's own
/// servers like any other.
pub(super) fn own_certificates(_: &DataDir) -> Vec<Fingerprint> {
    Vec::new()
}
