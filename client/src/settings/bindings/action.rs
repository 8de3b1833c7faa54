//! The things that a player can do, whichever key or button does them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    Fire,
    Jump,
    Reload,
    Weapon1,
    Weapon2,
    Weapon3,
    NextWeapon,
    /// Held to zoom or, in the classic scheme, to look around.
    FreeLook,
    Climb,
    TurnLeft,
    TurnRight,
    Undo,
    Restart,
    Hint,
    NextHero,
    Scores,
    Chat,
    Pause,
    Debug,
}

// A set of games is a mask of these bits.
const SHOOTER: u8 = 1;
const FLIGHT: u8 = 2;
const CRYPT: u8 = 4;

impl Action {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 23] = [
        Self::Forward, Self::Back, Self::Left, Self::Right, Self::Fire, Self::Jump, Self::Reload,
        Self::Weapon1, Self::Weapon2, Self::Weapon3, Self::NextWeapon, Self::FreeLook, Self::Climb,
        Self::TurnLeft, Self::TurnRight, Self::Undo, Self::Restart, Self::Hint, Self::NextHero,
        Self::Scores, Self::Chat, Self::Pause, Self::Debug,
    ];

    /// The name that the settings screen shows.
    pub(crate) fn label(self) -> &'static str {
        self.label_and_games().0
    }

    /// Whether some game uses both actions, in which case they cannot share a key.
    pub(super) fn shares_a_game_with(self, other: Self) -> bool {
        let (_, games) = self.label_and_games();
        let (_, other_games) = other.label_and_games();
        games & other_games != 0
    }

    fn label_and_games(self) -> (&'static str, u8) {
        match self {
            Self::Forward => ("Forward", SHOOTER | CRYPT),
            Self::Back => ("Back", SHOOTER | CRYPT),
            Self::Left => ("Left", SHOOTER | CRYPT),
            Self::Right => ("Right", SHOOTER | CRYPT),
            Self::Fire => ("Fire", SHOOTER),
            Self::Jump => ("Jump", SHOOTER),
            Self::Reload => ("Reload", SHOOTER),
            Self::Weapon1 => ("Rifle", SHOOTER),
            Self::Weapon2 => ("Shotgun", SHOOTER),
            Self::Weapon3 => ("Marksman rifle", SHOOTER),
            Self::NextWeapon => ("Next weapon", SHOOTER),
            Self::FreeLook => ("Zoom or look around", SHOOTER),
            Self::Climb => ("Climb", FLIGHT),
            Self::TurnLeft => ("Turn left", CRYPT),
            Self::TurnRight => ("Turn right", CRYPT),
            Self::Undo => ("Undo", CRYPT),
            Self::Restart => ("Restart", CRYPT),
            Self::Hint => ("Hint", CRYPT),
            Self::NextHero => ("Next hero", CRYPT),
            Self::Scores => ("Scoreboard", SHOOTER | FLIGHT | CRYPT),
            Self::Chat => ("Chat", SHOOTER | FLIGHT | CRYPT),
            Self::Pause => ("Pause", SHOOTER | FLIGHT | CRYPT),
            Self::Debug => ("Debug overlay", SHOOTER | FLIGHT | CRYPT),
        }
    }
}
