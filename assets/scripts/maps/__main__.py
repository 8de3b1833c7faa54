"""Run from the repository root: PYTHONPATH=assets/scripts python3 -m maps assets/maps"""

import argparse
from pathlib import Path

from . import citadel, foundry, harbour, yard
from .bake import bake
from .glb import Document, Mesh
from .scene import Scene

MAPS = {"yard": yard.build, "foundry": foundry.build, "citadel": citadel.build, "harbour": harbour.build}


def main() -> None:
    parser = argparse.ArgumentParser(prog="maps", description="Build the shooter's maps.")
    parser.add_argument("folder", type=Path, help="where to write the .glb files")
    parser.add_argument("--only", choices=MAPS, action="append", help="build this map and not the others")
    arguments = parser.parse_args()
    folder = arguments.folder
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")

    for name in arguments.only or MAPS:
        (folder / f"{name}.glb").write_bytes(_document(MAPS[name](), name).to_bytes())


def _document(scene: Scene, map_name: str) -> Document:
    document = Document()
    for name, mesh in ({"collision": _collision(scene)} | bake(scene, map_name)).items():
        document.add_node(name, (0, 0, 0), mesh=document.add_mesh(name, mesh))
        print(f"{map_name} {name}: {len(mesh.indices) // 3} triangles")
    for i, (frame, rotor) in enumerate(scene.fans):
        name = f"visual_fan_{i:02}"
        document.add_node(name, frame.origin, frame.heading_degrees, document.add_mesh(name, rotor))
    for marker in scene.markers:
        document.add_node(marker.name, marker.position, marker.yaw_degrees)
    document.add_node(scene.hour.sky, (0, 0, 0))
    return document


def _collision(scene: Scene) -> Mesh:
    mesh = Mesh()
    for solid in scene.solids + scene.fences:
        for face in solid:
            mesh.add([(corner,) for corner in face])
    return mesh


if __name__ == "__main__":
    main()
