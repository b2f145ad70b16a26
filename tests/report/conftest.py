import shutil

import pytest

from tests.report import made

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def rooms(tmp_path_factory):
    return made.write_run(tmp_path_factory.mktemp("rooms"), made.rooms())


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    name = made.HOSTILE[0]
    return made.write_run(
        tmp_path_factory.mktemp("hostile"), made.hostile(), skipped={name: name}, model=name, data=name
    )


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page logs or throws anything, opens a dialog or asks for another file."""
    context, faults = browser.new_context(offline=True), []

    def open_file(path, view=""):
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        own = ("data:", path.as_uri())
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(path.as_uri() + view)
        return page

    yield open_file
    context.close()
    assert faults == []
