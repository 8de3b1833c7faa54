"""Makes the sounds and the tracks. assets/sounds/README.md says how to run it."""

import argparse
import shutil
import sys
from pathlib import Path

import numpy as np

from . import (
    ambience,
    athletics,
    crypt,
    explosives,
    flight,
    interface,
    mission,
    music,
    power_ups,
    shooter,
    squad,
    teams,
)
from .check import Report, measure
from .master import Sound, encode, master

SEAMS_TO_TRY = 40
SEAM_STEP_FRAMES = 37


def main() -> None:
    catalogue = {
        sound.name: sound
        for group in (
            shooter,
            athletics,
            explosives,
            power_ups,
            teams,
            squad,
            mission,
            flight,
            crypt,
            interface,
            ambience,
            music,
        )
        for sound in group.SOUNDS
    }
    parser = argparse.ArgumentParser(prog="sounds", description="Make the game's sounds and check them.")
    parser.add_argument("output", type=Path, help="the folder for the .ogg files")
    parser.add_argument("--tracks", type=Path, help="another folder for the music and the ambience")
    parser.add_argument("names", nargs="*", help="make only these sounds")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in catalogue]:
        parser.error(f"no sound is called {', '.join(unknown)}; choose from {', '.join(catalogue)}")
    if shutil.which("sox") is None:
        sys.exit("sox was not found: install the packages sox and libsox-fmt-base")

    tracks = {sound.name for sound in (*ambience.SOUNDS, *music.SOUNDS)}
    faults: list[str] = []
    for name in args.names or catalogue:
        folder = args.tracks if args.tracks and name in tracks else args.output
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{name}.ogg"
        report = _write(catalogue[name], path)
        print(f"{name:20}{report}")
        faults += [f"{path}: {fault}" for fault in report.faults()]
    if faults:
        sys.exit("\n".join(faults))


def _write(sound: Sound, path: Path) -> Report:
    """Writes a sound. Vorbis errs differently at each end, so a loop's seam is moved until they match."""
    samples = master(sound)
    for attempt in range(SEAMS_TO_TRY):
        encode(np.roll(samples, -attempt * SEAM_STEP_FRAMES, axis=-1), path, sound.quality)
        report = measure(sound, path, samples.shape[-1])
        if not report.clicks:
            break
    return report


if __name__ == "__main__":
    main()
