//! Balls and cylinders that bounce and roll about a map, simulated by rapier.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use sortie_core::TICK_S;

use crate::Solid;

const PRISM_SIDES: u8 = 12;

/// The shape of a rigid body, round its centre.
#[derive(Clone, Copy, Debug)]
pub enum RigidShape {
    /// A ball.
    Ball {
        /// Its radius.
        radius_m: f32,
    },
    /// A cylinder that starts upright.
    Cylinder {
        /// Its radius.
        radius_m: f32,
        /// Its length.
        height_m: f32,
    },
}

/// A kind of rigid body.
#[derive(Clone, Copy, Debug)]
pub struct RigidBodyKind {
    /// Its shape.
    pub shape: RigidShape,
    /// The share of its speed into a surface that it bounces back with.
    pub restitution: f32,
    /// How quickly it stops rolling, as a rate for each second.
    pub angular_damping: f32,
}

/// One of the bodies in a [`RigidBodies`].
#[derive(Clone, Copy, Debug)]
pub struct RigidBodyId(RigidBodyHandle);

/// Bodies that collide with the map and with each other. The same calls give the same bits on every machine.
pub struct RigidBodies(Box<PhysicsWorld>);

impl RigidBodies {
    /// A world with no bodies yet. It shares the map's mesh, so it is cheap to make.
    pub fn new(solid: &Solid, gravity_mps2: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vec3::NEG_Y * gravity_mps2;
        world.integration_parameters.dt = TICK_S;
        world.insert_collider(ColliderBuilder::new(solid.shape()).friction(1.0), None);
        Self(Box::new(world))
    }

    /// Adds a body. One with no velocity is fixed in place until it is [pushed](Self::push).
    pub fn insert(&mut self, kind: RigidBodyKind, centre: Vec3, velocity: Vec3) -> RigidBodyId {
        let body_type = if velocity == Vec3::ZERO { RigidBodyType::Fixed } else { RigidBodyType::Dynamic };
        let body = RigidBodyBuilder::new(body_type)
            .translation(centre)
            .linvel(velocity)
            .angular_damping(kind.angular_damping)
            .ccd_enabled(true);
        let collider = match kind.shape {
            RigidShape::Ball { radius_m } => ColliderBuilder::ball(radius_m),
            RigidShape::Cylinder { radius_m, height_m } => prism(radius_m, height_m),
        };
        let collider =
            collider.restitution(kind.restitution).restitution_combine_rule(CoefficientCombineRule::Max);
        RigidBodyId(self.0.insert(body, collider).0)
    }

    /// Removes a body. Its id must not be used again.
    pub fn remove(&mut self, id: RigidBodyId) {
        self.0.remove_body(id.0);
    }

    /// Advances by one tick. It costs next to nothing while every body is fixed or asleep.
    pub fn step(&mut self) {
        if self.0.bodies.iter().any(|(_, body)| body.is_dynamic() && !body.is_sleeping()) {
            self.0.step();
        }
    }

    /// The position of a body's centre.
    pub fn centre(&self, id: RigidBodyId) -> Vec3 {
        self.0.bodies[id.0].translation()
    }

    /// How a body has turned since it was added.
    pub fn rotation(&self, id: RigidBodyId) -> Quat {
        *self.0.bodies[id.0].rotation()
    }

    /// The velocity of a body's centre.
    pub fn velocity(&self, id: RigidBodyId) -> Vec3 {
        self.0.bodies[id.0].linvel()
    }

    /// Changes a body's velocity by a push at `point`. Off its centre, that also sets it spinning.
    pub fn push(&mut self, id: RigidBodyId, change_mps: Vec3, point: Vec3) {
        let body = &mut self.0.bodies[id.0];
        body.set_body_type(RigidBodyType::Dynamic, true);
        body.apply_impulse_at_point(change_mps * body.mass(), point, true);
    }
}

/// A prism that stands in for a cylinder. A true one touches a mesh at too few points to ever come to rest on it.
fn prism(radius_m: f32, height_m: f32) -> ColliderBuilder {
    let corners = (0..PRISM_SIDES).flat_map(|side| {
        let rim = Vec2::from_angle(TAU * f32::from(side) / f32::from(PRISM_SIDES)) * radius_m;
        [-0.5, 0.5].map(|end| Vec3::new(rim.x, end * height_m, rim.y))
    });
    ColliderBuilder::convex_hull(&corners.collect::<Vec<_>>()).expect("a prism has a volume")
}
