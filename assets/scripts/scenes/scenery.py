"""The flat shapes that the scenes share: land, weather, buildings and the story's props."""

import math
from random import Random

from .canvas import HEIGHT, WIDTH, Canvas, Point


def ridge(canvas: Canvas, seed: int, base: float, rise: float, colour: str, snow: str = "") -> None:
    """A row of peaks. With `snow`, their left faces catch the light."""
    random = Random(seed)
    x = -60.0
    while x < WIDTH + 100:
        top = base - rise * random.uniform(0.45, 1)
        half = (base - top) * random.uniform(1.2, 1.7)
        canvas.polygon([(x - half, base), (x, top), (x + half, base)], colour)
        if snow:
            drop = base - top
            face = [(x - half * 0.55, top + drop * 0.55), (x - half * 0.26, top + drop * 0.44)]
            canvas.polygon(
                [(x, top), *face, (x - half * 0.14, top + drop * 0.7), (x + 6, top + drop * 0.3)], snow
            )
        x += rise * random.uniform(0.9, 1.5)
    canvas.box(0, base, WIDTH, HEIGHT, colour)


def hill(canvas: Canvas, base: float, swell: float, phase: float, colour: str) -> None:
    crest = [(x, base + swell * math.sin(x / 260 + phase)) for x in range(0, WIDTH + 1, 80)]
    canvas.polygon([*crest, (WIDTH, HEIGHT), (0, HEIGHT)], colour)


def pines(canvas: Canvas, seed: int, span: Point, base: float, height: float, colour: str) -> None:
    random = Random(seed)
    x = span[0]
    while x < span[1]:
        size = height * random.uniform(0.6, 1)
        for tier in range(3):
            foot = base - size * 0.26 * tier
            half = size * (0.27 - 0.06 * tier)
            canvas.polygon([(x - half, foot), (x, foot - size * 0.48), (x + half, foot)], colour)
        x += height * random.uniform(0.25, 0.6)


def specks(canvas: Canvas, seed: int, count: int, rows: Point, radius: float, colour: str) -> None:
    """Far stars, snow, sparks or flowers."""
    random = Random(seed)
    for _ in range(count):
        place = (random.uniform(0, WIDTH), random.uniform(*rows))
        canvas.disc(place, radius * random.uniform(0.4, 1), colour)


def streak(canvas: Canvas, head: Point, tail: Point, width: float, colour: str) -> None:
    """The trail of a star or a plane, which tapers towards its tail."""
    length = math.dist(head, tail)
    across = ((tail[1] - head[1]) / length * width / 2, (head[0] - tail[0]) / length * width / 2)
    canvas.polygon(
        [(head[0] + across[0], head[1] + across[1]), tail, (head[0] - across[0], head[1] - across[1])], colour
    )


def town(canvas: Canvas, seed: int, base: float, tallest: float, colour: str, windows: str = "") -> None:
    random = Random(seed)
    left = -20
    while left < WIDTH:
        width = random.randrange(60, 150, 15)
        top = base - tallest * random.uniform(0.35, 1)
        canvas.box(left, top, width, HEIGHT, colour)
        canvas.box(left + width / 5, top - random.uniform(6, 20), width / 3, 24, colour)
        for x in range(left + 12, left + width - 14, 20):
            for y in range(int(top) + 16, int(base) - 10, 24):
                if random.random() < 0.12 and windows:
                    canvas.box(x, y, 10, 7, windows)
        left += width


def chimney(canvas: Canvas, x: float, top: float, colour: str, smoke: str) -> None:
    for puff in range(6):
        canvas.disc((x + 5 * puff**2, top - 24 * puff), 16 + 8 * puff, smoke)
    canvas.polygon([(x - 34, HEIGHT), (x - 18, top), (x + 18, top), (x + 34, HEIGHT)], colour)
    canvas.box(x - 23, top, 46, 14, colour)


def battlement(canvas: Canvas, left: float, top: float, width: float, colour: str, snow: str) -> None:
    canvas.box(left, top, width, HEIGHT, colour)
    teeth = max(round(width / 56), 2)
    tooth = width / (2 * teeth - 1)
    for index in range(teeth):
        canvas.box(left + 2 * index * tooth, top - 22, tooth, 24, colour)
        canvas.box(left + 2 * index * tooth - 1, top - 27, tooth + 2, 7, snow)


def arch(canvas: Canvas, x: float, foot: float, half_width: float, height: float, colour: str) -> None:
    spring = foot - height + half_width
    turns = [math.pi * step / 7 for step in range(8)]
    curve = [(x + half_width * math.cos(turn), spring - half_width * math.sin(turn)) for turn in turns]
    canvas.polygon([(x + half_width, foot), *curve, (x - half_width, foot)], colour)


def masonry(canvas: Canvas, seed: int, foot: float, colour: str) -> None:
    random = Random(seed)
    for row, y in enumerate(range(0, int(foot) - 40, 46)):
        for x in range(-50 * (row % 2), WIDTH, 104):
            if random.random() < 0.45:
                canvas.box(x, y, 98, 40, colour)


def icicles(canvas: Canvas, seed: int, longest: float, colour: str) -> None:
    """They hang from the top of the picture, and are longest at its sides."""
    random = Random(seed)
    for x in range(0, WIDTH + 40, 44):
        length = longest * random.uniform(0.4, 1) * (0.3 + abs(x / WIDTH - 0.5) * 1.6)
        canvas.polygon([(x - 34, 0), (x + random.uniform(-8, 8), length), (x + 34, 0)], colour)


def _placed(points: list[Point], origin: Point, size: float) -> list[Point]:
    return [(origin[0] + x * size, origin[1] + y * size) for x, y in points]


def _lathe(canvas: Canvas, profile: list[Point], origin: Point, size: float, facets: tuple[str, ...]) -> None:
    """A turned shape with flat sides. `profile` has its radius at each depth below the origin."""
    for index, colour in enumerate(facets):
        left, right = (-math.cos(math.pi * edge / len(facets)) for edge in (index, index + 1))
        outline = [(left * radius, y) for radius, y in profile] + [
            (right * radius, y) for radius, y in profile[::-1]
        ]
        canvas.polygon(_placed(outline, origin, size), colour)


def lantern(canvas: Canvas, top: Point, size: float) -> None:
    iron = ("#5b667e", "#454e66", "#2b3043")
    canvas.halo((top[0], top[1] + size * 0.58), size * 1.5, "#ffb347", 26)
    canvas.line(
        _placed([(-0.1, 0.16), (-0.12, 0.04), (0, -0.02), (0.12, 0.04), (0.1, 0.16)], top, size),
        size / 28,
        iron[1],
    )
    _lathe(canvas, [(0.3, 0.34), (0.22, 0.88)], top, size, ("#ffd98a", "#ffeab8", "#ffb84d"))
    flame = [(0, 0.44), (0.08, 0.64), (0.06, 0.78), (0, 0.82), (-0.07, 0.77), (-0.08, 0.66)]
    canvas.polygon(_placed(flame, top, size), "#ff8a2e")
    canvas.polygon(_placed([(0, 0.6), (0.04, 0.74), (0, 0.8), (-0.04, 0.74)], top, size), "#fff6d8")
    for side in (-1, -0.5, 0.5, 1):
        canvas.line(_placed([(0.3 * side, 0.34), (0.22 * side, 0.88)], top, size), size / 36, iron[2])
    _lathe(canvas, [(0.08, 0.13), (0.36, 0.3), (0.36, 0.35)], top, size, iron)
    _lathe(canvas, [(0.25, 0.87), (0.25, 0.92), (0.3, 1)], top, size, iron)


def bell(canvas: Canvas, top: Point, size: float) -> None:
    bronze = ("#e8b85c", "#f2cf7c", "#cf9440", "#a06a30", "#74492a")
    verdigris = ("#6fcfae", "#8fe0c0", "#4fae94", "#3a8678", "#2b625c")
    canvas.disc((top[0] + size * 0.06, top[1] + size), size * 0.1, bronze[4])
    _lathe(canvas, [(0.08, 0), (0.08, 0.12)], top, size, bronze)
    _lathe(
        canvas,
        [(0.12, 0.1), (0.26, 0.2), (0.3, 0.55), (0.37, 0.78), (0.5, 0.92), (0.5, 0.98)],
        top,
        size,
        bronze,
    )
    _lathe(canvas, [(0.335, 0.66), (0.365, 0.75)], top, size, verdigris)
    _lathe(canvas, [(0.27, 0.26), (0.275, 0.3)], top, size, verdigris)


def bud(canvas: Canvas, foot: Point, size: float) -> None:
    """Spring, asleep: a great bud with a face, wrapped in its leaves."""
    profile = [(0.0, -1.0), (0.14, -0.84), (0.33, -0.62), (0.42, -0.38), (0.38, -0.14), (0.22, 0.0)]
    _lathe(canvas, profile, foot, size, ("#c9f28a", "#e2fab0", "#eefcc8", "#c2ea84", "#8fcf62"))
    for side, light, dark in ((-1, "#72c95a", "#4fa04e"), (1, "#4fa04e", "#2f7a4f")):
        tip = (0.66 * side, -0.5)
        canvas.polygon(_placed([(-0.1 * side, 0.02), (0.26 * side, -0.28), tip], foot, size), light)
        canvas.polygon(
            _placed([(-0.1 * side, 0.02), tip, (0.48 * side, -0.08), (0.26 * side, 0.02)], foot, size), dark
        )
        lid = [(0.07 * side, -0.46), (0.11 * side, -0.425), (0.17 * side, -0.425), (0.21 * side, -0.46)]
        canvas.line(_placed(lid, foot, size), size / 55, "#2f6b4f")
        canvas.oval((foot[0] + 0.23 * side * size, foot[1] - 0.36 * size), size / 19, size / 32, "#ff9aa880")
    canvas.oval((foot[0], foot[1] - 0.31 * size), size / 42, size / 36, "#2f6b4f")
    canvas.polygon(_placed([(0, -0.98), (0.08, -1.1), (0.22, -1.1), (0.12, -0.99)], foot, size), "#ff9ac0")
