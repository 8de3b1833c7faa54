//! Tests of clips: who is sent a kill cam or a best moment, what each holds, and which a client refuses.

mod best_moment;
mod crowd;
mod hostile;
mod kill_cam;
mod scripted;
mod secrets;

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use sortie_core::{PlayerId, Recorded, Tick};
use sortie_netclient::{StreamItem, Viewer};
use sortie_protocol::{EncodedClip, Phase, ServerMessage};
use sortie_replay::{Part, PartReader, Replay};
use sortie_tests::{Peer, Sim};

/// A frame of a renderer. It does not divide a tick.
const FRAME: Duration = Duration::from_millis(7);

/// The clips that reach one client, as a modified one would read them.
struct Inbox(Receiver<EncodedClip>);

impl Inbox {
    fn of(sim: &mut Sim, peer: Peer) -> Self {
        let (sender, receiver) = mpsc::channel();
        sim[peer].record(move |_, item| {
            if let StreamItem::Message(ServerMessage::Clip(clip)) = item {
                _ = sender.send(clip);
            }
        });
        Self(receiver)
    }

    fn take(&self) -> Vec<EncodedClip> {
        self.0.try_iter().collect()
    }
}

/// All of a replay as one part, with its first keyframe.
fn unpack<G: Recorded>(bytes: &[u8]) -> Part<G> {
    let mut replay = Replay::from_bytes(bytes.to_vec()).unwrap();
    let reader = PartReader::<G>::new(&replay.header().schema);
    let mut place = replay.start_for(Tick(0)).unwrap();
    let mut whole = Part { keyframe: None, frames: Vec::new() };
    while let Some(raw) = replay.next_part(&mut place).unwrap() {
        let part = reader.read(raw).unwrap();
        whole.keyframe = whole.keyframe.or(part.keyframe);
        whole.frames.extend(part.frames);
    }
    whole
}

/// The ticks of a clip's first and last frames.
fn span(viewer: &Viewer) -> [u32; 2] {
    [viewer.replay().first_tick(), viewer.replay().last_tick()].map(|tick| tick.unwrap().0)
}

/// Plays a clip to its end, and returns its effects.
fn play<G: Recorded>(viewer: &mut Viewer) -> Vec<(Tick, G::Effect)> {
    let mut effects = Vec::new();
    while !viewer.is_at_end() {
        viewer.advance(FRAME).unwrap();
        assert!(viewer.view::<G>().is_some());
        effects.extend(viewer.take_effects::<G>());
    }
    effects
}

fn seat(sim: &Sim, peer: Peer) -> PlayerId {
    sim[peer].room().me
}

/// The tick of the game's last step, while it is in play.
fn game_tick(sim: &Sim) -> Option<Tick> {
    let room = sim.inspect();
    room.phase.game_tick_at(room.now)
}

fn is_over(sim: &Sim) -> bool {
    matches!(sim.inspect().phase, Phase::Results { .. })
}
