"""Files made by the real Blender, through `firkin bake` and `firkin run`."""

from __future__ import annotations

import math
import runpy
import sys
from pathlib import Path

import bpy
import pytest
from conftest import ROOT, Firkin

MAPS = ROOT / "probes" / "maps"


@pytest.fixture(autouse=True)
def empty_scene() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)


def add(primitive: str, name: str, **settings: object) -> bpy.types.Object:
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**settings)
    bpy.context.object.name = name
    return bpy.context.object


def rigid(thing: bpy.types.Object, shape: str, **settings: object) -> bpy.types.Object:
    bpy.context.view_layer.objects.active = thing
    bpy.ops.rigidbody.object_add()
    thing.rigid_body.collision_shape = shape
    for key, value in settings.items():
        setattr(thing.rigid_body, key, value)
    return thing


def save(firkin: Firkin, name: str = "level.blend") -> str:
    bpy.ops.wm.save_as_mainfile(filepath=str(firkin.folder / name))
    return name


def rest_heights(firkin: Firkin) -> dict[str, float]:
    firkin("run", save(firkin), "--ticks", "180", "--trace", "trace.csv")
    return {name: rows[-1]["y"] for name, rows in firkin.trace().items()}


def test_a_barrel_lying_on_a_slope_rolls_down_it_as_the_textbook_says(firkin: Firkin) -> None:
    slope, radius = math.radians(10), 0.534
    add("plane", "slope", size=40, rotation=(0, slope, 0))
    place = (radius * math.sin(slope), 3, radius * math.cos(slope))
    lying = (math.pi / 2, 0, 0)
    barrel = add("cylinder", "barrel", radius=radius, depth=1, location=place, rotation=lying)
    rigid(barrel, "CYLINDER", mass=30, linear_damping=0, angular_damping=0)

    firkin("bake", save(firkin, "my lével.blend"), "-o", "a.world", "--strict")
    firkin("run", "a.world", "--ticks", "120", "--trace", "trace.csv")
    end = firkin.trace()["barrel"][-1]
    speed = math.hypot(end["vx"], end["vy"])
    assert speed == pytest.approx(2 / 3 * 9.81 * math.sin(slope) * 2, abs=0.003)
    assert -end["wz"] * radius == pytest.approx(speed, abs=0.003)
    assert end["z"] == pytest.approx(-3, abs=0.001)


def test_a_fresh_bake_of_the_first_map_is_the_committed_one(
    firkin: Firkin, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(sys, "argv", ["", "--", str(firkin.folder / "first.blend")])
    runpy.run_path(str(MAPS / "first_map.py"), run_name="__main__")
    assert "note" not in firkin("bake", "first.blend", "-o", "first.world", "--strict")
    fresh, committed = firkin.folder / "first.world", MAPS / "first-map.world"
    assert fresh.read_bytes() == committed.read_bytes(), "run `just first-map`"


def test_every_shape_rests_at_its_own_height_on_passive_bodies(firkin: Firkin) -> None:
    rigid(add("plane", "floor", size=40), "CONVEX_HULL", type="PASSIVE")
    rigid(add("cube", "plinth", location=(0, 0, 1)), "BOX", type="PASSIVE")
    rigid(add("cube", "box", size=1, location=(0, 0, 3)), "BOX").scale.z = 0.5
    rigid(add("uv_sphere", "ball", radius=0.4, location=(3, 0, 1)), "SPHERE")
    rigid(add("cone", "hull", depth=1.2, location=(6, 0, 1)), "CONVEX_HULL")
    rigid(add("cylinder", "drum", depth=1, location=(9, 0, 1)), "CYLINDER").scale.z = 1.4
    lying = {"location": (12, 0, 1), "rotation": (math.pi / 2, 0, 0)}
    rigid(add("cylinder", "capsule", radius=0.3, **lying), "CAPSULE")
    rigid(add("cube", "held", location=(15, 0, 5)), "BOX", enabled=False)
    heights = {"plinth": 1, "box": 2.25, "ball": 0.4, "hull": 0.6, "drum": 0.7, "capsule": 0.3}
    assert rest_heights(firkin) == pytest.approx({**heights, "held": 5}, abs=0.001)


def test_modifiers_parents_instances_and_text_are_all_solid(firkin: Firkin) -> None:
    bpy.ops.object.empty_add(location=(0, 0, 1))
    parent, slab = bpy.context.object, add("cube", "slab", size=2)
    parent.scale = (-1, 1, 0.5)
    slab.parent = parent
    slab.modifiers.new("row", "ARRAY").count = 3

    kit, pad = bpy.data.collections.new("kit"), add("plane", "pad")
    bpy.context.scene.collection.objects.unlink(pad)
    kit.objects.link(pad)
    bpy.ops.object.collection_instance_add(collection="kit", location=(5, 0, 2))
    bpy.ops.object.text_add(radius=20, location=(20, 0, 3))
    bpy.context.object.data.body = "█"

    for name, at in {"array": (-4, 0, 4), "instance": (5, 0, 4), "text": (24, 4, 4)}.items():
        rigid(add("cube", name, size=0.5, location=at), "BOX")
    heights = {"array": 1.75, "instance": 2.25, "text": 3.25}
    assert rest_heights(firkin) == pytest.approx(heights, abs=0.001)


def test_a_player_starts_at_a_marker_and_swims_in_water(firkin: Firkin) -> None:
    add("plane", "floor", size=20)
    add("cube", "Water", size=4, location=(0, 5, 2))
    bpy.ops.object.empty_add(location=(1, 5, 2))
    bpy.context.object.name = "Spawn"
    scene = f"ticks = 120\nworld = '{save(firkin)}'\n[[player]]\nname = 'p'\nspawn = 'Spawn'\n"
    (firkin.folder / "scene.toml").write_text(scene)
    firkin("run", "scene.toml", "--trace", "trace.csv")
    start, *_, end = firkin.trace()["p"]
    assert (start["x"], start["y"], start["z"]) == (1, 2, -5)
    assert end["y"] > 1


def test_a_file_saved_in_mid_simulation_is_baked_from_its_start(firkin: Firkin) -> None:
    box = rigid(add("cube", "box", location=(0, 0, 5)), "BOX")
    for frame in range(1, 20):
        bpy.context.scene.frame_set(frame)
    assert box.matrix_world.translation.z < 4
    firkin("run", save(firkin), "--ticks", "0", "--trace", "trace.csv")
    assert firkin.trace()["box"][0]["y"] == 5


def test_nothing_is_left_out_in_silence(firkin: Firkin) -> None:
    add("cube", "eye").hide_set(True)
    add("cube", "screen").hide_viewport = True
    add("cube", "decor")["firkin"] = "ignore"
    add("cube", "door").keyframe_insert("location", frame=1)
    rigid(add("cone", "cone"), "CONE")
    rigid(add("monkey", "monkey"), "MESH")
    cart = rigid(add("cube", "cart"), "COMPOUND")
    rigid(add("cube", "wheel", location=(2, 0, 0)), "BOX").parent = cart
    add("cube", "flag").parent = cart
    bpy.ops.object.empty_add()
    bpy.context.object.name = "hinge"
    bpy.ops.rigidbody.constraint_add()
    bpy.ops.object.empty_add()
    bpy.context.object.name = "Spawner_Zombies"
    world = bpy.context.scene.rigidbody_world
    driven = rigid(add("cube", "driven"), "BOX")
    driven.driver_add("location", 0)
    world.collection.objects.unlink(rigid(add("cube", "stray"), "BOX"))
    world.time_scale = 2

    said = firkin("bake", save(firkin), "-o", "a.world")
    warned = {line.split('"')[1] for line in said.splitlines() if line.startswith("warning")}
    assert warned == {"eye", "screen", "door", "hinge", "stray", "driven", "Scene"}
    for name in ("flag", "cone", "monkey", "Spawner_Zombies"):
        assert f'note: "{name}"' in said
    assert "triangles 12, bounds 0, bodies 5" in said
    assert "spawns 0" in said


def test_an_oval_cylinder_and_a_damaged_file_are_refused(firkin: Firkin) -> None:
    rigid(add("cylinder", "oval"), "CYLINDER").scale.y = 2
    said = firkin("bake", save(firkin), "-o", "a.world", code=2)
    assert '"oval": a cylinder\'s X and Y scales must be equal' in said
    (firkin.folder / "bad.blend").write_text("not a blend file")
    assert "Blender could not read it" in firkin("bake", "bad.blend", "-o", "a.world", code=2)
    assert not (firkin.folder / "a.world").exists()


def test_bpy_is_found_on_the_path_and_its_absence_is_explained(firkin: Firkin) -> None:
    add("plane", "floor")
    words = ("bake", save(firkin), "-o", "a.world")
    firkin(*words, FIRKIN_BLENDER="", PATH=str(Path(sys.executable).parent))
    assert "pip install bpy" in firkin(*words, code=3, FIRKIN_BLENDER="", PATH=str(firkin.folder))


def test_blender_s_own_glb_of_a_map_bakes_to_the_same_ground(firkin: Firkin) -> None:
    add("plane", "slope", size=40, location=(1, 2, 3), rotation=(0.1, 0.2, 0.3))
    bpy.ops.export_scene.gltf(filepath=str(firkin.folder / "level.glb"))
    ends = []
    for world in (save(firkin), "level.glb"):
        body = "[[body]]\nname = 'b'\nsphere = { radius = 0.5 }\nposition = [0, 5, 0]\n"
        (firkin.folder / "scene.toml").write_text(f"ticks = 120\nworld = '{world}'\n{body}")
        firkin("run", "scene.toml", "--trace", "trace.csv")
        ends.append([firkin.trace()["b"][-1][axis] for axis in "xyz"])
    assert ends[0] == pytest.approx(ends[1], abs=0.001)
    assert ends[0][1] > 0
