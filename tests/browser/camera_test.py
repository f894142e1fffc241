"""Steering, and the camera that is copied."""
import math
import re

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from harness import CAMERA, PageTest, difference, scene


class Camera(PageTest):
    def actions(self):
        return ActionChains(self.browser, duration=0)

    def drag(self, dx, dy):
        self.actions().drag_and_drop_by_offset(self.find("picture"), dx, dy).perform()

    def field(self, name):
        value = re.search(name + r" = (?:vec3\()?([^)\n]*)", self.find("lua").text)[1]
        return [float(number) for number in value.strip(",").split(",")]

    def copied(self):
        self.browser.execute_cdp_cmd("Browser.grantPermissions",
                                     {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        # The button says it only for a moment, which a look from outside could miss.
        self.browser.execute_script("""const button = arguments[0];
            window.said = new Promise((resolve) => new MutationObserver(() => resolve(button.textContent))
              .observe(button, { childList: true }))""", self.find("copy"))
        self.find("copy").click()
        self.assertEqual(self.browser.execute_script("return window.said"), "Copied")
        return self.browser.execute_script("return navigator.clipboard.readText()")

    def check_copy(self, camera, place=""):
        self.open(scene(camera, place=place))
        before, picture = self.shown(), self.find("picture")
        self.drag(70, 40)
        self.actions().key_down(Keys.SHIFT).drag_and_drop_by_offset(picture, 30, -20).key_up(Keys.SHIFT).perform()
        text = self.find("lua").text
        self.actions().scroll_from_origin(ScrollOrigin.from_element(picture), 0, -120).perform()
        self.until(lambda: self.find("lua").text != text)
        expected = self.render(scene(self.copied(), place=place))
        self.assertGreater(difference(expected, before), 0.5)
        self.until_shown(expected, difference(expected, before) / 100)
        self.find("reset").click()
        self.until_shown(before, 0)

    def test_the_copied_camera_renders_the_same_view(self):
        self.check_copy(CAMERA)

    def test_so_it_does_for_a_tiny_scene_far_away_with_z_up(self):
        self.check_copy("camera { frame = world, lookfrom = vec3(1, -3, 2), vup = vec3(0, 0, 1), hfov = 40 }",
                        ":scale(1e-6):translate(vec3(1000, 2000, -500))")

    def test_so_it_does_for_a_vast_parallel_view(self):
        self.check_copy("camera { frame = world, ortho = true }", ":scale(1e9)")

    def test_so_it_does_for_a_panorama(self):
        self.check_copy("camera { lookfrom = vec3(0, 0, 3), lookat = vec3(0, 0, 0), panorama = true }")

    def test_an_orbit_follows_the_pointer_and_stops_short_of_the_pole(self):
        self.open(scene())
        self.drag(round(self.find("picture").size["height"] / 4), 0)  # an eighth of a turn
        for seen, expected in zip(self.field("lookfrom"), (-math.sqrt(50), 0, math.sqrt(50))):
            self.assertAlmostEqual(seen, expected, delta=0.1)
        self.find("picture").send_keys(Keys.DOWN * 25)  # 5 degrees each
        x, y, z = self.field("lookfrom")
        self.assertTrue(x < 0 < z and 9.99 < y <= 10, (x, y, z))

    def test_moves_wait_for_the_request_in_flight_and_only_the_last_follows(self):
        self.open(scene())
        self.network("")
        self.browser.execute_script("""for (let i = 0; i < 18; i++)
            arguments[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }))""", self.find("picture"))
        self.until(lambda: self.state()["picture"]["camera"]["lookfrom"][0] > 9.999)  # a quarter of a turn
        self.finished()
        self.assertEqual([sent["request"]["method"] for sent in self.network("requestWillBeSent")].count("POST"), 2)

    def test_an_orbit_keeps_a_turntable_level(self):
        self.open("turntable { sphere(vec3.zero, 1), elevation = 30, frames = 2, width = 64, samples = 1 }")
        height = self.field("lookfrom")[1]
        self.drag(100, 0)
        self.assertNotIn("vup", self.find("lua").text)
        self.assertAlmostEqual(self.field("lookfrom")[1], height, delta=0.01)

    def test_a_pan_keeps_the_scene_under_the_pointer(self):
        self.open(scene())
        picture = self.find("picture")
        self.actions().key_down(Keys.SHIFT).drag_and_drop_by_offset(picture, 100, 0).key_up(Keys.SHIFT).perform()
        view_height = 2 * 10 * math.tan(math.radians(15))
        self.assertAlmostEqual(self.field("lookat")[0], -view_height * 100 / picture.size["height"], delta=0.01)

    def test_a_pinch_to_twice_the_span_halves_the_distance(self):
        self.open(scene())
        box = self.find("picture").rect
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, reach in (("touchStart", 60), ("touchMove", 120), ("touchEnd", 0)):
            fingers = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        self.until(lambda: self.field("lookfrom")[2], lambda distance: abs(distance - 5) < 0.1)

    def test_a_click_focuses_and_the_aperture_blurs_the_rest(self):
        self.open(scene())
        sharp = self.shown()
        self.find("picture").click()
        self.until_text("lua", "focus_dist")
        self.assertAlmostEqual(self.field("focus_dist")[0], 9, delta=0.01)
        self.find("aperture").send_keys(Keys.CONTROL, "a", Keys.NULL, "8")
        self.assertEqual(self.field("defocus_angle"), [8])
        expected = self.render(scene(self.copied()))
        self.assertGreater(difference(expected, sharp), 0.3)
        self.until_shown(expected, 0.03)
