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
    Sprint,
    /// Out of a sprint, this is a slide.
    Crouch,
    Reload,
    Melee,
    /// Held to cook a grenade, which is thrown on release.
    Grenade,
    Weapon1,
    Weapon2,
    Weapon3,
    Weapon4,
    NextWeapon,
    /// Held to zoom or, in the classic scheme, to look around.
    FreeLook,
    SwapShoulder,
    /// Marks a place or an enemy for the player's own side. A downed player calls for help with it.
    Ping,
    /// Each of these takes one of the three upgrades on offer.
    Pick1,
    Pick2,
    Pick3,
    Climb,
    TurnLeft,
    TurnRight,
    Undo,
    Restart,
    Hint,
    NextHero,
    Scores,
    Chat,
    TeamChat,
    Pause,
    Debug,
    // The rest are for watching a replay or a live room.
    PlayOrPause,
    SkipBack,
    SkipForward,
    Slower,
    Faster,
    StepBack,
    StepForward,
    PreviousMark,
    NextMark,
    PreviousPlayer,
    NextPlayer,
    NextCamera,
    ToggleBar,
    /// Takes the free camera straight up.
    Rise,
    Sink,
}

/// A set of games, as a mask of the bits below.
pub(super) type GameMask = u8;
const SHOOTER: GameMask = 1;
const FLIGHT: GameMask = 2;
const CRYPT: GameMask = 4;
/// Watching has keys of its own, as a game does.
const WATCHER: GameMask = 8;

impl Action {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 49] = [
        Self::Forward, Self::Back, Self::Left, Self::Right, Self::Fire, Self::FreeLook, Self::Jump,
        Self::Sprint, Self::Crouch, Self::Reload, Self::Melee, Self::Grenade,
        Self::Weapon1, Self::Weapon2, Self::Weapon3, Self::Weapon4, Self::NextWeapon, Self::SwapShoulder,
        Self::Ping, Self::Pick1, Self::Pick2, Self::Pick3,
        Self::Scores, Self::Chat, Self::TeamChat, Self::Pause, Self::Debug,
        Self::Climb, Self::TurnLeft, Self::TurnRight, Self::Undo, Self::Restart, Self::Hint, Self::NextHero,
        Self::SkipBack, Self::SkipForward, Self::Slower, Self::Faster, Self::StepBack, Self::StepForward,
        Self::PreviousMark, Self::NextMark, Self::PreviousPlayer, Self::NextPlayer, Self::Rise, Self::Sink,
        Self::PlayOrPause, Self::NextCamera, Self::ToggleBar,
    ];

    /// The actions that pick the upgrades on offer, in the order of their cards.
    pub(crate) const PICKS: [Self; 3] = [Self::Pick1, Self::Pick2, Self::Pick3];

    /// The name that the settings screen shows.
    pub(crate) fn label(self) -> &'static str {
        self.label_and_games().0
    }

    /// The games that use the action. Two actions of one game cannot share a key.
    pub(super) fn games(self) -> GameMask {
        self.label_and_games().1
    }

    /// The other actions that cannot have a key while this one has it.
    pub(super) fn rivals(self) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |&other| other != self && other.games() & self.games() != 0)
    }

    /// Whether the action is newer than the first release, whose files may have put its default keys to another use.
    pub(super) fn is_newer_than_release_1(self) -> bool {
        use Action::{Crouch, Grenade, Melee, Ping, Sprint, SwapShoulder, TeamChat, Weapon4};
        matches!(self, Sprint | Crouch | Melee | Grenade | Weapon4 | SwapShoulder | Ping | TeamChat)
            || Self::PICKS.contains(&self)
            || self.is_only_for_watcher()
    }

    pub(crate) fn is_for_watcher(self) -> bool {
        self.games() & WATCHER != 0
    }

    pub(crate) fn is_only_for_watcher(self) -> bool {
        self.games() == WATCHER
    }

    pub(crate) fn is_direction(self) -> bool {
        matches!(self, Self::Forward | Self::Back | Self::Left | Self::Right)
    }

    fn label_and_games(self) -> (&'static str, GameMask) {
        match self {
            Self::Forward => ("Forward", SHOOTER | CRYPT),
            Self::Back => ("Back", SHOOTER | CRYPT),
            Self::Left => ("Left", SHOOTER | CRYPT),
            Self::Right => ("Right", SHOOTER | CRYPT),
            Self::Fire => ("Fire", SHOOTER),
            Self::Jump => ("Jump", SHOOTER),
            Self::Sprint => ("Sprint", SHOOTER),
            Self::Crouch => ("Crouch or slide", SHOOTER),
            Self::Reload => ("Reload", SHOOTER),
            Self::Melee => ("Melee", SHOOTER),
            Self::Grenade => ("Grenade", SHOOTER),
            Self::Weapon1 => ("Rifle", SHOOTER),
            Self::Weapon2 => ("Shotgun", SHOOTER),
            Self::Weapon3 => ("Marksman rifle", SHOOTER),
            Self::Weapon4 => ("Launcher", SHOOTER),
            Self::NextWeapon => ("Next weapon", SHOOTER),
            Self::FreeLook => ("Zoom or look around", SHOOTER),
            Self::SwapShoulder => ("Swap shoulder", SHOOTER),
            Self::Ping => ("Ping", SHOOTER),
            Self::Pick1 => ("First upgrade", SHOOTER),
            Self::Pick2 => ("Second upgrade", SHOOTER),
            Self::Pick3 => ("Third upgrade", SHOOTER),
            Self::Climb => ("Climb", FLIGHT),
            Self::TurnLeft => ("Turn left", CRYPT),
            Self::TurnRight => ("Turn right", CRYPT),
            Self::Undo => ("Undo", CRYPT),
            Self::Restart => ("Restart", CRYPT),
            Self::Hint => ("Hint", CRYPT),
            Self::NextHero => ("Next hero", CRYPT),
            Self::Scores => ("Scoreboard", SHOOTER | FLIGHT | CRYPT | WATCHER),
            Self::Chat => ("Chat", SHOOTER | FLIGHT | CRYPT),
            Self::TeamChat => ("Team chat", SHOOTER | FLIGHT | CRYPT),
            Self::Pause => ("Pause", SHOOTER | FLIGHT | CRYPT | WATCHER),
            Self::Debug => ("Debug overlay", SHOOTER | FLIGHT | CRYPT | WATCHER),
            Self::PlayOrPause => ("Play or pause a replay", WATCHER),
            Self::SkipBack => ("Skip back", WATCHER),
            Self::SkipForward => ("Skip forward", WATCHER),
            Self::Slower => ("Play slower", WATCHER),
            Self::Faster => ("Play faster", WATCHER),
            Self::StepBack => ("Previous frame", WATCHER),
            Self::StepForward => ("Next frame", WATCHER),
            Self::PreviousMark => ("Previous mark", WATCHER),
            Self::NextMark => ("Next mark", WATCHER),
            Self::PreviousPlayer => ("Watch the previous player", WATCHER),
            Self::NextPlayer => ("Watch the next player", WATCHER),
            Self::NextCamera => ("Change camera", WATCHER),
            Self::ToggleBar => ("Hide or show the bar", WATCHER),
            Self::Rise => ("Free camera up", WATCHER),
            Self::Sink => ("Free camera down", WATCHER),
        }
    }
}
