"""The wooden skeleton spreads two blades, since it kills; the iron one is a block behind a shield."""

from models.kit.clip import Clip, keyed, layered
from models.kit.model import Model, skin
from models.kit.move import Move
from models.kit.rig import Joint, Rig
from models.kit.shape import Coat, Paint, Shape, join
from models.kit.solids import ball, box, lathe, plate, rod, slab
from palette import Colour

# Every bone is a child of the root, so that each can tumble on its own.
RIG = Rig(
    (
        Joint("root", None),
        Joint("ribs", "root", Move(y=0.3)),
        # Tipped back, to show its face to a camera above.
        Joint("skull", "root", Move(y=0.62, z=-0.04, pitch=24)),
        Joint("arm_l", "root", Move(-0.17, 0.56)),
        Joint("arm_r", "root", Move(0.17, 0.56)),
        Joint("leg_l", "root", Move(-0.1, 0.3)),
        Joint("leg_r", "root", Move(0.1, 0.3)),
    )
)


def skeleton_wood() -> Model:
    blade = slab([(-0.03, 0), (0.04, 0), (0.09, -0.2), (-0.06, -0.4), (-0.01, -0.18)], 0.03, Colour.ORANGE)
    arm = _bone(0.25, Colour.WOOD).turned(roll=68) + blade.turned(pitch=24).at(0.22, -0.09)
    parts = {
        "skull": _skull(Colour.SAND),
        "ribs": _ribs(Colour.WOOD),
        "arm_r": arm,
        "arm_l": arm.stretched(x=-1),
    }
    return _skeleton(parts, _leg(Colour.WOOD))


def skeleton_iron() -> Model:
    horn = plate([(0, -0.05), (0.16, 0), (0.17, 0.22), (0.09, 0.07), (0, 0.05)], 0.07, Colour.WHITE, 0.012)
    helmet = (
        lathe([(0.21, 0.2), (0.2, 0.27), (0.1, 0.35)], Colour.SLATE)
        + horn.turned(yaw=-90).at(0.16, 0.25).paired()
    )
    helmet += box(0.08, 0.2, 0.42, Colour.ORANGE, 0.035).at(y=0.29)
    arm = box(0.22, 0.16, 0.3, Colour.CRIMSON, 0.04, top=0.8).turned(roll=-15).at(x=0.11)
    arm += _bone(0.28, Colour.SILVER).turned(pitch=50).at(x=0.12, y=-0.04)
    outline = [(-0.28, 0.24), (0.28, 0.24), (0.28, -0.1), (0, -0.27), (-0.28, -0.1)]
    shield = plate(outline, 0.08, Colour.SILVER, 0.025).turned(yaw=90)
    shield += box(0.1, 0.4, 0.1, Colour.CRIMSON).at(y=0.02) + ball(0.08, Colour.SILVER, 1).at(y=0.03, z=-0.04)
    parts = {
        "skull": _skull(Colour.WHITE) + helmet,
        "ribs": _ribs(Colour.CONCRETE).stretched(x=1.3, z=1.2),
        "arm_r": arm,
        "arm_l": arm.stretched(x=-1) + shield.turned(pitch=18).at(0.17, -0.27, -0.29),
    }
    return _skeleton(parts, _leg(Colour.CONCRETE).stretched(x=1.4, z=1.2))


def _skeleton(parts: dict[str, Shape], leg: Shape) -> Model:
    nodes = skin(RIG, parts | {"leg_l": leg, "leg_r": leg})
    return Model(nodes, glow=Colour.ORANGE, contact_m=0.08, rig=RIG, clips=_clips())


def _skull(paint: Paint) -> Shape:
    eye = (rod(0.062, 0, 0.03, Colour.INK) + rod(0.032, 0, 0.04, Coat.GLOW)).forward()
    return (
        box(0.33, 0.25, 0.3, paint, 0.06).at(y=0.17)
        + box(0.18, 0.08, 0.17, Colour.INK).at(y=0.02, z=-0.05)
        + box(0.22, 0.05, 0.2, paint, 0.015).at(y=-0.03, z=-0.06)
        + join(box(0.04, 0.06, 0.04, paint).at(x, 0.04, -0.135) for x in (-0.06, 0, 0.06))
        + eye.at(0.07, 0.155, -0.125).paired()
    )


def _ribs(paint: Paint) -> Shape:
    hoops = join(rod(r, y, y + 0.04, paint, 8) for r, y in ((0.11, 0.1), (0.15, 0.17), (0.17, 0.24)))
    pelvis = box(0.2, 0.08, 0.13, paint, 0.02, top=1.3)
    return hoops.stretched(z=0.75) + rod(0.05, 0, 0.34, Colour.INK) + pelvis


def _bone(length: float, paint: Paint) -> Shape:
    knobs = [(0.05, 0), (0.027, -0.06), (0.027, 0.06 - length), (0.05, -length)]
    return lathe(knobs, paint, 5)


def _leg(paint: Paint) -> Shape:
    return _bone(0.26, paint) + box(0.1, 0.05, 0.18, paint, 0.015).at(y=-0.275, z=-0.04)


def _sway(side: float) -> dict[str, Move]:
    return {
        "ribs": Move(y=-0.01, roll=3 * side),
        "skull": Move(x=-0.015 * side, y=-0.015, roll=-7 * side),
        "arm_l": Move(y=-0.015 * side, pitch=-7 * side),
        "arm_r": Move(y=0.015 * side, pitch=7 * side),
    }


def _swing(root: Move, pitch: float, yaw: float) -> dict[str, Move]:
    return {"root": root, "arm_l": Move(pitch=pitch, yaw=-yaw), "arm_r": Move(pitch=pitch, yaw=yaw)}


# Low enough for a knight to stand on.
HEAP = {
    "ribs": Move(-0.03, -0.27, -0.02, pitch=86, yaw=-30),
    "skull": Move(0.02, -0.55, 0.06, pitch=-120, yaw=-40),
    "arm_l": Move(-0.08, -0.55, -0.1, pitch=15, yaw=175),
    "arm_r": Move(-0.15, -0.52, 0.12, yaw=-25, roll=18),
    "leg_l": Move(-0.05, -0.26, -0.12, yaw=-40, roll=-90),
    "leg_r": Move(-0.15, -0.26, -0.3, yaw=15, roll=90),
}


def _clips() -> list[Clip]:
    raised = _swing(Move(y=0.08, z=0.06, pitch=14), pitch=65, yaw=-15)
    struck = _swing(Move(y=0.04, z=-0.4, pitch=-20), pitch=0, yaw=45)
    burst = {bone: move.times(0.2)._replace(y=0.15) for bone, move in HEAP.items()}
    bounce = layered(HEAP, {"skull": Move(y=0.12, yaw=25), "ribs": Move(y=0.04)})
    return [
        Clip("idle", 1.6, keyed({0: _sway(1), 0.5: _sway(-1), 1: _sway(1)})),
        Clip("strike", 0.4, keyed({0.25: raised, 0.5: struck, 0.65: struck})),
        Clip("collapse", 0.6, keyed({0.22: burst, 0.62: HEAP, 0.8: bounce, 1: HEAP})),
    ]
