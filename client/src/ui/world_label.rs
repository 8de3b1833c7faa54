//! Keeps a node over a point in the world, wherever the camera is.

use bevy::prelude::*;
use bevy::ui::UiSystems;

use super::set_visible;
use crate::camera::{MainCamera, Viewpoint};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, position_labels.before(UiSystems::Prepare));
}

/// The point at which a top-level, absolute node has its top left corner. The node is hidden if there is no point, or if
/// the point is out of view.
#[derive(Component, Default)]
#[require(Visibility::Hidden)]
pub(crate) struct WorldLabel(pub(crate) Option<Vec3>);

fn position_labels(
    viewpoint: Res<Viewpoint>,
    camera: Single<&Camera, With<MainCamera>>,
    mut labels: Query<(&WorldLabel, &mut Node, &mut Visibility)>,
) {
    // The camera's own transform is still that of the last frame, so the viewpoint is used instead.
    let camera_transform = GlobalTransform::from(viewpoint.transform);
    for (label, mut node, mut visibility) in &mut labels {
        let ndc = label.0.and_then(|point| camera.world_to_ndc(&camera_transform, point));
        let ndc = ndc.filter(|ndc| ndc.z > 0.0 && ndc.xy().abs().max_element() < 1.0);
        set_visible(&mut visibility, ndc.is_some());
        if let Some(ndc) = ndc {
            let left = percent(50.0 + 50.0 * ndc.x);
            let top = percent(50.0 - 50.0 * ndc.y);
            node.set_if_neq(Node { left, top, ..node.clone() });
        }
    }
}
