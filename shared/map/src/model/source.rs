//! The bytes that a document points to: in its own binary chunk, in `data:` URIs, or in files beside it.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::schema::{Document, entry};
use crate::limits::Budget;
use crate::{Limit, MapError};

/// Reads a sidecar, which is a file that a glTF file refers to. It is given a path that stays inside the
/// map's folder and has `/` between its names, and must make sure that no symbolic link leads out. Its error
/// is shown as the end of a sentence.
pub type SidecarReader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Fetches the bytes behind URIs, up to a limit on their total size.
pub(super) struct UriResolver<'a> {
    read_sidecar: SidecarReader<'a>,
    bytes: Budget,
}

impl<'a> UriResolver<'a> {
    pub(super) fn new(read_sidecar: SidecarReader<'a>) -> Self {
        Self { read_sidecar, bytes: Budget::new(Limit::BYTES) }
    }

    pub(super) fn resolve(&mut self, uri: &str) -> Result<Vec<u8>, MapError> {
        let bytes = match sidecar_path(uri)? {
            Some(name) => (self.read_sidecar)(&name).map_err(|cause| MapError::Missing { name, cause })?,
            None => uri
                .split_once(";base64,")
                .and_then(|(_, data)| STANDARD.decode(Cow::from(percent_decode_str(data))).ok())
                .ok_or_else(|| MapError::Unreadable("a data: URI is not valid base64".into()))?,
        };
        self.bytes.spend(bytes.len())?;
        Ok(bytes)
    }
}

/// The path that a URI stands for, or `None` for a `data:` URI. Fails if the path leaves the map's folder.
pub(super) fn sidecar_path(uri: &str) -> Result<Option<String>, MapError> {
    if uri.starts_with("data:") {
        return Ok(None);
    }
    let path = percent_decode_str(uri).decode_utf8_lossy();
    let outside = || MapError::Outside(path.as_ref().into());
    // A colon marks a URL or a Windows drive.
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return Err(outside());
    }
    let mut names = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop().ok_or_else(outside)?,
            name => names.push(name),
        }
    }
    Ok(Some(names.join("/")))
}

/// A document with its buffers.
pub(super) struct Source<'a> {
    pub(super) document: Document,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(
        document: Document,
        bin: Option<&'a [u8]>,
        uris: &mut UriResolver,
    ) -> Result<Self, MapError> {
        // A path that leaves the folder is refused even in an image that nothing uses.
        for uri in document.images.iter().filter_map(|image| image.uri.as_ref()) {
            sidecar_path(uri)?;
        }
        let mut buffers = Vec::new();
        for buffer in &document.buffers {
            let (bytes, file) = match &buffer.uri {
                Some(uri) => (Cow::from(uris.resolve(uri)?), sidecar_path(uri)?),
                None => (bin.unwrap_or_default().into(), None),
            };
            if bytes.len() < buffer.byte_length {
                let which = file.map_or("the map".into(), |name| format!("the map's file {name:?}"));
                return Err(MapError::CutShort(which));
            }
            buffers.push(bytes);
        }
        Ok(Self { document, buffers })
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), MapError> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let rest = entry(&self.buffers, view.buffer, "buffer")?.get(view.byte_offset..);
        match rest.and_then(|rest| rest.get(..view.byte_length)) {
            Some(bytes) => Ok((bytes, view.byte_stride.filter(|&stride| stride > 0))),
            None => Err(MapError::Unreadable(format!("buffer view {index} runs past the end of its buffer"))),
        }
    }
}
