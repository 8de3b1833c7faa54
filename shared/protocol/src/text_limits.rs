//! How long each kind of text may be. Both ends cut it to that length with [`sortie_core::clean_text`].

/// The longest name, in characters.
pub const MAX_NAME_CHARS: usize = 20;
/// The longest name of a server, in characters.
pub const MAX_TITLE_CHARS: usize = 60;
/// The longest line of chat, in characters.
pub const MAX_CHAT_CHARS: usize = 160;
/// The longest sentence from a server that a client shows, in characters.
pub const MAX_NOTICE_CHARS: usize = 400;
