"""Times the client's frames on low quality, on Mesa's software renderer. Linux only."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

SIZE = "1280x720"
SECONDS = 15
# As many players as a solo deathmatch has.
PEER_BOTS = 6
# Each is real play on autopilot. A solo deathmatch is filled with bots, and the crypt's level is its largest.
SCENES = {
    "deathmatch in the yard": "--solo deathmatch --map yard",
    "deathmatch in the foundry": "--solo deathmatch --map foundry",
    "flight": "--solo flight",
    "the crypt": "--solo crypt --map the-kings-tomb",
}
TIMEOUT_S = 600
MS_PER_UNIT = {"µs": 0.001, "ms": 1, "s": 1000}


def software_driver() -> str:
    """The manifests of lavapipe, which is Mesa's software renderer behind Vulkan."""
    manifests = sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not manifests:
        raise SystemExit("Mesa's software renderer is missing; install mesa-vulkan-drivers.")
    return ":".join(map(str, manifests))


def slowest_median_ms(log: str) -> float:
    """The client logs each round's median frame. A round that the run's end cut short is left out."""
    found = re.findall(r"round left count=(\d+) .*?median=([\d.]+)(µs|ms|s)", log)
    if not found:
        raise SystemExit(f"The client logged no round:\n{log[-2000:]}")
    most = max(int(count) for count, _, _ in found)
    return max(float(time) * MS_PER_UNIT[unit] for count, time, unit in found if 2 * int(count) >= most)


def median_ms(client: Path, flags: str, picture: Path) -> float:
    """Plays for a while in a display of its own, and saves the last frame as proof of what was drawn."""
    env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
    env |= {"VK_ICD_FILENAMES": software_driver(), "RUST_LOG": "error,sortie=debug", "NO_COLOR": "1"}
    with tempfile.TemporaryDirectory(prefix="sortie-bench-") as folder:
        Path(folder, "settings.toml").write_text('version = 1\nname = "Ada"\nquality = "low"\n')
        command = ["xvfb-run", "-a", "-s", f"-screen 0 {SIZE}x24", "timeout", str(TIMEOUT_S), str(client)]
        command += [*flags.split(), "--autopilot", "--size", SIZE, "--data-dir", folder]
        command += ["--screenshot", str(picture), "--after", str(SECONDS)]
        done = subprocess.run(
            command, check=False, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
    if done.returncode:
        raise SystemExit(f"The client failed:\n{done.stdout[-2000:]}")
    return slowest_median_ms(done.stdout)
