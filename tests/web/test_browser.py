"""The site as a learner meets it, in the Chromium on PATH."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not BROWSER, reason="the browser tests need Chromium on PATH")
expect.set_options(timeout=60_000)

LECTURE_ROUTE = (
    "2/N (Z^T Z w - Z^T y) + 2 lambda/N w = 0",
    "Z^T Z w - Z^T y + lambda w = 0",
    "(Z^T Z + lambda I) w = Z^T y",
    "w = (Z^T Z + lambda I)^-1 Z^T y",
)
DUAL_ROUTE = (
    "lam * w = Z.T @ (y - Z @ w)",
    "(ZZᵀ + λI)(y − Zw) = λy",
    r"w = Z^\top (Z Z^\top + \lambda I)^{-1} y",
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-background-networking"]
        yield (browser := playwright.chromium.launch(executable_path=BROWSER, args=quiet))
        browser.close()


@pytest.fixture
def page(browser, site):
    """A test also fails if a script throws, or if anything is fetched from another address."""
    faults = []
    with browser.new_context(base_url=site) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: site in request.url or faults.append(request.url))
        yield page
    assert not faults


def enter(page, text):
    page.get_by_label("Your next line").fill(text)
    page.keyboard.press("Enter")


def derive(page, lines):
    for count, text in enumerate(lines, 1):
        enter(page, text)
        expect(page.locator("#lines > li")).to_have_count(count)


@pytest.mark.parametrize("route", [LECTURE_ROUTE, DUAL_ROUTE], ids=["lecture", "dual"])
def test_the_ridge_lesson_ends_by_either_route(page, route):
    page.goto("/")
    page.get_by_role("link", name="Ridge regression in closed form").click()
    derive(page, route)
    expect(page.locator("#finished")).to_be_focused()
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as LaTeX").click()
    assert "^{-1}" in Path(download.value.path()).read_text(encoding="utf-8")
    page.goto("/")
    expect(page.locator("[data-lesson=ridge] .standing")).to_have_text("done")


def test_a_line_is_typeset_as_it_is_typed(page):
    page.goto("/learn/ridge")
    page.get_by_label("Your next line").press_sequentially("w = Z'y/N")
    expect(page.locator("#preview mfrac")).to_be_visible()


def test_a_slip_and_the_way_back_by_hints(page):
    page.goto("/learn/ridge")
    derive(page, LECTURE_ROUTE[:2])
    enter(page, "(Z^T Z + lambda/N I) w = Z^T y")
    expect(page.locator("#feedback dt")).to_have_text(["Where", "Try by hand", "The slip"])
    expect(page.locator("#feedback menclose mfrac")).to_be_visible()
    for count in (3, 4):
        for title in ("Where to look", "The rule", "The step"):
            page.locator("#hint").click()
            expect(page.locator("#hints .note").last).to_contain_text(title)
        page.keyboard.press("Enter")  # On "Use this line", which has the focus.
        page.keyboard.press("Enter")
        expect(page.locator("#lines > li")).to_have_count(count)
    expect(page.get_by_text("Goal reached")).to_be_visible()


def test_dropping_a_given_shows_a_counterexample(page):
    page.goto("/learn/ridge")
    derive(page, LECTURE_ROUTE[2:])
    page.get_by_role("button", name="Why?").last.click()
    page.get_by_role("checkbox").first.uncheck()
    expect(page.locator(".dropped").first).to_contain_text("invertible")
    expect(page.locator(".dropped .values").first).to_be_visible()


def test_the_planted_slip_is_found(page):
    page.goto("/learn/gradient/slip")
    expect(page.locator("#lines button")).to_have_count(3)
    for line in page.locator("#lines > li").all():
        line.get_by_role("button").click()
        if "Found it" in line.locator(".note").inner_text():
            break
    expect(page.locator("#lines .verdict.refuted")).to_have_count(1)


def test_fresh_numbers_are_kept_until_new_ones_are_asked_for(page):
    page.goto("/learn/ridge/numbers")
    numbers = page.locator("#setting section").first
    before = numbers.text_content()
    page.reload()
    expect(numbers).to_have_text(before)
    page.get_by_role("button", name="New numbers").click()
    expect(numbers).not_to_have_text(before)


def test_a_pasted_handout_is_checked_and_mended(page):
    text = "𝒜 note. Let $x$ be real. Then\n$$(x + 1)^2 = x^2 - 2x + 1.$$\nAlso $2 + 2 = 4$."
    page.goto("/check")
    page.get_by_label("Your document").fill(text)
    expect(page.locator("#counts .verdict")).to_have_text(["1 proved", "1 refuted"])
    page.get_by_role("button", name="Apply this fix").click()
    expect(page.locator("#counts .verdict")).to_have_text(["2 proved"])
    expect(page.get_by_label("Your document")).to_have_value(text.replace("- 2x", "+ 2x"))


def test_a_dropped_file_is_read_by_its_suffix(page):
    page.goto("/check")
    text = "\ufeff% $1 = 2$\r\nSo $3 \\cdot 4 = 12$.\r\n"
    files = page.evaluate_handle("new DataTransfer()")
    files.evaluate("(files, text) => files.items.add(new File([text], 'notes.tex'))", text)
    page.dispatch_event("#source", "drop", {"dataTransfer": files})
    expect(page.locator("#counts .verdict")).to_have_text(["1 proved"])


def test_the_slider_takes_the_lasso_to_exactly_zero(page):
    page.goto("/explore")
    slope = page.locator("#numbers tbody tr").nth(1).locator("td")
    expect(slope).to_contain_text(["0.3333", "0.25"])
    outline = page.locator("#diamond .region").get_attribute("points")
    page.get_by_role("slider").focus()
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#value")).to_have_value("2")
    expect(slope).to_contain_text(["0.25", "exactly"])
    assert page.locator("#diamond .region").get_attribute("points") != outline
    page.get_by_label("y of point 3").fill("6")
    expect(slope).to_contain_text(["1.25", "2"])


def test_a_point_is_dragged(page):
    page.goto("/explore")
    (handle := page.locator(".handle").first).hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 40)
    page.mouse.up()
    assert float(page.get_by_label("y of point 1").input_value()) > 1


@pytest.mark.parametrize(
    ("path", "ready"),
    [
        ("/", ".topic"),
        ("/learn/priors", "#keys button"),
        ("/learn/augmented-error/slip", "#lines li"),
        ("/check", "#counts span"),
        ("/explore", "#numbers math"),
    ],
)
def test_no_page_is_wider_than_a_phone(page, path, ready):
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto(path)
    page.wait_for_selector(ready)
    assert page.locator("html").evaluate("root => root.scrollWidth") == 340
