"""Walking and running on the spot, with each planted foot sliding back at exactly the ground speed."""

from dataclasses import dataclass, field
from math import cos, pi, radians, sin, tau

from models.kit.clip import Clip, ease, layered
from models.kit.move import Move
from models.kit.rig import Pose
from models.shooter.skeleton import ANKLE_HEIGHT, SIDES, STANCE


@dataclass(frozen=True)
class Gait:
    name: str
    speed_mps: float
    # Degrees left of straight ahead: of the travel, and of the legs.
    heading: float = 0
    legs_yaw: float = 0
    seconds: float = 0.6
    # The share of a cycle that each foot spends on the ground.
    planted: float = 0.26
    lift_m: float = 0.3
    crouch_m: float = 0.075
    # Positive is lowest over the planted foot, as in a run; negative is highest there, as in a walk.
    bounce_m: float = 0.03
    lean: float = 0
    # How far the weapon swings from side to side.
    sway_m: float = 0.008
    # The middle of each step is this far ahead of the origin, along the legs.
    ahead_m: float = 0
    half_track_m: float = 0.12
    # A pose that is held throughout, on top of the gait's own motion.
    posture: Pose = field(default_factory=dict)

    def clip(self) -> Clip:
        stride = self.speed_mps * self.seconds * self.planted
        return Clip(
            self.name, self.seconds, lambda progress: layered(self._pose(progress, stride), self.posture)
        )

    def _pose(self, progress: float, stride: float) -> Pose:
        dip = cos(2 * tau * (progress - self.planted / 2))
        swing = cos(tau * progress)
        return {
            "hips": Move(y=-self.crouch_m - self.bounce_m * dip),
            "pelvis": Move(yaw=self.legs_yaw - 9 * swing),
            "chest": Move(pitch=-self.lean - 1.5 * dip, yaw=4 * swing, roll=2 * swing),
            "head": Move(pitch=self.lean, yaw=-4 * swing, roll=-2 * swing - self.lean * 0.4),
            "weapon": Move(x=self.sway_m * swing, y=0.4 * self.bounce_m * dip, z=-0.004 * self.lean),
            "step_l": self._foot("l", progress % 1, stride),
            "step_r": self._foot("r", (progress + 0.5) % 1, stride),
        }

    def _foot(self, side: str, phase: float, stride: float) -> Move:
        ahead, lift, toe = 0.5 - phase / self.planted, 0.0, 0.0
        if phase > self.planted:
            air = (phase - self.planted) / (1 - self.planted)
            # The foot trails on after it lifts, and reaches past its landing before it comes down.
            ahead = ease(air) - 0.5 - 0.22 * sin(tau * air)
            lift = self.lift_m * sin(pi * air) ** 0.8 * (1.25 - 0.6 * air)
            toe = -170 * lift * (cos(pi * air) + 0.4) * cos(radians(self.heading - self.legs_yaw))
        across = SIDES[side] * self.half_track_m
        heading, legs = radians(self.heading), radians(self.legs_yaw)
        x = across * cos(legs) - self.ahead_m * sin(legs) - ahead * stride * sin(heading)
        z = -across * sin(legs) - self.ahead_m * cos(legs) - ahead * stride * cos(heading)
        return Move(x, ANKLE_HEIGHT + lift, z, pitch=toe, yaw=self.legs_yaw).plus(STANCE[side].times(-1))


GAITS = (
    Gait("walk", 2, seconds=0.7, planted=0.5, lift_m=0.11, crouch_m=0.04, bounce_m=-0.025, lean=3),
    Gait("run", 5, lean=9),
    Gait("run_back", 4, heading=180, planted=0.3, lift_m=0.18, lean=-2),
    Gait("strafe_left", 5, heading=90, legs_yaw=58, lift_m=0.22, lean=4),
    Gait("strafe_right", 5, heading=-90, legs_yaw=-66, lift_m=0.22, lean=4),
)
