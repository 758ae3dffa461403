"""Writes a .blend file's stage: its meshes, markers and rigid bodies, as JSON.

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
from pathlib import Path
from typing import Any

try:
    import bpy
except ImportError as error:
    sys.exit(f"this Python has no bpy module: {error}")

FORMAT = 1
HULL = 3
SHAPE_KINDS = {"SPHERE": 0, "CAPSULE": 1, "BOX": 2, "CONVEX_HULL": HULL, "CYLINDER": 4}
SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
SIMULATED_MODIFIERS = {"CLOTH", "SOFT_BODY", "FLUID"}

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


def triangles_of(mesh: bpy.types.Mesh) -> Json:
    mesh.calc_loop_triangles()
    vertices = array("f", [0]) * (3 * len(mesh.vertices))
    triangles = array("i", [0]) * (3 * len(mesh.loop_triangles))
    mesh.vertices.foreach_get("co", vertices)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    return {"vertices": vertices, "triangles": triangles}


class Stage:
    """What is found in the open file's scene."""

    def __init__(self) -> None:
        self.scene = bpy.context.scene
        if world := self.scene.rigidbody_world:
            # On any later frame the bodies are wherever Blender's own simulation has put them.
            self.scene.frame_set(world.point_cache.frame_start)
        self.graph = bpy.context.evaluated_depsgraph_get()
        self.meshes: list[Json] = []
        self.mesh_numbers: dict[int, int] = {}
        self.objects: list[Json] = []
        self.warnings: set[tuple[str, str]] = set()
        self.notes: set[tuple[str, str]] = set()

    def gather(self) -> Json:
        for instance in self.graph.object_instances:
            self.add(instance)
        for thing in self.scene.objects:
            if not is_ignored(thing):
                self.warn_of_the_unbaked(thing)
        if len(bpy.data.scenes) > 1:
            self.notes.add((self.scene.name, "of the file's scenes, only this one is baked"))
        units = self.scene.unit_settings
        return {
            "format": FORMAT,
            "gravity": list(self.scene.gravity) if self.scene.use_gravity else [0, 0, 0],
            "unit_scale": 1 if units.system == "NONE" else units.scale_length,
            "meshes": self.meshes,
            # Blender's own order depends on the history of the file.
            "objects": sorted(self.objects, key=lambda entry: (entry["name"], entry["matrix"])),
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
            "matrix": [list(row) for row in instance.matrix_world][:3],
            "mark": mark_of(thing) or mark_of(placed),
        }
        if evaluated.type == "EMPTY":
            entry["empty_size"] = thing.empty_display_size
        elif is_compound(thing):
            entry["mesh"] = self.number_of_compound(thing)
        else:
            entry["mesh"] = self.number_of(evaluated.data)
        if thing.rigid_body and "mesh" in entry:
            entry["body"] = self.body_of(thing)
        owners = (*ancestors(thing), placed, *ancestors(placed))
        if owner := next((one for one in owners if motion_of(one) != "passive"), None):
            entry["part_of"] = owner.name
        self.objects.append(entry)

    def number_of(self, mesh: bpy.types.Mesh) -> int:
        """A mesh is written once, however many instances it has."""
        number = self.mesh_numbers.setdefault(mesh.as_pointer(), len(self.meshes))
        if number == len(self.meshes):
            self.meshes.append(triangles_of(mesh))
        return number

    def number_of_compound(self, parent: bpy.types.Object) -> int:
        """Its children's meshes as one, in its own space."""
        vertices: list[float] = []
        triangles: list[int] = []
        for child in filter(is_in_compound, parent.children_recursive):
            mesh, first = child.evaluated_get(self.graph).data, len(vertices) // 3
            to_parent = parent.matrix_world.inverted_safe() @ child.matrix_world
            triangles.extend(first + index for index in triangles_of(mesh)["triangles"])
            vertices.extend(part for vertex in mesh.vertices for part in to_parent @ vertex.co)
        if not vertices:
            return self.number_of(parent.evaluated_get(self.graph).data)
        self.meshes.append({"vertices": vertices, "triangles": triangles})
        return len(self.meshes) - 1

    def body_of(self, thing: bpy.types.Object) -> Json:
        body = thing.rigid_body
        shape = SHAPE_KINDS.get(body.collision_shape)
        if body.collision_shape == "CONE":
            shape = HULL
            self.warnings.add((thing.name, "a cone is baked as the convex hull of its mesh"))
        elif is_compound(thing):
            self.warnings.add((thing.name, "a compound is baked as one mesh of all its children"))
        return {
            "motion": motion_of(thing),
            "shape": shape,
            "mass": body.mass,
            "friction": body.friction,
            "bounce": body.restitution,
            "linear_damping": body.linear_damping,
            "angular_damping": body.angular_damping,
        }

    def warn_of_the_unbaked(self, thing: bpy.types.Object) -> None:
        body, is_shown = thing.rigid_body, thing.visible_get()
        is_solid = thing.type in SURFACE_TYPES or thing.is_instancer
        is_marker = mark_of(thing) or thing.name.lower().startswith(("spawn", "water"))
        is_animated = thing.animation_data and thing.animation_data.action
        parts = (thing, thing.data, thing.instance_collection)
        # An older Blender does not say.
        lacks_its_source = any(getattr(part, "is_missing", False) for part in parts)
        troubles = {
            "it is hidden, and left out: show it, or give it the property firkin = ignore": (
                not is_shown and (is_solid or is_marker)
            ),
            "what it links to in another file is missing": lacks_its_source,
            "joints are not simulated yet: it is left out": thing.rigid_body_constraint,
            "force fields are not simulated: it is left out": (
                thing.field and thing.field.type != "NONE"
            ),
            "its animation is not baked: it starts as it is posed": (
                is_animated and (is_solid or thing.children)
            ),
            "cloth, soft bodies and fluids are not simulated: it is baked as it stands": any(
                modifier.type in SIMULATED_MODIFIERS for modifier in thing.modifiers
            ),
            "collision collections are not baked: it meets everything": (
                body and list(body.collision_collections) != [True] + [False] * 19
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
