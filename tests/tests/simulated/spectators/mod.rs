//! Tests of what a spectator is sent and when, and of what their viewer makes of it.

mod feed;
mod relay;
