//! Pairs each jump pad with its target, and links the two on the navmesh.

use std::collections::BTreeMap;

use sortie_map::{Crossing, JumpPad, Link, LinkKind, Markers, Navmesh, Solid};

use super::AuthoredMarker;
use super::names::{MarkerKind, label};
use crate::warning::Warning;

/// A map's jump pads, and the links over which guards and bots take them.
#[derive(Default)]
pub(crate) struct Pads {
    pub(crate) pads: Vec<JumpPad>,
    pub(crate) links: Vec<Link>,
    pub(crate) warnings: Vec<Warning>,
}

/// Makes a pad of each marker that has a target with the same label. Several pads may share a target.
pub(crate) fn pair_pads(authored: &[AuthoredMarker], navmesh: &Navmesh, solid: &Solid) -> Pads {
    let of_kind = |kind| authored.iter().filter(move |marker| marker.kind == kind);
    let targets: BTreeMap<_, _> = of_kind(MarkerKind::PadTarget).map(|it| (label(&it.name), it)).collect();
    let mut found = Pads::default();
    for marker in of_kind(MarkerKind::Pad) {
        let (name, position) = (marker.name.clone(), marker.position);
        // Blender calls a copy of "pad_1" "pad_1.001".
        let (letter, numbers) = label(&name);
        let with_numbers = |count| targets.get(&(letter.clone(), numbers[..count].to_vec()));
        let Some(target) = (0..=numbers.len()).rev().take(2).find_map(with_numbers) else {
            found.warnings.push(Warning::PadWithoutTarget { name, position });
            continue;
        };
        let pad = JumpPad { position: marker.resting_place(solid), target: target.resting_place(solid) };
        if found.pads.len() >= Markers::MAX_PADS {
            found.warnings.push(Warning::OneTooMany { name, position, limit: Markers::MAX_PADS });
        } else if !is_throw_possible(pad) {
            found.warnings.push(Warning::PadTargetOutOfRange { name, position });
        } else if navmesh.locate(pad.position).is_none() || navmesh.locate(pad.target).is_none() {
            found.warnings.push(Warning::MarkerLeftOut { name, position });
        } else {
            found.pads.push(pad);
            match link_over(pad, navmesh, solid) {
                Some(link) => found.links.push(link),
                None => found.warnings.push(Warning::PadBlocked { name, position }),
            }
        }
    }
    found
}

/// A target straight over its own pad would throw a body up for ever.
fn is_throw_possible(pad: JumpPad) -> bool {
    let way = pad.target - pad.position;
    way.with_y(0.0).length() >= JumpPad::MIN_THROW_M && way.length() <= JumpPad::MAX_THROW_M
}

/// The link from a pad to its target, if a body that the pad throws gets there.
fn link_over(pad: JumpPad, navmesh: &Navmesh, solid: &Solid) -> Option<Link> {
    let polygons = [navmesh.locate(pad.position)?.polygon, navmesh.locate(pad.target)?.polygon];
    let link = Link { polygons, from: pad.position, to: pad.target, kind: LinkKind::Pad, is_one_way: false };
    let mut crossing = Crossing::new(link);
    while !crossing.is_over() {
        crossing.step(solid);
    }
    link.is_crossed_by(&crossing.body).then_some(link)
}
