//! A node's transform, in the form that Bevy gives it.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::schema::{self, Finite};

/// The transform from a node's own space to its parent's.
#[derive(Clone, Copy)]
pub(super) struct NodePose {
    pub(super) scale: Vec3,
    pub(super) rotation: Quat,
    pub(super) translation: Vec3,
}

impl NodePose {
    /// Gives the rotation unit length. One that has it is left exactly as it is, so that packing twice
    /// changes nothing.
    pub(super) fn new(scale: Vec3, rotation: Quat, translation: Vec3) -> Self {
        let unit = || Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        let rotation = if rotation.is_normalized() { rotation } else { unit() };
        Self { scale, rotation, translation }
    }

    /// Bevy takes a node's matrix apart into a scale, a rotation and a translation. This does the same, so
    /// that the collision matches what is drawn. Returns `None` if the matrix cannot be taken apart.
    pub(super) fn from_matrix(matrix: Mat4) -> Option<Self> {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        let is_finite = scale.is_finite() && rotation.is_finite() && translation.is_finite();
        is_finite.then(|| Self::new(scale, rotation, translation))
    }

    pub(super) fn to_matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl schema::Node {
    /// Returns `None` if the node has a matrix that cannot be taken apart.
    pub(super) fn pose(&self) -> Option<NodePose> {
        if let Some(matrix) = self.matrix {
            return NodePose::from_matrix(Mat4::from_cols_array(&Finite::floats(matrix)));
        }
        Some(NodePose::new(
            self.scale.map_or(Vec3::ONE, |scale| Finite::floats(scale).into()),
            self.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(Finite::floats(rotation))),
            self.translation.map_or(Vec3::ZERO, |translation| Finite::floats(translation).into()),
        ))
    }
}
