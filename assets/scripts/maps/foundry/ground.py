"""The hall's floor, with its railway and the runners that carry iron from the furnace."""

from .. import colours, fittings, paving
from ..scene import Scene
from ..shapes import Frame, at, lathe, mix, plate, scaled, spread

HALF_M = 24
TRACK_Z = -22.6
# Under the bright sky, a clean floor would be as pale as an enemy.
GRIME = 0.55

ZONES = (
    ((-8, -8, 8, 8), colours.SOOT),
    ((-24, -24, 24, -16), mix(colours.PAVING, colours.BLUE, 0.45)),
    ((-24, 16, 24, 24), mix(colours.PAVING, colours.GREEN, 0.4)),
    ((4, -16, 24, -4), mix(colours.PAVING, colours.RUST, 0.3)),
    ((4, 4, 24, 16), mix(colours.PAVING, colours.WOOD, 0.3)),
    ((-24, -16, -4, -4), mix(colours.PAVING, colours.WOOD, 0.3)),
)


def build(scene: Scene) -> None:
    zones = [(edges, scaled(colour, GRIME)) for edges, colour in ZONES]
    paving.floor(scene, HALF_M, scaled(colours.PAVING, GRIME), zones)
    scene.draw(at(0, 0, y=fittings.COAT_M), lathe([(4.1, 0), (3.9, 0)], 8), colours.OCHRE)
    _track(scene, at(0, TRACK_Z, 90))
    for yaw in (0, 180):
        half = at(0, 0, yaw)
        _runner(scene, half.yaw(-90).move(z=-3.2), 10.8)
        _runner(scene, half.move(14, z=-0.45).yaw(180), 5.65, lift=0.03)
        paving.bay(scene, half.move(14, z=6), 5, 2.8)
        fittings.louvre(scene, paving.flat(half.move(6, z=-13)), 1.4, 0.9)


def _track(scene: Scene, frame: Frame) -> None:
    for z in spread(2 * HALF_M, 1):
        paving.line(scene, frame.move(z=z + 0.17), 2.2, 0.34, colours.SOOT)
    for x in (-0.75, 0.75):
        paving.line(scene, frame.move(x, fittings.COAT_M, HALF_M), 0.12, 2 * HALF_M, colours.SILVER)


def _runner(scene: Scene, start: Frame, length: float, lift: float = 0) -> None:
    """A channel of molten iron. It is flush and barred, so that it looks like floor and not a hazard."""
    start = start.move(y=fittings.COAT_M + lift)
    paving.line(scene, start, 0.9, length, colours.INK)
    for along in spread(length - 0.5, 0.4):
        slot = start.move(y=2 * fittings.COAT_M, z=along - length / 2 + 0.1)
        scene.glow(paving.flat(slot), plate(0.5, 0.2), colours.EMBER)
    for along in spread(length, 3.5):
        scene.light(start.move(y=0.8, z=along - length / 2), 3.6, colours.EMBER)
