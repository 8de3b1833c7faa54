//! The item with which a player asks to change teams.

use sortie_core::{PlayerKind, Team};

use crate::screens::menu::Menu;
use crate::session::{Room, Session};

/// Adds the item if the round has teams, and returns whether it was pressed. A refusal comes back in the chat.
pub(super) fn offer_other_team(menu: &mut Menu, room: &Room, session: &Session) -> bool {
    let Some(mine) = room.team_of(room.me) else { return false };
    let is_pressed = menu.entry(&format!("Team {}", mine.name()), &format!("Join {}", mine.other().name()));
    menu.help(Team::ALL.map(|team| describe_team(room, team)).join("\n"));
    if is_pressed {
        session.network.with(|client, _| client.choose_team(mine.other()));
    }
    is_pressed
}

fn describe_team(room: &Room, team: Team) -> String {
    let members = room.standings().into_iter().filter(|(_, standing)| standing.score.team == Some(team));
    let (bots, people): (Vec<_>, Vec<_>) = members.partition(|(member, _)| member.kind != PlayerKind::Person);
    team_in_words(team, people.len(), bots.len())
}

fn team_in_words(team: Team, people: usize, bots: usize) -> String {
    let count = |number, one, many| match number {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{number} {many}")),
    };
    let parts: Vec<_> =
        [count(people, "person", "people"), count(bots, "bot", "bots")].into_iter().flatten().collect();
    format!("{} has {}.", team.name(), if parts.is_empty() { "nobody".into() } else { parts.join(" and ") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_is_described_by_its_people_and_its_bots() {
        assert_eq!(
            [(0, 0), (1, 3), (2, 0), (0, 1)].map(|(people, bots)| team_in_words(Team::Sun, people, bots)),
            ["Sun has nobody.", "Sun has 1 person and 3 bots.", "Sun has 2 people.", "Sun has 1 bot."]
        );
    }
}
