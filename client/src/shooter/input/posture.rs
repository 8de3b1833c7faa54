//! Turns the sprint and crouch buttons, held or toggled, into what the player wants their body to do.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use sortie_shooter::Gait;

use crate::controls::{Action, Controls, Device};
use crate::settings::Settings;
use crate::shooter::ShooterRound;
use crate::shooter::view_angles::ViewAngles;

/// A toggled sprint ends when less than this share of the player's input points forward.
const MIN_FORWARD_SHARE: f32 = 0.3;

/// Whether the player wants to sprint and to crouch.
#[derive(Resource, Default)]
pub(in crate::shooter) struct PostureChoice {
    is_sprinting: bool,
    is_crouching: bool,
    is_sprint_toggled: bool,
    is_crouch_toggled: bool,
    was_pushing_forward: bool,
    was_sliding: bool,
    /// The life that the toggles belong to.
    life: u8,
}

/// All that a frame's posture depends on.
#[derive(Clone, Copy, Default)]
struct PostureFrame<'a> {
    presses: &'a [Action],
    sprint: PostureButton,
    crouch: PostureButton,
    is_pushing_forward: bool,
    is_zooming: bool,
    gait: Gait,
    life: u8,
    /// Whether the player is dead, or has just left the window.
    must_let_go: bool,
}

#[derive(Clone, Copy, Default)]
struct PostureButton {
    is_held: bool,
    toggles: bool,
}

impl PostureChoice {
    pub(in crate::shooter) fn is_sprinting(&self) -> bool {
        self.is_sprinting
    }

    pub(in crate::shooter) fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    fn advance(&mut self, frame: PostureFrame) {
        let PostureFrame { sprint, crouch, gait, .. } = frame;
        for &action in frame.presses {
            self.press(action);
        }
        let is_reset = frame.must_let_go || frame.life != self.life;
        let has_stopped = self.was_pushing_forward && !frame.is_pushing_forward;
        self.is_sprint_toggled &= sprint.toggles && !is_reset && !has_stopped && !frame.is_zooming;
        self.is_crouch_toggled &= crouch.toggles && !is_reset;
        self.is_sprinting = if sprint.toggles { self.is_sprint_toggled } else { sprint.is_held };
        self.is_sprinting &= !frame.is_zooming;

        // A player who is still sprinting as a slide ends runs on. Any other stays down.
        let has_slide_ended = self.was_sliding && gait != Gait::Sliding;
        if has_slide_ended && self.is_sprinting && frame.is_pushing_forward {
            self.is_crouch_toggled = false;
        } else if self.is_crouch_toggled && gait == Gait::Crouching {
            self.is_sprint_toggled = false;
        }
        self.is_crouching = if crouch.toggles { self.is_crouch_toggled } else { crouch.is_held };

        self.was_pushing_forward = frame.is_pushing_forward;
        self.was_sliding = gait == Gait::Sliding;
        self.life = frame.life;
    }

    fn press(&mut self, action: Action) {
        match action {
            Action::Sprint => {
                self.is_sprint_toggled = !self.is_sprint_toggled || self.is_crouch_toggled;
                self.is_crouch_toggled = false;
            }
            Action::Crouch => self.is_crouch_toggled = !self.is_crouch_toggled,
            Action::Jump => self.is_crouch_toggled = false,
            Action::Fire => self.is_sprint_toggled = false,
            _ => {}
        }
    }
}

pub(super) fn choose_posture(
    round: Res<ShooterRound>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    angles: Res<ViewAngles>,
    mut focus_changes: MessageReader<WindowFocused>,
    mut posture: ResMut<PostureChoice>,
) {
    let avatar = &round.live().own().avatar;
    let device = controls.device;
    let has_lost_focus = focus_changes.read().filter(|change| !change.focused).count() > 0;
    posture.advance(PostureFrame {
        presses: controls.presses(),
        sprint: PostureButton {
            is_held: controls.is_held(Action::Sprint),
            // A touch screen sprints by the stick, which has no second press.
            toggles: device != Device::Touch && settings.sprint_mode.toggles_on(device),
        },
        crouch: PostureButton {
            is_held: controls.is_held(Action::Crouch),
            toggles: settings.crouch_mode.toggles_on(device),
        },
        is_pushing_forward: controls.run().y >= MIN_FORWARD_SHARE,
        is_zooming: angles.is_zooming(),
        gait: avatar.gait(),
        life: avatar.life,
        must_let_go: has_lost_focus || !avatar.is_alive(),
    });
}

#[cfg(test)]
mod tests {
    use Action::{Crouch, Fire, Jump, Sprint};

    use super::*;

    const UPRIGHT: (bool, bool) = (false, false);
    const SPRINTING: (bool, bool) = (true, false);
    const CROUCHING: (bool, bool) = (false, true);

    /// A frame in which a player, whose buttons both toggle, pushes forward.
    fn running(presses: &[Action]) -> PostureFrame<'_> {
        let button = PostureButton { is_held: false, toggles: true };
        PostureFrame { presses, sprint: button, crouch: button, is_pushing_forward: true, ..default() }
    }

    /// Whether the player wants to sprint and to crouch after those frames.
    fn after(frames: &[PostureFrame]) -> (bool, bool) {
        let mut posture = PostureChoice::default();
        for &frame in frames {
            posture.advance(frame);
        }
        (posture.is_sprinting(), posture.is_crouching())
    }

    #[test]
    fn a_held_button_acts_only_while_it_is_held_and_a_sprint_waits_for_the_zoom_to_end() {
        let held = PostureButton { is_held: true, toggles: false };
        let both = PostureFrame { presses: &[Sprint, Crouch], sprint: held, crouch: held, ..default() };
        let zoomed = PostureFrame { is_zooming: true, ..both };
        assert_eq!(after(&[both, default()]), UPRIGHT);
        assert_eq!(after(&[both, zoomed]), CROUCHING);
        assert_eq!(after(&[zoomed, both]), (true, true));
    }

    #[test]
    fn a_toggled_sprint_lasts_until_a_press_a_stop_a_shot_or_a_zoom() {
        let stopped = PostureFrame { is_pushing_forward: false, ..running(&[]) };
        let zoomed = PostureFrame { is_zooming: true, ..running(&[]) };
        assert_eq!(after(&[running(&[Sprint]), running(&[Jump]), running(&[])]), SPRINTING);
        assert_eq!(
            after(&[PostureFrame { presses: &[Sprint], ..stopped }, stopped, running(&[])]),
            SPRINTING
        );
        for end in [running(&[Sprint]), stopped, running(&[Fire]), zoomed] {
            assert_eq!(after(&[running(&[Sprint]), end, running(&[])]), UPRIGHT);
        }
    }

    #[test]
    fn a_toggled_crouch_lasts_until_a_press_a_jump_or_a_sprint() {
        let down = |presses| PostureFrame { gait: Gait::Crouching, ..running(presses) };
        let then = |presses| after(&[running(&[Crouch]), down(presses), down(&[])]);
        assert_eq!(
            [then(&[Fire]), then(&[Crouch]), then(&[Jump]), then(&[Sprint])],
            [CROUCHING, UPRIGHT, UPRIGHT, SPRINTING]
        );
    }

    #[test]
    fn a_slide_ends_in_a_sprint_if_the_player_pushes_on_and_in_a_crouch_if_not() {
        let slide = |is_pushing_forward| {
            let moving = |gait| PostureFrame { gait, is_pushing_forward, ..running(&[]) };
            after(&[running(&[Sprint]), running(&[Crouch]), moving(Gait::Sliding), moving(Gait::Crouching)])
        };
        assert_eq!([slide(true), slide(false)], [SPRINTING, CROUCHING]);
    }

    #[test]
    fn death_a_new_life_and_leaving_the_window_end_both_toggles() {
        let both = running(&[Sprint, Crouch]);
        assert_eq!(after(&[both, running(&[])]), (true, true));
        assert_eq!(after(&[both, PostureFrame { must_let_go: true, ..running(&[]) }, running(&[])]), UPRIGHT);
        assert_eq!(after(&[both, PostureFrame { life: 1, ..running(&[]) }]), UPRIGHT);
    }
}
