"""The city behind the poster: rows of towers in the dusk, which repeat from side to side."""

from random import Random

WIDTH = 1600
HEIGHT = 600
GROUND = 470

# From far to near: the colour, the least and greatest height, and the share of windows that are lit.
ROWS = (("#d9707a", 130, 330, 0.0), ("#9c4d78", 80, 240, 0.07), ("#5c356a", 30, 130, 0.13))


def draw() -> str:
    random = Random(5)
    far, middle, near = (_row(random, *row) for row in ROWS)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">'
        '<linearGradient id="ground" x2="0" y2="1">'
        '<stop stop-color="#43305c"/><stop offset="1" stop-color="#1b1e2b"/></linearGradient>'
        f"{far}{_chimney(150, 400)}{_chimney(205, 350)}{_chimney(1380, 380)}{middle}{near}"
        f'<path fill="url(#ground)" d="M0 {GROUND}H{WIDTH}V{HEIGHT}H0z"/></svg>\n'
    )


def _row(random: Random, colour: str, lowest: int, highest: int, lit_share: float) -> str:
    towers = ""
    windows = ""
    left = 0
    while left < WIDTH:
        width = min(random.randrange(48, 120, 12), WIDTH - left)
        top = GROUND - random.randint(lowest, highest)
        towers += f"M{left} {GROUND + 1}V{top}h{width}V{GROUND + 1}z"
        towers += f"M{left + width // 5} {top + 1}v-{random.randint(8, 22)}h{width // 3}V{top + 1}z"
        if random.random() < 0.25:
            towers += f"M{left + width * 3 // 4} {top + 1}v-44h2v44z"
        for x in range(left + 9, left + width - 12, 16):
            for y in range(top + 14, GROUND - 14, 18):
                if random.random() < lit_share:
                    windows += f"M{x} {y}h9v6h-9z"
        left += width
    return f'<path fill="{colour}" d="{towers}"/><path fill="#ffc977" d="{windows}"/>'


def _chimney(x: int, height: int) -> str:
    top = GROUND - height
    return (
        f'<path fill="#b05878" d="M{x - 20} {GROUND}L{x - 11} {top}h22L{x + 20} {GROUND}z"/>'
        f'<path fill="#e8989a" d="M{x - 12} {top + 38}v-20h24v20z"/>'
    )
