//! The heroes. Each glides to wherever the board has it, and effects add the gestures.

use std::f32::consts::PI;

use bevy::prelude::*;
use sortie_crypt::{Action, Crypt, CryptReplica, Death, Effect, Hero, HeroState};

use crate::animation::{Animator, Graph, Trigger};
use crate::crypt::aftermath::Aftermath;
use crate::crypt::{GAME, STEP_S, Step, centre, heading};
use crate::easing::approach;
use crate::model::{Model, Tint};
use crate::round::Room;
use crate::round::{GameEffect, Round};
use crate::theme;

static KNIGHT: Graph = Graph { idles: &["idle"], gaits: &[], airborne: None, upper_body: None };

/// A blocked knight starts the move, this far, and springs back.
const RECOIL_M: f32 = 0.2;
const RECOIL_RADIANS: f32 = 0.35;
const RECOIL_S: f32 = 0.2;
const VANISH_S: f32 = 0.8;
/// How high a knight rises in the light of the door.
const ASCENT_M: f32 = 1.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), muster);
    app.add_systems(Update, (gesture, glide, dress).chain().in_set(Step::Pose));
}

#[derive(Component)]
pub(in crate::crypt) struct Knight {
    pub(in crate::crypt) hero: u8,
    from: Isometry3d,
    to: Isometry3d,
    /// How far from the one to the other, from 0 to 1.
    progress: f32,
    /// What was blocked, and how far the recoil has got.
    recoil: Option<(Action, f32)>,
    /// From 0 on the board to 1 when gone through the door or down a pit.
    vanished: f32,
}

impl Knight {
    /// The point of the floor that it is over.
    pub(in crate::crypt) fn place(&self) -> Vec3 {
        self.pose().translation.into()
    }

    fn pose(&self) -> Isometry3d {
        let along = EaseFunction::SineOut.sample_clamped(self.progress);
        Isometry3d::new(
            self.from.translation.lerp(self.to.translation, along),
            self.from.rotation.slerp(self.to.rotation, along),
        )
    }

    fn advance(&mut self, goal: Isometry3d, seconds: f32) {
        if goal != self.to {
            (self.from, self.to, self.progress) = (self.pose(), goal, 0.0);
        }
        self.progress = approach(self.progress, 1.0, seconds / STEP_S);
        self.recoil =
            self.recoil.map(|(action, done)| (action, done + seconds / RECOIL_S)).filter(|it| it.1 < 1.0);
    }

    fn transform(&self) -> Transform {
        let mut transform = Transform::from_isometry(self.pose());
        if let Some((action, done)) = self.recoil {
            let reach = (PI * done).sin();
            match action {
                Action::Step(way) => transform.translation += heading(way) * Vec3::NEG_Z * RECOIL_M * reach,
                Action::Left => transform.rotate_y(RECOIL_RADIANS * reach),
                Action::Right => transform.rotate_y(-RECOIL_RADIANS * reach),
            }
        }
        transform.with_scale(Vec3::splat((1.0 - self.vanished.powi(3)).max(0.001)))
    }
}

/// The colour of whoever holds `hero`.
pub(in crate::crypt) fn colour_of(hero: u8, replica: &CryptReplica, room: &Room) -> Color {
    replica.holder(hero).map_or(theme::SILVER, |holder| room.colour_of(holder.player))
}

fn stance(hero: &Hero) -> Isometry3d {
    Isometry3d::new(centre(hero.cell), heading(hero.facing))
}

fn is_gone(state: HeroState) -> bool {
    matches!(state, HeroState::Exited | HeroState::Dead(Death::Fall))
}

fn muster(round: Res<Round<Crypt>>, mut commands: Commands) {
    for (hero, it) in (0..).zip(round.replica.board().heroes()) {
        let (to, vanished) = (stance(it), is_gone(it.state).into());
        commands.spawn((
            Knight { hero, from: to, to, progress: 1.0, recoil: None, vanished },
            (Model("knight"), Tint(theme::SILVER), Animator::new(&KNIGHT, hero.into())),
            DespawnOnExit(GAME),
        ));
    }
}

fn gesture(
    round: Res<Round<Crypt>>,
    mut happened: MessageReader<GameEffect<Crypt>>,
    mut knights: Query<(&mut Knight, &mut Animator)>,
) {
    for GameEffect { effect, .. } in happened.read() {
        for (mut knight, mut animator) in &mut knights {
            let is_own = |hero| hero == knight.hero;
            match *effect {
                Effect::Stepped { hero, .. } if is_own(hero) => animator.trigger(Trigger::Act("step")),
                Effect::Turned { hero, .. } if is_own(hero) => animator.trigger(Trigger::Act("turn")),
                Effect::Attacked { hero, .. } if is_own(hero) => animator.trigger(Trigger::Act("attack")),
                Effect::Blocked { hero, action } if is_own(hero) => {
                    animator.trigger(Trigger::Act("blocked"));
                    knight.recoil = Some((action, 0.0));
                }
                // It appears at the start, since a glide there would pass through walls.
                Effect::Restarted { .. } => {
                    knight.to = stance(&round.replica.board().heroes()[usize::from(knight.hero)]);
                    (knight.progress, knight.vanished) = (1.0, 1.0);
                }
                _ => {}
            }
        }
    }
}

fn glide(
    (round, aftermath, time): (Res<Round<Crypt>>, Res<Aftermath>, Res<Time>),
    mut knights: Query<(&mut Knight, &mut Transform, &mut Animator)>,
) {
    for (mut knight, mut transform, mut animator) in &mut knights {
        let index = usize::from(knight.hero);
        let state = aftermath.heroes()[index].state;
        knight.advance(stance(&round.replica.board().heroes()[index]), time.delta_secs());
        let (goal, length_s) = if is_gone(state) { (1.0, VANISH_S) } else { (0.0, STEP_S) };
        knight.vanished = approach(knight.vanished, goal, time.delta_secs() / length_s);
        *transform = knight.transform();
        animator.parameters.ending = match state {
            HeroState::Dead(Death::Fall) => Some("fall"),
            HeroState::Dead(_) => Some("die"),
            HeroState::Standing | HeroState::Exited => None,
        };
        match state {
            HeroState::Exited => {
                transform.translation.y += ASCENT_M * knight.vanished.powi(2);
                transform.rotate_y(2.0 * PI * knight.vanished.powi(2));
            }
            // The clip's drop shrinks with the model, so this makes up for it.
            HeroState::Dead(Death::Fall) => transform.translation.y -= 3.0 * knight.vanished.powi(3),
            HeroState::Dead(_) | HeroState::Standing => {}
        }
    }
}

fn dress((round, room): (Res<Round<Crypt>>, Res<Room>), mut knights: Query<(&Knight, &mut Tint)>) {
    for (knight, mut tint) in &mut knights {
        tint.set_if_neq(Tint(colour_of(knight.hero, &round.replica, &room)));
    }
}
