//! Replaces `hosting.rs` in a build that has no server. Every attempt to start one is refused.

use std::convert::Infallible;
use std::net::SocketAddr;

use anyhow::bail;
use sortie_netclient::Fingerprint;

use super::{
    BanEffect, BannedAddress, CANNOT_HOST, Guest, HostCommand, HostOptions, Invitation, MapImport,
    PlayerProfile, ReloadOutcome, SoloOptions,
};
use crate::settings::DataDir;

/// This type has no values, since no server can be started.
pub(super) enum EmbeddedServer {}

impl EmbeddedServer {
    pub(super) fn start_solo(
        _: SoloOptions,
        _: &PlayerProfile,
        _: u64,
        _: &DataDir,
        _: &MapImport,
    ) -> anyhow::Result<Self> {
        bail!(CANNOT_HOST)
    }

    pub(super) fn start_hosted(
        _: &HostOptions,
        _: &PlayerProfile,
        _: u64,
        _: &DataDir,
    ) -> anyhow::Result<Self> {
        bail!(CANNOT_HOST)
    }

    pub(super) fn console(&self) -> Option<ServerConsole> {
        match *self {}
    }

    pub(super) fn invitation(&self) -> Invitation {
        match *self {}
    }

    pub(super) fn local_address(&self) -> SocketAddr {
        match *self {}
    }

    pub(super) fn plays_folder_of_maps(&self) -> bool {
        match *self {}
    }

    pub(super) fn apply_map_reload(&self) -> Option<ReloadOutcome> {
        match *self {}
    }

    pub(super) fn set_paused(&self, _: bool) {
        match *self {}
    }
}

/// This type has no values either. Its private field hides that, or the code that uses it would draw warnings.
#[derive(Clone)]
pub(crate) struct ServerConsole(Infallible);

impl ServerConsole {
    pub(super) fn run(&self, _: HostCommand, _: String) -> Result<String, String> {
        match self.0 {}
    }

    pub(crate) fn guests(&self) -> Vec<Guest> {
        match self.0 {}
    }

    pub(crate) fn ban_effect(&self, _: u64) -> BanEffect {
        match self.0 {}
    }

    pub(crate) fn bans(&self) -> Vec<BannedAddress> {
        match self.0 {}
    }
}

/// Only the server's crate knows where servers store their certificates, so this build treats the user's own
/// servers like any other.
pub(super) fn own_certificates(_: &DataDir) -> Vec<Fingerprint> {
    Vec::new()
}
