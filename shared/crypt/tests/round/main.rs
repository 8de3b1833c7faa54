//! Whole rounds, played through the same traits that the server and clients use.

mod balance;
mod boards;
mod bots;
mod limits;
mod race;
mod recorded;
mod room;
mod run;
mod search_budget;
mod together;
