//! The materials that a map's meshes get in place of their own.

use bevy::gltf::GltfAssetLabel;
use bevy::prelude::*;

/// Whether Bevy's loader made this material, for a mesh that names none.
pub(super) fn is_missing(material: &Handle<StandardMaterial>) -> bool {
    let label = material.path().and_then(|path| path.label());
    label.is_some_and(|label| label.starts_with(&GltfAssetLabel::DefaultMaterial.to_string()))
}

/// The material of a mesh that names none. The shader adds its colours and its pattern. Both sides are drawn,
/// as a level with no materials has often had no care for the way that its faces point.
pub(super) fn greybox() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 0.75, double_sided: true, cull_mode: None, ..default() }
}

/// A sky box's material, changed so that it shows as it was painted, from either side.
pub(super) fn sky_box(source: &StandardMaterial) -> StandardMaterial {
    let mut sky = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..source.clone() };
    // A sky is often painted as an emission, which an unlit material would leave out.
    let emission = source.emissive.to_vec3();
    let has_picture_in_colour = source.base_color_texture.is_some() && source.emissive_texture.is_none();
    if !source.unlit && emission.max_element() > 0.0 && !has_picture_in_colour {
        sky.base_color = LinearRgba::from_vec3(emission / emission.max_element().max(1.0)).into();
        sky.base_color_texture = source.emissive_texture.clone();
        sky.base_color_channel = source.emissive_channel.clone();
    }
    sky
}

/// Whether a material is glass or water, which lets the sun through. Leaves that are blended have a solid
/// colour, and their gaps in a texture.
pub(super) fn is_clear(material: &StandardMaterial) -> bool {
    material.alpha_mode == AlphaMode::Blend && material.base_color.alpha() < 0.9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sky_box_shows_its_picture_whether_that_is_a_colour_or_an_emission() {
        let picture = Some(Assets::<Image>::default().add(Image::default()));
        let painted = StandardMaterial { base_color_texture: picture.clone(), ..default() };
        let glowing = StandardMaterial {
            emissive: LinearRgba::rgb(5.0, 5.0, 5.0),
            emissive_texture: picture.clone(),
            ..Color::BLACK.into()
        };
        for source in [painted, glowing] {
            let sky = sky_box(&source);
            assert_eq!((sky.base_color.to_linear(), &sky.base_color_texture), (LinearRgba::WHITE, &picture));
            assert!(sky.unlit && !sky.fog_enabled && sky.cull_mode.is_none());
        }
    }
}
