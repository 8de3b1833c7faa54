//! Follows the platform's audio device, which may come and go.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use bevy::prelude::*;
use rodio::mixer::Mixer;

use crate::platform;

/// The current audio device.
#[derive(Resource)]
pub(super) struct AudioOutput {
    /// The device's mixer, or `None` while there is no device.
    pub(super) mixer: Option<Mixer>,
    changes: Mutex<Receiver<Option<Mixer>>>,
}

impl AudioOutput {
    pub(super) fn start() -> Self {
        let (sender, changes) = mpsc::channel();
        platform::keep_audio_open(sender);
        Self::from_receiver(changes)
    }

    pub(super) fn from_receiver(changes: Receiver<Option<Mixer>>) -> Self {
        Self { mixer: None, changes: Mutex::new(changes) }
    }

    /// Switches to the latest device. Returns true if the device changed, which ends all that was playing.
    pub(super) fn poll_device(&mut self) -> bool {
        let latest = self.changes.get_mut().ok().and_then(|changes| changes.try_iter().last());
        let Some(mixer) = latest else { return false };
        self.mixer = mixer;
        true
    }
}
