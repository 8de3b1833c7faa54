"""The flag of capture the flag, and each team's stand. The cloth and a stand's rim take the tint."""

from math import cos, radians, sin, tau

from models.kit.clip import Clip
from models.kit.model import Model, skin
from models.kit.move import Move
from models.kit.rig import Joint, Pose, Rig
from models.kit.shape import Coat, Shape
from models.kit.solids import box, lathe, plate, rod, slab
from palette import Colour

# The cloth is a chain of stiff panels, each on a bone of its own.
PANELS = 5
PANEL_M = 0.22
CLOTH_HEIGHT_M = 1.85
CLOTH_THICKNESS_M = 0.02
STAND_SIDES = 16
STAND_HEIGHT_M = 0.09


def flag() -> Model:
    pole = (
        rod(0.03, 0, 2.25, Colour.SILVER)
        + lathe([(0.05, 0), (0.055, 0.14), (0.03, 0.2)], Colour.SLATE, 6)
        + rod(0.045, 1.42, 1.48, Colour.SLATE)
        + rod(0.045, 2.21, 2.26, Colour.SLATE)
        + lathe([(0.02, 2.25), (0.075, 2.31), (0, 2.42)], Colour.GOLD, 4)
    )
    joints = [Joint("pole", None), Joint("cloth_0", "pole", Move(y=CLOTH_HEIGHT_M))]
    joints += [Joint(f"cloth_{index}", f"cloth_{index - 1}", Move(z=PANEL_M)) for index in range(1, PANELS)]
    rig = Rig(joints)
    parts = {"pole": pole} | {f"cloth_{index}": _panel(index) for index in range(PANELS)}
    return Model(skin(rig, parts), contact_m=0.01, rig=rig, clips=[Clip("wave", 1, _wave)])


def flag_stand_sun() -> Model:
    ray = slab([(-0.11, 0.46), (0.11, 0.46), (0, 0.8)], 0.03, Colour.SAND)
    return _stand(rod(0.38, -0.015, 0.015, Colour.SAND, STAND_SIDES) + ray.ring(8))


def flag_stand_moon() -> Model:
    def arc(radius: float, centre_x: float, angles: range) -> list[tuple[float, float]]:
        return [(centre_x + radius * cos(radians(angle)), radius * sin(radians(angle))) for angle in angles]

    crescent = arc(0.74, 0, range(50, 311, 20)) + arc(0.6, 0.3, range(270, 89, -20))
    star = [
        (0.2, 0),
        (0.05, 0.05),
        (0, 0.2),
        (-0.05, 0.05),
        (-0.2, 0),
        (-0.05, -0.05),
        (0, -0.2),
        (0.05, -0.05),
    ]
    return _stand(slab(crescent, 0.03, Colour.WHITE) + slab(star, 0.03, Colour.WHITE).at(x=0.48))


def _stand(emblem: Shape) -> Model:
    shape = (
        lathe([(1.1, 0), (1.08, 0.04), (1.0, 0.08)], Coat.TINT, STAND_SIDES)
        + rod(0.9, 0.04, STAND_HEIGHT_M, Colour.INK, STAND_SIDES)
        + box(0.16, 0.11, 0.24, Colour.SILVER, 0.025, top=0.75).at(y=0.055, z=0.98).ring(4)
        + emblem.at(y=STAND_HEIGHT_M)
        + lathe([(0.14, 0.09), (0.09, 0.16), (0.075, 0.24)], Colour.STEEL)
    )
    return Model({"stand": shape}, contact_m=0.05)


def _panel(index: int) -> Shape:
    """One upright strip of a swallow-tailed banner, with a white band along each edge."""
    near, far = (0.37 - 0.012 * edge for edge in (index, index + 1))
    # Neighbours overlap a little, so that no gap opens where they hinge.
    start, end = 0.005, -PANEL_M - 0.005
    notch = [(-0.02, 0.0)] if index == PANELS - 1 else []
    inset = 0.07
    field = [(start, inset - near), (start, near - inset), (end, far - inset), *notch, (end, inset - far)]
    band = plate(
        [(start, near - inset), (start, near), (end, far), (end, far - inset)],
        CLOTH_THICKNESS_M,
        Colour.WHITE,
    )
    return plate(field, CLOTH_THICKNESS_M, Coat.TINT) + band + band.stretched(y=-1)


def _wave(progress: float) -> Pose:
    """A ripple that runs away from the pole, and grows as it goes."""

    def heading(index: int) -> float:
        return (14 + 6 * index) * sin(tau * (progress - 0.2 * index)) if index >= 0 else 0

    return {f"cloth_{index}": Move(yaw=heading(index) - heading(index - 1)) for index in range(PANELS)}
