//! Whole rounds, with players who do only what a scenario says.

mod assault;
mod deathmatch;
mod flags;
mod teams;
