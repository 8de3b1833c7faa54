//! The targets that `make fuzz` runs, one for each format that the product parses. A target panics if the
//! product panics or breaks an invariant. `make test` replays the seeds and the saved failing inputs, with no
//! fuzzer.

mod a2s;
mod archive;
mod client;
mod clip;
mod config;
mod decoders;
mod feed;
mod headers;
mod join;
mod level;
mod link;
mod map;
mod messages;
mod prepared_map;
mod replay;
mod script;
mod server;
mod snapshots;
mod tunnel;

pub use client::query_shooter;

/// One thing to fuzz.
pub struct Target {
    /// The target's name in `make fuzz`. The folder of its saved failing inputs has the same name.
    pub name: &'static str,
    /// Runs the target on one input, which may be any bytes.
    pub run: fn(&[u8]),
    /// Returns valid inputs to start from. The product's own encoders make them, so they follow its formats.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub const TARGETS: &[Target] = &[
    Target { name: "server", run: server::run, seeds: server::seeds },
    Target { name: "client", run: client::run, seeds: client::seeds },
    Target { name: "clip", run: clip::run, seeds: clip::seeds },
    Target { name: "messages", run: messages::run, seeds: messages::seeds },
    Target { name: "snapshots", run: snapshots::run, seeds: snapshots::seeds },
    Target { name: "join", run: join::run, seeds: join::seeds },
    Target { name: "tunnel", run: tunnel::run, seeds: tunnel::seeds },
    Target { name: "feed", run: feed::run, seeds: feed::seeds },
    Target { name: "link", run: link::run, seeds: link::seeds },
    Target { name: "headers", run: headers::run, seeds: headers::seeds },
    Target { name: "a2s", run: a2s::run, seeds: a2s::seeds },
    Target { name: "config", run: config::run, seeds: config::seeds },
    Target { name: "level", run: level::run, seeds: level::seeds },
    Target { name: "replay", run: replay::run, seeds: replay::seeds },
    Target { name: "replay-folder", run: archive::run_folder, seeds: archive::folder_seeds },
    Target { name: "match-record", run: archive::run_match_record, seeds: archive::match_record_seeds },
    Target { name: "map", run: map::run, seeds: map::seeds },
    Target { name: "draco", run: decoders::run_draco, seeds: decoders::draco_seeds },
    Target { name: "meshopt", run: decoders::run_meshopt, seeds: decoders::meshopt_seeds },
    Target { name: "webp", run: decoders::run_webp, seeds: decoders::webp_seeds },
    Target { name: "prepared-map", run: prepared_map::run, seeds: prepared_map::seeds },
];

/// Checks that untrusted text is one short line, with no terminal control characters and no bidirectional
/// overrides.
#[track_caller]
fn assert_is_text(text: &str, max_chars: usize) {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.contains(is_unsafe) && text.chars().count() <= max_chars, "{text:?}");
}
