"""Each test runs in an empty folder of its own, with the built command first on PATH."""
import os

import pytest

pytest.register_assert_rewrite("harness")

from harness import BUILD, SHARED, SOURCE  # noqa: E402


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(BUILD), prepend=os.pathsep)
    monkeypatch.delenv("RASTERFX_CACHE", raising=False)
    monkeypatch.setenv("SOURCE", str(SOURCE))
    monkeypatch.setenv("SHARED", str(SHARED))
    monkeypatch.setenv("BUILD", str(BUILD))


def pytest_terminal_summary(terminalreporter):
    """scripts/test counts these lines."""
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.write_line(report.longrepr[2])
