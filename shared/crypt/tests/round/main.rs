//! Whole rounds, through the seam that the server and clients use.

mod balance;
mod bots;
mod limits;
mod race;
mod room;
mod together;
