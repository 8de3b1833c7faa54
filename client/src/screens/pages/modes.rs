//! The names and descriptions of the modes, difficulties and levels of skill, for the menus.

use sortie_core::clean_text;
use sortie_games::ModeName;
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::{BotSkill, Difficulty};

pub(super) const MODES: [(ModeName, &str); 8] = [
    (ModeName::Campaign, "Campaign"),
    (ModeName::Assault, "Assault"),
    (ModeName::Survival, "Survival"),
    (ModeName::Deathmatch, "Deathmatch"),
    (ModeName::TeamDeathmatch, "Team deathmatch"),
    (ModeName::Ctf, "Capture the flag"),
    (ModeName::Flight, "Flight"),
    (ModeName::Crypt, "Crypt"),
];

pub(super) const DIFFICULTIES: [(Difficulty, &str); 3] =
    [(Difficulty::Easy, "Easy"), (Difficulty::Normal, "Normal"), (Difficulty::Hard, "Hard")];

pub(super) const BOT_SKILLS: [(BotSkill, &str); 4] = [
    (BotSkill::Mixed, "Mixed"),
    (BotSkill::Novice, "Novice"),
    (BotSkill::Regular, "Regular"),
    (BotSkill::Veteran, "Veteran"),
];

pub(super) fn describe_mode(mode: ModeName) -> &'static str {
    match mode {
        ModeName::Campaign => {
            "Fly in, storm the garrison and search its crypt, in three chapters of ten minutes."
        }
        ModeName::Assault => {
            "Fight through the guards from one objective to the next, and bring down their Warden."
        }
        ModeName::Survival => "The waves never end, and each is larger. See how far you get.",
        ModeName::Deathmatch => {
            "Everyone for themselves, with weapons and armour to find. Bots take the empty seats."
        }
        ModeName::TeamDeathmatch => "Sun against Moon, to a limit of kills. Bots make up the numbers.",
        ModeName::Ctf => "Bring the other team's flag to your own, and keep yours at home.",
        ModeName::Flight => "One button keeps you in the air. A bomb or a missed star costs a life.",
        ModeName::Crypt => "A puzzle in turns: get a small knight and a far too long sword to the door.",
    }
}

pub(super) fn describe_difficulty(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "Fewer guards, slower to react, with weaker bullets.",
        Difficulty::Normal => "The guards as they are meant to be met.",
        Difficulty::Hard => "More guards, tougher and quicker.",
    }
}

pub(super) fn describe_bot_skill(skill: BotSkill) -> &'static str {
    match skill {
        BotSkill::Mixed => "Each bot has a level of its own.",
        BotSkill::Novice => "They are slow to react, and use few tricks.",
        BotSkill::Regular => "They play as most people do.",
        BotSkill::Veteran => "They are quick and accurate, and use every trick.",
    }
}

/// The title of a mode, or of a room that is named after one. Any other name is cleaned and capitalised.
pub(in crate::screens) fn title_of(name: &str) -> String {
    let title = MODES.into_iter().find(|(mode, _)| mode.as_str() == name);
    title.map_or_else(|| capitalised(&clean_text(name, MAX_NAME_CHARS)), |(_, title)| title.into())
}

pub(super) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A server's mode and map for a list, such as "Assault  •  Yard". Both are cleaned.
pub(super) fn game_and_map(mode: &str, map: &str) -> String {
    format!("{}  •  {}", title_of(mode), capitalised(&clean_text(map, MAX_NAME_CHARS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mode_is_listed_and_is_shown_by_its_title() {
        for mode in ModeName::ALL {
            assert!(MODES.iter().any(|&(listed, _)| listed == mode), "{mode:?}");
        }
        assert_eq!(game_and_map("ctf", "citadel"), "Capture the flag  •  Citadel");
        assert_eq!(["team-deathmatch", "lobby"].map(title_of), ["Team deathmatch", "Lobby"]);
    }
}
