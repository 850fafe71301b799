import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference_data():
    folder = Path(__file__).parents[2] / "shared" / "reference-data"
    if not folder.is_dir():
        pytest.skip("other people's data sets are not at ../shared/reference-data")
    return folder


@pytest.fixture(scope="module")
def browser():
    from tests.chromium import find_chromium, open_chromium

    if not find_chromium():
        stop = pytest.fail if os.environ.get("CS229_REQUIRE_BROWSER") else pytest.skip
        stop("no Chromium or Chrome on PATH; CS229_BROWSER can name one")
    with open_chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()
