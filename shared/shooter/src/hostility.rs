//! Who may hurt whom. Bullets, blasts, spawning, bots, the visibility filter and the HUD all ask here.

use serde::{Deserialize, Serialize};
use sortie_core::{PlayerId, Team};

use crate::player::SEATS;
use crate::{Fighter, Rules};

/// The rules of a round, and which team each seat is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hostility {
    rules: Rules,
    /// One bit for each seat, which is set for [`Team::Moon`].
    moons: [u64; SEATS / 64],
}

/// A group of fighters who do not hurt each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Faction {
    Guards,
    /// All the players of a co-operative round.
    Party,
    /// One player of a deathmatch.
    Solo(PlayerId),
    Team(Team),
}

impl Hostility {
    pub(crate) fn new(rules: Rules) -> Self {
        Self { rules, moons: Default::default() }
    }

    /// Whether two fighters can hurt each other. Nobody is hostile to themselves.
    #[inline]
    pub fn are_hostile(&self, one: Fighter, other: Fighter) -> bool {
        self.faction_of(one) != self.faction_of(other)
    }

    /// The team of the player in a seat, if the round is played in teams.
    #[inline]
    pub fn team_of(&self, player: PlayerId) -> Option<Team> {
        let is_moon = self.moons[usize::from(player.0 / 64)] >> (player.0 % 64) & 1 == 1;
        self.rules.has_teams().then_some(if is_moon { Team::Moon } else { Team::Sun })
    }

    pub(crate) fn set_team(&mut self, player: PlayerId, team: Team) {
        let word = &mut self.moons[usize::from(player.0 / 64)];
        *word = *word & !(1 << (player.0 % 64)) | u64::from(team == Team::Moon) << (player.0 % 64);
    }

    #[inline]
    fn faction_of(&self, fighter: Fighter) -> Faction {
        match (fighter, self.rules) {
            (Fighter::Guard(_), _) => Faction::Guards,
            (Fighter::Player(_), rules) if rules.is_cooperative() => Faction::Party,
            (Fighter::Player(player), _) => self.team_of(player).map_or(Faction::Solo(player), Faction::Team),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guards_are_hostile_to_players_and_players_to_each_other_as_the_rules_and_their_teams_say() {
        let [ada, bob, eve] = [0, 1, 200].map(|seat| Fighter::Player(PlayerId(seat)));
        let [guard, other_guard] = [0, 1].map(Fighter::Guard);
        for (rules, mates_fight, rivals_fight) in [
            (Rules::Assault, false, false),
            (Rules::Deathmatch, true, true),
            (Rules::TeamDeathmatch, false, true),
            (Rules::CaptureTheFlag, false, true),
        ] {
            let mut hostility = Hostility::new(rules);
            for (seat, team) in [(1, Team::Moon), (200, Team::Moon), (1, Team::Sun)] {
                hostility.set_team(PlayerId(seat), team);
            }
            assert!(hostility.are_hostile(ada, guard) && hostility.are_hostile(guard, ada));
            assert!(!hostility.are_hostile(ada, ada) && !hostility.are_hostile(guard, other_guard));
            assert_eq!(hostility.are_hostile(ada, bob), mates_fight, "{rules:?}");
            assert_eq!(hostility.are_hostile(ada, eve), rivals_fight, "{rules:?}");
            assert_eq!(rules.has_hostile_players(), rivals_fight);
        }
    }
}
