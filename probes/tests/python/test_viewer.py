"""The viewer, used in headless Chromium as a person would use it."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator

import pytest
from conftest import Firkin
from playwright.sync_api import Browser, Page, expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
DROP = """ticks = {ticks}
[[map]]
ground = {{ size = [16, 16] }}
[[body]]
name = '{name}'
cylinder = {{ radius = 0.5, half_length = 0.5 }}
position = [0, 1.5, 0]
rotation = {{ axis = [1, 0, 0], degrees = 10 }}
restitution = {bounce}
"""
# Tests of a pixel's red, green and blue.
BODY = "r > g + 25 && g > b + 25"
BLUE_BODY = "b > g + 25 && g > r + 25"
CONTACT = "g > r + 60 && g > b + 40"
JOINT = "b > r + 100 && b > g + 60"
OPEN_JOINT = "r > g + 120 && r > b + 120"
JOINED = """ticks = 90
sleep = false
gravity = [0, 0, 0]
[[body]]
name = 'pair'
parts = [{ box.size = [1, 1, 1] }, { sphere.radius = 0.7, position = [0, 1.5, 0] }]
[[joint]]
name = 'pin'
kind = 'hinge'
bodies = ['pair']
anchors = [[0, -0.3, 0], [0, 0, 0]]
axis = [1, 0, 0]
[[event]]
tick = 60
change = 'pair'
remove_part = 1
[[event]]
tick = 60
remove = 'pin'
"""


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    program = os.environ.get("CHROMIUM") or next(found, None)
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails the test if a script throws, opens a dialog or asks for anything but a file."""
    page = browser.new_page(viewport={"width": 900, "height": 600}, offline=True)
    faults: list[object] = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("request", lambda it: None if it.url.startswith("file:") else faults.append(it.url))
    yield page
    page.close()
    assert not faults


def drop(firkin: Firkin, ticks: int = 90, name: str = "barrel", bounce: float = 0) -> str:
    (firkin.folder / "drop.toml").write_text(DROP.format(ticks=ticks, name=name, bounce=bounce))
    firkin("run", "drop.toml", "--view", "view.html", "--trace", "trace.csv")
    return (firkin.folder / "view.html").as_uri()


def pixels(page: Page, test: str) -> int:
    """How many of the 3D picture's pass a test, once it has been drawn again."""
    return int(
        page.evaluate(f"""async () => {{
            await new Promise(requestAnimationFrame);
            const canvas = document.getElementById("stage"), pen = canvas.getContext("2d");
            const {{ data }} = pen.getImageData(0, 0, canvas.width, canvas.height);
            let count = 0;
            for (let at = 0; at < data.length; at += 4) {{
                const r = data[at], g = data[at + 1], b = data[at + 2];
                if ({test}) count++;
            }}
            return count;
        }}""")
    )


def expect_tick(page: Page, tick: float) -> None:
    expect(page.locator("#tick")).to_contain_text(f"Tick {tick:.0f} of")
    expect(page.locator("#scrubber")).to_have_value(f"{tick:.0f}")


@pytest.mark.parametrize("ticks", [90, 20_000])
def test_the_worst_tick_is_the_trace_s_even_when_ticks_are_thinned(
    firkin: Firkin, page: Page, ticks: int
) -> None:
    page.goto(drop(firkin, ticks))
    worst = max(firkin.trace()["barrel"], key=lambda row: row["depth"])
    page.get_by_role("button", name="Worst tick").click()
    expect_tick(page, worst["tick"])
    depth = re.search(r"depth ([\d.]+) (mm|µm)", page.inner_text("#readout"))
    assert depth
    shown = float(depth[1]) * {"mm": 1e-3, "µm": 1e-6}[depth[2]]
    assert shown == pytest.approx(worst["depth"], rel=0.01)
    assert ("One tick in" in page.inner_text("header")) == (ticks > 4_000)


def test_the_scrubber_the_plot_the_keys_and_play_all_move_one_tick(
    firkin: Firkin, page: Page
) -> None:
    page.goto(drop(firkin))
    page.select_option("#subject", "barrel")
    plot = page.locator("#plot").screenshot()
    page.locator("#scrubber").fill("20")
    expect(page.locator("#readout")).to_contain_text(f"{firkin.trace()['barrel'][20]['y']:.4f}")
    assert page.locator("#plot").screenshot() != plot
    page.keyboard.press("ArrowRight")
    expect_tick(page, 21)
    page.click("#plot", position={"x": (80 + 900 - 16) / 2, "y": 50})
    expect_tick(page, 45)
    page.get_by_role("button", name="Play").click()
    expect_tick(page, 90)
    expect(page.locator("#play")).to_have_text("Play")


def test_a_sleeping_body_is_drawn_with_its_contacts_and_can_be_orbited(
    firkin: Firkin, page: Page
) -> None:
    page.goto(drop(firkin, ticks=600))
    assert pixels(page, BODY) > 5_000
    assert pixels(page, CONTACT) == 0
    page.locator("#scrubber").fill("600")
    page.select_option("#subject", "barrel")
    expect(page.locator("#readout")).to_contain_text("asleep")
    assert pixels(page, CONTACT) > 200
    page.uncheck("#contacts")
    assert pixels(page, CONTACT) == 0

    page.locator("#scrubber").fill("0")
    sizes = [pixels(page, BODY)]
    page.mouse.move(450, 150)
    page.mouse.down()
    page.mouse.move(500, 320)
    page.mouse.up()
    sizes.append(pixels(page, BODY))
    page.mouse.wheel(0, 600)
    page.wait_for_function("camera.distance > 6")
    assert sizes[0] != sizes[1] > 2 * pixels(page, BODY)


def test_a_name_stays_text(firkin: Firkin, page: Page) -> None:
    name = "</script><img src=x onerror=alert(1)><!--"
    page.goto(drop(firkin, name=name) + "#worst")
    expect(page.locator("#readout")).to_contain_text(name)
    assert page.locator("img").count() == 0


def test_every_link_of_a_sweep_s_report_opens_its_case(firkin: Firkin, page: Page) -> None:
    probes = ["landings", "sweeps-short", "escapes", "spawn-sprints"]
    firkin("sweep", *probes, "--size", "quick", "--views", "1", "--out", "run")
    for probe in probes:
        page.goto((firkin.folder / "run" / "index.html").as_uri() + f"#{probe}")
        page.locator(f"#{probe}").get_by_role("link", name="view the worst case").click()
        expect(page.locator("h1")).to_contain_text(f"{probe}, case")
        assert pixels(page, "Math.abs(r - b) > 25") > 1_000


def test_two_takes_are_overlaid_and_their_first_difference_is_found(
    firkin: Firkin, page: Page
) -> None:
    """The page is spliced as `firkin diff` does it, which the harness's own tests cover."""
    file, takes, tracks = firkin.folder / "view.html", [], []
    for bounce in (0, 0.8):
        address = drop(firkin, bounce=bounce)
        takes += re.findall(r"^<script type.*\n", file.read_text("utf-8"), re.MULTILINE)
        tracks.append([(row["y"], row["qx"]) for row in firkin.trace()["barrel"]])
    file.write_text(file.read_text("utf-8").replace(takes[1], "".join(takes)), "utf-8")
    page.goto(address)
    page.get_by_role("button", name="First difference").click()
    expect_tick(page, next(tick for tick, (a, b) in enumerate(zip(*tracks, strict=True)) if a != b))
    page.locator("#scrubber").fill("45")
    expect(page.locator("#readout")).to_contain_text("apart by")
    assert min(pixels(page, BODY), pixels(page, BLUE_BODY)) > 1_000


def test_a_page_plots_the_check_that_failed_and_opens_on_its_thing(
    firkin: Firkin, page: Page
) -> None:
    """The pebble is far from the barrel, and in a room that hides it from outside."""
    pebble = """[[map]]
block = { size = [2, 2, 2] }
position = [200, 0, 0]
[[body]]
name = 'pebble'
sphere = { radius = 0.01 }
position = [200, 0.9, 0]
[[check]]
figure = 'pebble.vy'
min = -2
"""
    scene = DROP.format(ticks=20, name="barrel", bounce=0) + pebble
    (firkin.folder / "drop.toml").write_text(scene)
    firkin("run", "drop.toml", "--view", "view.html", code=1)
    page.goto((firkin.folder / "view.html").as_uri())
    expect_tick(page, 13)
    expect(page.locator("#subject")).to_have_value("pebble")
    expect(page.locator("#plot")).to_have_attribute("aria-label", "pebble.vy: -2.13 m/s at tick 13")
    assert pixels(page, BODY) > 1_000
    page.select_option("#figure", "depth")
    expect(page.locator("#plot")).to_have_attribute("aria-label", re.compile("^Depth of pebble"))


def test_a_page_plots_the_law_that_was_broken(firkin: Firkin, page: Page) -> None:
    speck = "[[body]]\nname = 'speck'\nsphere = { radius = 0.1 }\nposition = [5, 5, 0]\n"
    late = "kind = 'kinematic'\nspin = [1e-40, 0, 0]\n[[event]]\ntick = 6\nadd = 'speck'\n"
    scene = DROP.format(ticks=9, name="barrel", bounce=0) + speck + late
    (firkin.folder / "drop.toml").write_text(scene)
    firkin("run", "drop.toml", "--laws", "--view", "view.html", code=1)
    page.goto((firkin.folder / "view.html").as_uri())
    expect_tick(page, 7)
    expect(page.locator("#plot")).to_have_attribute("aria-label", re.compile("^The law finite"))
    page.locator("#scrubber").fill("6")
    expect(page.locator("#readout")).to_contain_text("not there")


def test_a_page_draws_players_of_the_scene_s_size_and_movers(firkin: Firkin, page: Page) -> None:
    actors = """[player_settings]
radius = 0.4
[[player]]
name = 'p'
feet = [3, 0, 0]
[[mover]]
name = 'm'
size = [1, 1, 1]
position = [-3, 1, 0]
[[check]]
figure = 'p.x'
max = 0
"""
    (firkin.folder / "drop.toml").write_text(DROP.format(ticks=9, name="barrel", bounce=0) + actors)
    firkin("run", "drop.toml", "--view", "view.html", code=1)
    page.goto((firkin.folder / "view.html").as_uri())
    expect(page.locator("#subject")).to_have_value("p")
    expect(page.locator("#plot")).to_have_attribute("aria-label", re.compile(r"^p\.x: 3"))


def test_parts_and_joints_are_drawn_while_they_are_there(firkin: Firkin, page: Page) -> None:
    (firkin.folder / "joined.toml").write_text(JOINED)
    firkin("run", "joined.toml", "--view", "view.html")
    page.goto((firkin.folder / "view.html").as_uri())
    seen = []
    for tick in (0, 60, 61):
        page.locator("#scrubber").fill(str(tick))
        expect_tick(page, tick)
        seen.append([pixels(page, test) for test in (OPEN_JOINT, JOINT, BODY)])
    assert [[count > 20 for count in it[:2]] for it in seen] == [
        [True, False],
        [False, True],
        [False, False],
    ]
    assert 0 < seen[2][2] < 0.7 * seen[1][2]
