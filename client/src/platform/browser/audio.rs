//! Plays a mixer through Web Audio, from the first click or key on.
//!
//! Mixing shares one thread with drawing. Rodio's own output keeps a fixed 90 ms ready, and after a slower frame plays
//! all that it missed at once. This one skips what it missed, and keeps more ready while frames are slow.

use std::cell::RefCell;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use bevy::platform::time::Instant;
use gloo_timers::callback::Interval;
use rodio::mixer::{Mixer, MixerSource};
use wasm_bindgen::JsValue;
use web_sys::{AudioContext, AudioContextState};

use super::dom;

const CHANNELS: NonZero<u16> = NonZero::new(2).expect("it is not zero");
const CHUNK_FRAMES: usize = 1024;
const REFILL_INTERVAL_MS: u32 = 10;
/// One refill mixes for no longer than this, so that a machine that cannot keep up loses sound and not frames.
const MAX_MIXING_TIME: Duration = Duration::from_millis(10);
/// How much sound is kept ready, which is also how late a new sound begins.
const MIN_LEAD_S: f64 = 0.05;
const MAX_LEAD_S: f64 = 0.2;
/// The lead grows by this factor at each gap in the sound, and shrinks by the next for each chunk that is mixed.
const LEAD_GROWTH: f64 = 1.3;
const LEAD_DECAY: f64 = 0.999;

/// Sends a mixer to `changes` whenever sound can be heard, and `None` when it no longer can, as in a hidden tab.
pub(crate) fn keep_audio_open(changes: Sender<Option<Mixer>>) {
    let output = Rc::new(RefCell::new(Output { context: None, stream: None, changes }));
    // A click on the page's front counts, even if it came before the game had loaded.
    if dom::user_activation("hasBeenActive") == Some(true) {
        output.borrow_mut().wake();
    }
    // Safari lets sound start only within a gesture's own event.
    for name in ["pointerup", "touchend", "click", "keydown"] {
        let output = output.clone();
        dom::listen(&dom::window(), name, move |_| _ = output.try_borrow_mut().map(|mut it| it.wake()));
    }
    Interval::new(REFILL_INTERVAL_MS, move || _ = output.try_borrow_mut().map(|mut it| it.refill())).forget();
}

struct Output {
    context: Option<AudioContext>,
    stream: Option<Stream>,
    changes: Sender<Option<Mixer>>,
}

struct Stream {
    source: MixerSource,
    /// The frame, on the context's clock, at which the next chunk begins. It is whole, or the joins would click.
    next_frame: f64,
    lead_s: f64,
}

impl Output {
    fn wake(&mut self) {
        if self.context.is_none() && dom::user_activation("hasBeenActive") != Some(false) {
            self.context = AudioContext::new().ok();
        }
        if let Some(context) = self.context.as_ref().filter(|it| it.state() != AudioContextState::Running) {
            dom::request(context, "resume");
        }
    }

    fn refill(&mut self) {
        let Some(context) = &self.context else { return };
        let is_running = context.state() == AudioContextState::Running;
        if !is_running || dom::document().hidden() || super::window::has_failed() {
            if self.stream.take().is_some() {
                _ = self.changes.send(None);
            }
            return;
        }
        let Some(sample_rate) = NonZero::new(context.sample_rate() as u32) else { return };
        let stream = self.stream.get_or_insert_with(|| {
            let (mixer, source) = rodio::mixer::mixer(CHANNELS, sample_rate);
            _ = self.changes.send(Some(mixer));
            Stream { source, next_frame: 0.0, lead_s: MIN_LEAD_S }
        });
        // A chunk that cannot be scheduled is a gap in the sound, and nothing worse.
        _ = stream.refill(context);
    }
}

impl Stream {
    fn refill(&mut self, context: &AudioContext) -> Result<(), JsValue> {
        let start = Instant::now();
        let rate = f64::from(context.sample_rate());
        let now_s = context.current_time();
        if self.next_frame < now_s * rate {
            self.next_frame = (now_s * rate).ceil() + CHUNK_FRAMES as f64;
            self.lead_s = MAX_LEAD_S.min(self.lead_s * LEAD_GROWTH);
        }
        while self.next_frame < (now_s + self.lead_s) * rate && start.elapsed() < MAX_MIXING_TIME {
            self.schedule_chunk(context, self.next_frame / rate)?;
            self.next_frame += CHUNK_FRAMES as f64;
            self.lead_s = MIN_LEAD_S.max(self.lead_s * LEAD_DECAY);
        }
        Ok(())
    }

    fn schedule_chunk(&mut self, context: &AudioContext, start_s: f64) -> Result<(), JsValue> {
        let mut left = [0.0; CHUNK_FRAMES];
        let mut right = [0.0; CHUNK_FRAMES];
        for (left, right) in left.iter_mut().zip(&mut right) {
            *left = self.source.next().unwrap_or_default();
            *right = self.source.next().unwrap_or_default();
        }
        if left.iter().chain(&right).all(|&sample| sample == 0.0) {
            return Ok(());
        }
        let buffer =
            context.create_buffer(CHANNELS.get().into(), CHUNK_FRAMES as u32, context.sample_rate())?;
        buffer.copy_to_channel(&left, 0)?;
        buffer.copy_to_channel(&right, 1)?;
        let node = context.create_buffer_source()?;
        node.set_buffer(Some(&buffer));
        node.connect_with_audio_node(&context.destination())?;
        node.start_with_when(start_s)
    }
}
