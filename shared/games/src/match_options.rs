//! What a host chooses for a match, beside its mode and its map.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sortie_shooter::BotSkill;

use crate::ChapterNumber;

/// Every level of skill that a host can give the bots.
pub const BOT_SKILLS: [BotSkill; 4] =
    [BotSkill::Mixed, BotSkill::Novice, BotSkill::Regular, BotSkill::Veteran];

const SCORE_LIMIT_RANGE: &str = "it must be a whole number from 1 to 10000";

/// A host's choices for a match. One that is `None` stays as the server's settings have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatchOptions {
    /// How well the bots play.
    pub bot_skill: Option<BotSkill>,
    /// The kills or the captures that win. A mode that has no such limit ignores it.
    pub score_limit: Option<ScoreLimit>,
    /// The chapter at which the campaign begins. Other modes ignore it.
    pub chapter: Option<ChapterNumber>,
}

/// A number of kills or captures that the shooter's tuning accepts as a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct ScoreLimit(u16);

impl ScoreLimit {
    /// The highest limit.
    pub const MAX: u16 = 10_000;

    /// That limit, if it is from 1 to [`Self::MAX`].
    pub fn new(limit: u16) -> Option<Self> {
        (1..=Self::MAX).contains(&limit).then_some(Self(limit))
    }

    /// The number.
    pub fn get(self) -> u16 {
        self.0
    }
}

impl TryFrom<i64> for ScoreLimit {
    type Error = &'static str;

    fn try_from(limit: i64) -> Result<Self, Self::Error> {
        u16::try_from(limit).ok().and_then(Self::new).ok_or(SCORE_LIMIT_RANGE)
    }
}

impl FromStr for ScoreLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse::<i64>().map_err(|_| SCORE_LIMIT_RANGE)?.try_into()
    }
}

/// A level of skill's name in flags, in the config and in a lobby.
pub fn bot_skill_name(skill: BotSkill) -> &'static str {
    match skill {
        BotSkill::Mixed => "mixed",
        BotSkill::Novice => "novice",
        BotSkill::Regular => "regular",
        BotSkill::Veteran => "veteran",
    }
}

/// The level of skill that has that [name](bot_skill_name), in any case of letters.
pub fn parse_bot_skill(name: &str) -> Result<BotSkill, &'static str> {
    let is_named = |&skill: &BotSkill| bot_skill_name(skill).eq_ignore_ascii_case(name.trim());
    BOT_SKILLS.into_iter().find(is_named).ok_or("it must be mixed, novice, regular or veteran")
}

#[cfg(test)]
mod tests {
    use sortie_shooter::Tuning;

    use super::*;
    use crate::ModeName;

    #[test]
    fn a_score_limit_is_accepted_exactly_when_the_tuning_of_every_contest_accepts_it() {
        for mode in ModeName::ALL.into_iter().filter(|mode| mode.has_score_limit()) {
            for limit in [0, 1, ScoreLimit::MAX, ScoreLimit::MAX + 1] {
                let mut tuning = Tuning::default();
                tuning.set_score_limit(mode.rules().expect("a contest has rules"), limit);
                let parsed = limit.to_string().parse::<ScoreLimit>();
                assert_eq!(parsed.is_ok(), tuning.validate().is_ok(), "{mode:?} to {limit}");
            }
        }
    }
}
