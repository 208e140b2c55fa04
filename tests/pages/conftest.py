"""Pages are opened from files in one headless Chromium."""

import shutil

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--no-first-run"])
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a page, and fail if it asks for anything else or a script goes wrong."""
    faults, page = [], browser.new_page()
    page.set_default_timeout(15_000)
    file = tmp_path / "page.html"
    page.on("request", lambda r: r.url.startswith(file.as_uri()) or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(error))

    def open_page(html, fragment=""):
        file.write_text(html, "utf-8")
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    assert page.evaluate("window.ran") is None
    page.close()
    assert faults == []


@pytest.fixture
def printed():
    """The text of a page that was saved as a PDF."""
    import pypdfium2

    def text(page):
        sheets = pypdfium2.PdfDocument(page.pdf())
        return " ".join(" ".join(s.get_textpage().get_text_range() for s in sheets).split())

    return text
