//! Tests of storing ghosts, and checks that each game's tests apply to its own runs.

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sortie_core::Rng;
use tempfile::TempDir;

use super::best_runs::{BestRuns, MAX_FILE_BYTES};
use super::*;

/// The run that a stored file holds for a course.
pub(crate) fn stored_run<R: Run>(file: &str, course: &CourseId) -> R {
    BestRuns::<R>::parse(file).unwrap().best(course).unwrap().clone()
}

/// Damages a file in many seeded ways. Each result must be refused, or survive a save and be safe to `show`.
pub(crate) fn assert_survives_junk<R: Run + Debug + PartialEq>(file: &str, course: &CourseId, show: fn(&R)) {
    let scraps =
        ["", "-", "0", "9", "4294967295", "-128", "1e99", "[", "]", "[]", "{", ",", "\"", "null", "李"];
    let mut opened = 0;
    for seed in 0..1500 {
        let mut rng = Rng::new(seed);
        let mut text = file.to_owned();
        for _ in 0..=rng.below(3) {
            let start = text.floor_char_boundary(rng.below(text.len() as u32 + 1) as usize);
            let longest = if rng.chance(0.2) { 400 } else { 3 };
            let end = text.floor_char_boundary(start + rng.below(longest) as usize);
            let scrap = rng.pick(&scraps).unwrap();
            // Half of the changes are to a digit, which often leaves valid JSON with a wild value.
            match text[start..].find(|letter: char| letter.is_ascii_digit()).filter(|_| rng.chance(0.5)) {
                Some(offset) => text.replace_range(start + offset..=start + offset, scrap),
                None => text.replace_range(start..end, scrap),
            }
        }
        let Ok(runs) = BestRuns::<R>::parse(&text) else { continue };
        assert_eq!(BestRuns::parse(&runs.clone().into_text().unwrap()).as_ref(), Ok(&runs), "seed {seed}");
        if let Some(run) = runs.best(course) {
            show(run);
            opened += 1;
        }
    }
    assert!((20..1000).contains(&opened), "{opened} damaged files opened");
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lap {
    points: u32,
    path: String,
}

impl Run for Lap {
    const FILE: &str = "laps.json";
    const MAX_COURSES: usize = 3;

    fn beats(&self, other: &Self) -> bool {
        self.points > other.points
    }

    fn is_valid(&self) -> bool {
        self.points > 0
    }
}

fn lap(points: u32) -> Lap {
    Lap { points, path: String::new() }
}

fn course(number: u8) -> CourseId {
    CourseId::of(&[number])
}

fn open(folder: &TempDir) -> Ghosts<Lap> {
    let (ghosts, trouble) = Ghosts::open(folder.path());
    assert_eq!(trouble, None);
    ghosts
}

fn file_in(folder: &TempDir) -> PathBuf {
    fs::create_dir_all(folder.path().join("ghosts")).unwrap();
    folder.path().join("ghosts/laps.json")
}

fn points<const N: usize>(ghosts: &Ghosts<Lap>, courses: [u8; N]) -> [Option<u32>; N] {
    courses.map(|number| ghosts.best(&course(number)).map(|lap| lap.points))
}

#[test]
fn two_windows_keep_the_better_run_on_each_course() {
    let folder = TempDir::new().unwrap();
    let mut windows = [open(&folder), open(&folder)];
    for (window, scores) in windows.iter_mut().zip([[9, 2], [4, 5]]) {
        window.offer(&course(0), &lap(scores[0]));
        window.offer(&course(1), &lap(scores[1]));
        window.offer(&course(1), &lap(1));
        window.offer(&course(2), &lap(0));
        assert_eq!(window.save_before_exit(), None);
    }
    assert_eq!(points(&open(&folder), [0, 1, 2]), [Some(9), Some(5), None]);
}

#[test]
fn a_run_is_in_the_file_at_the_exit_though_its_save_has_only_begun() {
    let folder = TempDir::new().unwrap();
    let mut ghosts = open(&folder);
    ghosts.offer(&course(0), &lap(7));
    assert_eq!([ghosts.save_in_background(), ghosts.save_before_exit()], [None, None]);
    assert_eq!(points(&open(&folder), [0]), [Some(7)]);
}

#[test]
fn the_oldest_runs_make_room_within_the_limits_of_number_and_size() {
    let folder = TempDir::new().unwrap();
    let mut ghosts = open(&folder);
    for (number, score) in [(0, 1), (1, 1), (2, 1), (0, 2), (3, 1)] {
        ghosts.offer(&course(number), &lap(score));
    }
    ghosts.save_before_exit();
    assert_eq!(points(&open(&folder), [0, 1, 2, 3]), [Some(2), None, Some(1), Some(1)]);

    for number in [4, 5] {
        ghosts.offer(&course(number), &Lap { points: 1, path: "x".repeat(MAX_FILE_BYTES / 2) });
    }
    ghosts.save_before_exit();
    assert_eq!(points(&open(&folder), [4, 5]), [None, Some(1)]);
}

#[test]
fn a_damaged_or_newer_file_is_left_alone_and_ghosts_last_until_the_exit() {
    let invalid_run = br#"{"version":1,"ghosts":[{"course":"a","run":{"points":0,"path":""}}]}"#;
    let files: [(&[u8], &str); 6] = [
        (br#"{"version":2,"ghosts":"anything"}"#, "newer"),
        (br#"{"version":1,"ghosts":[{"cour"#, "damaged"),
        (br#"{"ghosts":[]}"#, "damaged"),
        (invalid_run, "damaged"),
        (b"\x80\x81", "damaged"),
        (&vec![b' '; MAX_FILE_BYTES + 1], "damaged"),
    ];
    for (contents, word) in files {
        let folder = TempDir::new().unwrap();
        fs::write(file_in(&folder), contents).unwrap();
        let (mut ghosts, trouble) = Ghosts::open(folder.path());
        assert!(trouble.as_ref().unwrap().contains(word), "{trouble:?}");
        ghosts.offer(&course(0), &lap(3));
        assert_eq!(ghosts.save_before_exit(), trouble);
        assert_eq!(points(&ghosts, [0]), [Some(3)]);
        assert!(fs::read(file_in(&folder)).unwrap() == contents);
    }
}

#[test]
fn an_empty_file_has_nothing_to_lose_and_is_replaced() {
    let folder = TempDir::new().unwrap();
    fs::write(file_in(&folder), "").unwrap();
    let mut ghosts = open(&folder);
    ghosts.offer(&course(0), &lap(3));
    ghosts.save_before_exit();
    assert_eq!(points(&open(&folder), [0]), [Some(3)]);
}
