//! Whole rounds, with players who do only what a scenario says.

mod assault;
mod deathmatch;
mod director;
mod flags;
mod objectives;
mod party;
mod teams;
