//! Whole rounds, flown through the same traits that a room and a client use.

mod balance;
mod bots;
mod client;
mod harness;
mod joining;
mod landing;
mod practice;
mod recorded;
mod rules;
mod tuning;
