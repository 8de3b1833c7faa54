//! Captions for what guards call out. Only the two that matter most are shown at once.

use bevy::prelude::*;
use sortie_shooter::{Callout, Effect, Fighter};

use crate::round::to_bevy;
use crate::shooter::actors::{ActorChange, ActorChanged};
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::hud::HudSystems;
use crate::shooter::hud::icons::{Icon, Plate, Symbol};
use crate::shooter::hud::points_of_interest::{PointOfInterest, Prominence};
use crate::shooter::hud::sightings::Sightings;
use crate::theme::ORANGE;

const MAX_CAPTIONS: usize = 2;
const SHOWN_S: f32 = 2.2;
/// A guard's head is about this far above its feet, and the caption's marker this far above that.
const HEAD_M: f32 = 1.6;
const ABOVE_HEAD_M: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Callouts>);
    app.add_systems(Update, listen.in_set(HudSystems::Tracking));
}

#[derive(Resource, Default)]
pub(in crate::shooter::hud) struct Callouts(Vec<Caption>);

#[derive(Clone, Copy)]
struct Caption {
    guard: Fighter,
    callout: Callout,
    /// Where the guard's head was when it called, or was last seen since.
    head: Vec3,
    left_s: f32,
}

/// A callout's words, and how much it matters to the player.
fn words_and_urgency(callout: Callout) -> (&'static str, u8) {
    match callout {
        Callout::Grenade => ("“Grenade out!”", 3),
        Callout::Flanking => ("“Flanking!”", 2),
        Callout::Healing => ("“Medic coming!”", 1),
        Callout::FallingBack => ("“Falling back!”", 1),
        Callout::CoveringFire => ("“Covering fire!”", 1),
        Callout::Contact => ("“Contact!”", 0),
        Callout::TakingCover => ("“Taking cover!”", 0),
        Callout::LostThem => ("“Lost them!”", 0),
    }
}

impl Callouts {
    /// Adds a caption, unless those words are shown already or more urgent ones take all the room.
    fn hear(&mut self, guard: Fighter, callout: Callout, head: Vec3) {
        if self.0.iter().any(|caption| caption.callout == callout) {
            return;
        }
        self.0.retain(|caption| caption.guard != guard);
        self.0.push(Caption { guard, callout, head, left_s: SHOWN_S });
        self.0.sort_by_key(|caption| std::cmp::Reverse(words_and_urgency(caption.callout).1));
        self.0.truncate(MAX_CAPTIONS);
    }

    fn advance(&mut self, seconds: f32, visible_head: impl Fn(Fighter) -> Option<Vec3>) {
        for caption in &mut self.0 {
            caption.left_s -= seconds;
            caption.head = visible_head(caption.guard).unwrap_or(caption.head);
        }
        self.0.retain(|caption| caption.left_s > 0.0);
    }

    pub(in crate::shooter::hud) fn points(&self) -> impl Iterator<Item = PointOfInterest> {
        self.0.iter().map(|caption| PointOfInterest {
            place: caption.head + Vec3::Y * ABOVE_HEAD_M,
            icon: Icon(Plate::Diamond, Symbol::Alert),
            colour: ORANGE,
            caption: words_and_urgency(caption.callout).0.into(),
            prominence: Prominence::Speech,
        })
    }
}

fn listen(
    time: Res<Time>,
    sightings: Res<Sightings>,
    mut changes: MessageReader<ActorChanged>,
    mut effects: MessageReader<DueEffect>,
    mut callouts: ResMut<Callouts>,
) {
    callouts.advance(time.delta_secs(), |guard| sightings.of(guard).map(|sighting| sighting.head));
    for due in effects.read() {
        if let Effect::Callout { guard, callout, at } = due.effect {
            callouts.hear(Fighter::Guard(guard), callout, to_bevy(at.get()) + Vec3::Y * HEAD_M);
        }
    }
    for death in changes.read().filter(|changed| changed.change == ActorChange::Died) {
        callouts.0.retain(|caption| caption.guard != death.actor.who);
    }
}

#[cfg(test)]
mod tests {
    use Callout::{Contact, Flanking, Grenade, LostThem, TakingCover};

    use super::*;

    fn after_hearing(said: &[(u16, Callout)]) -> Callouts {
        let mut callouts = Callouts::default();
        for &(guard, callout) in said {
            callouts.hear(Fighter::Guard(guard), callout, Vec3::ZERO);
        }
        callouts
    }

    fn shown(callouts: &Callouts) -> Vec<Callout> {
        callouts.0.iter().map(|caption| caption.callout).collect()
    }

    #[test]
    fn a_chorus_is_one_caption_and_a_grenade_pushes_chatter_out() {
        assert_eq!(shown(&after_hearing(&[(0, Contact), (1, Contact), (2, Contact)])), [Contact]);
        let din = [(0, Contact), (1, TakingCover), (2, Flanking), (3, Grenade), (4, LostThem)];
        assert_eq!(shown(&after_hearing(&din)), [Grenade, Flanking]);
        assert_eq!(shown(&after_hearing(&[(0, Flanking), (0, LostThem)])), [LostThem]);
    }

    #[test]
    fn a_caption_follows_its_guard_only_in_sight_and_then_ends() {
        let mut callouts = after_hearing(&[(0, Flanking)]);
        callouts.advance(0.5, |_| Some(Vec3::X));
        callouts.advance(0.5, |_| None);
        assert_eq!(callouts.0[0].head, Vec3::X);
        callouts.advance(SHOWN_S, |_| None);
        assert_eq!(shown(&callouts), []);
    }
}
