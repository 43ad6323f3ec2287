"""Damaged models either draw something or get an error that names them."""
import random
from pathlib import Path

from harness import run, save

# Far longer than any of these small files needs, even under a sanitizer.
SECONDS_ALLOWED = 60


def damaged_copies(whole, count):
    """Every fourth is cut short, and the rest have up to three bytes changed."""
    chance = random.Random(1)
    for case in range(count):
        data = bytearray(whole)
        # Half of the changes go near the start, where the structure is.
        reach = min(len(data), 3000) if case % 8 < 4 else len(data)
        for _ in range(case % 4):
            byte = chance.randrange(256) if case % 3 else chance.choice(b"0123456789")
            data[chance.randrange(reach)] = byte
        yield bytes(data if case % 4 else data[: chance.randrange(1, len(data))])


def assert_survives_damage(path, count):
    name = f"damaged{Path(path).suffix}"
    command = f"rasterfx mirage {name} -q -s 48x32 -r 1 -n 3 --start 4 --format null"
    refused = 0
    for case, data in enumerate(damaged_copies(Path(path).read_bytes(), count)):
        save(name, data)
        result = run(f"timeout --signal KILL {SECONDS_ALLOWED} {command}")
        assert result.status in (0, 2), f"case {case} exited {result.status}:\n{result.err}"
        if result.status == 2:
            assert result.err.startswith(f"rasterfx: {name}") and result.err.count("\n") == 1
            refused += 1
    assert 0 < refused < count
