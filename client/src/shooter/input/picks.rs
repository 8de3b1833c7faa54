//! Sends the player's pick of an upgrade.

use bevy::prelude::*;
use sortie_shooter::{Command, Shooter};

use crate::controls::{Action, Controls};
use crate::round::InputSender;
use crate::shooter::ShooterRound;

/// Picks the card whose key was pressed. Only one counts in a frame, as the next offer has not been seen yet.
pub(super) fn send_pick(round: Res<ShooterRound>, controls: Res<Controls>, input_sender: InputSender) {
    let mut cards = Action::PICKS.into_iter().zip(round.own().status.offer.iter());
    if let Some((_, upgrade)) = cards.find(|&(action, _)| controls.was_pressed(action)) {
        input_sender.command::<Shooter>(|_| Some(Command::Pick(upgrade)));
    }
}
