//! Who may hurt whom. Bullets, spawning, bots, the visibility filter and the HUD all ask here.

use sortie_core::PlayerId;

use crate::{Fighter, Rules};

/// A group of fighters who do not hurt each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Team {
    Guards,
    /// All the players of an assault.
    Party,
    /// One player of a deathmatch.
    Solo(PlayerId),
}

impl Rules {
    /// Whether two fighters are on different teams, and so can hurt each other. Nobody is hostile to
    /// themselves.
    #[inline]
    pub fn are_hostile(self, one: Fighter, other: Fighter) -> bool {
        self.team_of(one) != self.team_of(other)
    }

    /// Whether any two players can be hostile, and so have positions to hide from each other.
    pub(crate) fn has_hostile_players(self) -> bool {
        match self {
            Self::Assault => false,
            Self::Deathmatch => true,
        }
    }

    #[inline]
    fn team_of(self, fighter: Fighter) -> Team {
        match (fighter, self) {
            (Fighter::Guard(_), _) => Team::Guards,
            (Fighter::Player(_), Self::Assault) => Team::Party,
            (Fighter::Player(player), Self::Deathmatch) => Team::Solo(player),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guards_are_hostile_to_players_and_players_to_each_other_only_in_a_deathmatch() {
        let [ada, bob] = [0, 1].map(|seat| Fighter::Player(PlayerId(seat)));
        let [guard, other_guard] = [0, 1].map(Fighter::Guard);
        for (rules, players_fight) in [(Rules::Assault, false), (Rules::Deathmatch, true)] {
            assert!(rules.are_hostile(ada, guard) && rules.are_hostile(guard, ada));
            assert!(!rules.are_hostile(ada, ada) && !rules.are_hostile(guard, other_guard));
            assert_eq!(rules.are_hostile(ada, bob), players_fight);
            assert_eq!(rules.has_hostile_players(), players_fight);
        }
    }
}
