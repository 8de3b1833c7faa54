//! Character animation: plays the tracks that the state machine chooses on a model's skeleton.

mod detail;
mod machine;

use std::collections::HashMap;

use bevy::animation::AnimationTargetId;
use bevy::app::AnimationSystems;
use bevy::diagnostic::FrameCount;
use bevy::ecs::system::SystemParam;
use bevy::gltf::Gltf;
use bevy::prelude::*;
pub(crate) use detail::Detail;
use machine::StateMachine;
pub(crate) use machine::{AnimationParameters, ClipSet, Trigger};

use crate::assets::Library;
use crate::model::{Model, Parts};
use crate::round::Cut;

// The mask groups of an animation graph.
const UPPER_BODY: u32 = 0;
const LOWER_BODY: u32 = 1;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<AnimationCache>();
    app.add_systems(
        PostUpdate,
        (attach_animators, skip_ahead.run_if(on_message::<Cut>), pose_characters)
            .chain()
            .before(AnimationSystems),
    );
}

/// Animates the [`Model`] on the same entity.
#[derive(Component)]
pub(crate) struct Animator {
    pub(crate) parameters: AnimationParameters,
    machine: StateMachine,
    /// The model whose clips this one plays besides its own.
    lender: Option<&'static str>,
    /// The entity that plays the clips, once the model has appeared.
    player: Option<Entity>,
    /// The frame in which the character's bones were last posed.
    posed_frame: Option<u32>,
}

impl Animator {
    /// `seed` varies the order of the character's idle clips.
    pub(crate) fn new(clip_set: &'static ClipSet, seed: u64) -> Self {
        Self {
            parameters: AnimationParameters::default(),
            machine: StateMachine::new(clip_set, seed),
            lender: None,
            player: None,
            posed_frame: None,
        }
    }

    /// Lets the model also play the clips of another, whose bones have the same names.
    pub(crate) fn borrowing_from(self, lender: &'static str) -> Self {
        Self { lender: Some(lender), ..self }
    }

    pub(crate) fn trigger(&mut self, trigger: Trigger) {
        self.machine.trigger(trigger);
    }

    /// Changes to another set of clips for the same skeleton. The change cross-fades.
    pub(crate) fn set_clip_set(&mut self, clip_set: &'static ClipSet) {
        self.machine.set_clip_set(clip_set);
    }

    /// The clip that the upper body is playing over the legs' clip, if any.
    pub(crate) fn overlay(&self) -> Option<&'static str> {
        self.machine.overlay().map(|track| track.clip)
    }

    /// Replaces the clip of the overlay that is playing, and keeps its progress.
    pub(crate) fn replace_overlay(&mut self, clip: &'static str) {
        self.machine.replace_overlay(clip);
    }

    /// Whether the character's bones were posed in `frame`. In other frames they keep their last pose.
    pub(crate) fn is_posed_in(&self, frame: &FrameCount) -> bool {
        self.posed_frame == Some(frame.0)
    }
}

/// The animations of each model, by the model's name. All characters with one model share them.
#[derive(Resource, Default)]
struct AnimationCache(HashMap<&'static str, ModelAnimations>);

/// A model's animation graph, and its clips by name.
struct ModelAnimations {
    graph: Handle<AnimationGraph>,
    clips: HashMap<Box<str>, ClipNodes>,
}

/// A clip's length, and its two nodes in the animation graph.
struct ClipNodes {
    length_s: f32,
    whole_body: AnimationNodeIndex,
    upper_body: AnimationNodeIndex,
}

#[derive(SystemParam)]
struct GraphBuilder<'w, 's> {
    library: Res<'w, Library>,
    files: Res<'w, Assets<Gltf>>,
    clips: Res<'w, Assets<AnimationClip>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
    children: Query<'w, 's, &'static Children>,
    bones: Query<'w, 's, &'static AnimationTargetId>,
}

impl GraphBuilder<'_, '_> {
    /// Builds a model's graph from the clips in those files. Each clip is in it twice: for the whole body, and
    /// masked to the bones from `waist` up.
    fn build(
        &mut self,
        files: impl Iterator<Item = &'static str>,
        root: Entity,
        waist: Option<Entity>,
    ) -> ModelAnimations {
        let mut graph = AnimationGraph::new();
        let upper_body: Vec<Entity> = waist
            .into_iter()
            .flat_map(|waist| self.children.iter_descendants(waist).chain([waist]))
            .collect();
        for entity in self.children.iter_descendants(root) {
            if let Ok(&bone) = self.bones.get(entity) {
                graph.add_target_to_mask_group(
                    bone,
                    if upper_body.contains(&entity) { UPPER_BODY } else { LOWER_BODY },
                );
            }
        }
        let files = files.filter_map(|name| self.files.get(self.library.models.get(name)?));
        let clips = files.flat_map(|file| &file.named_animations).map(|(name, handle)| {
            let clip = ClipNodes {
                length_s: self.clips.get(handle).map_or(0.0, AnimationClip::duration),
                whole_body: graph.add_clip(handle.clone(), 1.0, graph.root),
                upper_body: graph.add_clip_with_mask(handle.clone(), 1 << LOWER_BODY, 1.0, graph.root),
            };
            (name.clone(), clip)
        });
        ModelAnimations { clips: clips.collect(), graph: self.graphs.add(graph) }
    }
}

/// Connects each newly spawned model to its [`Animator`], and builds the model's graph on first use.
fn attach_animators(
    mut characters: Query<(Entity, &Model, &Parts, &mut Animator), Added<Parts>>,
    players: Query<(), With<AnimationPlayer>>,
    mut builder: GraphBuilder,
    mut cache: ResMut<AnimationCache>,
    mut commands: Commands,
) {
    for (entity, &model, parts, mut animator) in &mut characters {
        let waist = animator.machine.clip_set().upper_body.and_then(|bone| parts.get(bone)).copied();
        let files = animator.lender.filter(|&lender| lender != model.0).into_iter().chain([model.0]);
        cache.0.entry(model.0).or_insert_with(|| builder.build(files, entity, waist));
        animator.player = builder.children.iter_descendants(entity).find(|&part| players.contains(part));
        if let Some(player) = animator.player {
            commands.entity(player).try_insert(AnimationGraphHandle::default());
        }
    }
}

/// Shows each character as it would stand or lie by now, however far from the camera it is.
fn skip_ahead(mut animators: Query<&mut Animator>) {
    for mut animator in &mut animators {
        animator.machine.skip_ahead();
        animator.posed_frame = None;
    }
}

/// Advances each state machine and copies its tracks to Bevy's animation player.
///
/// The state machine keeps the time, so each clip is only sought to a position and paused. A clip that plays,
/// even at zero speed, would wrap from its last frame to its first.
fn pose_characters(
    time: Res<Time>,
    frame: Res<FrameCount>,
    cache: Res<AnimationCache>,
    detail: Detail,
    mut characters: Query<(Entity, &Model, &GlobalTransform, &mut Animator)>,
    mut players: Query<(&mut AnimationPlayer, &mut AnimationGraphHandle)>,
) {
    for (entity, model, transform, animator) in &mut characters {
        let Animator { parameters, machine, player, posed_frame, .. } = animator.into_inner();
        let (Some(animations), Some((mut player, mut graph))) =
            (cache.0.get(model.0), player.and_then(|it| players.get_mut(it).ok()))
        else {
            continue;
        };
        machine.advance(*parameters, time.delta_secs(), |clip| {
            animations.clips.get(clip).map_or(0.0, |clip| clip.length_s)
        });
        // Adding the entity's index spreads the characters' poses over the frames.
        let staggered_frame = frame.0.wrapping_add(entity.index_u32());
        if posed_frame.is_some()
            && !staggered_frame.is_multiple_of(detail.frames_per_pose(transform.translation()))
        {
            // Bevy skips the bones of a player that has no graph.
            graph.0 = Handle::default();
            continue;
        }
        *posed_frame = Some(frame.0);
        graph.0 = animations.graph.clone();
        player.stop_all();
        let whole_body = machine.tracks().iter().filter_map(|track| {
            Some((animations.clips.get(track.clip)?.whole_body, track.time_s, track.weight))
        });
        // Bevy blends in proportion to weight, and the whole body's weights add up to 1. This is the weight
        // that gives the overlay `share` of the result.
        let weight_for_share = |share: f32| share / (1.0 - share).max(0.001);
        let upper_body = machine.overlay().and_then(|track| {
            Some((animations.clips.get(track.clip)?.upper_body, track.time_s, weight_for_share(track.weight)))
        });
        for (node, time_s, weight) in whole_body.chain(upper_body) {
            player.start(node).set_seek_time(time_s).set_weight(weight).pause();
        }
    }
}
