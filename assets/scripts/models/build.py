"""Remakes the files in assets/models: all of them, or those named after `--`.

blender -b --factory-startup --python-exit-code 1 -P assets/scripts/models/build.py [-- trooper plane]
"""

import sys
from pathlib import Path

# Blender does not put a script's folder on the import path.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from models.crypt import fittings, hero, skeletons, tiles
from models.flight import aircraft, airfield, course, scenery
from models.kit.export import export
from models.shooter import (
    boss,
    explosives,
    flags,
    jump_pads,
    objectives,
    pickups,
    soldiers,
    specialists,
    weapons,
)

OUTPUT = Path(__file__).resolve().parents[2] / "models"

# Each file takes the name of the function that describes it.
RECIPES = {
    recipe.__name__: recipe
    for recipe in (
        *(soldiers.trooper, soldiers.rifleman, soldiers.rusher, soldiers.heavy),
        *(specialists.shield_bearer, specialists.sniper, specialists.medic, specialists.swarmer, boss.warden),
        *(objectives.beacon, objectives.generator, objectives.power_cell, objectives.flare),
        *(weapons.rifle, weapons.shotgun, weapons.marksman, weapons.launcher),
        *(pickups.health, pickups.ammo, pickups.armour, pickups.overdrive),
        *(explosives.rocket, explosives.grenade, explosives.barrel, jump_pads.jump_pad),
        *(flags.flag, flags.flag_stand_sun, flags.flag_stand_moon),
        *(aircraft.plane, course.star, course.bomb, scenery.cloud, scenery.island, airfield.airfield),
        *(hero.knight, skeletons.skeleton_wood, skeletons.skeleton_iron, fittings.door, fittings.torch),
        *(tiles.tile_floor, tiles.tile_wall, tiles.tile_burst, tiles.tile_cracked, tiles.tile_spikes),
    )
}


def main() -> None:
    names = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else list(RECIPES)
    if unknown := [name for name in names if name not in RECIPES]:
        sys.exit(f"No model is called {', '.join(unknown)}. Choose from {', '.join(RECIPES)}.")
    OUTPUT.mkdir(exist_ok=True)
    for name in names:
        export(RECIPES[name](), OUTPUT / f"{name}.glb")


if __name__ == "__main__":
    main()
