//! Chooses the clips that each actor plays.

use bevy::prelude::*;
use sortie_shooter::{Effect, Fighter, Stance};

use super::knockback::Knockback;
use super::posture::Posture;
use crate::animation::{AnimationParameters, Animator, ClipSet, Trigger};
use crate::shooter::actors::{Actor, ActorChange, ActorChanged};
use crate::shooter::due_effects::DueEffect;

/// Guards have only these clips.
pub(super) static STANDING: ClipSet = ClipSet {
    idles: &["idle", "idle_look", "idle_shift"],
    gaits: &[
        ("walk", vec2(0.0, 2.0)),
        ("run", vec2(0.0, 5.0)),
        ("run_back", vec2(0.0, -4.0)),
        ("strafe_left", vec2(-5.0, 0.0)),
        ("strafe_right", vec2(5.0, 0.0)),
    ],
    airborne: Some("jump"),
    upper_body: Some("spine"),
};
static SPRINTING: ClipSet = ClipSet { gaits: &[("sprint", vec2(0.0, 7.25))], ..STANDING };
static CROUCHING: ClipSet = ClipSet {
    idles: &["crouch_idle"],
    gaits: &[
        ("crouch_walk", vec2(0.0, 2.5)),
        ("crouch_back", vec2(0.0, -2.5)),
        ("crouch_left", vec2(-2.5, 0.0)),
        ("crouch_right", vec2(2.5, 0.0)),
    ],
    airborne: None,
    ..STANDING
};
static SLIDING: ClipSet = ClipSet { idles: &["slide"], gaits: &[], airborne: None, ..STANDING };
static FLYING: ClipSet = ClipSet { idles: &["launched"], ..SLIDING };

/// Each upper-body clip, as it is played upright, in a crouch and in a slide.
type Overlay = [&'static str; 3];
const FIRE: Overlay = ["fire", "crouch_fire", "slide_fire"];
const RELOAD: Overlay = ["reload", "crouch_reload", "slide_reload"];
const FLINCH: Overlay = ["flinch", "crouch_flinch", "slide_flinch"];
const STRIKE: Overlay = ["strike", "crouch_strike", "slide_strike"];
const COOK: Overlay = ["cook", "crouch_cook", "slide_cook"];
const THROW: Overlay = ["throw", "crouch_throw", "slide_throw"];
const OVERLAYS: [Overlay; 6] = [FIRE, RELOAD, FLINCH, STRIKE, COOK, THROW];

/// A flinch does not interrupt what the hands are doing in these stances.
const BUSY_HANDS: Stance = Stance::RELOADING.union(Stance::STRIKING).union(Stance::THROWING);

/// What an actor's legs are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Locomotion {
    Standing,
    Sprinting,
    Crouching,
    Sliding,
    Flying,
}

impl Locomotion {
    fn of(actor: &Actor, is_thrown: bool) -> Self {
        let stance = actor.stance();
        // The clip changes as soon as the height does, so that its cross-fade keeps pace with the hitbox.
        let share = actor.crouch_share();
        if !actor.kind().is_player() {
            Self::Standing
        } else if stance.contains(Stance::SLIDING) {
            Self::Sliding
        } else if stance.contains(Stance::LAUNCHED) || (is_thrown && actor.is_airborne) {
            Self::Flying
        } else if share == 1.0 || (share > 0.0 && !actor.is_rising) {
            Self::Crouching
        } else if stance.contains(Stance::SPRINTING) {
            Self::Sprinting
        } else {
            Self::Standing
        }
    }

    fn clip_set(self) -> &'static ClipSet {
        match self {
            Self::Standing => &STANDING,
            Self::Sprinting => &SPRINTING,
            Self::Crouching => &CROUCHING,
            Self::Sliding => &SLIDING,
            Self::Flying => &FLYING,
        }
    }

    fn clip(self, [upright, crouching, sliding]: Overlay) -> &'static str {
        match self {
            Self::Standing | Self::Sprinting | Self::Flying => upright,
            Self::Crouching => crouching,
            Self::Sliding => sliding,
        }
    }
}

pub(super) fn choose_clips(
    mut changes: MessageReader<ActorChanged>,
    mut effects: MessageReader<DueEffect>,
    mut actors: Query<(&Actor, &Knockback, &Posture, &mut Animator)>,
) {
    let shot_by = |due: &DueEffect| if let Effect::Shot(shot) = due.effect { Some(shot.by) } else { None };
    let shooters: Vec<Fighter> = effects.read().filter_map(shot_by).collect();
    for (actor, knockback, posture, mut animator) in &mut actors {
        let locomotion = Locomotion::of(actor, knockback.is_thrown);
        let velocity = actor.facing().inverse() * actor.velocity;
        let fall = if actor.crouch_share() > 0.5 { "crouch_die" } else { "die" };
        animator.set_clip_set(locomotion.clip_set());
        animator.parameters = AnimationParameters {
            velocity: vec2(if posture.is_mirrored() { -velocity.x } else { velocity.x }, -velocity.z),
            is_airborne: actor.is_airborne && !actor.stance().contains(Stance::MANTLING),
            // The hitbox of the dead stands up again, so the fall that has begun is kept.
            ending: (!actor.is_alive()).then(|| animator.parameters.ending.unwrap_or(fall)),
            held_overlay: actor.stance().contains(Stance::COOKING).then(|| locomotion.clip(COOK)),
        };
        let playing = animator.overlay().and_then(|clip| OVERLAYS.into_iter().find(|it| it.contains(&clip)));
        if let Some(overlay) = playing {
            animator.replace_overlay(locomotion.clip(overlay));
        }
        if shooters.contains(&actor.who) {
            animator.trigger(Trigger::Overlay(locomotion.clip(FIRE)));
        }
    }
    for changed in changes.read() {
        let Ok((actor, knockback, _, mut animator)) = actors.get_mut(changed.entity) else { continue };
        let overlay = |overlay| Trigger::Overlay(Locomotion::of(actor, knockback.is_thrown).clip(overlay));
        animator.trigger(match changed.change {
            ActorChange::BeganMantle => Trigger::Act("mantle"),
            ActorChange::BeganReload => overlay(RELOAD),
            ActorChange::BeganStrike => overlay(STRIKE),
            ActorChange::Threw => overlay(THROW),
            ActorChange::Flinched if !actor.stance().intersects(BUSY_HANDS) => overlay(FLINCH),
            _ => continue,
        });
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Record;
    use sortie_shooter::{Body, EntityKind, GuardKind, Height};

    use super::*;

    #[test]
    fn the_trooper_has_every_clip_that_can_be_chosen() {
        let file = String::from_utf8_lossy(include_bytes!("../../../../assets/models/trooper.glb"));
        let mut clips = [OVERLAYS.concat(), vec!["mantle", "die", "crouch_die"]].concat();
        for set in [&STANDING, &SPRINTING, &CROUCHING, &SLIDING, &FLYING] {
            clips.extend(set.idles.iter().chain(set.gaits.iter().map(|(clip, _)| clip)).chain(&set.airborne));
        }
        for clip in clips {
            assert!(file.contains(&format!("\"name\":\"{clip}\"")), "{clip}");
        }
    }

    #[test]
    fn a_crouch_begins_and_ends_with_the_first_change_of_height() {
        let mut actor = Actor::enemy(0.0, default());
        let seen = [10, 40, 40, 75, 75, 65, 65, 0].map(|lowered_cm| {
            let height = Height::load(&mut [lowered_cm].into_iter());
            actor = Actor::enemy(0.0, Body { height, ..default() }).after(&actor);
            Locomotion::of(&actor, false) == Locomotion::Crouching
        });
        assert_eq!(seen, [true, true, true, true, true, false, false, false]);
    }

    #[test]
    fn a_blast_makes_a_trooper_fly_but_not_a_guard_who_has_no_such_clip() {
        let thrown = |kind| {
            Locomotion::of(&Actor::enemy(0.0, Body { kind, stance: Stance::AIRBORNE, ..default() }), true)
        };
        let kinds = [EntityKind::default(), EntityKind::Guard(0, GuardKind::Heavy)];
        assert_eq!(kinds.map(thrown), [Locomotion::Flying, Locomotion::Standing]);
    }
}
