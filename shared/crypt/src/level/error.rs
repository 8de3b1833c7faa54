//! Why a level is refused.

use super::Level;

/// What is wrong with a level file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct LevelError {
    /// The line of the file, from 1.
    pub line: usize,
    /// The character of that line, from 1.
    pub column: usize,
    /// The cause.
    pub problem: Problem,
}

/// What is wrong with a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum Problem {
    #[error("the file is over {} KiB, far more than any level needs", Level::MAX_FILE_BYTES / 1024)]
    FileTooLong,
    #[error("the level is for a newer Sortie; update to play it")]
    Newer,
    #[error("the version must be a whole number, such as 1")]
    BadVersion,
    #[error("the {0} must be one piece of text, in quotes")]
    NotText(&'static str),
    #[error("{0}")]
    Toml(String),
    #[error("unknown glyph {0:?}; use # . ~ 2 3 4 5 B W I D, or ^ > v < for a hero")]
    UnknownGlyph(char),
    #[error("the grid is over the limit of {} columns", Level::MAX_SIDE)]
    TooWide,
    #[error("the grid is over the limit of {} rows", Level::MAX_SIDE)]
    TooTall,
    #[error("the grid has no door; add one D")]
    NoDoor,
    #[error("this is a second door; a level has exactly one")]
    SecondDoor,
    #[error("the grid has no hero; add one of ^ > v <")]
    NoHero,
    #[error("this hero is over the limit of {} heroes", Level::MAX_HEROES)]
    TooManyHeroes,
    #[error("this hero starts with its sword in a wall; move or turn it")]
    SwordInWall,
    #[error("this hero starts with its sword in an enemy; move or turn it")]
    SwordInEnemy,
    #[error("this hero starts with its sword in the closed door; move or turn it")]
    SwordInDoor,
    #[error("this hero starts with its sword in another hero's body or sword; move or turn it")]
    SwordInHero,
    #[error("this hero starts beside a wooden skeleton, which would kill it; move one of them")]
    BesideSkeleton,
}
