//! The heroes' models. Each glides to its cell on the board, and effects trigger its animations.

use std::f32::consts::PI;

use bevy::prelude::*;
use sortie_crypt::{Action, Cell, Crypt, CryptReplica, Death, Direction, Effect, Hero, HeroState};

use super::blob_shadows::CastsBlobShadow;
use crate::animation::{Animator, ClipSet, Trigger};
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::{CryptSystems, GAME, STEP_S, cell_centre, heading};
use crate::easing::approach;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Tint};
use crate::round::{GameEffect, Room, Round};
use crate::theme;

pub(super) static KNIGHT: ClipSet =
    ClipSet { idles: &["idle"], gaits: &[], airborne: None, upper_body: None };

/// A blocked knight moves or turns this far, and springs back.
const RECOIL_M: f32 = 0.2;
const RECOIL_RADIANS: f32 = 0.35;
const RECOIL_S: f32 = 0.2;
const VANISH_S: f32 = 0.8;
/// How high a knight rises as it leaves through the door.
const ASCENT_M: f32 = 1.4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_knights);
    app.add_systems(
        Update,
        (trigger_animations, move_knights, tint_knights).chain().in_set(CryptSystems::Scene),
    );
}

/// A knight's movement to its latest pose on the board.
pub(super) struct Glide {
    from: Isometry3d,
    to: Isometry3d,
    /// How far it has got, from 0 to 1.
    progress: f32,
}

impl Glide {
    /// A glide that has ended at `pose`.
    pub(super) fn at(pose: Isometry3d) -> Self {
        Self { from: pose, to: pose, progress: 1.0 }
    }

    pub(super) fn pose(&self) -> Isometry3d {
        let along = EaseFunction::SineOut.sample_clamped(self.progress);
        Isometry3d::new(
            self.from.translation.lerp(self.to.translation, along),
            self.from.rotation.slerp(self.to.rotation, along),
        )
    }

    pub(super) fn advance(&mut self, goal: Isometry3d, seconds: f32) {
        if goal != self.to {
            *self = Self { from: self.pose(), to: goal, progress: 0.0 };
        }
        self.progress = approach(self.progress, 1.0, seconds / STEP_S);
    }
}

#[derive(Component)]
pub(in crate::crypt) struct Knight {
    pub(in crate::crypt) hero: u8,
    glide: Glide,
    /// The action that was blocked, and how far its recoil has got, from 0 to 1.
    recoil: Option<(Action, f32)>,
    /// From 0 on the board to 1 when the knight has gone through the door or down a pit.
    vanished: f32,
}

impl Knight {
    /// The point on the floor under the knight.
    pub(in crate::crypt) fn position(&self) -> Vec3 {
        self.glide.pose().translation.into()
    }

    fn advance(&mut self, goal: Isometry3d, seconds: f32) {
        self.glide.advance(goal, seconds);
        self.recoil = self
            .recoil
            .map(|(action, done)| (action, done + seconds / RECOIL_S))
            .filter(|(_, done)| *done < 1.0);
    }

    fn transform(&self) -> Transform {
        let mut transform = Transform::from_isometry(self.glide.pose());
        if let Some((action, done)) = self.recoil {
            let amount = (PI * done).sin();
            match action {
                Action::Step(direction) => {
                    transform.translation += heading(direction) * Vec3::NEG_Z * RECOIL_M * amount;
                }
                Action::Left => transform.rotate_y(RECOIL_RADIANS * amount),
                Action::Right => transform.rotate_y(-RECOIL_RADIANS * amount),
            }
        }
        transform.with_scale(Vec3::splat((1.0 - self.vanished.powi(3)).max(0.001)))
    }
}

/// The colour of whoever holds `hero`.
pub(in crate::crypt) fn colour_of(hero: u8, replica: &CryptReplica, room: &Room) -> Color {
    replica.holder(hero).map_or(theme::SILVER, |holder| room.colour_of(holder.player))
}

pub(super) fn pose_at(cell: Cell, facing: Direction) -> Isometry3d {
    Isometry3d::new(cell_centre(cell), heading(facing))
}

fn pose_on_board(hero: &Hero) -> Isometry3d {
    pose_at(hero.cell, hero.facing)
}

fn is_gone(state: HeroState) -> bool {
    matches!(state, HeroState::Exited | HeroState::Dead(Death::Fall))
}

fn spawn_knights(round: Res<Round<Crypt>>, mut commands: Commands) {
    for (hero, on_board) in (0..).zip(round.replica.board().heroes()) {
        let glide = Glide::at(pose_on_board(on_board));
        let vanished = is_gone(on_board.state).into();
        commands.spawn((
            Knight { hero, glide, recoil: None, vanished },
            (Model("knight"), Tint(theme::SILVER), Animator::new(&KNIGHT, hero.into())),
            CastsBlobShadow,
            DespawnOnExit(GAME),
        ));
    }
}

fn trigger_animations(
    round: Res<Round<Crypt>>,
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut knights: Query<(&mut Knight, &mut Animator)>,
) {
    for GameEffect { effect, .. } in game_effects.read() {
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
                // The knight fades in at its start, since a glide there would pass through walls.
                Effect::Restarted { .. } => {
                    let on_board = &round.replica.board().heroes()[usize::from(knight.hero)];
                    knight.glide = Glide::at(pose_on_board(on_board));
                    knight.vanished = 1.0;
                }
                _ => {}
            }
        }
    }
}

fn move_knights(
    round: Res<Round<Crypt>>,
    delayed_board: Res<DelayedBoard>,
    clock: Res<EasingClock>,
    mut knights: Query<(&mut Knight, &mut Transform, &mut Animator)>,
) {
    for (mut knight, mut transform, mut animator) in &mut knights {
        let index = usize::from(knight.hero);
        let state = delayed_board.heroes()[index].state;
        knight.advance(pose_on_board(&round.replica.board().heroes()[index]), clock.delta_s);
        let (goal, length_s) = if is_gone(state) { (1.0, VANISH_S) } else { (0.0, STEP_S) };
        knight.vanished = approach(knight.vanished, goal, clock.delta_s / length_s);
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
            // The drop in the fall clip shrinks with the model, so this adds it back.
            HeroState::Dead(Death::Fall) => transform.translation.y -= 3.0 * knight.vanished.powi(3),
            HeroState::Dead(_) | HeroState::Standing => {}
        }
    }
}

fn tint_knights(round: Res<Round<Crypt>>, room: Res<Room>, mut knights: Query<(&Knight, &mut Tint)>) {
    for (knight, mut tint) in &mut knights {
        tint.set_if_neq(Tint(colour_of(knight.hero, &round.replica, &room)));
    }
}
