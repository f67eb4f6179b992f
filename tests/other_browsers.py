"""Firefox and WebKit behind one small interface. Neither library downloads anything."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 30  # seconds
# Marionette itself turns off updates and telemetry. Without DNS, nothing else finds a host either.
FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@dataclass
class Browser:
    """Both drivers find elements and run scripts alike; they name only these steps differently."""

    driver: Any
    open: Any
    back: Any

    def run(self, script, *arguments):
        if isinstance(self.driver, Marionette):
            return self.driver.execute_script(script, arguments, sandbox=None)
        return self.driver.execute_script(script, *arguments)

    def wait_for(self, condition):
        """The value of a JavaScript expression, once it is true."""
        return WebDriverWait(self, PATIENCE, 0.05).until(
            lambda _: self.run(f"return {condition}"), condition
        )

    def find(self, selector):
        """The first such element, once it is shown, in the middle of the window."""
        self.wait_for(f"document.querySelector({selector!r})?.getClientRects().length")
        element = self.driver.find_element("css selector", selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def text(self, selector):
        return self.run("return arguments[0].textContent", self.find(selector))

    def resize(self, width):
        self.driver.set_window_rect(width=width, height=900)
        self.wait_for(f"Math.abs(innerWidth - {width}) < 150")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def firefox(folder):
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        prefs=FIREFOX_SETTINGS,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        yield Browser(driver, driver.navigate, driver.go_back)
    finally:
        driver.cleanup()


@contextmanager
def screen():
    """The name of a new virtual display."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1400x1000x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    path = program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with screen() as display, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        own = {"DISPLAY": display, "HOME": str(folder), "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(path, env=os.environ | own)
        with webdriver.WebKitGTK(options, service) as driver:
            yield Browser(driver, driver.get, driver.back)
