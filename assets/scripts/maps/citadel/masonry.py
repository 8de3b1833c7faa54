"""Walls, floors, stairs and arches. Each collides as a few plain shapes, whatever is carved on it."""

import math
from itertools import pairwise, product

from ..scene import FINE_M
from ..shapes import Frame, Vec, box, extrusion, mix, normal, plate, scaled, spread, walls
from . import paints
from .site import HALF_LENGTH_M, HALF_WIDTH_M, LOW_COVER_M, Box, Site

# Paint and facing stones float this far off their surface, so that the two never flicker.
COAT_M = 0.015
COURSE_M = 0.62
FLAGSTONE_M, JOINT_M = 2.0, 0.07
RISER_M = 0.25
SHADE_SPACING_M = 2.5
ARCH_SEGMENTS = 4


def dressed(site: Site) -> Vec:
    """The paler stone of edges and mouldings."""
    return mix(site.livery.stone, paints.WHITE, 0.65)


def mass(site: Site, extent: Box) -> None:
    """Plain stonework."""
    frame, size = site.under(extent), extent.size
    site.scene.block(frame, size)
    faces = box(size)
    site.scene.hulls.append(frame.place(faces))
    for face in faces:
        if normal(face)[1] > 0.5:
            # A top is roofed or paved, and shows only in the joints.
            site.scene.draw(frame, [face], scaled(site.livery.paving, 0.72), 6)
        elif normal(face)[1] < -0.5 and extent.y[0] > 0:
            site.scene.draw(frame, [face], site.livery.stone, 3)
    for side, length in walls(frame, size[0], size[2]):
        is_seen = _is_seen(side, length)
        site.scene.draw(side, plate(length, size[1]), site.livery.stone, SHADE_SPACING_M if is_seen else 30)
        if is_seen:
            _facing_stones(site, side, length, size[1])


def _is_seen(side: Frame, length: float) -> bool:
    """Whether any of a wall looks into the citadel, and not out at the mountains."""
    ahead = (side.point((share * length, 0, 0.1)) for share in (-0.45, 0, 0.45))
    return any(abs(x) < HALF_LENGTH_M and abs(z) < HALF_WIDTH_M for x, _, z in ahead)


def wall(site: Site, extent: Box) -> None:
    """Stonework that stands on a floor, with a plinth and stones at its corners."""
    mass(site, extent)
    frame = site.under(extent)
    width, height, depth = extent.size
    site.scene.draw(frame, box((width + 0.2, 0.6, depth + 0.2), 0.08), scaled(site.livery.stone, 0.93), 3)
    for side, length in walls(frame, width, depth):
        if not _is_seen(side, length):
            continue
        for course, end in product(range(1, int(height / COURSE_M) - 1), (-1, 1)):
            reach = min(0.95 if course % 2 else 0.55, length / 2)
            corner = side.move(end * (length - reach) / 2, course * COURSE_M, 2 * COAT_M)
            site.scene.draw(corner, plate(reach, COURSE_M - 0.05), dressed(site))


def _facing_stones(site: Site, side: Frame, length: float, height: float) -> None:
    """A scatter of stones in other tones, which gives a wall its scale."""
    for course in range(int(height / COURSE_M)):
        x = -length / 2 + site.dice.uniform(0.1, 3)
        while (width := site.dice.uniform(0.9, 1.5)) < length / 2 - x:
            tone = scaled(site.livery.stone, site.dice.choice((0.84, 0.9, 1.1)))
            stone = side.move(x + width / 2, course * COURSE_M, COAT_M)
            site.scene.draw(stone, plate(width, COURSE_M - 0.05), tone)
            x += width + site.dice.choice((0.06, 2, 4, 6))


def floor(site: Site, extent: Box) -> None:
    """Stonework with a paved top."""
    mass(site, extent)
    width, _, depth = extent.size
    across, along = spread(width, FLAGSTONE_M), spread(depth, FLAGSTONE_M)
    stone = (width / len(across) - JOINT_M, depth / len(along) - JOINT_M)
    for x, z in product(across, along):
        tone = scaled(site.livery.paving, site.dice.uniform(0.92, 1.12))
        frame = site.over(extent).move(x, COAT_M, z + stone[1] / 2).pitch(-90)
        site.scene.draw(frame, plate(*stone), tone, 3)


def band(site: Site, extent: Box, drop: float = 0.1) -> None:
    """A moulding in the half's colour, just under the top of a box. It marks the edge of a floor."""
    width, _, depth = extent.size
    top = site.over(extent)
    site.scene.draw(top.move(y=-drop - 0.3), box((width + 0.12, 0.3, depth + 0.12)), site.livery.cloth)


def snow_cap(site: Site, frame: Frame, width: float, depth: float) -> None:
    site.scene.draw(frame.move(y=-0.16), box((width + 0.1, 0.19, depth + 0.1), 0.1), paints.SNOW)


def parapet(site: Site, x: tuple[float, float], y: float, z: tuple[float, float]) -> None:
    """Low cover."""
    extent = Box(x, (y, y + LOW_COVER_M), z)
    width, height, depth = extent.size
    frame = site.under(extent)
    site.scene.block(frame, extent.size)
    site.scene.draw(frame, box((width - 0.06, height - 0.1, depth - 0.06), 0.06), site.livery.stone, FINE_M)
    site.scene.draw(frame.move(y=0.72), box((width + 0.02, 0.2, depth + 0.02)), site.livery.cloth)
    snow_cap(site, site.over(extent), width, depth)


def stairs(site: Site, foot: Frame, size: Vec) -> None:
    """A flight that is highest above `foot` and descends along its +x. It collides as a ramp."""
    run, rise, width = size
    site.scene.slope(foot, size)
    count = round(rise / RISER_M)
    tread, riser = run / count, rise / count
    for i in range(count):
        top = rise - (i + 0.5) * riser
        step = foot.move((i + 0.5) * tread)
        site.scene.draw(step.move(y=top, z=width / 2).pitch(-90), plate(tread, width), dressed(site))
        face = step.move(tread / 2, max(0, top - riser)).yaw(90)
        site.scene.draw(face, plate(width, min(top, riser)), site.livery.paving)
        for yaw in (0, 180):
            site.scene.draw(step.yaw(yaw).move(z=width / 2), plate(tread, top), site.livery.stone, FINE_M)


def arch(site: Site, crown: Frame, width: float, rise: float, depth: float) -> None:
    """Rounds the upper corners of an opening. `crown` is the middle of its top, and looks through it."""
    angles = [math.pi / 2 * i / ARCH_SEGMENTS for i in range(ARCH_SEGMENTS + 1)]
    curve = [(width / 2 * math.cos(angle), rise * (math.sin(angle) - 1)) for angle in angles]
    corner = (width / 2, 0.0)
    for half in (crown, crown.yaw(180)):
        haunch = extrusion([corner, (width * 0.22, 0), (width / 2, -rise * 0.56)], depth)
        site.scene.solids.append(half.place(haunch))
        for start, end in pairwise(curve):
            back, front, *_ = extrusion([corner, start, end], depth)
            site.scene.draw(half, [back, front], site.livery.stone)
        for i, (low, high) in enumerate(pairwise(angles)):
            outline = [
                ((width / 2 + out) * math.cos(angle), (rise + out) * math.sin(angle) - rise)
                for angle, out in ((low, -0.04), (low, 0.5), (high, 0.5), (high, -0.04))
            ]
            colour = scaled(dressed(site), 1 if i % 2 else 0.86)
            back, front, soffit, *_ = extrusion(outline, depth + 8 * COAT_M)
            site.scene.draw(half, [back, front, soffit], colour)


def battlements(site: Site, frame: Frame, length: float, thickness: float) -> None:
    """A row of merlons along the frame's x. They do not collide, so they belong where nobody can go."""
    for x in spread(length, 2.4):
        site.scene.draw(frame.move(x), box((1.3, 0.75, thickness)), site.livery.stone)
        cap = [(-0.72, 0.75), (0.72, 0.75), (0.55, 0.98), (-0.55, 0.98)]
        site.scene.draw(frame.move(x), extrusion(cap, thickness + 0.12), paints.SNOW)
