"""Writes a .blend file's stage: its meshes, markers, rigid bodies and constraints, as JSON.

    blender --background --python extract.py -- level.blend stage.json
    python extract.py -- level.blend stage.json        # with the bpy module

It reports facts, in Blender's own axes. Sizing shapes and judging them is left to
`firkin bake`, where it is tested without Blender.
"""

from __future__ import annotations

import json
import sys
from array import array
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

try:
    import bpy
    from mathutils import Matrix
except ImportError as error:
    sys.exit(f"this Python has no bpy module: {error}")

FORMAT = 2
SHAPE_KINDS = {"SPHERE": 0, "CAPSULE": 1, "BOX": 2, "CONVEX_HULL": 3, "CYLINDER": 4}
SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
SIMULATED_MODIFIERS = {"CLOTH", "SOFT_BODY", "FLUID"}
# Those that only move vertices.
DEFORMING_MODIFIERS = {
    *("ARMATURE", "CAST", "CLOTH", "COLLISION", "CORRECTIVE_SMOOTH", "CURVE", "DISPLACE", "HOOK"),
    *("LAPLACIANDEFORM", "LAPLACIANSMOOTH", "LATTICE", "MESH_CACHE", "MESH_DEFORM", "SHRINKWRAP"),
    *("SIMPLE_DEFORM", "SMOOTH", "SOFT_BODY", "SURFACE_DEFORM", "WARP", "WAVE"),
}
AXES = ("lin_x", "lin_y", "lin_z", "ang_x", "ang_y", "ang_z")
# The axes that each type of constraint does not lock, and those of them that it can limit.
FREEDOMS = {
    "FIXED": ((), ()),
    "POINT": (AXES[3:], ()),
    "HINGE": (("ang_z",), ("ang_z",)),
    "SLIDER": (("lin_x",), ("lin_x",)),
    "PISTON": (("lin_x", "ang_x"), ("lin_x", "ang_x")),
    "GENERIC": (AXES, AXES),
    "GENERIC_SPRING": (AXES, AXES),
    "MOTOR": (AXES, ()),
}

Json = dict[str, Any]


def mark_of(thing: bpy.types.Object) -> str | None:
    mark = thing.get("firkin")
    return None if mark is None else str(mark)


def is_ignored(thing: bpy.types.Object) -> bool:
    return (mark_of(thing) or "").strip().lower() == "ignore"


def ancestors(thing: bpy.types.Object) -> Iterator[bpy.types.Object]:
    while thing := thing.parent:
        yield thing


def motion_of(thing: bpy.types.Object) -> str:
    body = thing.rigid_body
    if body and body.kinematic:
        return "animated"
    return "active" if body and body.type == "ACTIVE" and body.enabled else "passive"


def is_compound(thing: bpy.types.Object | None) -> bool:
    return bool(thing and thing.rigid_body and thing.rigid_body.collision_shape == "COMPOUND")


def is_in_compound(thing: bpy.types.Object) -> bool:
    return bool(thing.rigid_body) and is_compound(thing.parent)


def parts_of(thing: bpy.types.Object) -> Iterator[bpy.types.Object]:
    for child in filter(is_in_compound, thing.children if is_compound(thing) else ()):
        yield from parts_of(child) if is_compound(child) else [child]


def triangles_of(mesh: bpy.types.Mesh) -> Json:
    mesh.calc_loop_triangles()
    vertices = array("f", [0]) * (3 * len(mesh.vertices))
    triangles = array("i", [0]) * (3 * len(mesh.loop_triangles))
    mesh.vertices.foreach_get("co", vertices)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    return {"vertices": vertices, "triangles": triangles}


def rows_of(matrix: Matrix) -> list[list[float]]:
    return [list(row) for row in matrix][:3]


def shape_of(body: bpy.types.RigidBodyObject) -> Json:
    kind = SHAPE_KINDS.get(body.collision_shape)
    return {"shape": kind, "form": body.collision_shape.lower() if kind is None else "surface"}


def limits_of(joint: bpy.types.RigidBodyConstraint, axis: str) -> list[float] | None:
    free, limited = FREEDOMS[joint.type]
    if axis not in free:
        return [0, 0]
    if axis not in limited or not getattr(joint, f"use_limit_{axis}"):
        return None
    low, high = (getattr(joint, f"limit_{axis}_{end}") for end in ("lower", "upper"))
    if low > high:
        return None
    # Blender measures an angle from the second body to the first, but for a piston's.
    return [-high, -low] if axis.startswith("ang") and joint.type != "PISTON" else [low, high]


def spring_of(joint: bpy.types.RigidBodyConstraint, axis: str) -> list[float] | None:
    name = axis.removeprefix("lin_")
    if joint.type != "GENERIC_SPRING" or not getattr(joint, f"use_spring_{name}"):
        return None
    return [getattr(joint, f"spring_{what}_{name}") for what in ("stiffness", "damping")]


def motor_of(joint: bpy.types.RigidBodyConstraint, axis: str) -> list[float] | None:
    kind, letter = axis.split("_")
    if joint.type != "MOTOR" or letter != "x" or not getattr(joint, f"use_motor_{kind}"):
        return None
    # It too is the first body's, as the second sees it.
    speed = -getattr(joint, f"motor_{kind}_target_velocity")
    # Despite its name, the simulation takes this as a force or a torque.
    return [speed, getattr(joint, f"motor_{kind}_max_impulse")]


def feels_torque(joint: bpy.types.RigidBodyConstraint) -> bool:
    """A hinge, slider or piston on an immovable body holds the other by its centre of mass.

    So no lever loads it, until it turns against a limit.
    """
    is_mounted = any(motion_of(body) != "active" for body in (joint.object1, joint.object2))
    ranges = filter(None, (limits_of(joint, axis) for axis in AXES[3:]))
    has_stop = any(low < high for low, high in ranges)
    return joint.type not in {"HINGE", "SLIDER", "PISTON"} or not is_mounted or has_stop


class Stage:
    """What is found in the open file's scene."""

    def __init__(self) -> None:
        self.scene = bpy.context.scene
        self.world = self.scene.rigidbody_world
        if self.world:
            # On any later frame the bodies are wherever Blender's own simulation has put them.
            self.scene.frame_set(self.world.point_cache.frame_start)
        self.meshes: list[Json] = []
        self.sources = self.read_sources()
        self.graph = bpy.context.evaluated_depsgraph_get()
        self.mesh_numbers: dict[int, int] = {}
        self.objects: list[Json] = []
        self.warnings: set[tuple[str, str]] = set()
        self.notes: set[tuple[str, str]] = set()

    def read_sources(self) -> dict[str, int]:
        """The mesh of each body whose Source leaves out some of its modifiers, by its name."""
        left_out = {}
        for thing in self.scene.objects:
            body = thing.rigid_body
            if body and body.collision_shape in {"CONVEX_HULL", "MESH"} and thing.type == "MESH":
                shown = [modifier for modifier in thing.modifiers if modifier.show_viewport]
                if body.mesh_source == "DEFORM":
                    shown = list(dropwhile(lambda it: it.type in DEFORMING_MODIFIERS, shown))
                if shown and body.mesh_source != "FINAL":
                    left_out[thing] = shown
        for modifier in chain.from_iterable(left_out.values()):
            modifier.show_viewport = False
        graph = bpy.context.evaluated_depsgraph_get()
        self.meshes.extend(triangles_of(thing.evaluated_get(graph).data) for thing in left_out)
        for modifier in chain.from_iterable(left_out.values()):
            modifier.show_viewport = True
        return {thing.name: number for number, thing in enumerate(left_out)}

    def gravity(self) -> list[float]:
        weights = self.world and self.world.effector_weights
        weight = weights.gravity * weights.all if weights else 1
        return list(self.scene.gravity * weight) if self.scene.use_gravity else [0, 0, 0]

    def gather(self) -> Json:
        for instance in self.graph.object_instances:
            self.add(instance)
        for thing in self.scene.objects:
            if not is_ignored(thing):
                self.warn_of_the_unbaked(thing)
        if len(bpy.data.scenes) > 1:
            self.notes.add((self.scene.name, "of the file's scenes, only this one is baked"))
        if self.world and not self.world.enabled:
            self.warnings.add((self.scene.name, "its rigid body world is off, but is baked"))
        if self.world and self.world.time_scale != 1:
            self.warnings.add((self.scene.name, "its rigid body world's Speed is not baked"))
        joints = [thing for thing in self.scene.objects if thing.rigid_body_constraint]
        constraints = [
            self.constraint_of(thing) for thing in sorted(joints, key=lambda it: it.name)
        ]
        units = self.scene.unit_settings
        return {
            "format": FORMAT,
            "gravity": self.gravity(),
            "unit_scale": 1 if units.system == "NONE" else units.scale_length,
            "meshes": self.meshes,
            # Blender's own order depends on the history of the file.
            "objects": sorted(self.objects, key=lambda entry: (entry["name"], entry["matrix"])),
            "constraints": [constraint for constraint in constraints if constraint],
            "warnings": sorted(self.warnings),
            "notes": sorted(self.notes),
        }

    def add(self, instance: bpy.types.DepsgraphObjectInstance) -> None:
        """A curve or a text comes as an instance of its mesh, so only meshes need be read."""
        evaluated, thing = instance.object, instance.object.original
        placed = instance.parent.original if instance.is_instance else thing
        if evaluated.type not in {"MESH", "EMPTY"} or not instance.show_self:
            return
        if is_ignored(thing) or is_ignored(placed) or not placed.visible_get():
            return
        if is_in_compound(thing):
            return
        entry: Json = {
            "name": thing.name if placed == thing else f"{placed.name}/{thing.name}",
            "matrix": rows_of(instance.matrix_world),
            "mark": mark_of(thing) or mark_of(placed),
        }
        if evaluated.type == "EMPTY":
            entry["empty_size"] = thing.empty_display_size
        else:
            entry["mesh"] = self.mesh_of(evaluated)
        if thing.rigid_body and "mesh" in entry:
            entry["body"] = self.body_of(thing, instance.matrix_world)
        owners = (*ancestors(thing), placed, *ancestors(placed))
        if owner := next((one for one in owners if motion_of(one) != "passive"), None):
            entry["part_of"] = owner.name
        self.objects.append(entry)

    def mesh_of(self, evaluated: bpy.types.Object) -> int:
        """A mesh is written once, however many instances it has."""
        if evaluated.original.name in self.sources:
            return self.sources[evaluated.original.name]
        mesh = evaluated.data
        number = self.mesh_numbers.setdefault(mesh.as_pointer(), len(self.meshes))
        if number == len(self.meshes):
            self.meshes.append(triangles_of(mesh))
        return number

    def body_of(self, thing: bpy.types.Object, matrix: Matrix) -> Json:
        body, moved = thing.rigid_body, matrix @ thing.matrix_world.inverted_safe()
        collections = sum(is_in << bit for bit, is_in in enumerate(body.collision_collections))
        parts = [
            {
                "name": child.name,
                "matrix": rows_of(moved @ child.matrix_world),
                "mesh": self.mesh_of(child.evaluated_get(self.graph)),
                **shape_of(child.rigid_body),
            }
            for child in sorted(parts_of(thing), key=lambda child: child.name)
        ]
        return {
            "motion": motion_of(thing),
            **shape_of(body),
            "parts": parts,
            "mass": body.mass,
            "friction": body.friction,
            "bounce": body.restitution,
            "linear_damping": body.linear_damping,
            "angular_damping": body.angular_damping,
            "turns_about_origin": True,
            "collections": None if collections == 1 else collections,
        }

    def constraint_of(self, thing: bpy.types.Object) -> Json | None:
        joint = thing.rigid_body_constraint
        if is_ignored(thing) or not joint.enabled:
            return None
        bodies = (joint.object1, joint.object2)
        if not (self.world and all(body and body.rigid_body for body in bodies)):
            self.warnings.add((thing.name, "it does not join two rigid bodies: it is left out"))
            return None
        # A breaking threshold is an impulse in one substep, linear or angular alike.
        rate = self.world.substeps_per_frame * self.scene.render.fps / self.scene.render.fps_base
        strength = joint.breaking_threshold * rate if joint.use_breaking else None
        return {
            "name": thing.name,
            "matrix": rows_of(thing.matrix_world),
            "bodies": [body.name for body in bodies],
            "collide": not joint.disable_collisions,
            "breaks_at": strength,
            "breaks_at_torque": strength if feels_torque(joint) else None,
            "limits": [limits_of(joint, axis) for axis in AXES],
            "springs": [spring_of(joint, axis) for axis in AXES],
            "motors": [motor_of(joint, axis) for axis in AXES],
        }

    def warn_of_the_unbaked(self, thing: bpy.types.Object) -> None:
        body, is_shown = thing.rigid_body, thing.visible_get()
        is_solid = thing.type in SURFACE_TYPES or thing.is_instancer
        is_marker = mark_of(thing) or thing.name.lower().startswith(("spawn", "water"))
        data = thing.animation_data
        is_animated = data and (data.action or len(data.drivers) or len(data.nla_tracks))
        members = self.world and self.world.collection
        parts = (thing, thing.data, thing.instance_collection)
        # An older Blender does not say.
        lacks_its_source = any(getattr(part, "is_missing", False) for part in parts)
        troubles = {
            "it is hidden, and left out: show it, or give it the property firkin = ignore": (
                not is_shown and (is_solid or is_marker)
            ),
            "what it links to in another file is missing": lacks_its_source,
            "it is not in the rigid body world's collection, but is baked as a body": (
                body and not (members and thing.name in members.all_objects)
            ),
            "force fields are not simulated: it is left out": (
                thing.field and thing.field.type != "NONE"
            ),
            "its animation is not baked: it starts as it is posed": (
                is_animated and (is_solid or thing.children)
            ),
            "cloth, soft bodies and fluids are not simulated: it is baked as it stands": any(
                modifier.type in SIMULATED_MODIFIERS for modifier in thing.modifiers
            ),
            "it starts awake, though it is set to start deactivated": (
                body and body.use_deactivation and body.use_start_deactivated
            ),
        }
        self.warnings.update((thing.name, text) for text, applies in troubles.items() if applies)


def main() -> None:
    blend, stage = map(Path, sys.argv[sys.argv.index("--") + 1 :])
    # By this, `firkin bake` tells a file that Blender cannot read from a missing Blender.
    stage.touch()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(blend), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        sys.exit(str(error).strip())
    try:
        text = json.dumps(Stage().gather(), separators=(",", ":"), default=list, allow_nan=False)
    except ValueError as error:
        sys.exit(f"a vertex or a transform is not a finite number: {error}")
    stage.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
