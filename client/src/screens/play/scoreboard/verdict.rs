//! How a round's outcome is told to this player, in words and in sound.

use bevy::prelude::*;
use sortie_core::{Outcome, Team};
use sortie_protocol::Phase;

use crate::audio::Sound;
use crate::session::Room;
use crate::theme::{GOLD, ORANGE, WHITE};

pub(super) fn verdict(room: &Room, outcome: Outcome) -> (String, Color) {
    match (outcome, room.standings().as_slice()) {
        (Outcome::Won, _) if room.is_last_stage() => ("Campaign complete!".into(), GOLD),
        (Outcome::Won, _) => ("Victory!".into(), GOLD),
        (Outcome::Lost, _) => ("Defeat".into(), ORANGE),
        (Outcome::TeamWon(winner), _) => team_verdict(winner, room.team_of(room.me)),
        (Outcome::Drawn, _) => ("A draw".into(), WHITE),
        (Outcome::Ranked, [] | [_]) => ("Round over".into(), WHITE),
        (Outcome::Ranked, [first, second, ..]) if first.1.score.points == second.1.score.points => {
            ("A draw".into(), WHITE)
        }
        (Outcome::Ranked, [(winner, _), ..]) if winner.id == room.me => ("You win!".into(), GOLD),
        (Outcome::Ranked, [(winner, _), ..]) => (format!("{} wins", winner.name), room.colour_of(winner.id)),
    }
}

/// A watcher is on nobody's side. The round that they see may also end with no outcome.
pub(super) fn watchers_verdict(room: &Room, is_live: bool) -> (String, Color) {
    let Phase::Results { outcome, .. } = room.phase else {
        return (if is_live { "The round has stopped" } else { "The replay ends here" }.into(), WHITE);
    };
    match (outcome, room.standings().as_slice()) {
        (Outcome::TeamWon(winner), _) => team_verdict(winner, None),
        (Outcome::Ranked, [(winner, first), (_, second), ..]) if first.score.points > second.score.points => {
            (format!("{} wins", winner.name), room.colour_of(winner.id))
        }
        _ => verdict(room, outcome),
    }
}

fn team_verdict(winner: Team, own: Option<Team>) -> (String, Color) {
    let name = winner.name();
    match own {
        Some(own) if own == winner => (format!("Victory! {name} wins"), GOLD),
        Some(_) => (format!("Defeat: {name} wins"), ORANGE),
        None => (format!("{name} wins"), WHITE),
    }
}

fn has_won(room: &Room, outcome: Outcome) -> bool {
    let points = |player| room.standing(player).map(|it| it.score.points);
    match outcome {
        Outcome::Won => true,
        Outcome::Lost | Outcome::Drawn => false,
        Outcome::TeamWon(winner) => room.team_of(room.me) == Some(winner),
        Outcome::Ranked => room.standings().first().is_some_and(|best| points(best.0.id) == points(room.me)),
    }
}

pub(super) fn play_result_sound(
    room: Res<Room>,
    mut was_over: Local<bool>,
    mut sounds: MessageWriter<Sound>,
) {
    if let (Phase::Results { outcome, .. }, false) = (room.phase, *was_over) {
        sounds.write(Sound::new(if has_won(&room, outcome) { "win" } else { "lose" }));
    }
    *was_over = room.is_over();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_teams_win_is_told_from_the_players_side() {
        let words = [Some(Team::Moon), Some(Team::Sun), None].map(|own| team_verdict(Team::Moon, own).0);
        assert_eq!(words, ["Victory! Moon wins", "Defeat: Moon wins", "Moon wins"]);
    }
}
