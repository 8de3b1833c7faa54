//! Chooses the clips that each actor plays.

use bevy::prelude::*;
use sortie_shooter::{BossAttack, Effect, Fighter, Stance};

use super::knockback::Knockback;
use super::posture::Posture;
use crate::animation::{AnimationParameters, Animator, ClipSet, Trigger};
use crate::shooter::actors::{Actor, ActorChange, ActorChanged};
use crate::shooter::due_effects::DueEffect;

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
static CRAWLING: ClipSet = ClipSet { idles: &["downed"], gaits: &[("crawl", vec2(0.0, 1.0))], ..SLIDING };
/// The boss, at its usual pace, before each attack, and while its armour is open.
static STALKING: ClipSet =
    ClipSet { idles: &["idle"], gaits: &[("walk", vec2(0.0, 2.0)), ("charge", vec2(0.0, 7.0))], ..SLIDING };
static BEFORE_SLAM: ClipSet = ClipSet { idles: &["wind_up_slam"], ..SLIDING };
static BEFORE_BARRAGE: ClipSet = ClipSet { idles: &["wind_up_barrage"], ..SLIDING };
static BEFORE_CHARGE: ClipSet =
    ClipSet { idles: &["wind_up_charge"], gaits: &[("charge", vec2(0.0, 7.0))], ..SLIDING };
static REELING: ClipSet = ClipSet { idles: &["reel"], ..STALKING };

/// The length of the clip `go_down`.
const GO_DOWN_S: f32 = 0.5;

/// Each upper-body clip, as it is played upright, in a crouch and in a slide.
type Overlay = [&'static str; 3];
const FIRE: Overlay = ["fire", "crouch_fire", "slide_fire"];
const RELOAD: Overlay = ["reload", "crouch_reload", "slide_reload"];
const FLINCH: Overlay = ["flinch", "crouch_flinch", "slide_flinch"];
const STRIKE: Overlay = ["strike", "crouch_strike", "slide_strike"];
const COOK: Overlay = ["cook", "crouch_cook", "slide_cook"];
const THROW: Overlay = ["throw", "crouch_throw", "slide_throw"];
const HEAL: Overlay = ["heal", "crouch_heal", "slide_heal"];
const OVERLAYS: [Overlay; 7] = [FIRE, RELOAD, FLINCH, STRIKE, COOK, THROW, HEAL];

/// A flinch does not interrupt what the hands are doing in these stances.
const BUSY_HANDS: Stance =
    Stance::RELOADING.union(Stance::STRIKING).union(Stance::THROWING).union(Stance::HEALING);

/// What an actor's legs are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Locomotion {
    Standing,
    Sprinting,
    Crouching,
    Sliding,
    Flying,
    Crawling,
}

impl Locomotion {
    fn of(actor: &Actor, is_thrown: bool) -> Self {
        let stance = actor.stance();
        // The clip changes as soon as the height does, so that its cross-fade keeps pace with the hitbox.
        let share = actor.crouch_share();
        if actor.is_downed() {
            Self::Crawling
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
            Self::Crawling => &CRAWLING,
        }
    }

    fn clip(self, [upright, crouching, sliding]: Overlay) -> &'static str {
        match self {
            Self::Standing | Self::Sprinting | Self::Flying => upright,
            Self::Crouching | Self::Crawling => crouching,
            Self::Sliding => sliding,
        }
    }
}

fn boss_clip_set(boss: &Actor) -> &'static ClipSet {
    match boss.boss.and_then(|state| state.tell).map(|tell| tell.attack) {
        Some(BossAttack::Slam(_)) => &BEFORE_SLAM,
        Some(BossAttack::Barrage(_)) => &BEFORE_BARRAGE,
        Some(BossAttack::Charge { .. }) => &BEFORE_CHARGE,
        None if boss.stance().contains(Stance::EXPOSED) => &REELING,
        None => &STALKING,
    }
}

/// The clip that overrides all others, if the actor is dead or is just going down. `playing` is the last frame's.
fn ending(actor: &Actor, playing: Option<&'static str>) -> Option<&'static str> {
    if actor.is_alive() {
        None
    } else if actor.is_downed() {
        (actor.dead_for_s < GO_DOWN_S).then_some("go_down")
    } else if actor.is_warden() {
        Some("collapse")
    } else {
        // The hitbox of the dead stands up again, so the fall that has begun is kept.
        playing.or(Some(if actor.crouch_share() > 0.5 { "crouch_die" } else { "die" }))
    }
}

/// What the hands do for as long as a stance lasts. Whatever else they do interrupts healing.
fn held_overlay(actor: &Actor, playing: Option<Overlay>, has_fired: bool) -> Option<Overlay> {
    let are_hands_free = !has_fired && playing.is_none_or(|overlay| overlay == HEAL);
    if actor.stance().contains(Stance::COOKING) {
        Some(COOK)
    } else {
        (actor.stance().contains(Stance::HEALING) && are_hands_free).then_some(HEAL)
    }
}

pub(super) fn choose_clips(
    mut changes: MessageReader<ActorChanged>,
    mut effects: MessageReader<DueEffect>,
    mut actors: Query<(&Actor, &Knockback, &Posture, &mut Animator)>,
) {
    let mut shooters: Vec<Fighter> = Vec::new();
    let mut has_slammed = false;
    for due in effects.read() {
        match due.effect {
            Effect::Shot(shot) => shooters.push(shot.by),
            Effect::BossAttack(BossAttack::Slam(_)) => has_slammed = true,
            _ => {}
        }
    }
    for (actor, knockback, posture, mut animator) in &mut actors {
        let locomotion = Locomotion::of(actor, knockback.is_thrown);
        // The clips' speeds are for a model of a player's size.
        let velocity = actor.facing().inverse() * actor.velocity / actor.scale;
        let playing = animator.overlay().and_then(|clip| OVERLAYS.into_iter().find(|it| it.contains(&clip)));
        let has_fired = shooters.contains(&actor.who);
        animator.set_clip_set(if actor.is_warden() { boss_clip_set(actor) } else { locomotion.clip_set() });
        animator.parameters = AnimationParameters {
            velocity: vec2(if posture.is_mirrored() { -velocity.x } else { velocity.x }, -velocity.z),
            is_airborne: actor.is_airborne && !actor.stance().contains(Stance::MANTLING),
            ending: ending(actor, animator.parameters.ending),
            held_overlay: held_overlay(actor, playing, has_fired).map(|overlay| locomotion.clip(overlay)),
        };
        if let Some(overlay) = playing {
            animator.replace_overlay(locomotion.clip(overlay));
        }
        if has_fired && !actor.is_warden() {
            animator.trigger(Trigger::Overlay(locomotion.clip(FIRE)));
        }
        if has_slammed && actor.boss.is_some() {
            animator.trigger(Trigger::Act("slam"));
        }
    }
    // Nothing interrupts the boss's poses, as they are warnings.
    for changed in changes.read().filter(|changed| !changed.actor.is_warden()) {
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
    use crate::shooter::characters::{TROOPER, model_names};

    fn clips_in(sets: &[&ClipSet]) -> Vec<&'static str> {
        let clips = |set: &&ClipSet| {
            Vec::from_iter(
                set.idles.iter().chain(set.gaits.iter().map(|(clip, _)| clip)).chain(&set.airborne).copied(),
            )
        };
        sets.iter().flat_map(clips).collect()
    }

    #[test]
    fn the_trooper_has_every_clip_that_can_be_chosen() {
        let sets = clips_in(&[&STANDING, &SPRINTING, &CROUCHING, &SLIDING, &FLYING, &CRAWLING]);
        for clip in [sets, OVERLAYS.concat(), vec!["mantle", "die", "crouch_die", "go_down"]].concat() {
            assert!(model_names(TROOPER, clip), "{clip}");
        }
    }

    #[test]
    fn the_boss_has_every_clip_that_can_be_chosen() {
        let sets = clips_in(&[&STALKING, &BEFORE_SLAM, &BEFORE_BARRAGE, &BEFORE_CHARGE, &REELING]);
        for clip in [sets, vec!["slam", "collapse"]].concat() {
            assert!(model_names("warden", clip), "{clip}");
        }
    }

    #[test]
    fn a_downed_player_falls_and_then_crawls_where_a_dead_one_lies_still() {
        let dead = |tick| Actor::enemy(tick, Body { stance: Stance::DEAD, ..default() });
        let later = Actor::downed(60.0).after(&Actor::downed(0.0));
        assert_eq!(ending(&Actor::downed(0.0), None), Some("go_down"));
        assert_eq!(
            (ending(&later, Some("go_down")), Locomotion::of(&later, false)),
            (None, Locomotion::Crawling)
        );
        assert_eq!(ending(&dead(60.0).after(&dead(0.0)), None), Some("die"));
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
    fn a_guard_crouches_as_a_player_does() {
        let body =
            Body { kind: EntityKind::Guard(0, GuardKind::Heavy), height: Height::CROUCHED, ..default() };
        assert_eq!(Locomotion::of(&Actor::enemy(0.0, body), false), Locomotion::Crouching);
    }
}
