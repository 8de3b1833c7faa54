//! How flight is recorded and watched.

use sortie_core::{EntityId, Highlight, HighlightKind, PlayerId, Recorded};

use crate::{Effect, EffectKind, Flight, Pilot, Plane};

impl Recorded for Flight {
    type Aim = ();

    fn highlight(effect: &Effect) -> Option<Highlight> {
        let kind = match effect.kind {
            EffectKind::Bonus => HighlightKind::Bonus,
            EffectKind::Out => HighlightKind::Death,
            EffectKind::Star | EffectKind::Bomb | EffectKind::Miss => return None,
        };
        Some(Highlight { kind, player: effect.player, other: None })
    }

    fn watcher_sees(seat: PlayerId, id: EntityId, _: &Plane) -> bool {
        id.index != u16::from(seat.0)
    }

    fn is_in_play(own: &Pilot) -> bool {
        own.has_lives()
    }

    const HAS_CLIPS: bool = true;

    fn entity_distance_m(own: &Pilot, _: &[PlayerId], _: EntityId, plane: &Plane) -> f32 {
        (plane.height_m() - own.height_m()).abs()
    }
}
