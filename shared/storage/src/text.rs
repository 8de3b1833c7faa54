//! Reads a text file, whichever editor or shell saved it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Reads a file as UTF-8, or as UTF-16 if its byte-order mark says so, which is what PowerShell's `>` writes.
/// The mark is not part of the text. `max_bytes` limits the text as UTF-8, so that the limit is the same in
/// each encoding.
///
/// A larger file is an error of kind `FileTooLarge`, and one in another encoding of kind `InvalidData`.
pub fn read_text(path: &Path, max_bytes: usize) -> io::Result<String> {
    // UTF-16 takes at most twice the bytes of UTF-8, and a mark takes at most three.
    let max_file_bytes = (max_bytes as u64).saturating_mul(2).saturating_add(3);
    let mut bytes = Vec::new();
    File::open(path)?.take(max_file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if bytes.len() as u64 > max_file_bytes || (text.len() > max_bytes && !is_malformed) {
        let cause = format!("this file may have at most {max_bytes} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    if is_malformed {
        return Err(io::Error::new(ErrorKind::InvalidData, "this is not UTF-8 text; save it as UTF-8"));
    }
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], max_bytes: usize) -> Result<String, ErrorKind> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_text(file.path(), max_bytes).map_err(|error| error.kind())
    }

    #[test]
    fn every_encoding_with_a_byte_order_mark_gives_the_same_text() {
        let marked = "\u{feff}name = \"Zoë 李\"";
        let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &marked.as_bytes()[3..], &little_endian, &big_endian] {
            assert_eq!(read(bytes, 99).unwrap(), "name = \"Zoë 李\"");
        }
    }

    #[test]
    fn the_limit_is_the_same_in_each_encoding() {
        for text in ["1234", "李4"] {
            let marked = format!("\u{feff}{text}");
            let utf_16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &utf_16] {
                assert_eq!(read(bytes, 4).unwrap(), text);
                assert_eq!(read(bytes, 3), Err(ErrorKind::FileTooLarge));
            }
        }
    }

    #[test]
    fn a_legacy_encoding_and_a_file_over_the_limit_are_refused() {
        assert_eq!(read(b"Zo\xeb", 99), Err(ErrorKind::InvalidData));
        assert_eq!(read(b"12345", 4), Err(ErrorKind::FileTooLarge));
        assert_eq!(read(b"1234", 4).unwrap(), "1234");
    }
}
