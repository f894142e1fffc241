"""The loop of edit and look."""
from urllib.parse import urlsplit

from harness import PageTest, scene

RED, BLUE = (255, 0, 0), (0, 0, 255)
MARKUP = "<img src=x onerror=alert(1)><b>bold</b> &amp;"


class Editing(PageTest):
    def test_an_edit_shows_and_so_does_an_error_until_it_is_mended(self):
        self.open(scene())
        self.assertEqual(self.middle(), RED)
        self.assertEqual(self.find("samples").text, "16 samples")
        self.write(scene(color="0, 0, 1"))
        self.until_middle(BLUE)

        self.write(f"print('said {MARKUP}')\n\nerror('{MARKUP}')")
        self.until_text("problem-place", r"^balls\.lua, line 3$")
        self.assertEqual(self.find("problem-text").text, MARKUP)
        self.assertEqual(self.until_text("log", "said"), "said " + MARKUP)
        self.assertEqual(self.browser.find_elements("css selector", "#problem-text *, #log *"), [])
        self.assertEqual(self.middle(), BLUE)
        self.assertTrue(self.find("picture").is_displayed())

        self.write(scene())
        self.until_middle(RED)
        self.finished()
        self.assertFalse(self.find("problem").is_displayed())
        self.assertFalse(self.find("output").is_displayed())

    def test_a_script_that_is_stuck_from_the_start_shows_its_line(self):
        self.write("\nwhile true do end")
        self.start()
        self.browser.get(self.url)
        self.until_text("problem-place", "line 2")
        self.write(scene())
        self.until_middle(RED)

    def test_the_page_finds_a_server_that_is_started_again(self):
        self.expected_errors = "net::ERR_"  # which one depends on how far a request had got
        self.open(scene())
        self.stop()
        self.until_text("activity", "Offline")
        self.write(scene(color="0, 0, 1"))
        self.start(urlsplit(self.url).port)
        self.until_middle(BLUE)
        self.until_text("remark", "^$")
