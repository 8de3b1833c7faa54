//! Reads a text file, whichever editor or shell saved it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The text of a file of up to `max_bytes`. It is UTF-8, or UTF-16 if its byte-order mark says so, as
/// PowerShell's `>` writes it. The mark is not part of the text.
///
/// A larger file is an error of kind `FileTooLarge`, and one in another encoding of kind `InvalidData`.
pub fn read_text(path: &Path, max_bytes: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        let cause = format!("this file may have at most {max_bytes} bytes");
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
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
    fn a_legacy_encoding_and_a_file_over_the_limit_are_refused() {
        assert_eq!(read(b"Zo\xeb", 99), Err(ErrorKind::InvalidData));
        assert_eq!(read(b"12345", 4), Err(ErrorKind::FileTooLarge));
        assert_eq!(read(b"1234", 4).unwrap(), "1234");
    }
}
