//! The names and descriptions of the modes and difficulties, for the menus.

use sortie_core::clean_text;
use sortie_games::ModeName;
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::Difficulty;

pub(super) const MODES: [(ModeName, &str); 7] = [
    (ModeName::Campaign, "Campaign"),
    (ModeName::Assault, "Assault"),
    (ModeName::Deathmatch, "Deathmatch"),
    (ModeName::TeamDeathmatch, "Team deathmatch"),
    (ModeName::Ctf, "Capture the flag"),
    (ModeName::Flight, "Flight"),
    (ModeName::Crypt, "Crypt"),
];

pub(super) const DIFFICULTIES: [(Difficulty, &str); 3] =
    [(Difficulty::Easy, "Easy"), (Difficulty::Normal, "Normal"), (Difficulty::Hard, "Hard")];

pub(super) fn describe_mode(mode: ModeName) -> &'static str {
    match mode {
        ModeName::Campaign => {
            "All three games in a row, with one running score. A lost stage is tried again."
        }
        ModeName::Assault => {
            "Hold out against wave after wave of guards, who hear your shots and hunt you down."
        }
        ModeName::Deathmatch => {
            "Everyone for themselves, with three weapons to find. Bots take the empty seats."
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

pub(super) fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A server's mode and map for a list, such as "Assault  •  Yard". Both are cleaned.
pub(super) fn game_and_map(mode: &str, map: &str) -> String {
    [mode, map].map(|text| capitalised(&clean_text(text, MAX_NAME_CHARS))).join("  •  ")
}
