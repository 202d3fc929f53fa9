import shutil

import pytest

import diarkit


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Open a report. A script error, a dialog or a request for anything else fails the test."""
    page, problems, path = browser.new_page(), [], tmp_path / "page.html"
    own = (path.as_uri(), "blob:", "data:")
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))

    def open_report(*inputs, **options):
        if inputs:
            diarkit.report(*inputs, output=path, **options)
        page.goto(path.as_uri())
        page.locator("#range", has_text="Showing").wait_for(state="attached")
        return page

    yield open_report
    page.close()
    assert problems == []
