//! The bytes that a document points to: in its own binary chunk, in `data:` URIs, or in files beside it.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use super::schema::{Buffer, Document, Meshopt, entry};
use super::{DecodedMesh, Decoders, DracoAttribute};
use crate::{Budget, Limit, MapError};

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
        // A reader may go on past an optional image, and must then fetch no more.
        self.bytes.spend(0)?;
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

/// A document with its buffers, and the means to decode what they hold.
pub(super) struct Source<'a> {
    pub(super) document: Document,
    pub(super) decoders: &'a dyn Decoders,
    buffers: Vec<Cow<'a, [u8]>>,
    /// A compressed buffer view is decoded when it is first used, so one that the scene does not use is free.
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    decoded_bytes: RefCell<Budget>,
}

impl<'a> Source<'a> {
    pub(super) fn new(
        document: Document,
        bin: Option<&'a [u8]>,
        uris: &mut UriResolver,
        decoders: &'a dyn Decoders,
    ) -> Result<Self, MapError> {
        // A path that leaves the folder is refused even if nothing uses it.
        let image_uris = document.images.iter().map(|image| &image.uri);
        for uri in image_uris.chain(document.buffers.iter().map(|buffer| &buffer.uri)).flatten() {
            sidecar_path(uri)?;
        }
        // The buffer that a compressed view falls back on is not needed, and often does not exist.
        let mut buffers = vec![None; document.buffers.len()];
        for view in &document.buffer_views {
            let index = view.meshopt().map_or(view.buffer, |meshopt| meshopt.buffer);
            if let Some(unread @ None) = buffers.get_mut(index) {
                *unread = Some(read_buffer(index, &document.buffers[index], bin, uris)?);
            }
        }
        Ok(Self {
            buffers: buffers.into_iter().map(Option::unwrap_or_default).collect(),
            decoded_views: vec![OnceCell::new(); document.buffer_views.len()],
            decoded_bytes: RefCell::new(Budget::new(Limit::DECODED_BYTES)),
            document,
            decoders,
        })
    }

    /// A buffer view's bytes, decoded if they are compressed, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), MapError> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match view.meshopt() {
            Some(meshopt) => self.decoded_view(index, meshopt)?,
            None => self.stored_view(index, view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride.filter(|&stride| stride > 0)))
    }

    /// Decodes the Draco stream in a buffer view.
    pub(super) fn decode_draco(
        &self,
        view: usize,
        attributes: &[DracoAttribute],
        triangles: &mut Budget,
    ) -> Result<DecodedMesh, MapError> {
        let (data, _) = self.view(view)?;
        self.decoders.decode_draco(data, attributes, triangles, &mut self.decoded_bytes.borrow_mut())
    }

    fn decoded_view(&self, index: usize, meshopt: &Meshopt) -> Result<&[u8], MapError> {
        let cell = &self.decoded_views[index];
        if let Some(bytes) = cell.get() {
            return Ok(bytes);
        }
        let data = self.stored_view(index, meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let layout = meshopt.layout();
        let size = layout.count.saturating_mul(layout.byte_stride);
        Limit::BYTES.check(size)?;
        self.decoded_bytes.borrow_mut().spend(size)?;
        let bytes = self.decoders.decode_meshopt(data, layout)?;
        Ok(cell.get_or_init(|| bytes))
    }

    fn stored_view(
        &self,
        index: usize,
        buffer: usize,
        offset: usize,
        length: usize,
    ) -> Result<&[u8], MapError> {
        let bytes = entry(&self.buffers, buffer, "buffer")?.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| {
            MapError::Unreadable(format!("buffer view {index} runs past the end of its buffer"))
        })
    }
}

fn read_buffer<'a>(
    index: usize,
    buffer: &Buffer,
    bin: Option<&'a [u8]>,
    uris: &mut UriResolver,
) -> Result<Cow<'a, [u8]>, MapError> {
    let file = buffer.uri.as_deref().map(sidecar_path).transpose()?.flatten();
    let file = file.map(|name| format!("the map's file {name:?}"));
    let at_buffer = |error: MapError| error.about(file.clone().unwrap_or_else(|| format!("buffer {index}")));
    let bytes = match &buffer.uri {
        Some(uri) => Cow::from(uris.resolve(uri).map_err(at_buffer)?),
        None => bin.unwrap_or_default().into(),
    };
    if bytes.len() < buffer.byte_length {
        return Err(MapError::CutShort(file.unwrap_or_else(|| "the map".into())));
    }
    Ok(bytes)
}
