"""The explorer in a real JupyterLab, on localhost, in a real browser."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 120  # seconds
CELLS = [
    "import bnkit\nnet = bnkit.load('asia')\nnet",
    "net.explore()",
    "bnkit.Network({'$x$ <b>y</b>': {'a': 0.5, 'b': 0.5}}).explore()",
]

pytestmark = pytest.mark.skipif(not CHROMIUM and "CI" not in os.environ, reason="needs chromium")


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook of CELLS, on a server that has only this test's settings."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "explore.ipynb")
    token = secrets.token_hex()
    config = {
        "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True, "root_dir": str(tmp_path)},
        "IdentityProvider": {"token": token},
        "LabApp": {
            "open_browser": False,
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "extension_manager": "readonly",
            "expose_app_in_browser": True,
        },
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | {name: str(tmp_path / name) for name in folders}
    env.pop("MPLBACKEND", None)
    settings = tmp_path / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    quiet = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(quiet))
    command = [sys.executable, "-m", "jupyterlab", f"--config={tmp_path / 'config.json'}"]
    with subprocess.Popen(command, env=env) as server:
        try:
            port = wait_for_port(server, tmp_path / "JUPYTER_RUNTIME_DIR")
            yield f"http://127.0.0.1:{port}/lab/tree/explore.ipynb?token={token}"
        finally:
            server.terminate()


def wait_for_port(server, runtime):
    deadline = time.monotonic() + PATIENCE
    while not list(runtime.glob("jpserver-*-open.html")):  # written after the JSON file
        assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.2)
    return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]


@pytest.fixture
def page(lab):
    assert CHROMIUM, "chromium is not on PATH"
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 2000}, locale="en-US")
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(lab)
        yield page
        browser.close()


def test_the_explorer_in_jupyterlab(page, tmp_path):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    first, second, third = (page.locator(".jp-OutputArea").nth(i) for i in range(3))
    picture, alert = second.locator("img"), second.get_by_role("alert")
    expect(picture).to_be_visible()
    expect(first.locator("img")).to_have_count(1)

    def choose_and_see_a_change(name, state):
        before = picture.get_attribute("src")
        second.get_by_label(name, exact=True).select_option(label=state)
        expect(picture).not_to_have_attribute("src", before)

    choose_and_see_a_change("lung", "yes")
    second.get_by_label("either", exact=True).select_option(label="no")
    expect(alert).to_contain_text("cannot occur together")
    expect(picture).to_have_css("opacity", "0.25")
    page.screenshot(path=tmp_path / "impossible.png")
    second.get_by_role("button", name="Clear evidence").click()
    expect(alert).to_have_count(0)
    expect(second.get_by_label("lung", exact=True)).to_have_value("(unknown)")
    choose_and_see_a_change("xray", "yes")
    expect(picture).to_have_css("opacity", "1")
    expect(third.locator(".widget-dropdown label")).to_have_text("$x$ <b>y</b>")
