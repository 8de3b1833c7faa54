//! The crypt: a turn-based puzzle in rooms too small for your sword.
//!
//! A [`Level`] is read from text, a [`Board`] applies the rules to it, an [`Attempt`] adds undo, and a
//! [`Solver`] finds the shortest way out. [`Crypt`] runs a round of it on the server, [`CryptReplica`]
//! follows one on a client, and [`CryptBrain`] plays one.
//!
//! Nothing here may touch a file, a socket, a clock, a thread or ambient randomness.

mod action;
mod attempt;
mod board;
mod brain;
mod builtin;
mod campaign;
mod effect;
mod grid;
mod level;
mod recorded;
mod replica;
mod round;
mod solver;
mod synced_board;
mod wire;

pub use action::{Action, Move};
pub use attempt::Attempt;
pub use board::{Board, BurstFloorState, Death, Hero, HeroState, Status};
pub use brain::CryptBrain;
pub use builtin::{BuiltinLevel, builtin};
pub use campaign::campaign_rooms;
pub use effect::Effect;
pub use grid::{Cell, Direction, Skeleton, Tile};
pub use level::{Level, LevelError, Problem};
pub use replica::CryptReplica;
pub use round::{Crypt, SavedCryptPlayer};
pub use solver::{Solution, Solver, SolverReport, Unwinnable, Verdict, check, rate};
pub use wire::{Command, Event, Holder, RaceProgress, RunProgress, Setup};
