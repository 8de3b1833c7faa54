//! Works out what an actor has just done, by comparing two frames.

use bevy::prelude::*;
use sortie_map::JumpPad;
use sortie_shooter::{Height, Stance};

use super::Actor;
use crate::round::to_bevy;

/// A body that takes off this near to the middle of a jump pad was thrown by it. The margin is for what a body covers
/// between two frames.
const PAD_REACH_M: f32 = JumpPad::RADIUS_M + 1.0;

/// A change in an actor between two frames.
#[derive(Message, Clone, Copy)]
pub(in crate::shooter) struct ActorChanged {
    pub(in crate::shooter) entity: Entity,
    pub(in crate::shooter) actor: Actor,
    pub(in crate::shooter) change: ActorChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::shooter) enum ActorChange {
    Spawned,
    Stepped,
    Jumped,
    Landed,
    /// A player has begun to crouch, without sliding.
    Crouched,
    BeganSlide,
    BeganMantle,
    /// A jump pad has thrown a player.
    Launched,
    SwappedShoulder,
    BeganStrike,
    PulledPin,
    Threw,
    LostOverdrive,
    BeganReload,
    SwitchedWeapon,
    /// A guard has spotted a player.
    Engaged,
    Flinched,
    Died,
}

impl Actor {
    /// Whether an actor that has just appeared is new to the round, and has not merely come into sight.
    pub(super) fn has_spawned(&self) -> bool {
        if self.is_rival() { self.stance().contains(Stance::PROTECTED) } else { self.is_alive() }
    }

    pub(super) fn changes_since(&self, before: &Self, pads: &[JumpPad]) -> Vec<ActorChange> {
        let old = before.body.from;
        let new = self.body.from;
        let new_flags = new.stance - old.stance;
        if !self.is_alive() {
            return Vec::from_iter(new_flags.contains(Stance::DEAD).then_some(ActorChange::Died));
        }
        let has_left_ground = self.is_airborne && !before.is_airborne && self.feet.y > before.feet.y;
        let is_lifted = new.stance.intersects(Stance::MANTLING | Stance::LAUNCHED);
        let has_touched_down = !self.is_airborne && before.is_airborne;
        let has_sunk = old.height == Height::STANDING && new.height != Height::STANDING;
        // The stance is the same for a body that a blast has thrown.
        let is_near = |pad: &JumpPad| {
            [before.feet, self.feet].iter().any(|feet| feet.distance(to_bevy(pad.position)) <= PAD_REACH_M)
        };
        let has_taken_pad = new_flags.contains(Stance::LAUNCHED) && pads.iter().any(is_near);
        let changes = [
            (ActorChange::Stepped, self.footsteps.floor() > before.footsteps.floor()),
            (ActorChange::Jumped, has_left_ground && !is_lifted),
            (ActorChange::Landed, has_touched_down && !old.stance.contains(Stance::MANTLING)),
            (ActorChange::Crouched, has_sunk && !new.stance.contains(Stance::SLIDING)),
            (ActorChange::BeganSlide, new_flags.contains(Stance::SLIDING)),
            (ActorChange::BeganMantle, new_flags.contains(Stance::MANTLING)),
            (ActorChange::Launched, has_taken_pad),
            (ActorChange::SwappedShoulder, new.stance.shoulder() != old.stance.shoulder()),
            (ActorChange::BeganStrike, new_flags.contains(Stance::STRIKING)),
            (ActorChange::PulledPin, new_flags.contains(Stance::COOKING)),
            (ActorChange::Threw, new_flags.contains(Stance::THROWING)),
            (ActorChange::LostOverdrive, (old.stance - new.stance).contains(Stance::OVERDRIVE)),
            (ActorChange::BeganReload, new_flags.contains(Stance::RELOADING)),
            (ActorChange::SwitchedWeapon, new.weapon != old.weapon),
            (ActorChange::Engaged, new_flags.contains(Stance::ENGAGED)),
            (ActorChange::Flinched, new.health_percent < old.health_percent),
        ];
        changes.into_iter().filter_map(|(change, has_happened)| has_happened.then_some(change)).collect()
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Coarse;
    use sortie_shooter::{Body, EntityKind};

    use super::*;

    const PAD: JumpPad = JumpPad { position: glam::Vec3::ZERO, target: glam::Vec3::splat(9.0) };

    fn enemy(tick: f64, body: Body) -> Actor {
        Actor::enemy(tick, body)
    }

    #[test]
    fn a_blast_that_throws_a_body_is_neither_a_pads_launch_nor_a_jump() {
        let at = |place, stance| enemy(0.0, Body { position: Coarse::new(place), stance, ..default() });
        for ground in [glam::Vec3::X * 3.0, glam::Vec3::Y * 4.0] {
            let thrown = at(ground + glam::Vec3::Y, Stance::LAUNCHED | Stance::AIRBORNE);
            assert_eq!(thrown.changes_since(&at(ground, Stance::empty()), &[PAD]), []);
        }
    }

    #[test]
    fn each_move_is_reported_once_and_a_pad_or_a_mantle_is_no_jump() {
        use ActorChange::*;
        let low = Height::CROUCHED;
        let tall = Height::STANDING;
        for (stance, height, beginning, end) in [
            (Stance::empty(), low, Crouched, None),
            (Stance::SLIDING, low, BeganSlide, None),
            (Stance::MANTLING | Stance::AIRBORNE, tall, BeganMantle, None),
            (Stance::LAUNCHED | Stance::AIRBORNE, tall, Launched, Some(Landed)),
            (Stance::LEFT_SHOULDER, tall, SwappedShoulder, Some(SwappedShoulder)),
            (Stance::STRIKING, tall, BeganStrike, None),
            (Stance::COOKING, tall, PulledPin, None),
            (Stance::THROWING, tall, Threw, None),
        ] {
            let still = enemy(0.0, default());
            let moving =
                enemy(0.0, Body { stance, height, position: Coarse::new(glam::Vec3::Y), ..default() });
            assert_eq!(moving.changes_since(&still, &[PAD]), [beginning]);
            assert_eq!(moving.changes_since(&moving, &[PAD]), []);
            assert_eq!(still.changes_since(&moving, &[PAD]), Vec::from_iter(end));
        }
    }

    #[test]
    fn a_rival_who_comes_round_a_corner_is_not_shown_as_a_spawn() {
        let kind = EntityKind::Player(sortie_core::PlayerId(1));
        let has_spawned = |stance| enemy(0.0, Body { kind, stance, ..default() }).has_spawned();
        assert_eq!([Stance::empty(), Stance::PROTECTED].map(has_spawned), [false, true]);
    }

    #[test]
    fn a_jump_during_a_reload_and_under_protection_is_shown_and_does_not_begin_the_reload_again() {
        let states = [(false, false), (true, false), (true, true), (true, false)].map(
            |(is_reloading, is_airborne)| {
                let mut stance = Stance::PROTECTED;
                stance.set(Stance::RELOADING, is_reloading);
                stance.set(Stance::AIRBORNE, is_airborne);
                let position = Coarse::new(glam::Vec3::Y * f32::from(is_airborne));
                enemy(0.0, Body { position, stance, ..default() })
            },
        );
        let changes: Vec<_> = states.windows(2).map(|pair| pair[1].changes_since(&pair[0], &[PAD])).collect();
        assert_eq!(changes, [[ActorChange::BeganReload], [ActorChange::Jumped], [ActorChange::Landed]]);
    }

    #[test]
    fn a_wound_is_a_flinch_and_a_death_is_told_once() {
        let states = [(100, default()), (60, Stance::ENGAGED), (0, Stance::DEAD), (0, Stance::DEAD)]
            .map(|(health_percent, stance)| enemy(0.0, Body { health_percent, stance, ..default() }));
        let changes: Vec<_> = states.windows(2).map(|pair| pair[1].changes_since(&pair[0], &[PAD])).collect();
        assert_eq!(
            changes,
            [vec![ActorChange::Engaged, ActorChange::Flinched], vec![ActorChange::Died], vec![]]
        );
    }
}
