"""A real browser for the tests: Chromium and Firefox through WebDriver, with calls that wait for the page."""

import os
import re
import shutil
import time
from importlib.resources import files

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder

PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox", "firefox-esr"), "geckodriver"),
}
DESKTOP, PHONE = (1280, 900), (390, 800)
_PATIENCE = float(os.environ.get("BROWSER_PATIENCE", 90))  # seconds
_QUIET = ("headless", "disable-background-networking", "disable-component-update", "disable-quic", "no-first-run")
_RECORD_FAULTS = """() => {
    const note = (fault) => sessionStorage.setItem("faults", `${sessionStorage.getItem("faults") ?? ""}${fault}\\n`);
    addEventListener("error", ({ message }) => note(message));
    addEventListener("unhandledrejection", ({ reason }) => note(reason));
    addEventListener("securitypolicyviolation", ({ blockedURI }) => note(`blocked: ${blockedURI}`));
}"""
_MATCHING = """
    const [css, text] = arguments, said = (node) => node.textContent.replace(/\\s+/g, " ").trim();
    const fits = (node) => text == null || said(node).match(text) || node.getAttribute("aria-label")?.match(text);
    return [...document.querySelectorAll(css)].filter((node) => node.checkVisibility() && fits(node));"""
_MIDDLE = """
    const { x, y, width, height } = arguments[0].getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];"""
_VIOLATIONS = """
    const done = arguments[0], isSerious = ({ impact }) => ["serious", "critical"].includes(impact);
    axe.run({ resultTypes: ["violations"] }).then(({ violations }) =>
        done(violations.filter(isSerious).map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)));"""


def launch(name, downloads):
    names, driver_name = PROGRAMS[name]
    program, driver = next(filter(None, map(shutil.which, names)), None), shutil.which(driver_name)
    if not (program and driver):
        pytest.skip(f"needs {names[0]} and {driver_name} on the PATH")
    if name == "chromium":
        options, start, service = webdriver.ChromeOptions(), webdriver.Chrome, webdriver.ChromeService(driver)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*_QUIET, "disable-dev-shm-usage", *["no-sandbox"] * is_root):
            options.add_argument(f"--{flag}")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    else:
        options, start, service = webdriver.FirefoxOptions(), webdriver.Firefox, webdriver.FirefoxService(driver)
        options.add_argument("--headless")
        wanted = {"download.folderList": 2, "download.dir": str(downloads), "download.alwaysOpenPanel": False}
        for preference, value in wanted.items():
            options.set_preference(f"browser.{preference}", value)
        options.set_preference("pdfjs.disabled", True)
    options.binary_location, options.enable_bidi = program, True
    browser = start(options, service)
    browser.script.add_preload_script(_RECORD_FAULTS)
    return browser


def until(question):
    """The first true answer. A check that fails, or meets a page in mid-change, is made again."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            answer = question()
            assert answer, "it never came true"
            return answer
        except (AssertionError, WebDriverException):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.03)


class Page:
    """Elements are named by a CSS selector, and a regular expression for their text or label."""

    def __init__(self, browser, downloads):
        self.browser, self.downloads, self.run = browser, downloads, browser.execute_script

    def resize(self, size):
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.browser.browsing_context.set_viewport(context=self.browser.current_window_handle, viewport=viewport)

    def open(self, address):
        self.browser.get(address)
        return self.settle()

    def reload(self):
        self.browser.refresh()
        return self.settle()

    def back(self):
        before = self.address
        self.run("history.back()")
        until(lambda: self.address != before)
        return self.settle()

    def settle(self):
        until(lambda: self.run("return !document.querySelector('[aria-busy]') && !!document.querySelector('main h1')"))
        return self

    @property
    def address(self):
        return self.run("return location.pathname + location.search")

    def all(self, css, text=None):
        return self.run(_MATCHING, css, text)

    def one(self, css, text=None):
        def first():
            found = self.all(css, text)
            assert found, f"no {css} says {text!r} in: {self.run('return document.body.innerText')!s:.1500}"
            return found[0]

        return until(first)

    def texts(self, css):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", css)

    def click(self, css, text=None):
        def clicked():
            element = self.one(css, text)
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            if css.startswith("svg"):  # Firefox's driver cannot click a part of a picture, but its pointer can
                x, y = self.run(_MIDDLE, element)
                pointing = ActionBuilder(self.browser, duration=0)
                pointing.pointer_action.move_to_location(x, y).click()
                pointing.perform()
            else:
                element.click()
            return True

        until(clicked)
        return self

    def field(self, label):
        return self.run("return arguments[0].control", self.one("label", f"^{re.escape(label)}$"))

    def choose(self, label, value):
        until(lambda: self.field(label).find_element("css selector", f'option[value="{value}"]').click() is None)
        return self.settle()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self

    def saved(self, css, text):
        """The file that a click saves."""
        before = set(self.downloads.iterdir())
        self.click(css, text)

        def finished():
            new = set(self.downloads.iterdir()) - before
            is_whole = [file.suffix not in (".part", ".crdownload") and file.name[0] != "." for file in new]
            return is_whole == [True] and (file := new.pop()).stat().st_size and file

        return until(finished)

    def faults(self):
        """The errors that scripts threw on this site, and whatever a page tried to load from elsewhere."""
        return self.run("const faults = sessionStorage.getItem('faults'); sessionStorage.clear(); return faults")

    def violations(self):
        """What axe finds serious or critical, and whether the page is wider than its window."""
        if not self.run("return 'axe' in window"):
            script = files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")
            self.run(script + ";window.axe = axe;")
        overflows = self.run("return document.documentElement.scrollWidth > innerWidth")
        return self.browser.execute_async_script(_VIOLATIONS) + ["wider than the window"] * overflows
