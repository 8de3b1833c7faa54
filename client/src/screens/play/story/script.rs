//! The campaign's words: its chapters' titles, and the lines of each scene.

use sortie_games::{CampaignStage, ChapterNumber};
use sortie_map::Builtin;

/// It stands in a line for the chapter's map.
const PLACE: &str = "{place}";

/// What one scene shows.
pub(super) struct Script {
    /// The stem of a file in `assets/scenes`.
    pub(super) picture: &'static str,
    lines: [&'static str; 3],
}

const TITLES: [&str; ChapterNumber::ALL.len()] = ["The Long Winter", "Something Loud", "Five More Minutes"];

/// The scene before each stage.
const SCENES: [Script; CampaignStage::COUNT] = [
    Script {
        picture: "falling_stars",
        lines: [
            "Nine years of winter in the north, and now the stars are falling.",
            "The Wardens hold every road. Nobody told them to hold the sky.",
            "Catch what you can, and land at {place}.",
        ],
    },
    Script {
        picture: "yard",
        lines: [
            "The quartermaster counts your stars twice.",
            "Under {place} burns the last fire that the winter has not found.",
            "Its Warden has let nobody near it in nine years.",
        ],
    },
    Script {
        picture: "stair",
        lines: [
            "The Warden falls, still asking for the password.",
            "Behind it a stair goes down, where powder will not burn.",
            "You take the old swords off the wall. They are far too long.",
        ],
    },
    Script {
        picture: "lantern",
        lines: [
            "The lantern is still warm. Words are scratched in its glass:",
            "“Spring is asleep. Bring a light, and something loud.”",
            "The loudest thing ever made lies under {place}.",
        ],
    },
    Script {
        picture: "foundry",
        lines: [
            "The Wardens sank the great bell, so that nothing could ring it.",
            "Their garrison has spoken in whispers ever since.",
            "You have not come to be quiet.",
        ],
    },
    Script {
        picture: "orders",
        lines: [
            "This Warden kept its orders by its heart, in a child’s round hand:",
            "“Let nobody wake me. Five more minutes.”",
            "Somewhere below, black water drips on bronze.",
        ],
    },
    Script {
        picture: "bell",
        lines: [
            "The bell comes up streaming, and takes two planes to lift.",
            "So the Wardens are no tyrants. They only do as they were told.",
            "North, then, to {place}, where the snow begins.",
        ],
    },
    Script {
        picture: "citadel",
        lines: [
            "Every guard that is left stands between you and one door.",
            "The last Warden has kept it shut for nine years.",
            "It loves what sleeps behind it, and it will not step aside.",
        ],
    },
    Script {
        picture: "sleeper",
        lines: [
            "The last Warden kneels. “Is it morning?” it asks.",
            "Deep under the ice, something green is breathing.",
            "Hold up the lantern, and mind the swords.",
        ],
    },
];

pub(super) const ENDING_TITLE: &str = "Morning";

pub(super) const ENDING: Script = Script {
    picture: "morning",
    lines: [
        "You ring the bell. Spring opens one eye, and asks what time it is.",
        "By noon the rivers run, and the guards have left their posts to look at the grass.",
        "You fly home with the stars going back up around you.",
    ],
};

pub(in crate::screens) fn chapter_title(chapter: ChapterNumber) -> &'static str {
    TITLES[chapter.index()]
}

impl Script {
    pub(super) fn before(stage: CampaignStage) -> &'static Self {
        &SCENES[usize::from(stage.number() - 1)]
    }

    /// The lines, for a chapter that is played on that map.
    pub(super) fn lines(&self, map: &str) -> [String; 3] {
        let place = if Builtin::named(map).is_some() { format!("the {map}") } else { map.into() };
        self.lines.map(|line| line.replace(PLACE, &place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scene_has_its_picture_and_is_short_enough_to_read() {
        for script in SCENES.iter().chain([&ENDING]) {
            let file = format!("{}/../assets/scenes/{}.jpg", env!("CARGO_MANIFEST_DIR"), script.picture);
            assert!(std::path::Path::new(&file).is_file(), "{file}");
        }
        for script in &SCENES {
            let text = script.lines("yard").join(" ");
            assert!(text.split(' ').count() <= 35 && !text.contains('{'), "{text}");
        }
    }

    #[test]
    fn a_line_names_the_map_that_the_host_chose() {
        let last_line = |map| SCENES[0].lines(map)[2].clone();
        assert!(last_line("foundry").ends_with("land at the foundry."));
        assert!(last_line("Red Docks").ends_with("land at Red Docks."));
    }
}
