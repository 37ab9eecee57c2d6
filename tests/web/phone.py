"""A driver's phone in Chromium. ROUTE_SCREENSHOTS names a folder for pictures of it."""

import os
import time
from pathlib import Path

BROKEN_WORDS = """() => {
  const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/[\\p{L}\\d:]+/gu)) {
    const range = new Range();
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    const cut = range.getBoundingClientRect().right > innerWidth;
    if (cut || range.getClientRects().length > 1) broken.push(word[0]);
  }
  return broken;
}"""

# What a finger needs and a narrow screen allows: each button is tall, whole, and within the screen.
ILL_FITTING = """(all) => all.filter((it) => it.checkVisibility() && (
  it.offsetHeight < 48 || it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > innerWidth
)).map((it) => it.outerHTML)"""
AT_ONCE = """() => !document.body.inert && (
  document.body.classList.remove("tapped"), document.getAnimations().forEach((it) => it.finish()), true
)"""


class Phone:
    """It is 320 px wide and its text is twice the usual size, unless it is `roomy`."""

    def __init__(self, browser, url, *, ticking=False, roomy=False, **options):
        self.size = {"width": 375, "height": 667} if roomy else {"width": 320, "height": 568}
        self.context = browser.new_context(viewport=self.size, has_touch=True, is_mobile=True, **options)
        self.page, self.faults, self.requests = self.context.new_page(), [], []
        self.scripted = options.get("java_script_enabled", True)
        if not roomy:
            session = self.context.new_cdp_session(self.page)
            session.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
        self.page.on("pageerror", lambda error: self.faults.append(error.message))
        self.page.on(
            "console", lambda line: "Content Security" in line.text and self.faults.append(line.text)
        )
        self.page.on("request", lambda request: self.requests.append(request.url))
        if ticking:
            self.page.clock.install()
        self.page.goto(url)

    def button(self, words, where=""):
        front = self.page.locator(".panel:target, body:not(:has(.panel:target)) main")
        within = front.locator(where) if where else front
        return within.locator("a, button, label, summary").filter(has_text=words, visible=True)

    def tap(self, words, where=""):
        """It skips the moment in which the page ignores a second tap."""
        if self.scripted:
            self.until(AT_ONCE)
        self.button(words, where).first.tap()

    def expect(self, where):
        from playwright.sync_api import expect

        return expect(self.page.locator(where) if isinstance(where, str) else where)

    def sees(self, words, where="body"):
        self.expect(where).to_contain_text(words, use_inner_text=True)

    def is_at(self, customer):
        self.sees(customer, "#next")

    def deliver(self, words="Delivered"):
        self.tap(words, "nav")
        self.tap(words, ".last")
        self.expect(".panel:target").to_have_count(0)

    def fail(self, reason):
        self.tap("Failed", "nav")
        self.tap(reason)
        self.tap("Report failure")
        self.expect("#failed").to_be_hidden()

    def sign(self):
        canvas = self.page.locator(".panel:target canvas")
        canvas.evaluate("(it) => it.scrollIntoView({block: 'center'})")
        box = canvas.bounding_box()
        self.page.mouse.move(box["x"] + 20, box["y"] + 80)
        self.page.mouse.down()
        for x, y in ((60, 20), (90, 90), (140, 30), (220, 70)):
            self.page.mouse.move(box["x"] + x, box["y"] + y)
        self.page.mouse.up()

    def look_for_changes(self):
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def has_sent_all(self):
        self.until("!document.body.inert")
        self.until("import('../outbox.js').then((it) => it.all()).then((all) => all.every((it) => it.sent))")

    def until(self, promise):
        deadline = time.monotonic() + 30
        while not self.page.evaluate(promise):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def shot(self, name, **options):
        """Check that the page fits the screen, and take its picture if that is asked for."""
        self.until(AT_ONCE)
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.size["width"]
        assert self.page.locator("a, button, summary").evaluate_all(ILL_FITTING) == []
        assert self.page.evaluate(BROKEN_WORDS) == []
        if folder := os.environ.get("ROUTE_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"), **options)
