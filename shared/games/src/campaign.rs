//! The shape of the built-in campaign: its chapters, and the parts of each.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sortie_shooter::Relic;

const CHAPTER_RANGE: &str = "it must be 1, 2 or 3";

/// One of the campaign's chapters, by its number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i64", into = "u8")]
pub struct ChapterNumber(u8);

impl ChapterNumber {
    /// Every chapter, in order.
    pub const ALL: [Self; 3] = [Self(1), Self(2), Self(3)];
    /// The chapter with which the campaign begins.
    pub const FIRST: Self = Self(1);

    /// The chapter of that number, if there is one.
    pub fn new(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|chapter| chapter.0 == number)
    }

    /// The number.
    pub fn get(self) -> u8 {
        self.0
    }

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }

    /// The chapter that follows, unless this is the last.
    pub fn next(self) -> Option<Self> {
        Self::new(self.0 + 1)
    }

    /// The built-in map that is stormed in it, unless the host names another.
    pub fn usual_map(self) -> &'static str {
        ["yard", "foundry", "citadel"][self.index()]
    }

    /// The relics that a party has in it, which are those of the earlier crypts.
    pub fn relics(self) -> Vec<Relic> {
        Relic::ALL.into_iter().take(self.index()).collect()
    }
}

impl Default for ChapterNumber {
    fn default() -> Self {
        Self::FIRST
    }
}

impl From<ChapterNumber> for u8 {
    fn from(chapter: ChapterNumber) -> Self {
        chapter.0
    }
}

impl TryFrom<i64> for ChapterNumber {
    type Error = &'static str;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        u8::try_from(number).ok().and_then(Self::new).ok_or(CHAPTER_RANGE)
    }
}

impl FromStr for ChapterNumber {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse::<i64>().map_err(|_| CHAPTER_RANGE)?.try_into()
    }
}

/// The parts of a chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The party flies to the chapter's map.
    Flight,
    /// It storms that map.
    Assault,
    /// It goes down into the crypt.
    Crypt,
}

impl Part {
    /// Every part, in the order of play.
    pub const ALL: [Self; 3] = [Self::Flight, Self::Assault, Self::Crypt];
}

/// One round of the campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CampaignStage {
    /// The chapter that it is in.
    pub chapter: ChapterNumber,
    /// Which part of that chapter it is.
    pub part: Part,
}

impl CampaignStage {
    /// How many stages the campaign has.
    pub const COUNT: usize = ChapterNumber::ALL.len() * Part::ALL.len();

    /// The stage that a room plays after it has left that many behind. The campaign begins again after its end.
    pub fn after(passed: usize) -> Self {
        Self {
            chapter: ChapterNumber::ALL[passed % Self::COUNT / Part::ALL.len()],
            part: Part::ALL[passed % Part::ALL.len()],
        }
    }

    /// The stage of that [number](Self::number), if there is one.
    pub fn numbered(number: u8) -> Option<Self> {
        (1..=Self::COUNT).contains(&number.into()).then(|| Self::after(usize::from(number - 1)))
    }

    /// Its number in the whole campaign, from 1.
    pub fn number(self) -> u8 {
        (self.chapter.index() * Part::ALL.len()) as u8 + self.part as u8 + 1
    }

    /// Whether winning it ends the campaign.
    pub fn is_last(self) -> bool {
        usize::from(self.number()) == Self::COUNT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_has_a_number_of_its_own_and_no_other_number_names_one() {
        let numbers =
            (0..=u8::MAX).filter_map(|number| Some((number, CampaignStage::numbered(number)?.number())));
        assert!(numbers.eq((1..=9).map(|number| (number, number))));
    }

    #[test]
    fn a_chapter_is_read_only_within_its_range() {
        let read = |text: &str| text.parse().map(ChapterNumber::get).ok();
        assert_eq!(["0", " 1", "3", "4", "257", "two"].map(read), [None, Some(1), Some(3), None, None, None]);
    }
}
