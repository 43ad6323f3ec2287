"""Damaged models either draw something or get an error that names them."""
import json
import random
import re
from pathlib import Path

from harness import expect, save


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
    copies = damaged_copies(Path(path).read_bytes(), count)
    names = [f"damaged{case}{Path(path).suffix}" for case in range(count)]
    for name, data in zip(names, copies):
        save(name, data)
    options = "-s 48x32 -r 1 -n 3 --start 4 --format null"
    save("damaged.json", [{"effect": "mirage", "input": name} for name in names])
    result = expect(2, f"rasterfx batch damaged.json {options} -q --json")
    reports = [json.loads(line) for line in result.out.splitlines()]
    refused = [n for n, report in zip(names, reports, strict=True) if report["status"] != "done"]
    assert 0 < len(refused) < count
    named = re.findall(r"(?m)^rasterfx: damaged.json:\d+:\d+: (damaged\d+\.\w+)", result.err)
    assert named == refused and result.err.count("\n") == len(refused), result.err
