"""The report in Chromium. The `visit` fixture fails a test on any console message or request."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from suffice.api.report import write_report
from suffice.records.settings import Settings
from tests.report import made

expect = pytest.importorskip("playwright.sync_api").expect


def decoded(base64):
    return np.asarray(Image.open(BytesIO(b64decode(base64))).convert("RGB"))


@pytest.fixture(scope="module")
def report(rooms):
    return write_report(rooms)


def test_the_first_screen_has_the_verdict_the_rules_reach_and_a_finding_with_pictures(visit, report):
    page = visit(report)
    for part in (".verdict", ".stat", ".findings h3", ".findings canvas:not([aria-busy])"):
        expect(page.locator(part).first).to_be_in_viewport()
    expect(page.locator("#method")).to_be_hidden()


def test_filters_narrow_the_images_and_combine(visit, report):
    page = visit(report, "#images")
    expect(page.locator("#tally")).to_have_text("65 images")
    for choices, tally in (
        ({"class": "kitchen"}, "20 images"),
        ({"concept": "bed"}, "44 images"),
        ({"class": "kitchen", "concept": "bed"}, "4 images"),
        ({"clause": '["bed"]'}, "10 images"),
        ({"clause": '["bed"]', "match": "present"}, "44 images"),
        ({"answer": "wrong"}, "4 images"),
        ({"label": "bedroom", "answer": "right"}, "40 images"),
        ({"search": "budget"}, "2 images"),
        ({"search": "blank"}, "5 images"),
        ({"search": "nothing"}, "No image matches."),
    ):
        for name, value in choices.items():
            page.select_option(f"[name={name}]", value, force=True)
        assert page.inner_text("#tally") == tally, choices
        page.dispatch_event("#clear", "click")
        expect(page.locator("#tally")).to_have_text("65 images")
    page.fill("[name=text]", "SECRET_6")
    expect(page.locator("#grid a")).to_have_count(5)


def test_a_clause_leads_to_its_images_and_every_view_has_a_link(visit, report):
    page = visit(report, "#classes")
    page.get_by_role("link", name="bedroom").click()
    page.get_by_role("link", name="bed ∧ wall").first.click()
    expect(page.locator("#tally")).to_have_text("30 images")
    page.locator("#grid a").nth(1).click()
    page.reload()
    expect(page.locator("#image")).to_contain_text("secret_01.jpg")
    expect(page.locator("#image .panels b")).to_have_text(["Only bed and wall", "Without bed"])
    page.go_back()
    expect(page.locator("[name=class]")).to_have_value("bedroom")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("bedroom")


def test_each_finding_leads_to_as_many_images_as_it_counts(visit, report):
    page = visit(report)
    for sentence, tally in (
        ("stove for kitchen", "20 images"),
        ("shed", "5 images"),
        ("bedroom for kitchen", "4 images"),
    ):
        page.locator(".findings > li", has=page.locator("h3", has_text=sentence)).get_by_text("See the images").click()
        expect(page.locator("#tally")).to_have_text(tally)
        page.go_back()


def test_pages_split_the_images_and_a_stale_link_says_so(visit, report):
    page = visit(report, "#images")
    page.get_by_text("Next page").click()
    expect(page.locator("#grid a")).to_have_count(65 - 48)
    page.evaluate("location.hash = 'image?name=gone.jpg'")
    expect(page.get_by_role("heading", level=1)).to_have_text("This report does not hold that image.")
    page.evaluate("location.hash = 'constructor?%'")
    expect(page.locator("#overview")).to_be_visible()


def test_the_keyboard_alone_reaches_an_image_and_its_neighbour(visit, report):
    page = visit(report)
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#images h1")).to_be_focused()
    for key in ["Tab", "k"] + ["Tab"] * 8 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#image")).to_contain_text("secret_40.jpg")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#image")).to_contain_text("secret_41.jpg")


def test_hostile_names_stay_text_and_still_link(visit, hostile):
    page = visit(write_report(hostile))
    for place, name in enumerate(sorted(made.HOSTILE)):
        page.evaluate("location.hash = 'classes'")
        page.locator("#classes th a").nth(place).click()
        expect(page.locator(".class.current")).to_be_visible()
        assert page.text_content(".current h1") == name
        page.locator(".current a.clause").first.click()
        expect(page.locator("#tally")).to_have_text("8 images")
        page.locator("#grid a").first.click()
        expect(page.locator("#image .legend button")).to_have_count(5)
        assert page.text_content("#image h1") == f"Classified as {name} (97%)."
    assert page.locator("img").count() == 0
    assert page.title() == f"Audit of {made.HOSTILE[0]}"


def test_no_view_is_wider_than_a_phone(visit, tmp_path):
    long = "x" * 90
    odd = made.bedroom(image=long, predicted=long, concepts=(long, "y"), sufficient=(made.found(long),))
    page = visit(write_report(made.write_run(tmp_path, [odd, *made.rooms()], model=long)))
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("overview", "classes", f"classes?class={long}", "rules", "images", f"image?name={long}", "method"):
        page.evaluate("view => new Promise(done => { onhashchange = done; location.hash = view; })", view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_printing_shows_every_section_with_its_pictures_and_then_restores_the_view(visit, report):
    page = visit(report, "#rules")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("h1:visible").all_inner_texts()[1:] == [
        "Classes",
        "bedroom",
        "kitchen",
        "shed",
        "Rules",
        "Method",
    ]
    assert page.locator("canvas").count() > 20
    assert page.locator("canvas[aria-busy], details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("h1:visible").all_inner_texts() == ["Rules"]


def test_a_report_without_images_has_no_dead_link(visit, rooms, tmp_path):
    page = visit(write_report(rooms, images=False, out=tmp_path / "r.html"), "#classes?class=bedroom")
    expect(page.get_by_role("heading", level=1)).to_have_text("bedroom")
    assert page.locator("a[href^='#image']").count() == 0


@pytest.mark.parametrize(
    "settings", [Settings(), Settings(blur=0.6, feather=0.08), Settings(fill="zero", feather=0), Settings(fill="mean")]
)
def test_a_set_is_drawn_as_the_model_saw_it(visit, tmp_path, settings):
    record = made.bedroom()
    page = visit(write_report(made.write_run(tmp_path, [record], settings=settings)), "#image?name=a.jpg")
    page.get_by_role("checkbox").uncheck()
    canvas = page.locator("#image .panels canvas:not([aria-busy])")
    drawn = decoded(canvas.evaluate("canvas => canvas.toDataURL().split(',')[1]"))
    photo = decoded(page.evaluate("report.images[0].photo"))
    seen = made.explanation(record, settings, photo).picture(["bed", "wall"]).astype(int)
    assert abs(seen - photo).max() > 25
    assert abs(seen - drawn).max() <= 1


def test_without_scripts_every_section_can_still_be_read(browser, report):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        for section in ("#overview", "#classes", "#rules", "#method"):
            expect(page.locator(section)).to_be_visible()
        expect(page.locator("#images")).to_be_hidden()
