//! Sends the player's pick of an upgrade.

use bevy::prelude::*;
use sortie_shooter::{Command, Shooter, Upgrade, Upgrades};

use crate::controls::{Action, Controls};
use crate::round::{InputSender, Room};
use crate::shooter::ShooterRound;

/// Picks are ignored for this long after the offer changes or a pick is sent, so that a double tap does not spend
/// one on a card that the player has not read.
const SETTLING_S: f32 = 0.4;

/// The offer that is before the player.
#[derive(Resource, Default)]
pub(in crate::shooter) struct ShownOffer {
    pub(in crate::shooter) upgrades: Upgrades,
    pub(in crate::shooter) shown_s: f32,
    settling_left_s: f32,
}

impl ShownOffer {
    fn advance(&mut self, upgrades: Upgrades, seconds: f32) {
        if upgrades == self.upgrades {
            self.shown_s += seconds;
            self.settling_left_s -= seconds;
        } else {
            *self = Self { upgrades, shown_s: 0.0, settling_left_s: SETTLING_S };
        }
    }

    /// The upgrade whose key is among `presses`, if the offer has settled.
    fn pick(&mut self, presses: &[Action]) -> Option<Upgrade> {
        let mut cards = Action::PICKS.into_iter().zip(self.upgrades.iter());
        let (_, upgrade) =
            cards.find(|(action, _)| self.settling_left_s <= 0.0 && presses.contains(action))?;
        self.settling_left_s = SETTLING_S;
        Some(upgrade)
    }
}

pub(super) fn send_pick(
    round: Res<ShooterRound>,
    room: Res<Room>,
    time: Res<Time>,
    controls: Res<Controls>,
    mut offer: ResMut<ShownOffer>,
    input_sender: InputSender,
) {
    offer.advance(if room.is_playing() { round.own().status.offer } else { default() }, time.delta_secs());
    if let Some(upgrade) = offer.pick(controls.presses()) {
        input_sender.command::<Shooter>(|_| Some(Command::Pick(upgrade)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pick_is_ignored_just_after_the_offer_changes_and_just_after_another_pick() {
        let [first, second, ..] = Upgrade::ALL;
        let mut offer = ShownOffer::default();
        let frames = [first, first, first, first, second, second, second].map(|upgrade| {
            offer.advance(Upgrades::default().with(upgrade), 0.25);
            offer.pick(&[Action::Pick1])
        });
        assert_eq!(frames, [None, None, Some(first), None, None, None, Some(second)]);
    }
}
