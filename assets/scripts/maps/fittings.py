"""Small details that many props share. A wall detail takes a frame whose +z points out of the wall."""

from . import colours
from .bake import flat
from .scene import Scene
from .shapes import Face, Frame, Vec, box, extrusion, lathe, plate, rib, spread

# Paint floats this far off its surface, so that the two never flicker.
COAT_M = 0.012

# The bars of a stencilled digit, as x, y, width and height, in a cell that is 5 high.
_TOP, _WAIST, _FOOT = (0, 4.1, 3, 0.9), (0, 2.05, 3, 0.9), (0, 0, 3, 0.9)
_HIGH_LEFT, _HIGH_RIGHT = (-1.05, 3.05, 0.9, 0.95), (1.05, 3.05, 0.9, 0.95)
_LOW_LEFT, _LOW_RIGHT = (-1.05, 1, 0.9, 0.95), (1.05, 1, 0.9, 0.95)
_DIGITS = {
    1: ((0, 1, 0.9, 4), (-0.95, 4.1, 0.8, 0.9), _FOOT),
    2: (_TOP, _HIGH_RIGHT, _WAIST, _LOW_LEFT, _FOOT),
    3: (_TOP, _HIGH_RIGHT, _WAIST, _LOW_RIGHT, _FOOT),
    4: ((-1.05, 3.05, 0.9, 1.95), (1.05, 3.05, 0.9, 1.95), _WAIST, (1.05, 0, 0.9, 1.95)),
}


def paint(scene: Scene, wall: Frame, width: float, height: float, colour: Vec) -> None:
    scene.draw(wall.move(z=COAT_M), plate(width, height), colour)


def digit(scene: Scene, wall: Frame, value: int, height: float, colour: Vec) -> None:
    """A stencilled number. Each quarter of a map shows its own, so that players can call it out."""
    unit = height / 5
    for x, y, width, tall in _DIGITS[value]:
        paint(scene, wall.move(x * unit, y * unit), width * unit, tall * unit, colour)


def hazard(scene: Scene, wall: Frame, width: float, height: float) -> None:
    paint(scene, wall, width, height, colours.INK)
    stripe = max(height, 0.3)
    for x in spread(width - height, 2 * stripe):
        scene.draw(wall.move(x - height / 2, z=2 * COAT_M), plate(stripe, height, height), colours.OCHRE)


def corrugate(scene: Scene, wall: Frame, size: Vec, pitch: float, colour: Vec) -> None:
    width, height, depth = size
    for x in spread(width, pitch):
        scene.draw(wall.move(x), rib(pitch * 0.55, height, depth), colour)


def louvre(scene: Scene, wall: Frame, width: float, height: float) -> None:
    paint(scene, wall, width, height, colours.INK)
    for y in spread(height, 0.22):
        paint(scene, wall.move(y=y + height / 2 - 0.04, z=COAT_M), width - 0.1, 0.08, colours.STEEL)


def window(scene: Scene, wall: Frame, width: float, height: float) -> None:
    scene.draw(wall, box((width, height, 0.2)), colours.INK)
    panes = spread(width - 0.12, 0.7)
    for x in panes:
        pane = plate((width - 0.12) / len(panes) - 0.1, height - 0.22)
        scene.glow(wall.move(x, 0.11, 0.1 + COAT_M), pane, colours.WINDOW)


def door(scene: Scene, wall: Frame, width: float, height: float, colour: Vec) -> None:
    """A closed shutter, which is only decoration."""
    paint(scene, wall, width + 0.3, height + 0.15, colours.INK)
    slats = spread(height, 0.4)
    for y in slats:
        slat = height / len(slats)
        paint(scene, wall.move(y=y + (height - slat) / 2, z=COAT_M), width, slat - 0.04, colour)


def wall_lamp(scene: Scene, wall: Frame) -> None:
    scene.draw(wall.move(y=0.14), box((1.1, 0.14, 0.6)), colours.INK)
    scene.glow(wall, box((0.9, 0.14, 0.44)), colours.LAMP)
    scene.light(wall.move(y=-1.5, z=1.5), 6, colours.LAMP)


def lamp(scene: Scene, frame: Frame) -> None:
    scene.solid(frame, (0.3, 7, 0.3), colours.SLATE, 0.06, spacing_m=4)
    scene.draw(frame, box((0.38, 1.1, 0.38), 0.06), colours.OCHRE)
    head = frame.move(y=6.8).roll(12)
    scene.draw(head.move(0.5), box((1.4, 0.16, 0.16)), colours.SLATE)
    scene.draw(head.move(1.6, -0.05), box((1.3, 0.28, 0.65), 0.12), colours.SLATE)
    scene.glow(head.move(1.6, -0.2), box((1.05, 0.15, 0.48)), colours.LAMP)
    scene.light(frame.move(2, 2), 7.5, colours.LAMP)


def boundary(scene: Scene, foot: Frame, length: float, height: float) -> None:
    """The collision of a wall 1 m thick, and its ridge, which is too steep for a rocket jumper to stand on."""
    ridge = [(0.5, height), (0, height + 0.8), (-0.5, height)]
    # The wall and its ridge are one solid, because feet would catch on the edge of a flat top under the ridge.
    scene.solids.append(foot.yaw(90).place(extrusion([(-0.5, 0), (0.5, 0), *ridge], length)))
    scene.draw(foot.yaw(90), extrusion(ridge, length), colours.SLATE, 30)


def beacon(scene: Scene, frame: Frame, radius: float = 0.25) -> None:
    scene.glow(frame, lathe([(radius, 0), (radius, radius * 1.4), (0, radius * 2.2)], 6), colours.FIRE)


def fan(scene: Scene, wall: Frame, radius: float) -> None:
    """A wall fan, with its hub at the origin of `wall`."""
    axle, rim = wall.pitch(90), radius * 1.18
    scene.draw(axle, lathe([(rim, 0), (rim, 0.22), (rim - 0.06, 0.3), (radius, 0.3)]), colours.OCHRE)
    scene.draw(axle, lathe([(radius, 0.3), (radius, 0.1), (0, 0.1)]), colours.INK)

    blade: Face = [(-0.1, 0.1, 0.05), (0.1, 0.1, -0.05), (0.3, 0.88, -0.07), (-0.22, 0.92, 0.07)]
    blade = [(x * radius, y * radius, z) for x, y, z in blade]
    blades = [blade[:3], [blade[0], *blade[2:]]]
    faces = [(face, colours.SILVER) for i in range(5) for face in Frame().roll(72 * i).place(blades)]
    hub = lathe([(radius * 0.22, -0.05), (radius * 0.2, 0.1), (0, 0.16)], 5)
    faces += [(face, colours.RUST) for face in Frame().pitch(90).place(hub)]
    scene.fans.append((wall.move(z=0.2), flat(faces, colours.MATTE)))
