"""Constraints, compounds and collections, held to what Blender's own simulation does with them."""

from __future__ import annotations

import math

import bpy
import pytest
from conftest import Firkin
from mathutils import Matrix, Vector
from test_blender import add, empty_scene, rest_heights, rigid, save  # noqa: F401

Triple = tuple[float, float, float]

UNDAMPED = {"linear_damping": 0, "angular_damping": 0}


def constrain(
    kind: str,
    first: bpy.types.Object,
    second: bpy.types.Object,
    location: Triple = (0, 0, 0),
    rotation: Triple = (0, 0, 0),
    **settings: object,
) -> None:
    bpy.ops.object.empty_add(location=location, rotation=rotation)
    bpy.ops.rigidbody.constraint_add(type=kind)
    joint = bpy.context.object.rigid_body_constraint
    joint.object1, joint.object2 = first, second
    for key, value in settings.items():
        setattr(joint, key, value)


def limits(axis: str, low: float, high: float) -> dict[str, object]:
    return {f"use_limit_{axis}": True, f"limit_{axis}_lower": low, f"limit_{axis}_upper": high}


def assert_ends_as_in_blender(firkin: Firkin, seconds: int, within: float) -> None:
    firkin("run", save(firkin), "--strict", "--ticks", str(60 * seconds), "--trace", "trace.csv")
    scene = bpy.context.scene
    scene.rigidbody_world.point_cache.frame_end = 1 + scene.render.fps * seconds
    for frame in range(1, 2 + scene.render.fps * seconds):
        scene.frame_set(frame)
    for name, rows in firkin.trace().items():
        ours = Vector((rows[-1]["x"], -rows[-1]["z"], rows[-1]["y"]))
        ours /= scene.unit_settings.scale_length
        theirs = bpy.data.objects[name].matrix_world.translation
        assert (ours - theirs).length < within, (name, ours, theirs)


def post_and_arm(**settings: object) -> tuple[bpy.types.Object, bpy.types.Object]:
    post = rigid(add("cube", "post", size=0.2), "BOX", type="PASSIVE")
    return post, rigid(add("cube", "arm", size=0.5, location=(1, 1, 0)), "BOX", **settings)


def set_clock(fps: int, substeps: int) -> None:
    bpy.context.scene.render.fps = fps
    bpy.context.scene.rigidbody_world.substeps_per_frame = substeps


CLOCKS = [(24, 10), (60, 3)]
QUARTER = math.pi / 2
FAST = {"linear_damping": 0.95, "angular_damping": 0.95}
ON_ITS_STOP = {"rotation": (QUARTER, 0, 0)} | limits("ang_z", -1e-5, 1e-5)
SPRUNG = {"use_limit_lin_z": False, "use_spring_z": True, "spring_stiffness_z": 40}
SPRUNG |= {"location": (1, 1, 0)}
LOCKS = {key: value for axis in "xyz" for key, value in limits(f"ang_{axis}", 0, 0).items()}
PINS = {key: value for axis in "xyz" for key, value in limits(f"lin_{axis}", 0, 0).items()}


@pytest.mark.parametrize(
    ("kind", "rotation", "settings"),
    [
        ("FIXED", (0, 0, 0), {}),
        ("POINT", (0, 0, 0), {}),
        ("HINGE", (QUARTER, 0, 0), limits("ang_z", -0.3, 0.8)),
        ("SLIDER", (0, 0.5, 0), limits("lin_x", -0.2, 0.7)),
        ("PISTON", (0, 0.3, 0), limits("lin_x", -0.2, 0.4) | limits("ang_x", -0.2, 0.6)),
        ("GENERIC", (0, 0, 0), PINS | LOCKS | limits("ang_y", -0.2, 0.6)),
        ("GENERIC_SPRING", (0, 0, 0), PINS | LOCKS | limits("ang_x", -0.2, 0.6)),
        ("GENERIC_SPRING", (0, 0, 0), PINS | LOCKS | SPRUNG),
    ],
)
def test_a_constraint_holds_its_body_where_blender_does(
    firkin: Firkin, kind: str, rotation: Triple, settings: dict[str, object]
) -> None:
    constrain(kind, *post_and_arm(**FAST), rotation=rotation, **settings)
    assert_ends_as_in_blender(firkin, 6, 0.03)


@pytest.mark.parametrize(("kind", "motor"), [("PISTON", "ang"), ("SLIDER", "lin")])
def test_a_motor_goes_the_way_and_the_speed_that_it_does_in_blender(
    firkin: Firkin, kind: str, motor: str
) -> None:
    bodies = post_and_arm(**UNDAMPED)
    constrain(kind, *bodies)
    driven = {f"use_motor_{motor}": True, f"motor_{motor}_target_velocity": 0.5}
    constrain("MOTOR", *bodies, **driven, **{f"motor_{motor}_max_impulse": 100})
    # With its default of 10, Blender's solver is an eighth off the motor's speed.
    bpy.context.scene.rigidbody_world.solver_iterations = 500
    assert_ends_as_in_blender(firkin, 2, 0.01)


@pytest.mark.parametrize(("clock", "most"), list(zip(CLOCKS, (9, 11), strict=True)))
def test_a_motor_lifts_only_the_weight_that_it_does_in_blender(
    firkin: Firkin, clock: tuple[int, int], most: float
) -> None:
    bodies = post_and_arm(**UNDAMPED)
    set_clock(*clock)
    upright = ((1, 1, 0), (0, QUARTER, 0))
    constrain("SLIDER", *bodies, *upright)
    driven = {"motor_lin_target_velocity": 0.5, "motor_lin_max_impulse": most}
    constrain("MOTOR", *bodies, *upright, use_motor_lin=True, **driven)
    assert_ends_as_in_blender(firkin, 1, 0.01)
    assert (firkin.trace()["arm"][-1]["y"] > 0) == (most > 9.81)


@pytest.mark.parametrize(("clock", "unit"), list(zip(CLOCKS, (1, 0.5), strict=True)))
def test_a_motor_stalls_at_the_angle_that_it_does_in_blender(
    firkin: Firkin, clock: tuple[int, int], unit: float
) -> None:
    bodies = post_and_arm(**FAST)
    bodies[1].location = (1, 0, -1)
    set_clock(*clock)
    bpy.context.scene.unit_settings.scale_length = unit
    constrain("HINGE", *bodies, rotation=(0, QUARTER, 0))
    driven = {"motor_ang_target_velocity": 0.5, "motor_ang_max_impulse": 5}
    constrain("MOTOR", *bodies, use_motor_ang=True, **driven)
    assert_ends_as_in_blender(firkin, 6, 0.01)
    assert abs(firkin.trace()["arm"][-1]["z"]) == pytest.approx(unit * 5 / 9.81, abs=0.005)


@pytest.mark.parametrize(("threshold", "falls"), [(0.03, True), (0.06, False)])
def test_a_constraint_breaks_under_the_load_that_breaks_it_in_blender(
    firkin: Firkin, threshold: float, falls: bool
) -> None:
    settings = {"use_breaking": True, "breaking_threshold": threshold}
    constrain("FIXED", *post_and_arm(**UNDAMPED), location=(1, 1, 0), **settings)
    assert_ends_as_in_blender(firkin, 1, 0.3)
    assert (firkin.trace()["arm"][-1]["y"] < -1) == falls


@pytest.mark.parametrize(
    ("kind", "settings", "is_mounted", "clock", "weights", "falls"),
    [
        ("FIXED", {}, True, CLOCKS[0], 1.8, True),
        ("FIXED", {}, True, CLOCKS[0], 2.2, False),
        ("FIXED", {}, True, CLOCKS[1], 1.8, True),
        ("FIXED", {}, True, CLOCKS[1], 2.2, False),
        ("HINGE", {}, False, CLOCKS[0], 1.8, True),
        ("HINGE", {}, True, CLOCKS[0], 1.2, False),
        ("SLIDER", {}, True, CLOCKS[0], 1.2, False),
        ("PISTON", {}, True, CLOCKS[0], 1.2, False),
        ("HINGE", ON_ITS_STOP, True, CLOCKS[0], 1.4, True),
    ],
)
def test_a_lever_of_two_metres_breaks_the_constraints_that_it_breaks_in_blender(
    firkin: Firkin,
    kind: str,
    settings: dict[str, object],
    is_mounted: bool,
    clock: tuple[int, int],
    weights: float,
    falls: bool,
) -> None:
    post = rigid(add("cube", "post", size=0.2), "BOX", type="PASSIVE")
    if not is_mounted:
        ground, post = post, rigid(add("cube", "frame", size=0.5), "BOX", mass=100)
        constrain("FIXED", ground, post)
    arm = rigid(add("cube", "arm", size=3, location=(2, 0, 0)), "BOX", **UNDAMPED)
    set_clock(*clock)
    threshold = weights * 9.81 / math.prod(clock)
    constrain(kind, post, arm, use_breaking=True, breaking_threshold=threshold, **settings)
    assert_ends_as_in_blender(firkin, 1, 0.3)
    assert (firkin.trace()["arm"][-1]["y"] < -3) == falls


def test_a_compound_stands_on_its_legs_and_collections_keep_bodies_apart(firkin: Firkin) -> None:
    add("plane", "floor", size=40)
    table = rigid(add("cube", "table", size=0.1, location=(0, 0, 1.5)), "COMPOUND")
    parts = [("top", (0, 0, 0), (2, 2, 0.1))]
    parts += [(f"leg{x}", (x, 0, -0.5), (0.1, 2, 1)) for x in (-0.9, 0.9)]
    for name, location, scale in parts:
        part = rigid(add("cube", name, size=1, location=location), "BOX")
        part.parent, part.scale = table, scale
    rigid(add("uv_sphere", "under", radius=0.3, location=(0, 0, 0.3)), "SPHERE")
    rigid(add("cube", "on", size=0.4, location=(0, 0.5, 2)), "BOX")
    ghost = rigid(add("cube", "through", size=0.4, location=(0, -0.6, 2)), "BOX")
    ghost.rigid_body.collision_collections = [False, True] + [False] * 18
    heights = {"table": 1, "under": 0.3, "on": 1.25, "through": 0.2}
    assert rest_heights(firkin) == pytest.approx(heights, abs=0.001)


def test_a_passive_mesh_stops_only_the_bodies_of_its_collections(firkin: Firkin) -> None:
    rigid(add("plane", "floor", size=40), "MESH", type="PASSIVE")
    sheet = rigid(add("plane", "sheet", size=6, location=(0, 0, 2)), "MESH", type="PASSIVE")
    on = rigid(add("cube", "on", size=0.5, location=(-1, 0, 3)), "BOX")
    rigid(add("cube", "through", size=0.5, location=(1, 0, 3)), "BOX")
    for thing in (sheet, on):
        thing.rigid_body.collision_collections = [False, True] + [False] * 18
    heights = {"on": 2.25, "through": 0.25, "sheet": 2}
    assert rest_heights(firkin) == pytest.approx(heights, abs=0.001)


def test_a_concave_mesh_moves_as_itself_and_not_as_its_hull(firkin: Firkin) -> None:
    add("plane", "floor", size=40)
    rigid(add("torus", "ring", major_radius=1, minor_radius=0.25, location=(0, 0, 0.5)), "MESH")
    rigid(add("uv_sphere", "ball", radius=0.5, location=(0, 0, 2)), "SPHERE")
    assert rest_heights(firkin) == pytest.approx({"ring": 0.25, "ball": 0.5}, abs=0.005)


def test_a_body_has_the_mesh_of_its_source_and_a_flat_box_can_move(firkin: Firkin) -> None:
    add("plane", "floor", size=40)
    for x, source in enumerate(("BASE", "DEFORM", "FINAL")):
        hull = add("cube", source, size=1, location=(3 * x, 0, 3))
        hull.modifiers.new("stack", "ARRAY").relative_offset_displace = (0, 0, -1)
        rigid(hull, "CONVEX_HULL", mesh_source=source)
    rigid(add("plane", "card", location=(-4, 0, 1)), "BOX")
    heights = {"BASE": 0.5, "DEFORM": 0.5, "FINAL": 1.5, "card": 0.005}
    assert rest_heights(firkin) == pytest.approx(heights, abs=0.001)


def test_a_toy_with_its_origin_low_rights_itself_under_the_world_s_gravity(firkin: Firkin) -> None:
    add("plane", "floor", size=40)
    toy = add("uv_sphere", "toy", radius=0.5, location=(0, 0, 1), rotation=(1.5, 0, 0))
    toy.data.transform(Matrix.Translation((0, 0, 0.3)))
    rigid(toy, "CONVEX_HULL", angular_damping=0.9)
    bpy.context.scene.rigidbody_world.effector_weights.gravity = 0.5
    firkin("run", save(firkin), "--ticks", "900", "--trace", "trace.csv")
    rows = firkin.trace()["toy"]
    assert rows[6]["vy"] == pytest.approx(-0.49, abs=0.01)
    assert rows[-1]["y"] == pytest.approx(0.2, abs=0.02)
