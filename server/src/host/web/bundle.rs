//! The folder that holds the browser client: `index.html`, and all else under `app/HASH/`.

use std::env;
use std::path::{Path, PathBuf};

const FOLDER: &str = "web";
const PAGE: &str = "index.html";
const APP: &str = "app";

/// Where the browser client is, or would be. It is read at each request, so it may be built or replaced at any time.
#[derive(Clone)]
pub(crate) struct Bundle {
    folder: PathBuf,
}

impl Bundle {
    /// The bundle in the given folder, or else the one that came with this program.
    pub(crate) fn find(given: Option<&Path>) -> Self {
        let usual =
            || usual_folder(&env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default());
        Self { folder: given.map_or_else(usual, Path::to_owned) }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn is_present(&self) -> bool {
        self.page().is_some()
    }

    /// `app/HASH`, as the page names it. It waits for the disk.
    pub(crate) fn app_folder(&self) -> Option<String> {
        let page = std::fs::read_to_string(self.page()?.0).ok()?;
        let (_, after) = page.split_once(&format!("\"{APP}/"))?;
        Some(format!("{APP}/{}", after.split_once('/')?.0))
    }

    /// The page's file, and its size.
    pub(super) fn page(&self) -> Option<(PathBuf, u64)> {
        self.file(Path::new(PAGE))
    }

    /// The file at that path under `app/`, and its size. The path is a stranger's.
    pub(super) fn app_file(&self, path: &str) -> Option<(PathBuf, u64)> {
        let is_plain = |name: &str| {
            name.bytes().next().is_some_and(|first| first != b'.')
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        path.split('/').all(is_plain).then(|| self.file(&Path::new(APP).join(path)))?
    }

    /// None unless both the file and any compressed copy are inside the bundle, once links are followed.
    fn file(&self, path: &Path) -> Option<(PathBuf, u64)> {
        let folder = self.folder.canonicalize().ok()?;
        let file = folder.join(path);
        let leads_out = |file: &Path| file.canonicalize().is_ok_and(|real| !real.starts_with(&folder));
        if leads_out(&file) || leads_out(&file.with_added_extension("gz")) {
            return None;
        }
        let facts = file.metadata().ok()?;
        facts.is_file().then_some((file, facts.len()))
    }
}

/// `web` beside the program. If there is none, that of a Cargo build is `target/web`, and that of a program in
/// `PREFIX/bin` is `PREFIX/share/sortie/web`.
fn usual_folder(program: &Path) -> PathBuf {
    let home = program.parent().unwrap_or(Path::new(""));
    let beside = home.join(FOLDER);
    match home.file_name().and_then(|name| name.to_str()) {
        _ if beside.is_dir() => beside,
        Some("debug" | "release") => home.with_file_name(FOLDER),
        Some("bin") => home.with_file_name("share").join("sortie").join(FOLDER),
        _ => beside,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_installation_finds_its_bundle() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("games/bin/web")).unwrap();
        for (program, bundle) in [
            ("unpacked/sortie-server", "unpacked/web"),
            ("target/debug/sortie", "target/web"),
            ("target/release/sortie-server", "target/web"),
            ("usr/local/bin/sortie-server", "usr/local/share/sortie/web"),
            ("games/bin/sortie-server", "games/bin/web"),
        ] {
            assert_eq!(usual_folder(&root.path().join(program)), root.path().join(bundle));
        }
    }
}
