"""What this build and this machine have, for tests that take each in turn."""
import json
import platform
from pathlib import Path

from harness import BUILD, succeed

LISTING = json.loads(succeed(f'"{BUILD}/rasterfx" list --json'))
EFFECTS = [effect["name"] for effect in LISTING["effects"]]
assert EFFECTS


def find_simd_levels():
    """Asks the system and not the command, so that a level that is broken is still tested."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    return {
        "neon": platform.machine() == "aarch64",
        "avx2": "avx2" in flags,
        "avx512": {"avx512bw", "avx512dq", "avx512vbmi"} <= flags,
    }


SIMD_LEVELS = [level for level, present in find_simd_levels().items() if present]
ABSENT_SIMD_LEVELS = [level for level, present in find_simd_levels().items() if not present]
