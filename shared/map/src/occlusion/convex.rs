//! One convex shape, and the lines that it blocks.

use glam::{Vec3, Vec4};

use super::Zone;

/// The signs of two axes at a rectangle's four corners.
const CORNERS: [Vec4; 2] = [Vec4::new(1.0, -1.0, 1.0, -1.0), Vec4::new(1.0, 1.0, -1.0, -1.0)];
/// Prevents a division of zero by zero for a point that lies exactly on a plane.
const TINY: Vec4 = Vec4::splat(1e-9);

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// A unit vector that points out of the shape.
    pub(super) normal: Vec3,
    pub(super) offset: f32,
}

/// The volume that is behind all of its planes.
pub(super) struct Convex {
    pub(super) planes: Vec<Plane>,
}

impl Plane {
    pub(super) fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub(super) fn signed_distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// The signed distances to the four corners of the rectangle that a zone's first two axes span.
    fn corner_distances<const AXES: usize>(&self, zone: &Zone<AXES>) -> Vec4 {
        let [first, second] = [0, 1].map(|axis| CORNERS[axis] * self.normal.dot(zone.halves[axis]));
        first + second + self.signed_distance(zone.centre)
    }
}

impl Convex {
    pub(super) fn contains(&self, point: Vec3, slack_m: f32) -> bool {
        self.planes.iter().all(|plane| plane.signed_distance(point) <= slack_m)
    }

    /// Each plane clips a share off one end of the segment. Whatever is left is inside the shape.
    pub(super) fn intersects_segment(&self, from: Vec3, to: Vec3) -> bool {
        let mut near = 0.0_f32;
        let mut far = 0.0_f32;
        for plane in &self.planes {
            match (plane.signed_distance(from), plane.signed_distance(to)) {
                (from, to) if from > 0.0 && to > 0.0 => return false,
                (from, to) if from > 0.0 => near = near.max(from / (from - to)),
                (from, to) if to > 0.0 => far = far.max(to / (to - from)),
                _ => {}
            }
        }
        near + far <= 1.0
    }

    /// Whether the shape intersects all 32 segments between the two zones' corners. It clips them as
    /// [`Self::intersects_segment`] does, four at a time.
    pub(super) fn blocks(&self, window: &Zone<2>, body: &Zone<3>) -> bool {
        let mut near = [Vec4::ZERO; 8];
        let mut far = [Vec4::ZERO; 8];
        let clip = |shares: &mut Vec4, over: Vec4, under: Vec4| {
            let over = over.max(Vec4::ZERO);
            *shares = shares.max(over / (over - under + TINY));
        };
        for plane in &self.planes {
            let from = plane.corner_distances(window);
            let waist = plane.corner_distances(body);
            let rise = plane.normal.dot(body.halves[2]);
            let ends = (0..8).map(|end| Vec4::splat(waist[end / 2] + [rise, -rise][end % 2]));
            match (from.max_element() > 0.0, waist.max_element() + rise.abs() > 0.0) {
                (true, true) => return false,
                (true, false) => {
                    for (shares, to) in near.iter_mut().zip(ends) {
                        clip(shares, from, to);
                    }
                }
                (false, true) => {
                    for (shares, to) in far.iter_mut().zip(ends) {
                        clip(shares, to, from);
                    }
                }
                (false, false) => {}
            }
        }
        near.iter().zip(far).all(|(near, far)| (near + far).cmple(Vec4::ONE).all())
    }

    /// Whether a face between `viewer` and `body` covers the whole cross-section of the convex hull round
    /// `room` and `body`.
    pub(super) fn has_separating_face(&self, viewer: Vec3, room: &Zone<3>, body: &Zone<3>) -> bool {
        let separates = |plane: &&Plane| {
            plane.signed_distance(viewer) > 0.0
                && corners(body).all(|corner| plane.signed_distance(corner) < 0.0)
        };
        self.planes.iter().filter(separates).any(|plane| {
            let distances = |zone| corners(zone).map(|corner| (corner, plane.signed_distance(corner)));
            distances(room).filter(|&(_, distance)| distance > 0.0).all(|(from, over)| {
                let mut behind =
                    distances(body).chain(distances(room)).filter(|&(_, distance)| distance <= 0.0);
                behind.all(|(to, under)| self.is_on_face(plane, from.lerp(to, over / (over - under))))
            })
        })
    }

    /// Whether a point on the plane of one of the shape's faces is within that face.
    fn is_on_face(&self, face: &Plane, point: Vec3) -> bool {
        self.planes.iter().all(|plane| std::ptr::eq(plane, face) || plane.signed_distance(point) <= 0.0)
    }
}

fn corners(zone: &Zone<3>) -> impl Iterator<Item = Vec3> {
    let side = |corner: usize, axis: usize| zone.halves[axis] * [1.0, -1.0][corner >> axis & 1];
    (0..8).map(move |corner| zone.centre + side(corner, 0) + side(corner, 1) + side(corner, 2))
}
