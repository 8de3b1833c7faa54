//! The settings of spectators, each held to its range.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sortie_server::SpectatorSettings;

use super::Layers;

pub(super) type MaxSpectators = UpTo<{ SpectatorSettings::MAX_SPECTATORS }>;
pub(super) type DelaySeconds = UpTo<{ SpectatorSettings::MAX_DELAY.as_secs() as u32 }>;

/// A whole number from 0 to `MAX`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct UpTo<const MAX: u32>(u32);

impl<const MAX: u32> TryFrom<i64> for UpTo<MAX> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let number = u32::try_from(number).ok().filter(|&number| number <= MAX);
        number.map(Self).ok_or_else(|| format!("it must be a whole number from 0 to {MAX}"))
    }
}

impl<const MAX: u32> std::str::FromStr for UpTo<MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim().parse::<i64>().unwrap_or(-1).try_into()
    }
}

impl Layers {
    pub(super) fn spectators(&self) -> SpectatorSettings {
        let defaults = SpectatorSettings::default();
        let delay = self.get(|it| &it.spectator_delay_seconds);
        SpectatorSettings {
            max_spectators: self.get(|it| &it.max_spectators).map_or(defaults.max_spectators, |it| it.0),
            delay: delay.map_or(defaults.delay, |seconds| Duration::from_secs(seconds.0.into())),
        }
    }
}
