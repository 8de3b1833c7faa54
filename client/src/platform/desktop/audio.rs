//! Keeps an audio device open. Bevy opens a device only at start-up, so its sound would stop for good when
//! that device was unplugged.

use std::sync::mpsc::{self, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, Device, StreamError};
use rodio::mixer::Mixer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

/// How often to look for a device while there is none, and for a new default device while there is one.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Starts the thread that opens devices, since opening one can block.
pub(crate) fn keep_audio_open(changes: Sender<Option<Mixer>>) {
    thread::spawn(move || keep_device_open(&changes));
}

/// Opens a device, waits until it fails or the default changes, and repeats. Sends each new mixer, or `None`,
/// to `changes`, and returns once the receiver is dropped.
fn keep_device_open(changes: &Sender<Option<Mixer>>) {
    // Other devices are tried only if the default has never worked, because a sound server that is restarting
    // needs its hardware to be free. Listing devices is slow and noisy, so it stops once none is found.
    let mut may_use_any = true;
    let mut has_warned = false;
    loop {
        // ALSA would print a dozen lines at each failed try.
        #[cfg(target_os = "linux")]
        let _alsa_messages = alsa::Output::local_error_handler();

        let (failed, failures) = mpsc::sync_channel(1);
        let default_id = default_device_id();
        let mut sink = cpal::default_host().default_output_device().and_then(|device| open(device, &failed));
        let is_fallback = sink.is_none();
        if is_fallback && may_use_any {
            sink = open_any(&failed);
            may_use_any = sink.is_some();
        } else {
            may_use_any = false;
        }
        if let Some(sink) = sink {
            _ = changes.send(Some(sink.mixer().clone()));
            while failures.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
                && default_device_id() == default_id
                && !(is_fallback && is_default_usable())
            {}
        } else if !std::mem::replace(&mut has_warned, true) {
            warn!("No audio device was found. Sound will begin when there is one.");
        }
        if changes.send(None).is_err() {
            return;
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn default_device_id() -> Option<cpal::DeviceId> {
    cpal::default_host().default_output_device()?.id().ok()
}

/// On Linux the default device always has the same id, so only opening it shows that it has come back.
fn is_default_usable() -> bool {
    let (ignored_failures, _) = mpsc::sync_channel(1);
    cpal::default_host().default_output_device().and_then(|device| open(device, &ignored_failures)).is_some()
}

fn open_any(failed: &SyncSender<()>) -> Option<MixerDeviceSink> {
    let is_real =
        |device: &Device| device.description().is_ok_and(|it| it.driver().is_some_and(|it| it != "null"));
    cpal::default_host().output_devices().ok()?.filter(is_real).find_map(|device| open(device, failed))
}

fn open(device: Device, failed: &SyncSender<()>) -> Option<MixerDeviceSink> {
    let failed = failed.clone();
    let report = move |error: StreamError| {
        // A stream recovers from an underrun by itself.
        if !matches!(error, StreamError::BufferUnderrun) {
            _ = failed.try_send(());
        }
    };
    let builder = DeviceSinkBuilder::from_device(device).ok()?.with_error_callback(report);
    let mut sink = builder.open_sink_or_fallback().ok()?;
    sink.log_on_drop(false);
    Some(sink)
}
