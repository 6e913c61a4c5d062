"""The page in real headless Chromium."""

import cmath
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher
from importlib.util import find_spec

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect

from sim_tutor.game import play
from sim_tutor.table import demonstrate

MARKUP = "<img/src=x/onerror=alert(1)>"


@contextmanager
def opened(browser, url, **options):
    """The page must raise no error, and ask nothing of another host."""
    faults = []
    try:
        page = browser.new_page(**{"viewport": {"width": 1100, "height": 700}} | options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("response", lambda answer: answer.status > 400 and faults.append(answer.url))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(url)
        expect(page.locator("#status")).to_contain_text("verb")
        yield page
    finally:
        browser.close()
    assert not faults


def centre(page, thing):
    page.wait_for_timeout(50)
    expect(page.locator("#table")).to_have_attribute("data-still", "true")
    box = page.locator(f"[data-thing={thing}]").bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def over(start, landmark):
    return [start + (landmark - start) * 1.7 * step / 20 for step in range(21)]


def around(start, landmark):
    ring = [landmark + 0.6 * (start - landmark) * cmath.exp(0.25j * step) for step in range(26)]
    return [start + (ring[0] - start) * step / 4 for step in range(4)] + ring


def drag(page, way, thing, other, release=True):
    first, *rest = way(centre(page, thing), centre(page, other))
    page.mouse.move(first.real, first.imag)
    if way is over:
        page.keyboard.down("Shift")
    page.mouse.down()
    for point in rest:
        page.mouse.move(point.real, point.imag)
    if release:
        page.mouse.up()
    page.keyboard.up("Shift")


def teach(page, sentence):
    expect(page.locator("#learn")).to_be_enabled()
    page.fill("#sentence", sentence)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text(f"Learned: {sentence}")


def test_two_verbs_are_taught_described_performed_and_undone(launch, serve, model):
    with opened(launch(), serve()) as page:
        drag(page, over, "obj1", "obj9")
        expect(page.locator("#sentence")).to_have_value("the red circle blicks the blue rectangle")
        page.keyboard.type("zorps")  # the made-up verb is selected
        page.reload()
        expect(page.locator("#learn")).to_be_enabled()
        page.click("#learn")
        expect(page.locator("#try")).to_contain_text("X zorps Y has 1 example")
        expect(page.locator("#tip")).to_contain_text("X zorps Y")
        drag(page, around, "obj1", "obj9")
        teach(page, "the red circle daxes the blue rectangle")

        page.click("nav >> text=Watch")
        drag(page, around, "obj1", "obj9", release=False)
        expect(page.locator("#ranking .best")).to_contain_text("X daxes Y")
        expect(page.locator("#relation")).to_contain_text("to the")
        page.mouse.up()
        expect(page.locator("#caption")).to_contain_text("I saw")
        expect(page.locator("#caption .text")).to_have_text(
            "the red circle daxes the blue rectangle"
        )

        page.click("nav >> text=Command")
        page.evaluate(
            "import('./link.js').then((l) => l.ask('arrange', {first: ['obj5', 'obj1']}))"
        )
        page.fill("#words", "the green triangle zorps the red circle")
        side = (centre(page, "obj5") - centre(page, "obj1")).imag
        page.keyboard.press("Enter")
        expect(page.locator("#activity")).to_be_visible()
        expect(page.locator("#stop")).to_be_in_viewport()
        page.reload()
        expect(page.locator("#log .robot")).to_have_text(
            "Done: the green triangle zorps the red circle"
        )
        assert side * (centre(page, "obj5") - centre(page, "obj1")).imag < 0

        page.click("nav >> text=Inspect")
        expect(page.locator("#verbs button")).to_have_count(2)
        page.click("#overview .undo")
        expect(page.locator("#verbs button span")).to_have_text(["X zorps Y"])
        expect(page.locator("#demonstrations li")).to_have_count(1)
    [lesson] = model.episodes()
    assert lesson.tracks["obj1"].positions[:, 2].max() > 0.07


def test_touch_and_keys_teach_on_a_tablet_and_text_stays_text(launch, serve, model):
    lesson = next(demonstrate(1))
    tracks = dict(zip((MARKUP, "tin"), lesson.tracks.values(), strict=True))
    labels = {"sentence": f"put {MARKUP}", "performer": MARKUP, "name": MARKUP}
    model.teach([replace(lesson, tracks=tracks, trajector=MARKUP, landmark="tin", **labels)])
    tablet = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}
    with opened(launch(), serve(), **tablet) as page:
        expect(page.locator("#handles")).to_contain_text(MARKUP)
        touch = page.context.new_cdp_session(page)
        start = centre(page, "tin")
        fingers = [{"x": start.real, "y": start.imag, "id": 0}, {"x": 80, "y": 480, "id": 1}]
        for count in (1, 2):
            touch.send(
                "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": fingers[:count]}
            )
        for _ in range(20):
            fingers[0]["y"] += 5
            touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": fingers})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        teach(page, "the tin floats off")

        page.focus("[data-thing=tin]")
        for key in ["Enter", *["ArrowUp"] * 8, "Enter"]:
            page.keyboard.press(key, delay=20)
        expect(page.locator("#sentence")).to_be_focused()
        teach(page, "the tin creeps away")

        page.click("#objects summary")
        page.get_by_label("Name of tin").fill("the can")
        page.keyboard.press("Enter")
        expect(page.locator("[data-thing=tin]")).to_have_text("can")
        for view in ("Watch", "Command", "Inspect"):
            page.click(f"nav >> text={view}")
            expect(page.locator("#stop")).to_be_in_viewport()
        page.click("#verbs button:has-text('onerror')")
        expect(page.locator("#demonstrations")).to_contain_text(f"put {MARKUP}")
        expect(page.locator("main img")).to_have_count(0)
        with page.expect_download() as download:
            page.click("[data-download=csv]")
        file = {
            "name": "back.csv",
            "mimeType": "text/csv",
            "buffer": download.value.path().read_bytes(),
        }
        page.set_input_files("#file", file)
        expect(page.locator("#toast")).to_contain_text("3 had been taught before")
    touched, keyed = (episode.tracks["tin"].positions for episode in model.episodes()[1:])
    assert touched[:, 2].max() > 0.07
    assert keyed[-1, 0] - keyed[0, 0] > 0.07


@pytest.mark.skipif(not (find_spec("silero_vad") and shutil.which("espeak-ng")), reason="no speech")
def test_holding_a_key_speaks_a_lesson_or_a_command(launch, serve, model, tmp_path):
    sentence, sound = "the red circle jumps over the blue triangle", tmp_path / "said.wav"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", sound, sentence], check=True)
    model.teach(play(3, 20))
    microphone = [f"--use-fake-{part}-for-media-stream" for part in ("ui", "device")]
    browser = launch(*microphone, f"--use-file-for-fake-audio-capture={sound}%noloop")
    with opened(browser, serve()) as page:

        def speak():
            page.keyboard.down("F2")
            expect(page.locator(".voice:visible")).to_contain_text("Listening")
            page.wait_for_timeout(3500)
            page.keyboard.up("F2")

        speak()
        expect(page.locator("#sentence")).to_be_focused()
        written = page.input_value("#sentence").lower()  # free speech may miss a letter
        assert SequenceMatcher(None, written, sentence).ratio() > 0.85
        page.click("nav >> text=Command")
        expect(page.locator("#words")).to_be_visible()  # or the key could still mean a lesson
        for _ in range(3):  # a busy machine drops sound, and a doubtful command is refused
            speak()
            expect(page.locator(".voice:visible")).to_contain_text("hold F2")
            if not page.locator("#toast.error").count():
                break
        expect(page.locator("#log .you")).to_have_text(sentence)
        page.click("#stop")
        expect(page.locator("#log .robot")).to_contain_text("told to stop")
