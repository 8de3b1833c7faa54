//! Opens a clip that a server has sent. The server may be hostile, so all of it is read before any of it is shown.

use sortie_core::{FileId, Highlight, Loaded, PlayerId};
use sortie_protocol::{ClipKind, EncodedClip, MAX_CLIP_ENTITIES, MAX_CLIP_TICKS};
use sortie_replay::{RawFrame, Replay};

use super::Viewer;
use crate::Games;

/// A few seconds of the current round, to be shown in place of it.
pub struct Clip {
    /// Why it is shown.
    pub kind: ClipKind,
    /// A viewer at its start, which is open and follows the highlight's player. It has no other seat.
    pub viewer: Viewer,
    /// What happens in it.
    pub highlight: Highlight,
}

impl Clip {
    /// Opens a clip of a round of that game, with the file that the round has loaded, if any. There is none if the clip
    /// is damaged, is over a limit, or is of another game or file.
    pub(crate) fn open(
        encoded: EncodedClip,
        games: &Games,
        game: &str,
        file: Option<&(FileId, Loaded)>,
    ) -> Option<Self> {
        let highlight = encoded.highlight();
        let mut replay = Replay::from_bytes(encoded.replay).ok()?;
        if replay.header().game != game || !is_within_limits(&mut replay, highlight.player) {
            return None;
        }
        let mut viewer = Viewer::new(replay, games).ok()?;
        if let Some(required) = viewer.required_file() {
            let (_, loaded) = file.filter(|(id, _)| *id == required.id)?;
            viewer.supply_file(loaded.clone()).ok()?;
        }
        Some(Self { kind: encoded.kind, viewer, highlight })
    }
}

/// Whether a replay is short, has one keyframe, and has only that seat and a few entities in each frame. Playing such a
/// replay cannot fail once it has opened.
fn is_within_limits(replay: &mut Replay, seat: PlayerId) -> bool {
    let Some((first, last)) = replay.first_tick().zip(replay.last_tick()) else { return false };
    let Some(mut place) = replay.start_for(first) else { return false };
    if last.since(first) > MAX_CLIP_TICKS || replay.keyframe_at(last) != Some(place) {
        return false;
    }
    let is_allowed = |frame: &RawFrame| {
        frame.entities.ids.len() <= MAX_CLIP_ENTITIES
            && frame.seats.ids.iter().map(|id| id.index).eq([u16::from(seat.0)])
    };
    loop {
        match replay.next_part(&mut place) {
            Ok(Some(part)) if part.frames.iter().all(is_allowed) => {}
            Ok(None) => return true,
            Ok(Some(_)) | Err(_) => return false,
        }
    }
}
