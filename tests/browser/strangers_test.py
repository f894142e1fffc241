"""A page from another port of this machine, which is as near as a stranger can be."""
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import PageTest, scene

# Gives "read" for each way that got something, and "refused" for the others.
ATTEMPTS = """
const url = arguments[0];
const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
const load = (tag, fields) => new Promise((onload, onerror) => add(tag, { ...fields, onload, onerror }));
const submit = () => new Promise((resolve) => {
  add("iframe", { name: "sink" }).onload = resolve;
  add("form", { method: "POST", action: url + "set?exposure=3", target: "sink" }).submit();
});
const steering = [fetch(url + "set?exposure=2", { method: "POST", mode: "no-cors" }), submit()];
const reading = [fetch(url + "state"), fetch(url + "image.png"), load("img", { src: url + "image.png" }),
                 load("script", { src: url + "types.js", type: "module" })];
return Promise.allSettled([...steering, load("iframe", { id: "framed", src: url })])
  .then(() => Promise.all(reading.map((attempt) => attempt.then(() => "read", () => "refused"))));
"""


class Blank(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><link rel=icon href=data:,><body>")

    def log_message(self, *_):
        pass


class Strangers(PageTest):
    def test_another_page_can_neither_read_nor_steer_nor_frame_the_preview(self):
        self.open(scene())
        stranger = ThreadingHTTPServer(("127.0.0.1", 0), Blank)
        threading.Thread(target=stranger.serve_forever, args=(0.02,)).start()
        self.addCleanup(stranger.server_close)
        self.addCleanup(stranger.shutdown)
        self.expected_errors = "."
        self.browser.get(f"http://127.0.0.1:{stranger.server_port}/")
        self.network("")

        self.assertEqual(self.browser.execute_script(ATTEMPTS, self.url), ["refused"] * 4)
        self.assertEqual(self.state()["picture"]["exposure"], 0)
        # The requests did arrive, and it was the server that turned them down.
        statuses = []
        self.until(lambda: statuses.extend(reply["statusCode"] for reply in self.network("responseReceivedExtraInfo"))
                   or statuses, lambda seen: seen.count(403) >= 5)
        self.browser.switch_to.frame(self.find("framed"))
        self.assertEqual(self.browser.find_elements("id", "picture"), [])
        self.browser.switch_to.default_content()
        self.browser.get("about:blank")  # or the frame's error page could ask for its pictures after the next line
        self.network("")
