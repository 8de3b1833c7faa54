//! Everything that the rules need from a map, as plain data, and its binary encoding.

use bincode::config::legacy;
use bincode::serde::{decode_from_slice, encode_into_std_write};
use serde::{Deserialize, Serialize};

use crate::{CollisionMesh, MapError, Markers, NavmeshData};

/// The first four bytes of the encoding. Raise it when a type in [`PreparedMap`] changes.
const FORMAT_VERSION: u32 = 4;

/// The result of importing a map. Every position in it is final and in world space, so machines that load
/// the same bytes agree on all of it, whatever their processors.
///
/// Nothing in it is valid until [`Map::new`](crate::Map::new) has accepted it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreparedMap {
    /// The triangles that collide.
    pub collision: CollisionMesh,
    /// The baked navmesh.
    pub navmesh: NavmeshData,
    /// The markers, already placed on the floor.
    pub markers: Markers,
}

impl PreparedMap {
    /// Writes the format's version, and then the fields in bincode with fixed-width integers. Those keep the
    /// decoded data within a few times the size of its bytes, whatever lengths the bytes claim.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = FORMAT_VERSION.to_le_bytes().to_vec();
        encode_into_std_write(self, &mut bytes, legacy()).expect("plain data can be written to memory");
        bytes
    }

    /// The inverse of [`Self::encode`]. It takes any bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self, MapError> {
        let malformed = || MapError::InvalidData("it is cut short or malformed");
        let (version, body) = bytes.split_first_chunk().ok_or_else(malformed)?;
        if u32::from_le_bytes(*version) != FORMAT_VERSION {
            return Err(MapError::NotPrepared);
        }
        let (prepared, length) = decode_from_slice(body, legacy()).map_err(|_| malformed())?;
        // A chunk of a `.glb` is padded to a multiple of four bytes.
        match body[length..] {
            [] | [0] | [0, 0] | [0, 0, 0] => Ok(prepared),
            _ => Err(malformed()),
        }
    }
}
