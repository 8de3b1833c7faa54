//! The ghost's knight. It fades away near the player's own, so that it never hides them.

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt};

use super::knights::{Glide, KNIGHT, Knight, pose_at};
use crate::animation::{Animator, Trigger};
use crate::crypt::ghost::{GhostRace, TimedTurn};
use crate::crypt::{CryptSystems, GAME};
use crate::easing::{approach, ramp};
use crate::ghosts::Translucent;
use crate::model::Model;
use crate::round::Round;
use crate::ui::WorldLabel;

/// This multiplies the model's own colours, most of which are dark.
const GLOW: Color = Color::linear_rgb(1.3, 2.2, 3.2);
const OPACITY: f32 = 0.45;
const SCALE: f32 = 0.9;
/// The ghost fades in between these distances from the player's knight.
const CLEARANCE_M: [f32; 2] = [0.3, 0.95];
/// The ghost is labelled only this far from the player's knight, where the word cannot cover it.
const TAG_CLEARANCE_M: f32 = 1.4;
const TAG_HEIGHT_M: f32 = 1.1;
const VANISH_S: f32 = 0.6;
/// The ghost glides only to a cell that is this near. A longer glide, as after a restart, would pass through walls.
const MAX_GLIDE_M: f32 = 2.1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (spawn, walk, fade).chain().in_set(CryptSystems::Scene));
}

#[derive(Component)]
struct GhostKnight {
    start: Isometry3d,
    glide: Glide,
    turns_taken: usize,
    /// From 1 while the ghost is in the room to 0 when it has gone.
    presence: f32,
}

/// The word over the ghost. The HUD spawns it.
#[derive(Component)]
pub(in crate::crypt) struct GhostTag;

/// Spawns the ghost as soon as there is one to show. It waits unseen at the start, so its shader is ready for the race.
fn spawn(
    round: Res<Round<Crypt>>,
    race: Res<GhostRace>,
    ghosts: Query<(), With<GhostKnight>>,
    mut commands: Commands,
) {
    if !ghosts.is_empty() || race.ghost_turns(round.view.tick).is_none() {
        return;
    }
    let hero = Board::new(round.replica.level().clone()).heroes()[0];
    let start = pose_at(hero.cell, hero.facing);
    commands.spawn((
        GhostKnight { start, glide: Glide::at(start), turns_taken: 0, presence: 0.0 },
        (Model("knight"), Translucent(GLOW.with_alpha(0.0)), Animator::new(&KNIGHT, 0)),
        DespawnOnExit(GAME),
    ));
}

/// The clip of the turn that leads from one pose to the next.
fn clip_between(before: Isometry3d, after: Isometry3d) -> &'static str {
    match (before.translation == after.translation, before.rotation == after.rotation) {
        (false, _) => "step",
        (true, false) => "turn",
        (true, true) => "attack",
    }
}

fn walk(
    round: Res<Round<Crypt>>,
    race: Res<GhostRace>,
    time: Res<Time>,
    ghost: Single<(&mut GhostKnight, &mut Transform, &mut Animator)>,
) {
    let (mut ghost, mut transform, mut animator) = ghost.into_inner();
    let (turns, is_out) = race.ghost_turns(round.view.tick).unwrap_or((&[], true));
    let pose_after = |turns: &[TimedTurn]| turns.last().map_or(ghost.start, |it| pose_at(it.cell, it.facing));
    let goal = pose_after(turns);
    if turns.len() > ghost.turns_taken {
        animator.trigger(Trigger::Act(clip_between(pose_after(&turns[..turns.len() - 1]), goal)));
    }
    ghost.turns_taken = turns.len();
    if ghost.glide.pose().translation.distance(goal.translation) > MAX_GLIDE_M {
        ghost.glide = Glide::at(goal);
    }
    ghost.glide.advance(goal, time.delta_secs());
    ghost.presence = approach(ghost.presence, f32::from(!is_out), time.delta_secs() / VANISH_S);
    *transform = Transform::from_isometry(ghost.glide.pose()).with_scale(Vec3::splat(SCALE));
}

fn fade(
    knight: Single<&Knight>,
    ghost: Single<(&GhostKnight, &Transform, &mut Translucent)>,
    mut tag: Single<&mut WorldLabel, With<GhostTag>>,
) {
    let (ghost, transform, mut translucent) = ghost.into_inner();
    let gap_m = knight.position().distance(transform.translation);
    let opacity = OPACITY * ghost.presence * ramp(CLEARANCE_M[0], CLEARANCE_M[1], gap_m);
    translucent.set_if_neq(Translucent(GLOW.with_alpha(opacity)));
    let is_labelled = ghost.presence > 0.5 && gap_m > TAG_CLEARANCE_M;
    tag.0 = is_labelled.then(|| transform.translation.with_y(TAG_HEIGHT_M));
}
