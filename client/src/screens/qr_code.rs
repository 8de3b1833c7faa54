//! Draws a QR code, with each of its modules on a whole number of the screen's pixels.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::ui::UiSystems;
use bevy::window::PrimaryWindow;

use crate::theme::{INK, WHITE};

/// The light margin that the standard asks for, in modules.
const QUIET_ZONE: usize = 4;
/// A camera cannot tell modules apart that are smaller than this, so a long link's code grows instead.
const MIN_MODULE_PHYSICAL_PX: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, (paint, fit_to_pixels).chain().before(UiSystems::Prepare));
}

/// Makes a node show `text` as a QR code, as large as fits in a square of `max_px`.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Node)]
pub(super) struct QrCode {
    pub(super) text: String,
    pub(super) max_px: f32,
}

/// The side of a painted code in modules, with its quiet zone.
#[derive(Component)]
struct SideInModules(f32);

fn paint(
    codes: Query<(Entity, &QrCode), Changed<QrCode>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    for (entity, code) in &codes {
        match rasterise(&code.text) {
            Some(image) => {
                let side = SideInModules(image.width() as f32);
                commands.entity(entity).insert((side, ImageNode::new(images.add(image))))
            }
            None => commands.entity(entity).remove::<(SideInModules, ImageNode)>(),
        };
    }
}

fn fit_to_pixels(
    window: Single<&Window, With<PrimaryWindow>>,
    ui_scale: Res<UiScale>,
    mut codes: Query<(&QrCode, &SideInModules, &mut Node)>,
) {
    for (code, modules, mut node) in &mut codes {
        let side = px(side_px(code.max_px, modules.0, window.scale_factor() * ui_scale.0));
        node.set_if_neq(Node { width: side, height: side, flex_shrink: 0.0, ..default() });
    }
}

/// `scale` is the number of the screen's pixels to one of the interface's.
fn side_px(max_px: f32, modules: f32, scale: f32) -> f32 {
    (max_px * scale / modules).floor().max(MIN_MODULE_PHYSICAL_PX) * modules / scale
}

/// An image with one pixel for each module. Returns `None` if the text is too long for any code.
fn rasterise(text: &str) -> Option<Image> {
    let code = qrcode::QrCode::new(text).ok()?;
    let side = code.width() + 2 * QUIET_ZONE;
    let inside = |at: usize| at.checked_sub(QUIET_ZONE).filter(|&at| at < code.width());
    let pixel = |index: usize| {
        let module = inside(index % side).zip(inside(index / side));
        let is_dark = module.is_some_and(|at| code[at] == qrcode::Color::Dark);
        if is_dark { INK } else { WHITE }.to_srgba().to_u8_array()
    };
    let mut image = Image::new(
        Extent3d { width: side as u32, height: side as u32, depth_or_array_layers: 1 },
        TextureDimension::D2,
        (0..side * side).flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.sampler = ImageSampler::nearest();
    Some(image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_has_a_quiet_zone_of_four_modules_and_too_long_a_text_has_no_code() {
        let image = rasterise("http://192.168.1.5:7777/").unwrap();
        assert_eq!(image.width(), 25 + 8);
        let is_dark = |x, y| image.get_color_at(x, y).unwrap().luminance() < 0.1;
        for (along, edge) in (0..33).flat_map(|along| [0, 1, 2, 3, 29, 30, 31, 32].map(|edge| (along, edge)))
        {
            assert!(!is_dark(along, edge) && !is_dark(edge, along));
        }
        // These are the outer corners of the three finder patterns.
        assert!(is_dark(4, 4) && is_dark(28, 4) && is_dark(4, 28));
        assert!(rasterise(&"x".repeat(4000)).is_none());
    }

    #[test]
    fn a_module_is_a_whole_number_of_pixels_at_any_scale() {
        for (scale, expected_px) in [(0.3, 2.0), (0.7, 3.0), (1.0, 5.0), (1.25, 6.0), (2.625, 13.0)] {
            assert!((side_px(170.0, 33.0, scale) * scale / 33.0 - expected_px).abs() < 1e-4, "{scale}");
        }
    }
}
