//! What a replay may hold. A file may come from anyone, and these bound the time and memory that it can claim.

/// The largest replay. A recording that reaches it stops there.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The most chunks in a replay, which is enough for four days of play.
pub const MAX_CHUNKS: u32 = 400_000;
/// The most bytes in a chunk other than a map, both as it is stored and when it is unpacked.
pub const MAX_CHUNK_BYTES: usize = 16 << 20;
/// The most JSON in one chunk.
pub const MAX_JSON_BYTES: usize = 4 << 20;
/// The most frames in a part.
pub const MAX_FRAMES_PER_PART: usize = 128;
/// The most effects that are recorded in a part.
pub const MAX_EFFECTS_PER_PART: usize = 16_384;
/// The most numbers in one of a part's two tables.
pub const MAX_NUMBERS_PER_TABLE: usize = 6 << 20;
/// The most parts from one keyframe to the next.
pub const MAX_PARTS_PER_KEYFRAME: u32 = 8;
/// The most fields in a row, and the most choices in a field.
pub const MAX_FIELDS: usize = 512;
/// The most highlights that a reader keeps. Later ones are not marked.
pub const MAX_HIGHLIGHTS: usize = 100_000;
/// The most JSON of highlights that a reader looks at.
pub const MAX_HIGHLIGHT_BYTES: usize = 8 << 20;
/// The most bytes of a live stream that are held at once.
pub const MAX_LIVE_BYTES: usize = 64 << 20;
/// The most lines on a final scoreboard: every seat, and as many players who have left.
pub const MAX_FINAL_SCORES: usize = 512;
/// The most characters that are kept of a name in a replay, whether of a player, a map or a mode.
pub const MAX_TEXT_CHARS: usize = 64;
