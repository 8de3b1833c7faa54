//! Chooses the rooms of a campaign's runs.

use std::sync::Arc;

use sortie_core::Rng;

use crate::{Level, builtin};

/// The shipped levels from which one chapter's run is drawn. No level is in two lists, so no room comes twice in a
/// campaign, however the seed and the party change between its chapters.
struct ChapterRooms {
    /// The choices for the first room, which has one hero, so that everyone meets the chapter's traps on a board of
    /// their own.
    first: &'static [&'static str],
    /// The choices for the second room, by its heroes: one to three.
    second: [&'static [&'static str]; 3],
    /// The choices for the last room, by its heroes: one to four.
    last: [&'static [&'static str]; Level::MAX_HEROES],
}

const CHAPTERS: [ChapterRooms; 3] = [
    ChapterRooms {
        first: &["room-to-swing", "after-you"],
        second: [&["rusty-guard", "long-reach"], &["elbow-room"], &["third-in-line"]],
        last: [
            &["splinters", "over-the-edge"],
            &["crossed-blades", "back-to-back"],
            &["threes-a-crowd"],
            &["mind-your-points"],
        ],
    },
    ChapterRooms {
        first: &["count-to-three", "thin-ice"],
        second: [&["bed-of-nails", "four-drummers"], &["toll-gate", "keep-time"], &["tight-squeeze"]],
        last: [
            &["two-sentries", "save-it-for-later"],
            &["the-doorkeeper"],
            &["the-night-watch"],
            &["bringing-up-the-rear"],
        ],
    },
    ChapterRooms {
        first: &["stepping-stones"],
        second: [&["corner-work", "three-pillars"], &["hold-still"], &["single-file"]],
        last: [&["round-the-well", "odd-and-even"], &["cover-me"], &["musical-chairs"], &["the-procession"]],
    },
];

/// The rooms for [`Crypt::run`](crate::Crypt::run) in a campaign's `chapter`, from 1. A later chapter than the third
/// gets the third's.
///
/// `party` counts the clients, and not the fill-in bots, which take no part in a run.
pub fn campaign_rooms(chapter: u8, party: usize, seed: u64) -> Vec<Arc<Level>> {
    let rooms = &CHAPTERS[usize::from(chapter).clamp(1, CHAPTERS.len()) - 1];
    let lists = [rooms.first, rooms.second[heroes_for(party, 3) - 1], rooms.last[heroes_for(party, 4) - 1]];
    let mut rng = Rng::keyed(seed, chapter.into());
    let ids = lists.into_iter().filter_map(|list| rng.pick(list));
    ids.filter_map(|id| builtin().iter().find(|it| it.id == *id)).map(|it| it.level.clone()).collect()
}

/// How many heroes, up to `most`, suit a party: the most that split it evenly into boards, or else three.
fn heroes_for(party: usize, most: usize) -> usize {
    match party {
        0 | 1 => 1,
        _ => (2..=most).rev().find(|heroes| party.is_multiple_of(*heroes)).unwrap_or(3),
    }
}
