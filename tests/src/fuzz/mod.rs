//! What `make fuzz` runs: a function of bytes for each thing that we parse. It panics if the product does,
//! or breaks a promise. `make test` replays the seeds and the kept finds, with no fuzzer.

mod a2s;
mod client;
mod config;
mod join;
mod level;
mod map;
mod messages;
mod prepared_map;
mod script;
mod server;
mod snapshots;

/// One thing to fuzz.
pub struct Target {
    /// What `make fuzz` calls it, and the folder of its finds.
    pub name: &'static str,
    /// Takes any bytes.
    pub run: fn(&[u8]),
    /// Sound inputs to start from. The product's own encoders make them, so they follow its formats.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: [Target; 10] = [
    Target { name: "server", run: server::run, seeds: server::seeds },
    Target { name: "client", run: client::run, seeds: client::seeds },
    Target { name: "messages", run: messages::run, seeds: messages::seeds },
    Target { name: "snapshots", run: snapshots::run, seeds: snapshots::seeds },
    Target { name: "join", run: join::run, seeds: join::seeds },
    Target { name: "a2s", run: a2s::run, seeds: a2s::seeds },
    Target { name: "config", run: config::run, seeds: config::seeds },
    Target { name: "level", run: level::run, seeds: level::seeds },
    Target { name: "map", run: map::run, seeds: map::seeds },
    Target { name: "prepared-map", run: prepared_map::run, seeds: prepared_map::seeds },
];

/// Holds text from outside to one short line that cannot act on a terminal or turn its neighbours round.
#[track_caller]
fn assert_is_text(text: &str, max_chars: usize) {
    let acts = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.contains(acts) && text.chars().count() <= max_chars, "{text:?}");
}
