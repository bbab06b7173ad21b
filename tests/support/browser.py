"""A real browser that may load only from this machine."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support.servers import program


@contextmanager
def page_of(url):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium"), args=quiet).new_page(
            viewport={"width": 1600, "height": 950}
        )
        local = ("http://127.0.0.1:", "file:")
        page.route("**/*", lambda route: route.continue_() if route.request.url.startswith(local) else route.abort())
        page.set_default_timeout(60_000)
        page.goto(url)
        yield page
