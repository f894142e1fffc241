"""One browser for all the tests, and for each a folder and a preview of its own."""
import atexit
import base64
import functools
import io
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from PIL import Image, ImageChops, ImageStat
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

RTLUA = os.environ["RTLUA"]
PATIENCE_SECONDS = 120
CAMERA = "camera { lookfrom = vec3(0, 0, 10), lookat = vec3(0, 0, 0), vfov = 30 }"


def scene(camera=CAMERA, color="1, 0, 0", place="", settings="samples = 16"):
    """Three glowing balls, so that a pixel's value is known. The first is in the middle."""
    return f"""local world = group {{
  sphere(vec3(0, 0, 0), 1, material.light(color({color}))),
  sphere(vec3(2.5, 0, 0), 0.6, material.light(color(0, 1, 0))),
  sphere(vec3(-1, 1.5, 2), 0.4, material.light(color(1, 1, 1))),
}}{place}
render {{ world = world, camera = {camera}, background = 0, width = 240, height = 160, {settings} }}
"""


def difference(a, b):
    """The mean over all channels, out of 255."""
    assert a.size == b.size, (a.size, b.size)
    return sum(ImageStat.Stat(ImageChops.difference(a.convert("RGB"), b.convert("RGB"))).mean) / 3


@functools.cache
def browser():
    options = webdriver.ChromeOptions()
    # The sandbox cannot start as root or in most containers. No name resolves, so the browser stays on this machine.
    for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--window-size=1100,900", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    atexit.register(driver.quit)
    driver.set_script_timeout(PATIENCE_SECONDS)
    return driver


class PageTest(unittest.TestCase):
    """Every test also checks that the page asked only its own server, and logged no error."""

    def setUp(self):
        self.browser = browser()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.expected_errors = None
        self.browser.get("about:blank")
        self.browser.get_log("browser")
        self.network("")

    def tearDown(self):
        for request in self.network("requestWillBeSent"):
            self.assertTrue(request["request"]["url"].startswith(self.url), request["request"]["url"])
        for entry in self.browser.get_log("browser"):
            is_expected = self.expected_errors and re.search(self.expected_errors, entry["message"])
            self.assertTrue(entry["level"] != "SEVERE" or is_expected, entry["message"])
        self.browser.get("about:blank")

    def network(self, kind):
        """The browser's events of one kind. It forgets those of every kind."""
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        return [event["params"] for event in events if event["method"] == "Network." + kind]

    def write(self, script):
        (self.folder / "new").write_text(script)
        (self.folder / "new").rename(self.folder / "balls.lua")

    def start(self, port=0, **environment):
        self.server = subprocess.Popen([RTLUA, f"--preview={port}", "balls.lua"], cwd=self.folder, text=True,
                                       stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment)
        self.addCleanup(self.stop)
        self.url = self.server.stdout.readline().strip()

    def stop(self):
        self.server.terminate()
        self.server.wait()
        self.server.stdout.close()

    def open(self, script, **environment):
        self.write(script)
        self.start(**environment)
        self.browser.get(self.url)
        self.finished()

    def state(self):
        with build_opener(ProxyHandler({})).open(self.url + "state") as reply:
            return json.load(reply)

    def render(self, script):
        subprocess.run([RTLUA, "-q", "-o", "rendered.png", "-"], input=script, text=True, cwd=self.folder, check=True)
        return Image.open(io.BytesIO((self.folder / "rendered.png").read_bytes()))

    def find(self, name):
        return self.browser.find_element("id", name)

    def until(self, look, is_right=bool):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_right(seen := look()):
            self.assertLess(time.monotonic(), deadline, f"gave up waiting, and last saw {seen!r}")
            time.sleep(0.02)
        return seen

    def until_text(self, name, pattern):
        return self.until(lambda: self.find(name).text, lambda text: re.search(pattern, text))

    def shown(self):
        """The pixels that the page has drawn."""
        url = self.browser.execute_script("return document.getElementById('picture').toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")

    def middle(self):
        picture = self.shown()
        return picture.getpixel((picture.width // 2, picture.height // 2))[:3]

    def until_middle(self, color):
        self.until(self.middle, lambda seen: seen == color)

    def finished(self):
        self.assertEqual(self.until_text("activity", "Done|Error"), "Done", self.find("problem").text)
        self.until(lambda: self.find("picture").get_attribute("aria-busy") == "false")
        return self.shown()

    def until_shown(self, expected, tolerance=0.1):
        def distance():
            picture = self.shown()
            return difference(picture, expected) if picture.size == expected.size else 255
        self.until(distance, lambda seen: seen <= tolerance)
