//! The bundle: `index.html`, and all else in a folder `app/HASH/` that is named after what it holds. A browser can
//! therefore cache that folder for ever, and never mixes the files of two builds.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, ensure};
use libdeflater::{CompressionLvl, Compressor};
use sha2::{Digest, Sha256};

use crate::module;

const PAGE: &str = "index.html";
const APP: &str = "app";
const FONTS: &str = "fonts/";
const TRACKS: &str = "tracks/";
const MAPS: &str = "maps/";
const HASH_BYTES: usize = 8;

/// A bundle that is being put together.
pub(crate) struct Bundle {
    /// `index.html`, with its `{{placeholders}}`.
    template: String,
    /// By their paths under `app/HASH/`.
    files: BTreeMap<String, Vec<u8>>,
    /// The paths of the fonts, in the order in which to try them.
    fonts: Vec<String>,
}

/// In bytes.
pub(crate) struct Sizes {
    pub(crate) module: usize,
    /// What every game waits for, compressed. That is all but the fonts, the tracks and the maps.
    pub(crate) download: usize,
}

impl Bundle {
    /// Begins with the files of the page's folder.
    pub(crate) fn of_page(folder: &Path) -> anyhow::Result<Self> {
        let mut bundle = Self { template: String::new(), files: BTreeMap::new(), fonts: Vec::new() };
        bundle.add_folder(folder, "")?;
        let page =
            bundle.files.remove(PAGE).with_context(|| format!("{} has no {PAGE}", folder.display()))?;
        bundle.template = String::from_utf8(page).with_context(|| format!("{PAGE} is not UTF-8"))?;
        Ok(bundle)
    }

    /// Adds a folder's files, with `prefix` before their paths. Hidden files and editors' backups are left out.
    pub(crate) fn add_folder(&mut self, folder: &Path, prefix: &str) -> anyhow::Result<()> {
        for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            }
            if entry.path().is_dir() {
                self.add_folder(&entry.path(), &format!("{prefix}{name}/"))?;
            } else {
                self.add_file(&entry.path(), format!("{prefix}{name}"))?;
            }
        }
        Ok(())
    }

    pub(crate) fn add_font(&mut self, file: &Path) -> anyhow::Result<()> {
        let path = format!("{FONTS}{}", file.file_name().unwrap_or_default().to_string_lossy());
        self.fonts.push(path.clone());
        self.add_file(file, path)
    }

    pub(crate) fn add_tracks(&mut self, folder: &Path) -> anyhow::Result<()> {
        self.add_folder(folder, TRACKS)
    }

    /// Adds the models of the built-in maps. Their prepared data is in the module.
    pub(crate) fn add_maps(&mut self, folder: &Path) -> anyhow::Result<()> {
        self.add_folder(folder, MAPS)?;
        self.files.retain(|path, _| !path.starts_with(MAPS) || path.ends_with(".glb"));
        let has_maps = self.files.keys().any(|path| path.starts_with(MAPS));
        ensure!(has_maps, "{} has no .glb file", folder.display());
        Ok(())
    }

    fn add_file(&mut self, file: &Path, path: String) -> anyhow::Result<()> {
        ensure!(
            path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte)),
            "a server will not serve {path:?}; name it with ASCII letters, digits, '-', '_' and '.'"
        );
        ensure!(!self.files.contains_key(&path), "two files would both be {path}");
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        self.files.insert(path, bytes);
        Ok(())
    }

    /// Makes the bundle beside `out`, and then swaps it in, so that a running server never shows half of one.
    pub(crate) fn write(&self, out: &Path, compression: CompressionLvl) -> anyhow::Result<Sizes> {
        let out = std::path::absolute(out)?;
        let parent = out.parent().context("the bundle needs a folder of its own")?;
        fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
        let stage = tempfile::tempdir_in(parent)?;
        let new = stage.path().join("new");

        let app = format!("{APP}/{}", self.hash());
        let module = self.files.get(module::FILE).context("the bundle has no module")?.len();
        let mut download =
            write_with_gzip(&new.join(PAGE), self.page(&app, module)?.as_bytes(), compression)?;
        for (path, bytes) in &self.files {
            let compressed = write_with_gzip(&new.join(&app).join(path), bytes, compression)?;
            if ![FONTS, TRACKS, MAPS].iter().any(|folder| path.starts_with(folder)) {
                download += compressed;
            }
        }

        check_replaceable(&out)?;
        if out.exists() {
            fs::rename(&out, stage.path().join("old"))
                .with_context(|| format!("cannot move {}", out.display()))?;
        }
        fs::rename(new, &out).with_context(|| format!("cannot make {}", out.display()))?;
        Ok(Sizes { module, download })
    }

    fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for (path, bytes) in &self.files {
            hasher.update(format!("{path} {}\n", bytes.len()));
            hasher.update(bytes);
        }
        hex::encode(&hasher.finalize()[..HASH_BYTES])
    }

    fn page(&self, app: &str, module_bytes: usize) -> anyhow::Result<String> {
        let fonts: Vec<_> = self.fonts.iter().map(|path| format!("{app}/{path}")).collect();
        let page = self
            .template
            .replace("{{app}}", app)
            .replace("{{wasm_bytes}}", &module_bytes.to_string())
            .replace("{{fonts}}", &fonts.join(" "));
        let unfilled = page.lines().find(|line| line.contains("{{")).map(str::trim);
        ensure!(unfilled.is_none(), "{PAGE} has an unknown placeholder: {}", unfilled.unwrap_or_default());
        Ok(page)
    }
}

/// Fails if the folder holds anything but an earlier bundle, as replacing it would delete that.
pub(crate) fn check_replaceable(out: &Path) -> anyhow::Result<()> {
    let entries = match fs::read_dir(out) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        other => other.with_context(|| format!("cannot read {}", out.display()))?,
    };
    for entry in entries {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let is_ours = [PAGE, APP].contains(&name.trim_end_matches(".gz")) && out.join(APP).is_dir();
        let is_finders = name == ".DS_Store";
        ensure!(
            is_ours || is_finders,
            "{} holds {name}, so it is no bundle and is left alone",
            out.display()
        );
    }
    Ok(())
}

/// Writes a file, and a compressed copy beside it. Returns the size of the copy.
///
/// Browsers take nothing better than gzip from a plain `http://` address, and libdeflate's is 4% smaller than zlib's.
fn write_with_gzip(file: &Path, bytes: &[u8], compression: CompressionLvl) -> anyhow::Result<usize> {
    let mut compressor = Compressor::new(compression);
    let mut compressed = vec![0; compressor.gzip_compress_bound(bytes.len())];
    let length = compressor.gzip_compress(bytes, &mut compressed)?;
    compressed.truncate(length);
    let write = || {
        fs::create_dir_all(file.parent().unwrap_or(file))?;
        fs::write(file, bytes)?;
        fs::write(file.with_added_extension("gz"), &compressed)
    };
    write().with_context(|| format!("cannot write {}", file.display()))?;
    Ok(compressed.len())
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use flate2::read::GzDecoder;
    use tempfile::TempDir;

    use super::*;

    const TEMPLATE: &str = "{{app}}|{{wasm_bytes}}|{{fonts}}";

    fn folder_of(files: &[(&str, &str)]) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let file = folder.path().join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        folder
    }

    /// Bundles a page with that style, and returns the filled page.
    fn build(template: &str, style: &str, out: &Path) -> anyhow::Result<String> {
        let page = folder_of(&[
            (PAGE, template),
            (module::FILE, "12345"),
            ("css/page.css", style),
            (".page.swp", ""),
        ]);
        let fonts = folder_of(&[("b.ttc", ""), ("a.ttf", "")]);
        let mut bundle = Bundle::of_page(page.path())?;
        bundle.add_font(&fonts.path().join("b.ttc"))?;
        bundle.add_font(&fonts.path().join("a.ttf"))?;
        bundle.write(out, CompressionLvl::default())?;
        Ok(fs::read_to_string(out.join(PAGE))?)
    }

    #[test]
    fn the_page_names_the_folder_that_holds_each_file_and_its_compressed_copy() {
        let target = tempfile::tempdir().unwrap();
        let out = target.path().join("web");
        let page = build(TEMPLATE, "red", &out).unwrap();
        let app = page.split('|').next().unwrap();
        assert_eq!(page, format!("{app}|5|{app}/fonts/b.ttc {app}/fonts/a.ttf"));
        assert_eq!(fs::read_to_string(out.join(app).join("css/page.css")).unwrap(), "red");
        let compressed = fs::File::open(out.join(app).join("css/page.css.gz")).unwrap();
        assert_eq!(read_to_string(GzDecoder::new(compressed)).unwrap(), "red");
        assert!(!out.join(app).join(".page.swp").exists());
    }

    #[test]
    fn only_the_models_of_maps_are_bundled_and_the_first_download_leaves_them_out() {
        let target = tempfile::tempdir().unwrap();
        let out = target.path().join("web");
        let page = folder_of(&[(PAGE, "{{wasm_bytes}}"), (module::FILE, "12345")]);
        let mut bundle = Bundle::of_page(page.path()).unwrap();
        let without_maps = bundle.write(&out, CompressionLvl::default()).unwrap().download;

        let no_models = folder_of(&[("yard.prepared", "data")]);
        assert!(bundle.add_maps(no_models.path()).unwrap_err().to_string().contains("has no .glb file"));
        bundle.add_maps(folder_of(&[("yard.glb", "model"), ("yard.prepared", "data")]).path()).unwrap();
        assert_eq!(bundle.write(&out, CompressionLvl::default()).unwrap().download, without_maps);
        let maps = out.join(APP).join(bundle.hash()).join(MAPS);
        assert_eq!(fs::read_to_string(maps.join("yard.glb")).unwrap(), "model");
        assert!(!maps.join("yard.prepared").exists());
    }

    #[test]
    fn the_hash_changes_only_with_the_files_and_nothing_is_left_of_the_bundle_before() {
        let target = tempfile::tempdir().unwrap();
        let out = target.path().join("web");
        let [first, again, changed] =
            ["red", "red", "tan"].map(|style| build(TEMPLATE, style, &out).unwrap());
        assert_eq!(first, again);
        assert_ne!(first, changed);
        assert_eq!(out.join(APP).read_dir().unwrap().count(), 1);
        assert_eq!(target.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_failure_keeps_the_bundle_before_and_another_folder_is_never_replaced() {
        let target = tempfile::tempdir().unwrap();
        let out = target.path().join("web");
        let page = build(TEMPLATE, "red", &out).unwrap();
        assert!(build("{{ap}}", "tan", &out).unwrap_err().to_string().contains("placeholder: {{ap}}"));
        assert_eq!(fs::read_to_string(out.join(PAGE)).unwrap(), page);

        for name in ["notes.txt", PAGE] {
            let theirs = folder_of(&[(name, "mine")]);
            assert!(build(TEMPLATE, "red", theirs.path()).unwrap_err().to_string().contains("left alone"));
            assert_eq!(fs::read_to_string(theirs.path().join(name)).unwrap(), "mine");
        }
    }
}
