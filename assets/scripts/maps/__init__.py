"""Builds the shooter's maps as glTF files, with the standard library alone.

Each map has a package that says where things stand; the modules beside them are the kit that all use.
Each prop adds its collision and its visuals to a `Scene` from the same numbers, so that the two cannot drift
apart. `bake` shades the visuals and `glb` writes them.
"""
