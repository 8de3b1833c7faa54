//! What a campaign brings into one of its assaults.

use serde::{Deserialize, Serialize};

/// An assault's place in the campaign, and what the party has earned for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chapter {
    /// The chapter's number, from 1.
    pub number: u8,
    /// The upgrades that each player picks at the start, which the flight's stars have bought.
    pub bought_picks: u8,
    /// The relics that the party has carried out of earlier crypts.
    pub relics: Vec<Relic>,
}

/// A prize from a crypt, which helps the whole party in every later chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relic {
    /// From the first crypt.
    Lantern,
    /// From the second crypt.
    Bell,
}

impl Relic {
    /// Every relic, in the order in which the campaign gives them.
    pub const ALL: [Self; 2] = [Self::Lantern, Self::Bell];

    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lantern => "Ember Lantern",
            Self::Bell => "Drowned Bell",
        }
    }

    /// What it does, in one short sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::Lantern => "After a few seconds unhurt, everyone heals up to half health.",
            Self::Bell => "When someone goes down, it tolls and throws back the guards round them.",
        }
    }
}
