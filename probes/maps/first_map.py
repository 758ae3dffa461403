"""Builds the first map in Blender, and saves it as a .blend file.

    blender --background --python first_map.py -- first-map.blend
    python first_map.py -- first-map.blend            # with the bpy module

`just first-map` does that and bakes the result into first-map.world.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from pathlib import Path

import bpy

Point = tuple[float, float, float]
Mesh = tuple[list[Point], list[tuple[int, ...]]]

HALF_WIDTH = 34
CELL = 2
CLEARING = 17
POOL_DEPTH = 1.7
BARREL_RADIUS = 0.534
BARREL_HALF_LENGTH = 0.4917
# Props start this far up, so that they have to settle.
DROP = 0.01


def rounded(number: float) -> float:
    """To 0.1 mm, so that the last bit of a sine cannot change the map."""
    return round(number, 4) + 0.0


def add(name: str, mesh: Mesh | None, at: Point, turn: float = 0) -> bpy.types.Object:
    data = None
    if mesh:
        data = bpy.data.meshes.new(name)
        data.from_pydata([tuple(map(rounded, vertex)) for vertex in mesh[0]], [], mesh[1])
    thing = bpy.data.objects.new(name, data)
    thing.location = at
    thing.rotation_mode = "QUATERNION"
    half = math.radians(turn) / 2
    thing.rotation_quaternion = (rounded(math.cos(half)), 0, 0, rounded(math.sin(half)))
    bpy.context.scene.collection.objects.link(thing)
    return thing


def make_rigid(thing: bpy.types.Object, shape: str, mass: float) -> bpy.types.RigidBodyObject:
    bpy.context.view_layer.objects.active = thing
    bpy.ops.rigidbody.object_add()
    thing.rigid_body.collision_shape = shape
    thing.rigid_body.mass = mass
    return thing.rigid_body


def prism(outline: Sequence[tuple[float, float]], half: float, taper: float = 1) -> Mesh:
    """An outline, counter-clockwise from above, drawn out along Z."""
    count = len(outline)
    vertices = [(x, y, -half) for x, y in outline]
    vertices += [(x * taper, y * taper, half) for x, y in outline]
    faces = [tuple(reversed(range(count))), tuple(range(count, 2 * count))]
    faces += [(i, (i + 1) % count, count + (i + 1) % count, count + i) for i in range(count)]
    return vertices, faces


def circle(radius: float, sides: int) -> list[tuple[float, float]]:
    angles = (math.tau * side / sides for side in range(sides))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def block(x: float, y: float, z: float) -> Mesh:
    return prism([(-x / 2, -y / 2), (x / 2, -y / 2), (x / 2, y / 2), (-x / 2, y / 2)], z / 2)


def ball(radius: float) -> Mesh:
    rings = [math.pi * step / 8 for step in range(9)]
    vertices = [
        (x, y, -radius * math.cos(angle))
        for angle in rings
        for x, y in circle(radius * math.sin(angle), 16)
    ]
    around = [(at, at - at % 16 + (at + 1) % 16) for at in range(8 * 16)]
    return vertices, [(at, after, after + 16, at + 16) for at, after in around]


def height(x: float, y: float) -> float:
    if abs(x) <= 2 and 12 <= y <= 14:
        return -POOL_DEPTH
    beyond = max(0.0, math.hypot(x, y) - CLEARING)
    ripple = 0.5 * math.sin(0.5 * x) * math.cos(0.4 * y) * min(1.0, beyond / 4)
    return beyond * (0.35 + 0.15 * math.sin(3 * math.atan2(y, x))) + ripple


def add_land() -> None:
    lines = range(-HALF_WIDTH, HALF_WIDTH + 1, CELL)
    row = len(lines)
    vertices: list[Point] = [(x, y, height(x, y)) for y in lines for x in lines]
    faces: list[tuple[int, ...]] = []
    for at in (j * row + i for j in range(row - 1) for i in range(row - 1)):
        faces += [(at, at + 1, at + row + 1), (at, at + row + 1, at + row)]
    add("terrain", (vertices, faces), (0, 0, 0))
    add("water.pool", block(8, 6, 1.7), (0, 13, -0.95))


def add_stairs() -> None:
    """Seven steps up to a landing, which a modifier mirrors into seven down."""
    rise, tread, half_width = 0.18, 0.3, 1.5
    profile = [(0.0, 7 * rise)]
    for step in range(7):
        profile += [(1 + step * tread, (7 - step) * rise), (1 + step * tread, (6 - step) * rise)]
    vertices = [(x, y, z) for x, z in profile for y in (-half_width, half_width)]
    vertices += [(x, y, 0.0) for x, _ in profile for y in (-half_width, half_width)]
    foot = 2 * len(profile)
    faces: list[tuple[int, ...]] = [(at, at + 2, at + 3, at + 1) for at in range(0, foot - 2, 2)]
    for at in range(0, foot - 2, 4):
        faces += [
            (at, foot + at, foot + at + 2, at + 2),
            (at + 1, at + 3, foot + at + 3, foot + at + 1),
        ]
    stairs = add("stairs", (vertices, faces), (0, 0, 0))
    stairs.modifiers.new("down again", "MIRROR")
    stairs.parent = add("east side", None, (12.5, 1, 0), turn=80)


def add_props() -> None:
    """Three rows in the clearing, and south of them a clear lane for each thing that rolls."""
    places = iter((x, y) for y in (-2.5, 1.5, 5.5) for x in (-9.3, -5.7, -2.1, 1.5, 5.1, 8.7))

    def place(name: str, mesh: Mesh, shape: str, mass: float, turn: float) -> None:
        x, y = next(places)
        thing = add(name, mesh, (x, y, DROP - min(z for _, _, z in mesh[0])), turn)
        make_rigid(thing, shape, mass)

    crates = [(0.4, 5), (0.6, 10), (0.6, 40), (0.8, 20), (0.8, 90), (1.0, 60), (1.2, 150)]
    for number, (width, mass) in enumerate(crates):
        place(f"crate.{number}", block(width, width, width), "BOX", mass, 23 * number)
    under = bpy.data.objects["crate.4"].location
    on_top = add("crate.7", block(0.8, 0.8, 0.6), (under.x, under.y, 1.1 + 2 * DROP), 23 * 4 + 3)
    make_rigid(on_top, "BOX", 15)
    place("crate.8", block(1.6, 0.7, 0.3), "BOX", 25, 50)

    hulls = {
        "hull.rock": (prism(circle(0.7, 7), 0.4, taper=0.55), 200),
        "hull.pyramid": (prism(circle(0.7, 4), 0.45, taper=0.05), 25),
        "hull.prism": (prism(circle(0.6, 3), 0.3), 20),
        "hull.pillar": (prism(circle(0.35, 6), 0.8), 45),
        "hull.trough": (
            prism([(-0.5, -0.25), (0.5, -0.25), (0.4, 0.25), (-0.3, 0.3)], 0.3, 1.4),
            30,
        ),
    }
    for number, (name, (mesh, mass)) in enumerate(hulls.items()):
        place(name, mesh, "CONVEX_HULL", mass, 37 * number)

    barrel = prism(circle(BARREL_RADIUS, 32), BARREL_HALF_LENGTH)
    for number, mass in enumerate([30, 30, 180]):
        place(f"barrel.{number}", barrel, "CYLINDER", mass, 0)
    for number, y in enumerate([-6.5, -9.5]):
        lying = add(f"barrel.lying.{number}", barrel, (0.3 - number, y, BARREL_RADIUS + DROP))
        lying.rotation_quaternion = (1, 1, 0, 0)
        make_rigid(lying, "CYLINDER", 30)

    cannon_ball = add("cannon-ball", ball(0.25), (0.4, -12.5, 0.25 + DROP))
    body = make_rigid(cannon_ball, "SPHERE", 40)
    body.linear_damping = body.angular_damping = 0.16


def add_spawns() -> None:
    """Each faces along its own +Y, turned by so many degrees."""
    spawns = {
        "pool": (0.5, 8, 0),
        "stairs": (11.3, -5.8, -10),
        "props": (-11, 1.3, -90),
        "barrels": (-6, -6.7, -90),
        "west": (-11.5, -4, 100),
        "south": (5, -11, 190),
        "north-east": (7, 9, -40),
        "middle": (-0.3, -0.5, 45),
    }
    for name, (x, y, turn) in spawns.items():
        add(f"spawn.{name}", None, (x, y, 0), turn)


def main() -> None:
    (path,) = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_land()
    add_stairs()
    add_props()
    add_spawns()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(path).resolve()))


if __name__ == "__main__":
    main()
