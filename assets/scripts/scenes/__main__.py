"""Run from the repository root: PYTHONPATH=assets/scripts python3 -m scenes assets/scenes"""

import argparse
from pathlib import Path

from .pictures import PICTURES


def main() -> None:
    painters = {paint.__name__: paint for paint in PICTURES}
    parser = argparse.ArgumentParser(
        prog="scenes", description="Paint the pictures of the campaign's scenes."
    )
    parser.add_argument("folder", type=Path, help="where to write the .jpg files")
    parser.add_argument(
        "--only", nargs="+", choices=painters, default=list(painters), help="paint only these"
    )
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")

    for name in arguments.only:
        painters[name]().save(arguments.folder / f"{name}.jpg")


if __name__ == "__main__":
    main()
