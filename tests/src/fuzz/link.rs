//! Fuzzes the addresses and links that people type or paste.

use sortie_netclient::{Address, JoinLink};
use sortie_protocol::MAX_NAME_CHARS;

use super::assert_is_text;

pub(super) fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let link = text.parse::<JoinLink>();
    assert_eq!(link.clone().map(|link| link.address), text.parse::<Address>());
    let link = match link {
        Ok(link) => link,
        Err(error) => return assert_is_text(&error.to_string(), usize::MAX),
    };
    // An address is stored as text, and goes into the URL of each request.
    let written = link.address.to_string();
    assert!(!written.contains(['/', '\\', '@', '?', '#', ' ']), "{written}");
    assert_eq!(written.parse(), Ok(link.address));
    for word in link.room.iter().chain(&link.name) {
        assert!(!word.is_empty());
        assert_is_text(word, MAX_NAME_CHARS);
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let links = [
        "example.org",
        "::1",
        "http://192.0.2.1:7777/#room=flight&name=Ada+%E6%9D%8E%E2%80%AE&autopilot ",
        "<https://[2001:db8::1]/index.html?from=chat#replay=x>",
        "http://user@bücher.example:0/path",
    ];
    links.map(Vec::from).into()
}
