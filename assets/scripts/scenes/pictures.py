"""One picture for each scene. Whatever matters stays near the middle, as a small window shows only that."""

import math
from collections.abc import Callable
from random import Random

from page.figure import figure
from palette import Colour

from . import scenery
from .canvas import HEIGHT, WIDTH, Canvas, Lighting, Point

NIGHT = Lighting("#6f78a8", "#ffe6c4", "#7fb0ff", "#2c3868")
DUSK = Lighting("#80789c", "#ffe4c8", "#ff9a60", "#b0607c")
TORCHLIGHT = Lighting("#66608a", "#d8d0d8", "#ffb060", "#2b2338")
DAY = Lighting("#98a0bc", "#fff6e4", "#c0d4ff", "#c8dcf0")
PARTY = (Colour.TEAL, Colour.SKY, Colour.GRASS)


def _plane(canvas: Canvas, at: Point, size: float, member: int, lean: float = 8) -> None:
    scenery.streak(
        canvas, (at[0] - size * 0.7, at[1]), (at[0] - size * 6, at[1] + size * 0.7), size / 4, "#ffffff38"
    )
    canvas.model(figure("plane", facing=60, tilt=14, lean=lean, tint=PARTY[member]), at, size)


def _star(canvas: Canvas, at: Point, size: float, tail: Point) -> None:
    scenery.streak(canvas, at, (at[0] + tail[0] * size, at[1] + tail[1] * size), size * 0.9, "#ffe29a60")
    canvas.halo(at, size * 2, "#ffd870", 14)
    canvas.model(figure("star", facing=-18, lean=at[0] % 40 - 20), at, size)


def _stand(canvas: Canvas, name: str, at: Point, size: float, facing: float, haze: float = 0) -> None:
    """One of the Wardens' side, with a shadow."""
    canvas.oval(at, size * 0.55, size * 0.08, "#10102050")
    canvas.model(figure(name, facing=facing, tilt=4, tint=Colour.ORANGE), at, size, haze)


def _trooper(
    canvas: Canvas, at: Point, size: float, facing: float, member: int, pose: tuple[str, float] = ("idle", 0)
) -> None:
    weapon = ("rifle", "shotgun", "marksman")[member]
    canvas.oval(at, size * 0.5, size * 0.08, "#10102050")
    canvas.model(
        figure("trooper", facing=facing, tilt=4, pose=pose, tint=PARTY[member], weapon=weapon), at, size
    )


def _knight(canvas: Canvas, at: Point, size: float, facing: float, member: int) -> None:
    canvas.oval(at, size * 0.36, size * 0.06, "#10102060")
    canvas.model(figure("knight", facing=facing, tilt=6, tint=PARTY[member]), at, size)


def _kneeling_warden(canvas: Canvas, at: Point, size: float, facing: float) -> None:
    canvas.oval(at, size * 0.8, size * 0.1, "#10102060")
    canvas.model(
        figure("warden", facing=facing, tilt=4, pose=("collapse", 1.3), tint=Colour.ORANGE), at, size
    )


def _torch(canvas: Canvas, at: Point) -> None:
    canvas.halo((at[0], at[1] - 80), 170, "#ff9a2e", 14)
    canvas.model(figure("torch"), at, 150)


def falling_stars() -> Canvas:
    canvas = Canvas(["#141a3c", "#27356e", "#5a62a0", "#c48aa0"], NIGHT)
    scenery.specks(canvas, 1, 130, (0, 380), 1.8, "#e8eeff")
    scenery.ridge(canvas, 2, 530, 210, "#5560a0", "#a9b4e0")
    for place, size in (
        ((1420, 120), 20),
        ((240, 110), 15),
        ((930, 110), 24),
        ((1310, 330), 30),
        ((1090, 250), 52),
    ):
        _star(canvas, place, size, (6, -5))
    scenery.ridge(canvas, 5, 610, 170, "#2c3468", "#7580bc")
    _plane(canvas, (470, 170), 58, 1)
    _plane(canvas, (360, 390), 76, 2)
    _plane(canvas, (740, 320), 135, 0, 12)
    return canvas


def yard() -> Canvas:
    canvas = Canvas(["#3c2d66", "#a04e7c", "#ff9a66", "#ffd08a"], DUSK)
    canvas.halo((1010, 330), 420, "#ffe2a0")
    scenery.town(canvas, 3, 440, 250, "#c8687c")
    scenery.town(canvas, 8, 450, 150, "#7c4070", "#ffc977")
    scenery.hill(canvas, 455, 5, 0, "#b898bc")
    scenery.hill(canvas, 520, 12, 2, "#8c74a4")
    _stand(canvas, "warden", (1020, 470), 185, -28, 0.12)
    for name, x, size in (
        ("rifleman", 850, 76),
        ("heavy", 1210, 92),
        ("rusher", 1330, 80),
        ("rifleman", 1450, 86),
    ):
        _stand(canvas, name, (x, 400 + size), size, -50, 0.15)
    canvas.model(figure("plane", facing=50, lean=9, tint=PARTY[0]), (150, 425), 100, 0.15)
    _trooper(canvas, (350, 545), 150, 112, 2)
    _trooper(canvas, (650, 530), 135, 108, 1, ("crouch_idle", 0))
    _trooper(canvas, (490, 610), 210, 116, 0)
    scenery.specks(canvas, 4, 120, (0, HEIGHT), 2.6, "#fff0f0b0")
    return canvas


def stair() -> Canvas:
    canvas = Canvas(["#1b1830", "#2f2848", "#3c3050"], TORCHLIGHT)
    scenery.masonry(canvas, 2, 490, "#ffffff0a")
    scenery.arch(canvas, 900, 480, 185, 420, "#5b5070")
    for step, colour in enumerate(("#1c1424", "#4a2428", "#8c3c28", "#e07a30", "#ffd080")):
        scenery.arch(canvas, 900, 480, 155 - 27 * step, 390 - 72 * step, colour)
    canvas.box(0, 480, WIDTH, HEIGHT, "#2a2440")
    canvas.polygon([(745, 480), (1055, 480), (1300, HEIGHT), (420, HEIGHT)], "#ff9a2e38")
    _torch(canvas, (640, 330))
    _torch(canvas, (1160, 330))
    _kneeling_warden(canvas, (1370, 540), 230, -42)
    _knight(canvas, (640, 505), 175, 100, 1)
    _knight(canvas, (230, 545), 220, 68, 2)
    _knight(canvas, (470, 570), 265, 80, 0)
    scenery.specks(canvas, 6, 26, (120, 470), 2.4, "#ffb060c0")
    return canvas


def lantern() -> Canvas:
    canvas = Canvas(["#10142e", "#1f2a58", "#3c4a84"], NIGHT)
    scenery.specks(canvas, 7, 120, (0, 360), 1.8, "#e8eeff")
    scenery.ridge(canvas, 9, 450, 190, "#2c3868", "#56649c")
    scenery.pines(canvas, 1, (0, WIDTH), 470, 110, "#1c2448")
    scenery.hill(canvas, 460, 8, 1, "#66709f")
    canvas.oval((800, 510), 470, 52, "#ffb34738")
    canvas.model(figure("plane", facing=-50, lean=-9, tint=PARTY[1]), (1400, 410), 115, 0.3)
    canvas.box(715, 410, 170, 110, "#5a3b2e")
    canvas.box(705, 400, 190, 20, "#c48a4f")
    scenery.lantern(canvas, (800, 130), 270)
    _knight(canvas, (290, 535), 215, 24, 2)
    _knight(canvas, (520, 545), 265, 30, 0)
    _knight(canvas, (1090, 545), 250, -32, 1)
    scenery.specks(canvas, 3, 90, (0, HEIGHT), 2.6, "#ffffffa0")
    return canvas


def foundry() -> Canvas:
    canvas = Canvas(["#101830", "#223058", "#6a3c58", "#f0783c"], NIGHT)
    canvas.halo((330, 130), 150, "#c8d8ff", 12)
    canvas.disc((330, 130), 46, "#e4ecff")
    scenery.town(canvas, 12, 450, 200, "#3a3058")
    for x, top in ((620, 190), (730, 140), (1290, 170), (1420, 220)):
        scenery.chimney(canvas, x, top, "#262444", "#9088b028")
    scenery.town(canvas, 4, 470, 120, "#1c1c38", "#ff9a2e")
    canvas.box(0, 470, WIDTH, HEIGHT, "#30304e")
    canvas.halo((1000, 400), 330, "#ff9a2e", 24)
    canvas.line([(1300, 332), (700, 395)], 2.5, "#ff4040d0")
    _stand(canvas, "sniper", (1440, 520), 140, -75)
    _stand(canvas, "medic", (1240, 500), 112, -40)
    _stand(canvas, "shield_bearer", (1100, 545), 160, -38)
    canvas.model(figure("barrel", lean=38), (930, 400), 105)
    canvas.model(figure("barrel", lean=-24), (900, 220), 70)
    _trooper(canvas, (250, 540), 165, 70, 2, ("run", 0.4))
    _trooper(canvas, (450, 520), 150, 66, 1, ("cook", 0))
    _trooper(canvas, (640, 575), 210, 68, 0, ("run", 0.1))
    scenery.specks(canvas, 5, 60, (100, 480), 2.4, "#ffb060d0")
    return canvas


def orders() -> Canvas:
    canvas = Canvas(["#101c2c", "#183444", "#1f4a54"], TORCHLIGHT)
    for x in range(0, WIDTH + 1, 320):
        scenery.arch(canvas, x, 470, 120, 380, "#0c1622")
    canvas.box(0, 470, WIDTH, HEIGHT, "#142836")
    for x, y, half in ((300, 520, 130), (860, 545, 190), (1380, 505, 90)):
        canvas.oval((x, y), half, half / 12, "#6fcfd028")
    _kneeling_warden(canvas, (1190, 560), 300, -36)
    canvas.halo((770, 290), 330, "#ffe2a0", 16)
    canvas.polygon([(640, 140), (880, 118), (912, 400), (880, 440), (668, 458)], "#f4e6c0")
    canvas.polygon([(912, 400), (880, 440), (874, 404)], "#c8b488")
    _draw_in_crayon(canvas)
    _knight(canvas, (170, 535), 210, 62, 1)
    _knight(canvas, (400, 565), 270, 66, 0)
    return canvas


def _draw_in_crayon(canvas: Canvas) -> None:
    """The orders: two lines of scrawl, a flower and the sun."""
    random = Random(2)
    for top, end in ((178, 850), (220, 800)):
        scrawl = [(x, top - (x - 675) / 11 + random.uniform(-11, 11)) for x in range(675, end, 8)]
        canvas.line(scrawl, 3.5, "#4a6ab0")
    canvas.line([(752, 425), (744, 380), (748, 335)], 6, "#4fa04e")
    canvas.line([(746, 395), (782, 368), (770, 394), (746, 398)], 5, "#4fa04e")
    for x, y in ((0, -26), (25, -8), (16, 21), (-16, 21), (-25, -8)):
        canvas.disc((748 + x, 312 + y), 17, "#ff8ab0")
    canvas.disc((748, 312), 14, "#ffc233")
    canvas.disc((848, 280), 20, "#ffc233")
    for ray in range(8):
        across, down = math.cos(ray * math.tau / 8), math.sin(ray * math.tau / 8)
        canvas.line([(848 + reach * across, 280 + reach * down) for reach in (26, 37)], 4, "#ffc233")


def bell() -> Canvas:
    canvas = Canvas(["#3f5c9c", "#8ca4d0", "#f0c8b8", "#ffe4c0"], DAY)
    canvas.halo((1330, 420), 380, "#fff0d0")
    scenery.ridge(canvas, 14, 540, 220, "#a0acd4", "#f0f0fc")
    for place, size in (((190, 400), 34), ((1400, 190), 24)):
        canvas.model(figure("cloud"), place, size, 0.3)
    scenery.ridge(canvas, 3, 620, 150, "#6674ac", "#d8e0f8")
    for x in (600, 1010):
        canvas.line([(x, 150), (795, 250)], 4, "#5a3b2e")
    for x, y in ((640, 470), (610, 505), (690, 500), (575, 480), (655, 535)):
        scenery.streak(canvas, (x, y), (x + 22, y - 26), 8, "#c8f4ffd0")
    scenery.bell(canvas, (795, 240), 235)
    _plane(canvas, (600, 135), 92, 1, 14)
    _plane(canvas, (1020, 135), 100, 0, 14)
    _plane(canvas, (1270, 330), 56, 2)
    return canvas


def citadel() -> Canvas:
    canvas = Canvas(["#5c7cb8", "#a8c0e0", "#e8eef8"], DAY)
    scenery.ridge(canvas, 21, 400, 260, "#9cb0d8", "#eef2fc")
    scenery.battlement(canvas, 0, 300, WIDTH, "#7480a4", "#f4f6fc")
    for left in (130, 1310):
        scenery.battlement(canvas, left, 190, 160, "#626c90", "#f4f6fc")
        canvas.model(figure("sniper", facing=20, tint=Colour.ORANGE), (left + 80, 170), 52, 0.2)
    scenery.battlement(canvas, 540, 90, 520, "#586284", "#f4f6fc")
    scenery.arch(canvas, 800, 480, 165, 360, "#8c98b8")
    scenery.arch(canvas, 800, 480, 140, 335, "#262c44")
    canvas.halo((800, 300), 150, "#b6f24a", 12)
    canvas.box(797, 148, 6, 332, "#d0ff90")
    scenery.hill(canvas, 475, 4, 0, "#e4eaf8")
    _stand(canvas, "warden", (800, 500), 170, -8)
    ranks = (("rifleman", 400, 84), ("heavy", 300, 96), ("medic", 500, 82), ("shield_bearer", 195, 108))
    for name, away, size in ranks:
        for side in (-1, 1):
            _stand(canvas, name, (800 + side * away, 410 + size), size, -14 * side)
    for x in (60, 150, 235, 1370, 1460, 1545):
        _stand(canvas, "swarmer", (x, 520 + x % 50), 40, (800 - x) / 20)
    scenery.specks(canvas, 8, 220, (0, HEIGHT), 3, "#ffffffd0")
    return canvas


def sleeper() -> Canvas:
    canvas = Canvas(["#0e1a30", "#16344c", "#205060"], Lighting("#687ca0", "#e0f0e0", "#b6f28a", "#16344c"))
    canvas.halo((830, 300), 560, "#9cf6a0", 16)
    scenery.icicles(canvas, 2, 330, "#3c7090")
    scenery.icicles(canvas, 5, 200, "#8cc8e0")
    scenery.hill(canvas, 485, 7, 3, "#3f7c94")
    canvas.oval((830, 495), 330, 26, "#72c95a")
    scenery.bud(canvas, (830, 495), 370)
    for x, y, size in ((990, 235, 13), (1030, 185, 19), (1085, 125, 27)):
        canvas.line([(x, y), (x + size, y), (x, y + size), (x + size, y + size)], size / 5, "#e2fab0")
    _kneeling_warden(canvas, (1330, 545), 215, -58)
    _knight(canvas, (150, 535), 180, 84, 1)
    scenery.lantern(canvas, (520, 445), 100)
    _knight(canvas, (340, 570), 225, 96, 0)
    scenery.specks(canvas, 9, 40, (150, 480), 2.6, "#d0ffb0b0")
    return canvas


def morning() -> Canvas:
    canvas = Canvas(["#3f8fe0", "#9cd0f4", "#fff0c0", "#fff0c0"], DAY)
    canvas.halo((800, 340), 520, "#fff6c8", 30)
    canvas.disc((800, 340), 88, "#fffbe4")
    scenery.ridge(canvas, 2, 420, 120, "#8cb4d4", "#eef6fc")
    for place, size in (
        ((1120, 90), 22),
        ((1420, 170), 27),
        ((1270, 250), 16),
        ((180, 110), 20),
        ((380, 70), 13),
    ):
        _star(canvas, place, size, (-0.8, 6))
    scenery.hill(canvas, 420, 14, 1, "#9cd06c")
    scenery.pines(canvas, 4, (20, 420), 440, 70, "#4f9a5c")
    scenery.pines(canvas, 6, (1280, WIDTH), 430, 64, "#4f9a5c")
    scenery.hill(canvas, 475, 16, 4, "#72b552")
    river = [(800, 412), (730, 445), (810, 480), (620, 535), (600, HEIGHT)]
    canvas.polygon([*river, (960, HEIGHT), (860, 540), (920, 478), (790, 445), (820, 412)], "#8cd4f4")
    for seed, colour in enumerate(("#ff9ac0", "#fff6e0", "#ffd84a")):
        random = Random(seed)
        for _ in range(70):
            x = random.choice((random.uniform(0, 590), random.uniform(980, WIDTH)))
            y = random.uniform(495, HEIGHT)
            canvas.disc((x, y), (y - 440) / 28, colour)
    _kneeling_warden(canvas, (1290, 555), 165, -40)
    _stand(canvas, "swarmer", (1120, 545), 40, 50)
    _stand(canvas, "medic", (330, 550), 96, 50)
    _stand(canvas, "swarmer", (210, 555), 36, 30)
    _plane(canvas, (400, 250), 56, 2, 14)
    _plane(canvas, (590, 120), 60, 1, 14)
    _plane(canvas, (830, 190), 105, 0, 16)
    return canvas


# A file is named after the function that paints it.
PICTURES: tuple[Callable[[], Canvas], ...] = (
    falling_stars,
    yard,
    stair,
    lantern,
    foundry,
    orders,
    bell,
    citadel,
    sleeper,
    morning,
)
