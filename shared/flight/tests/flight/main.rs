//! Whole rounds, flown through the same traits that a room and a client use.

mod balance;
mod bots;
mod client;
mod joining;
mod practice;
mod rules;
mod sky;
mod tuning;
