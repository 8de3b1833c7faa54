//! Reads a host's glTF file into a model of plain data.
//!
//! The decoders are here and not in `sortie-map`, so that a client neither holds them nor runs them on a
//! stranger's bytes.

mod draco;
mod images;
mod meshopt;
mod specular_glossiness;
mod webp;

use sortie_map::{
    Budget, ConvertedImage, DecodedMesh, Decoders, DracoAttribute, ImageConversion, MapError, MeshoptLayout,
    Model, SidecarReader,
};

/// Reads a `.glb` or a `.gltf`, which may be any bytes, with the files that it refers to.
pub(crate) fn read_model(bytes: &[u8], read_sidecar: SidecarReader) -> Result<Model, MapError> {
    Model::read(bytes, read_sidecar, &HostDecoders)
}

struct HostDecoders;

impl Decoders for HostDecoders {
    fn decode_meshopt(&self, data: &[u8], layout: MeshoptLayout) -> Result<Vec<u8>, MapError> {
        meshopt::decode(data, layout)
    }

    fn decode_draco(
        &self,
        data: &[u8],
        attributes: &[DracoAttribute],
        triangles: &mut Budget,
        decoded_bytes: &mut Budget,
    ) -> Result<DecodedMesh, MapError> {
        draco::decode(data, attributes, triangles, decoded_bytes)
    }

    fn webp_size(&self, bytes: &[u8]) -> Result<(u32, u32), String> {
        webp::size(bytes)
    }

    fn check_webp(&self, bytes: &[u8]) -> Result<(), String> {
        webp::decode(bytes).map(drop)
    }

    fn convert_images(
        &self,
        conversions: &[ImageConversion],
        max_bytes: usize,
    ) -> Result<Vec<ConvertedImage>, MapError> {
        images::convert_all(conversions, max_bytes)
    }
}
