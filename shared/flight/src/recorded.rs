//! How flight is recorded and watched.

use serde::{Deserialize, Serialize};
use sortie_core::{EntityId, Game, Highlight, HighlightKind, PlayerId, Recorded};

use crate::{Effect, EffectKind, Flight, Pilot, Plane, RecordedColumn, Setup};

/// Something that only a recording is told. Players work it out from the seed and their own inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// A column is about to enter the pool.
    Column(RecordedColumn),
    /// An effect of a practice run, which is shown only through its pilot's seat.
    Practised(Effect),
}

impl Recorded for Flight {
    type Aim = ();

    fn recorded_setup(&self) -> Setup {
        Setup { recorded: Some(self.recorded_course.clone()), ..self.setup(PlayerId::default()) }
    }

    /// The course does not come from the tuning, so only the bombs can look different.
    fn adopt_setup(Setup { tuning, .. }: &mut Setup) -> Option<String> {
        let recorded_bombs = (tuning.bombs_per_side, tuning.bomb_spacing_m);
        tuning.bring_into_range();
        (recorded_bombs != (tuning.bombs_per_side, tuning.bomb_spacing_m))
            .then(|| "This release cannot show the bombs as they were in this round.".into())
    }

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
