"""Frames, exposure, passes, the denoiser and saving."""
import os
import unittest

from PIL import Image
from selenium.webdriver import ActionChains, Keys

from harness import PageTest, difference, scene

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255)]
VIDEO = "for i = 1, 3 do\n%s\nend" % scene(color="i == 1 and 1 or 0, i == 2 and 1 or 0, i == 3 and 1 or 0",
                                           settings="samples = 4, output = 'balls-###.png'")


class Controls(PageTest):
    def point_at_middle(self):
        ActionChains(self.browser, duration=0).move_to_element(self.find("picture")).perform()

    def test_the_slider_the_keys_and_play_choose_the_frame(self):
        self.open(VIDEO)
        self.find("frame").send_keys(Keys.END)
        self.until_middle(COLORS[2])
        self.assertEqual(self.find("frame-count").text, "3 / 3")
        self.find("picture").send_keys(",")
        self.until_middle(COLORS[1])
        self.find("play").click()
        self.until_middle(COLORS[0])
        self.find("play").click()
        self.until(lambda: self.middle() == COLORS[int(self.find("frame").get_attribute("value")) - 1])
        self.assertEqual(os.listdir(self.folder), ["balls.lua"])

    def test_exposure_changes_the_picture_and_not_the_value(self):
        self.open(scene(color="0.25, 0, 0"))
        self.assertFalse(self.find("timeline").is_displayed())
        self.find("exposure").send_keys(Keys.CONTROL, "a", Keys.NULL, "2")
        self.until_middle((255, 0, 0))
        self.point_at_middle()
        self.until_text("value", r"R 0\.250 +G 0\.000 +B 0\.000 +A 1\.000")
        self.find("reset-exposure").click()
        self.until_middle((137, 0, 0))  # a quarter, in sRGB
        self.until(lambda: self.find("exposure").get_attribute("value") == "0")

    def test_a_pass_shows_with_its_values(self):
        self.open(scene())
        self.browser.find_element("css selector", "[value=depth]").click()
        self.until(self.middle, lambda seen: seen[0] == seen[1] == seen[2] > 0)
        self.point_at_middle()
        self.until_text("value", r"^Depth 9\.00\d$")
        self.browser.find_element("css selector", "[value=normal]").click()
        self.point_at_middle()
        self.until_text("value", r"^X -?0\.\d{3}\s+Y -?0\.\d{3}\s+Z (1\.000|0\.99\d)$")

    def test_saving_downloads_the_picture_under_the_name_of_the_script(self):
        script = scene(settings="samples = 16, transparent = true")
        self.open(script)
        self.assertEqual(self.shown().getpixel((0, 0))[3], 0)
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(self.folder)})
        self.find("save").click()
        path = self.folder / "balls.png"
        self.until(lambda: path.exists() and path.stat().st_size)
        with Image.open(path) as saved:
            self.assertEqual(saved.mode, "RGBA")
            self.assertEqual(difference(saved, self.render(script)), 0)

    def test_a_missing_denoiser_is_remarked_on(self):
        self.open(scene(), RTLUA_OIDN="/nonexistent")
        self.find("denoise").click()
        self.until_text("remark", "RTLUA_OIDN")

    @unittest.skipUnless(os.environ.get("RTLUA_OIDN"), "RTLUA_OIDN is not set")
    def test_the_denoiser_runs(self):
        self.open(scene())
        self.find("denoise").click()
        self.until_text("samples", "16 samples, denoised")
