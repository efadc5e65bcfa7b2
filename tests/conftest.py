import gc
import os
import shutil

import pytest
from click.testing import CliRunner

from rulewright.cli import app

# At Python's own threshold, a quarter of the time goes in looking for garbage.
gc.set_threshold(10_000)


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end


@pytest.fixture
def rulewright(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("the browser tests need chromium on the PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Tests that need Node or Chromium skip without them, but never under `.ci/run`."""
    report = yield
    if report.skipped and os.environ.get("RULEWRIGHT_SKIP_NOTHING"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report
