//! Parses the JSON of a glTF file, and says where it is at fault.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;
use sortie_core::clean_text;

use super::container::cut_short;
use super::extensions;
use super::schema::{Document, Lenient, shortened};
use crate::{Limit, MapError};

const MAX_CAUSE_CHARS: usize = 200;

/// The text of a document. It is within the limits, but may not be valid JSON.
pub(super) struct Json<'a>(Cow<'a, str>);

impl<'a> Json<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self, MapError> {
        // Editors add a byte order mark, and some exporters pad with zeros instead of spaces.
        let mut bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        while let [rest @ .., 0] = bytes {
            bytes = rest;
        }
        if !bytes.trim_ascii_start().starts_with(b"{") {
            let cause = match bytes {
                [] => "it is empty",
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16 text, and must be UTF-8",
                _ if bytes.starts_with(b"version https://git-lfs") => "it is a Git LFS pointer to one",
                _ => "it begins with neither \"glTF\" nor \"{\"",
            };
            return Err(MapError::Unreadable(cause.into()));
        }
        Limit::JSON_OBJECTS.check(bytes.iter().filter(|&&byte| matches!(byte, b'{' | b'[')).count())?;
        // Some exporters write names in the system's code page.
        Ok(Self(String::from_utf8_lossy(bytes)))
    }

    pub(super) fn parse(&self) -> Result<Document, MapError> {
        let document: Document =
            serde_json::from_slice(self.0.as_bytes()).map_err(|error| self.explain(&error))?;
        if !document.asset.version.starts_with("2.") {
            let version = shortened(&document.asset.version);
            return Err(MapError::Unreadable(format!("its version is {version:?}")));
        }
        extensions::check_required(&document)?;
        Ok(document)
    }

    /// The URIs of the images and the buffers, even if the rest of the document is not valid glTF.
    pub(super) fn uris(&self) -> Vec<String> {
        #[derive(Deserialize)]
        struct Entry {
            #[serde(default)]
            uri: Lenient<String>,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Lists {
            images: Vec<Entry>,
            buffers: Vec<Entry>,
        }
        let Lists { images, buffers } = serde_json::from_str(&self.0).unwrap_or_default();
        images.into_iter().chain(buffers).filter_map(|entry| entry.uri.0).collect()
    }

    fn explain(&self, error: &serde_json::Error) -> MapError {
        let line = self.0.as_bytes().split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1));
        let at_error = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default();
        if error.is_eof() {
            cut_short()
        } else if at_error.starts_with(b"NaN") || at_error.starts_with(b"Infinity") {
            MapError::NotFinite(format!("line {}, column {}", error.line(), error.column()))
        } else {
            // The text of the error can quote the file, and ends with the place.
            let place = format!(" at line {} column {}", error.line(), error.column());
            let cause = clean_text(error.to_string().trim_end_matches(&place), MAX_CAUSE_CHARS);
            MapError::Unreadable(cause + &place)
        }
    }

    /// Adds the field at fault to an error of [`Self::parse`], as a column in a `.glb` tells its author
    /// little. This takes a second parser, which the linker leaves out of a client.
    pub(super) fn locate(&self, error: MapError) -> MapError {
        let mut parser = serde_json::Deserializer::from_slice(self.0.as_bytes());
        let Err(fault) = serde_path_to_error::deserialize::<_, Document>(&mut parser) else { return error };
        let path = shortened(&fault.path().to_string());
        let name = match fault.path().iter().collect::<Vec<_>>()[..] {
            [Segment::Map { key }, Segment::Seq { index }, ..] => self.name_of(key, *index),
            [Segment::Map { .. }, ..] => None,
            _ => return error,
        };
        match name {
            Some(name) => error.about(format_args!("{:?}, at {}", shortened(&name), path.escape_debug())),
            None => error.about(path.escape_debug()),
        }
    }

    /// The name of an entry in one of the document's lists, such as a node.
    fn name_of(&self, list: &str, index: usize) -> Option<String> {
        #[derive(Deserialize)]
        struct Named {
            name: Option<String>,
        }
        let lists: BTreeMap<String, &RawValue> = serde_json::from_str(&self.0).ok()?;
        let entries: Vec<Named> = serde_json::from_str(lists.get(list)?.get()).ok()?;
        entries.into_iter().nth(index)?.name
    }
}
