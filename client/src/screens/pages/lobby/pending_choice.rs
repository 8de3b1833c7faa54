//! The host's choice of game, from when it is made until the room has it.

use std::time::Duration;

use bevy::prelude::*;

use crate::session::{GameChoice, HostCommand};

/// A choice is sent once it has stood for this long, since every client loads each map that the room is given.
const SEND_AFTER: Duration = Duration::from_millis(400);
/// How long after the server has acted the room's own word is sure to have arrived.
const CONFIRMED_AFTER: Duration = Duration::from_secs(1);

#[derive(Resource, Default)]
pub(super) struct PendingChoice(Option<Edit>);

struct Edit {
    shown: GameChoice,
    /// What the room has, or will have when the commands so far have run.
    sent: GameChoice,
    /// When the host or the server last worked on it.
    touched_at: Duration,
}

impl PendingChoice {
    /// The choice to show in place of the room's.
    pub(super) fn shown(&self) -> Option<GameChoice> {
        self.0.as_ref().map(|edit| edit.shown)
    }

    /// Notes what the menu now shows, while the room has `current`.
    pub(super) fn edit(&mut self, current: GameChoice, shown: GameChoice, now: Duration) {
        if shown != self.shown().unwrap_or(current) {
            let sent = self.0.as_ref().map_or(current, |edit| edit.sent);
            self.0 = Some(Edit { shown, sent, touched_at: now });
        }
    }

    /// Returns the command that is due, if there is one.
    pub(super) fn poll(&mut self, now: Duration, is_server_busy: bool) -> Option<HostCommand> {
        let edit = self.0.as_mut()?;
        let is_sent = edit.shown == edit.sent;
        if !is_sent && now >= edit.touched_at + SEND_AFTER {
            edit.touched_at = now;
            return self.flush();
        }
        if is_sent && is_server_busy {
            edit.touched_at = now;
        } else if is_sent && now >= edit.touched_at + CONFIRMED_AFTER {
            self.0 = None;
        }
        None
    }

    /// Returns the command for what has not been sent. Changing only the bots leaves the players ready.
    pub(super) fn flush(&mut self) -> Option<HostCommand> {
        let Edit { shown, sent, .. } = self.0.as_mut().filter(|edit| edit.shown != edit.sent)?;
        let is_only_bots = shown.differs_only_in_bots(*sent);
        *sent = *shown;
        Some(if is_only_bots { HostCommand::SetBots(shown.bots) } else { HostCommand::Play(*shown) })
    }
}

#[cfg(test)]
mod tests {
    use sortie_games::ModeName;
    use sortie_shooter::BotSkill;

    use super::*;

    const MS: Duration = Duration::from_millis(1);
    const FLIGHT: GameChoice = GameChoice {
        mode: ModeName::Flight,
        map: None,
        bots: 0,
        bot_skill: BotSkill::Mixed,
        score_limit: None,
        chapter: None,
    };
    const CRYPT: GameChoice = GameChoice { mode: ModeName::Crypt, ..FLIGHT };

    #[test]
    fn only_the_last_of_several_quick_steps_is_sent_and_it_is_shown_until_the_room_has_answered() {
        let mut pending = PendingChoice::default();
        pending.edit(FLIGHT, GameChoice { bots: 2, ..FLIGHT }, Duration::ZERO);
        pending.edit(FLIGHT, CRYPT, 300 * MS);
        assert_eq!(
            [600, 700, 800].map(|ms| pending.poll(ms * MS, false)),
            [None, Some(HostCommand::Play(CRYPT)), None]
        );
        pending.poll(5000 * MS, true);
        pending.poll(5500 * MS, false);
        assert_eq!(pending.shown(), Some(CRYPT));
        pending.poll(6000 * MS, false);
        assert_eq!(pending.shown(), None);
    }

    #[test]
    fn a_step_back_undoes_a_choice_that_is_on_its_way_and_bots_alone_change_no_game() {
        let mut pending = PendingChoice::default();
        pending.edit(FLIGHT, CRYPT, MS);
        assert_eq!(pending.flush(), Some(HostCommand::Play(CRYPT)));
        pending.edit(FLIGHT, FLIGHT, MS);
        assert_eq!(pending.flush(), Some(HostCommand::Play(FLIGHT)));
        pending.edit(FLIGHT, GameChoice { bots: 4, ..FLIGHT }, MS);
        assert_eq!([pending.flush(), pending.flush()], [Some(HostCommand::SetBots(4)), None]);
    }
}
