"""The page in real headless Chromium."""

import cmath
import math
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace
from difflib import SequenceMatcher
from importlib.util import find_spec

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect

from qtc_perception.bodies import Body, Shape
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from sim_tutor.game import play
from sim_tutor.table import demonstrate

BLICKS = "the red circle blicks the blue rectangle"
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


def test_tracked_things_are_drawn_as_they_are_and_a_second_landmark_is_chosen(launch, model):
    from qtc_perception.tracking.tracker_config import TrackerConfig
    from teaching_page.classroom import Classroom
    from teaching_page.graph.tracking import Tracking
    from teaching_page.server import Server
    from teaching_page.sim.sandbox import Sandbox

    bodies = {"ruler": Body(size=(0.3, 0.03, 0.01)), "pot": Body(Shape.CUP, (0.15, 0.15, 0.1))}
    declared, worlds = {name: Declaration(body) for name, body in bodies.items()}, []

    def world(board, library, view):
        arm = Sandbox(board, library, view).arm
        worlds.append(Tracking(board, view, arm, TrackerConfig.load(None)))
        return worlds[0]

    def see(frame, x, yaw):
        poses = {
            "ruler": Pose((0.5, 0.25, 0.005), (math.cos(yaw / 2), 0, 0, math.sin(yaw / 2))),
            "pot": Pose((0.5, -0.15, 0.05)),
            "die": Pose((x, 0, 0.02)),
        }
        snapshot = Snapshot(frame / 30, poses, int(yaw > 0), declared=declared)
        classroom.board.soon(worlds[0].see, snapshot, 3)

    def widths(page):
        """Of each object's top, in pixels, narrowest first."""
        expect(page.locator(".lid")).to_have_count(3)
        boxes = page.evaluate(
            "[...document.querySelectorAll('.lid')].map((lid) => lid.getBBox().width)"
        )
        return sorted(boxes)

    server = Server(classroom := Classroom(model.path, world))
    try:
        with opened(launch(), server.url) as page:
            see(0, 0.3, 0.0)
            ruler, _, pot = widths(page)
            assert pot / ruler == pytest.approx(0.15 / 0.03, rel=0.02)
            expect(page.locator(".opening")).to_have_count(1)
            for frame in range(120):
                see(frame, 0.3 + 0.2 * min(max(frame / 30 - 1, 0), 1), math.pi / 2)
            expect(page.locator("#trajector")).to_have_value("die")
            _, pot, ruler = widths(page)
            assert pot / ruler == pytest.approx(0.15 / 0.3, rel=0.02)
            [other] = bodies.keys() - {page.input_value("#landmark")}
            page.select_option("#second_landmark", other)
            expect(page.locator(".halo")).to_have_count(2)
            teach(page, "put the die between the pot and the ruler")
    finally:
        server.close()
    [lesson] = model.episodes()
    assert (lesson.second_landmark, lesson.bodies) == (other, bodies)
    assert lesson.tracks["ruler"].orientations[0, 3] == pytest.approx(math.sqrt(0.5))


def spot(button):
    expect(button).to_be_enabled()
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, button, redrawn, counted):
    """The second click lands once the page has `redrawn`. By its stamp it comes 0.4 s after the
    first, however slow the machine. The browser may have `counted` it as a second one, or not."""
    page.click("h1")  # so that an earlier click on this spot is not part of it
    (x, y), mouse, began = spot(button), page.context.new_cdp_session(page), time.time()
    for delay, clicks in ((0, 1), (0.4, 1 + counted)):
        click = {"x": x, "y": y, "button": "left", "clickCount": clicks, "timestamp": began + delay}
        for kind in ("mousePressed", "mouseReleased"):
            mouse.send("Input.dispatchMouseEvent", click | {"type": kind})
        redrawn()


def requests_of(page):
    """What the page asks of its server from now on."""
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.sent = [];
        WebSocket.prototype.send = function (text) {
            sent.push(JSON.parse(text).do);
            send.call(this, text);
        };
    }""")
    return lambda: page.evaluate("sent.splice(0)")


@pytest.mark.parametrize("counted", [True, False])
def test_a_double_click_removes_one_thing(launch, serve, model, counted):
    with opened(launch(), serve()) as page:
        for _ in range(6):
            drag(page, over, "obj1", "obj9")
            teach(page, BLICKS)
            expect(page.locator("#learn")).to_be_disabled()
        asked = requests_of(page)

        def twice(selector, action, shown, text):
            def redrawn():
                expect(page.locator(shown)).to_contain_text(text)
                expect(page.locator("#status")).to_contain_text("verb")

            double_click(page, page.locator(selector).first, redrawn, counted)
            assert asked() == [action]

        twice("#try .undo", "undo", "#try", "5 examples")
        page.click("#objects summary")
        twice("#objects li button", "remove", "#add", "the red circle")
        page.click("#prompts summary")
        page.fill("[name=performer]", "p1")
        twice("#deal button", "play", "#round", "Prompt 1 of")
        twice("#skip", "skip", "#round", "Prompt 2 of")
        twice("#record", "record", "#record", "End take")
        twice("#record", "record", "#record", "Record")
        page.click("nav >> text=Inspect")
        twice("#demonstrations button", "forget", "#verb", "4 examples")
        page.locator("#demonstrations button").nth(1).dblclick()
        expect(page.locator("#verb")).to_contain_text("3 examples")
        page.focus("#overview .undo")
        for _ in range(5):  # held
            page.keyboard.down("Enter")
        expect(page.locator("#verb")).to_contain_text("4 examples")
        assert asked() == ["forget", "undo"]
    assert len(model.lessons()) == 4


def test_two_tabs_undo_one_lesson_and_spare_each_others_recording(
    launch, serve, model, monkeypatch
):
    monkeypatch.setattr("teaching_page.web.removals.REACTION", 600)  # however slow the machine
    browser, url = launch(), serve()
    with opened(browser, url) as page:
        other = browser.new_page()
        other.goto(url)
        for _ in range(3):
            drag(page, over, "obj1", "obj9")
            teach(page, BLICKS)
            expect(page.locator("#learn")).to_be_disabled()
        page.click("#try .undo")
        expect(other.locator("#try")).to_contain_text("2 examples")
        other.click("#try .undo")
        expect(other.locator("#toast")).to_contain_text("Another tab has just removed")
        assert len(model.lessons()) == 2

        page.click("#arrange")
        page.click("#record")
        drag(page, around, "obj1", "obj9")
        other.click("#objects summary")
        for interfere in (
            lambda: other.click("#arrange"),
            lambda: other.select_option("#add", "obj2"),
            lambda: other.click("#perform"),
            lambda: (other.fill("#words", BLICKS), other.click("#send")),
        ):
            other.get_by_label("Dismiss").click()
            interfere()
            expect(other.locator("#toast")).to_contain_text("press End take")
        page.click("#record")
        teach(page, "the red circle daxes the blue rectangle")

        page.click("#aside summary")  # the undone take, whose place the recording took
        page.click("#aside >> text=Bring back")
        teach(page, "the red circle zorps the blue rectangle")
        expect(page.locator("#aside")).to_be_hidden()
    heights = [lesson.tracks["obj1"].positions[:, 2].max() for lesson in model.episodes()[2:]]
    assert heights[0] < 0.03 < heights[1]


def test_a_fresh_page_knows_the_names_in_a_download(launch, serve, model, tmp_path):
    with opened(launch(), serve()) as page:
        drag(page, over, "obj1", "obj9")
        teach(page, BLICKS)
        page.click("#objects summary")
        page.get_by_label("Name of obj5").fill("the tent")
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_contain_text("now called")
        page.click("nav >> text=Inspect")
        with page.expect_download() as download:
            page.click("[data-download=csv]")
        download.value.save_as(tmp_path / "verbs.csv")
    names = model.inventory().names
    model.path.unlink()
    with opened(launch(), serve()) as page:
        page.click("nav >> text=Inspect")
        page.set_input_files("#file", tmp_path / "verbs.csv")
        expect(page.locator("#names")).to_contain_text("the tent")
    assert model.inventory().names == names
    assert model.understand("the tent blicks the red circle").trajector == "obj5"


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
