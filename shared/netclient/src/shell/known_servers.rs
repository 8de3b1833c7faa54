//! The file of the certificates that a player trusts. It has a line of `HOST:PORT FINGERPRINT` for each.

use std::io::{self, ErrorKind};
use std::path::Path;

use sortie_storage::{LockedFile, read_text};

use crate::{Address, Fingerprint};

/// The newest format that can be read. A file of a later format has a line of `version N`.
const FILE_VERSION: u32 = 1;
/// Room for about 100,000 servers.
const MAX_FILE_BYTES: usize = 16 << 20;

/// The certificates that are trusted at `address`, oldest first.
pub(super) fn lookup(file: &Path, address: &Address) -> io::Result<Vec<Fingerprint>> {
    let mut fingerprints = Vec::new();
    for (number, line) in (1..).zip(read(file)?.lines()) {
        let Some((host, fingerprint)) = line.trim().split_once(char::is_whitespace) else { continue };
        if host.parse().as_ref() == Ok(address) {
            // A damaged line is an error, as skipping it would trust whoever answers next.
            let damaged = |cause| io::Error::other(format!("line {number}: {cause}; mend or delete it"));
            fingerprints.push(fingerprint.parse().map_err(damaged)?);
        }
    }
    Ok(fingerprints)
}

/// Adds a line, and keeps all the others as they are.
pub(super) fn add(file: &Path, address: &Address, fingerprint: Fingerprint) -> io::Result<()> {
    let locked = LockedFile::lock(file)?;
    let mut text = read(file)?;
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    locked.replace(&format!("{text}{address} {fingerprint}\n"))
}

fn read(file: &Path) -> io::Result<String> {
    let text = match read_text(file, MAX_FILE_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        other => other?,
    };
    let version_in = |line: &str| line.trim().strip_prefix("version ")?.trim().parse().ok();
    if text.lines().find_map(version_in) > Some(FILE_VERSION) {
        return Err(io::Error::other("it is from a newer Sortie; update the game"));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_edited_on_windows_still_knows_its_servers_and_takes_more() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("known_servers");
        let [one, two, three, four] = [1, 2, 3, 4].map(|byte| Fingerprint::of(&[byte]));
        let capitals = one.to_string().to_uppercase();
        std::fs::write(&file, format!("\u{feff}One.example  {capitals} \r\n\r\n two.example:9\t{two}"))
            .unwrap();
        add(&file, &"::1".parse().unwrap(), three).unwrap();
        add(&file, &"one.example".parse().unwrap(), four).unwrap();
        let hosts = ["one.example:7777", "two.example:9", "[::1]", "two.example"];
        let known = hosts.map(|host| lookup(&file, &host.parse().unwrap()).unwrap());
        assert_eq!(known, [vec![one, four], vec![two], vec![three], vec![]]);
    }

    #[test]
    fn a_damaged_line_stops_its_own_server_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "# Mine\none.example:7777 ab12").unwrap();
        let error = lookup(file.path(), &"one.example".parse().unwrap()).unwrap_err();
        assert!(error.to_string().starts_with("line 2: a fingerprint is"), "{error}");
        assert_eq!(lookup(file.path(), &"two.example".parse().unwrap()).unwrap(), []);
    }
}
