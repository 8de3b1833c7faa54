"""The player and the three common guards. A head's centre is 0.17 m above its bone."""

from collections.abc import Sequence

from models.kit.clip import FRAMES_PER_SECOND, Clip
from models.kit.model import Model, skin
from models.kit.rig import Joint
from models.kit.shape import Coat, Shape
from models.kit.solids import box, lathe, plate, rod, spike
from models.shooter import weapons
from models.shooter.armour import hips, limbs, pauldrons, torso
from models.shooter.skeleton import soldier_rig
from models.shooter.trooper_clips import trooper_clips
from palette import Colour

# A guard plays the trooper's clips. It needs one of its own, as Bevy animates no model that has none.
REST = Clip("rest", 1 / FRAMES_PER_SECOND, lambda _: {})


def trooper() -> Model:
    """The player's soldier. Its back gets the most detail, since that is what its player sees."""
    head = (
        box(0.37, 0.35, 0.39, Coat.TINT, 0.08, top=0.88).at(y=0.18)
        + box(0.32, 0.15, 0.14, Colour.INK, 0.03).at(y=0.185, z=-0.135)
        + box(0.27, 0.075, 0.1, Coat.GLOW, 0.018).at(y=0.19, z=-0.17)
        + box(0.19, 0.1, 0.12, Colour.WHITE, 0.025, top=1.25).at(y=0.06, z=-0.15)
        + box(0.09, 0.2, 0.37, Colour.WHITE, 0.035).at(y=0.272, z=0.012)
        + rod(0.075, -0.205, 0.205, Colour.SLATE, 8).turned(roll=90).at(y=0.16, z=0.02)
    )
    pack = (
        box(0.34, 0.34, 0.16, Colour.STEEL, 0.035).at(y=0.23, z=0.2)
        + box(0.22, 0.11, 0.06, Colour.WHITE, 0.018).at(y=0.32, z=0.275)
        + box(0.045, 0.13, 0.03, Coat.GLOW).at(0.055, 0.17, 0.28).paired()
        + rod(0.05, 0.04, 0.32, Coat.DARK_TINT).at(x=0.18, z=0.21).paired()
        + rod(0.012, 0.35, 0.52, Colour.INK, 4).at(x=-0.14, z=0.25)
    )
    chest = (
        torso(0.5, 0.33, Colour.SLATE)
        + box(0.24, 0.15, 0.06, Colour.WHITE, 0.02, top=1.25).at(y=0.27, z=-0.165)
        + pauldrons(0.23, Coat.TINT, reach=0.25)
        + pack
    )
    pouches = box(0.09, 0.17, 0.17, Coat.TINT, 0.02).at(0.21, 0.01).paired()
    parts = {"head": head, "chest": chest, "pelvis": hips(0.39, Colour.SLATE) + pouches}
    parts |= limbs(1.08, Colour.STEEL, Coat.TINT, Colour.WHITE)
    rig = soldier_rig()
    return Model(skin(rig, parts), Colour.TEAL, Colour.ICE, rig=rig, clips=trooper_clips())


def rifleman() -> Model:
    """A guard with a brimmed helmet, a gas mask and a bedroll."""
    hat = lathe([(0.27, 0.2), (0.275, 0.225), (0.195, 0.265), (0.16, 0.345), (0.07, 0.38)], Coat.TINT, 10)
    eye = (rod(0.062, 0, 0.04, Colour.INK) + rod(0.044, 0, 0.05, Coat.GLOW)).forward()
    head = (
        box(0.29, 0.26, 0.3, Colour.SLATE, 0.06).at(y=0.13)
        + hat.turned(pitch=4)
        + eye.at(0.07, 0.155, -0.135).paired()
        + lathe([(0.045, 0), (0.065, 0.09)], Colour.SILVER, 6).turned(pitch=-115).at(y=0.075, z=-0.13)
    )
    chest = (
        torso(0.46, 0.31, Coat.DARK_TINT)
        + box(0.07, 0.44, 0.335, Colour.INK).turned(roll=38).at(y=0.25)
        + pauldrons(0.17, Colour.STEEL)
        + box(0.28, 0.25, 0.13, Colour.BARK, 0.03).at(y=0.19, z=0.19)
        + rod(0.085, -0.23, 0.23, Colour.SAND).turned(roll=90).at(y=0.36, z=0.22)
    )
    pouches = box(0.1, 0.14, 0.09, Colour.SAND, 0.02).at(z=-0.15).turned(yaw=-48).at(0.06, 0.02).paired()
    parts = {
        "head": head,
        "chest": chest,
        "pelvis": hips(0.39, Coat.DARK_TINT) + pouches,
        "weapon": weapons.carbine(Colour.STEEL, Colour.RUST),
    }
    return guard(parts | limbs(1, Coat.TINT, Colour.STEEL, Colour.SLATE))


def rusher() -> Model:
    """A thin guard with a beak and a crest, and everything swept back."""
    skull = [(-0.16, 0.05), (0.1, 0), (0.25, 0.09), (0.12, 0.3), (-0.13, 0.3)]
    crest = [(0.13, 0.27), (0.02, 0.4), (-0.33, 0.44), (-0.2, 0.33), (-0.32, 0.26), (-0.12, 0.18)]
    head = (
        plate(skull, 0.26, Coat.TINT, 0.05)
        + plate(crest, 0.06, Colour.SAND)
        + box(0.275, 0.1, 0.2, Colour.INK, 0.02).turned(pitch=-10).at(y=0.18, z=-0.11)
        + box(0.1, 0.04, 0.12, Coat.GLOW).turned(roll=18).at(0.08, 0.175, -0.16).paired()
    )
    tail = plate([(0, 0.04), (0, -0.04), (-0.2, -0.17), (-0.42, -0.15), (-0.22, -0.05)], 0.09, Colour.SAND)
    chest = (
        torso(0.38, 0.24, Colour.INK)
        + lathe([(0.13, 0.37), (0.17, 0.42), (0.13, 0.47)], Colour.SAND)
        + tail.turned(roll=20, yaw=30).at(0.03, 0.42, 0.12)
        + tail.scaled(0.8).turned(roll=-20, pitch=25).at(-0.03, 0.41, 0.12)
        + pauldrons(0.13, Coat.TINT, reach=0.23)
    )
    parts = {
        "head": head,
        "chest": chest,
        "pelvis": hips(0.31, Coat.DARK_TINT),
        "weapon": weapons.machine_pistol(),
    }
    return guard(parts | limbs(0.76, Colour.SLATE, Coat.TINT, Colour.SAND))


def heavy() -> Model:
    """A broad guard, with a horned helmet sunk between its shoulders."""
    head = (
        lathe([(0.19, 0), (0.19, 0.22), (0.15, 0.32), (0.07, 0.35)], Coat.DARK_TINT)
        + box(0.23, 0.045, 0.08, Coat.GLOW).at(y=0.2, z=-0.145)
        + box(0.05, 0.12, 0.04, Coat.GLOW).at(y=0.14, z=-0.165)
        + spike(0.055, 0.2, Colour.SAND, 5).turned(roll=-48).at(0.13, 0.25).paired()
    )
    tank = lathe([(0.07, -0.03), (0.115, 0.03), (0.115, 0.45), (0.06, 0.52)], Coat.TINT)
    chest = (
        torso(0.64, 0.46, Colour.SLATE)
        + box(0.4, 0.12, 0.12, Coat.DARK_TINT, 0.03).at(y=0.43, z=-0.18)
        + box(0.36, 0.22, 0.1, Colour.SLATE, 0.03, top=1.15).at(y=0.14, z=-0.19)
        + pauldrons(0.3, Coat.TINT, reach=0.33).at(y=0.03)
        + spike(0.05, 0.13, Colour.SAND).turned(roll=-25).at(0.37, 0.48).paired()
        + (tank + rod(0.12, 0.3, 0.34, Coat.GLOW, 8)).at(x=0.12, z=0.29).paired()
    )
    tassets = box(0.08, 0.26, 0.28, Coat.TINT, 0.025).turned(roll=16).at(0.28, -0.06).paired()
    parts = {
        "head": head,
        "chest": chest,
        "pelvis": hips(0.5, Colour.SLATE).stretched(z=1.3) + tassets,
        "weapon": weapons.rotary_gun(),
    }
    return guard(parts | limbs(1.3, Colour.SLATE, Coat.TINT, Colour.STEEL))


def guard(parts: dict[str, Shape], glow: Colour = Colour.GOLD, fittings: Sequence[Joint] = ()) -> Model:
    """A guard of the trooper's size. The client scales it to its hitbox."""
    rig = soldier_rig(*fittings)
    return Model(skin(rig, parts), Colour.ORANGE, glow, rig=rig, clips=[REST])
