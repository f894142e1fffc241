"""Builds a textured scene in Blender, exports it as scene.glb and scene.obj, and renders cycles.exr.

blender -b --factory-startup -P scene.py -- WIDTH HEIGHT SAMPLES
compare.lua has the same camera and light, with y up where Blender has z.
"""
import math
import os
import sys

import bpy
import numpy
from mathutils import Vector

# The glTF exporter of Blender 3.4 uses a name that numpy has dropped.
numpy.bool = bool

SIDE = 384
scene = bpy.context.scene


def image(name, pixel, is_color=True):
    made = bpy.data.images.new(name, SIDE, SIDE, alpha=True)
    made.colorspace_settings.name = "sRGB" if is_color else "Non-Color"
    places = (((x + 0.5) / SIDE, (y + 0.5) / SIDE) for y in range(SIDE) for x in range(SIDE))
    made.pixels = [channel for u, v in places for channel in (*pixel(u, v), 1)[:4]]
    made.filepath_raw, made.file_format = os.path.abspath(name + ".png"), "PNG"
    made.save()
    return made


def material(name, inputs):
    """Each input of the principled shader is a value or an image."""
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    nodes, link = made.node_tree.nodes, made.node_tree.links.new
    shader = nodes["Principled BSDF"]
    shader.inputs["IOR"].default_value = 1.5
    for key, value in inputs.items():
        if not isinstance(value, bpy.types.Image):
            shader.inputs[key].default_value = value
            continue
        texture = nodes.new("ShaderNodeTexImage")
        texture.image = value
        output = texture.outputs["Alpha" if key == "Alpha" else "Color"]
        if key == "Normal":
            normal_map = nodes.new("ShaderNodeNormalMap")
            link(output, normal_map.inputs["Color"])
            output = normal_map.outputs["Normal"]
        link(output, shader.inputs[key])
    made.blend_method = "BLEND" if "Alpha" in inputs else "OPAQUE"
    return made


def add(primitive, look, smooth=False, **arguments):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**arguments)
    bpy.context.object.data.materials.append(look)
    if smooth:
        bpy.ops.object.shade_smooth()
    return bpy.context.object


def studs(u, v):
    x, y = 12 * u % 1 * 2 - 1, 12 * v % 1 * 2 - 1
    tilt = Vector((x, y, 1) if x * x + y * y < 0.6 else (0, 0, 1)).normalized()
    return [0.5 + 0.5 * axis for axis in tilt]


def paint_vertices(shape):
    colors = shape.data.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
    for vertex, color in zip(shape.data.vertices, colors.data):
        color.color = [min(max(0.45 + 0.6 * axis, 0.02), 0.9) for axis in vertex.co] + [1]
    shape.data.color_attributes.active_color = colors
    shape.data.color_attributes.render_color_index = 0
    tree = shape.data.materials[0].node_tree
    node = tree.nodes.new("ShaderNodeVertexColor")
    node.layer_name = "Color"
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])


def build():
    tiles = image("tiles", lambda u, v: (0.75, 0.7, 0.6) if int(12 * u) + int(12 * v) & 1 else (0.3 + 0.4 * u,
                                                                                                0.4, 0.5))
    add("plane", material("floor", {"Base Color": tiles, "Roughness": 0.7}), size=12)

    metallic = image("metallic", lambda u, v: [int(8 * v) & 1] * 3, False)
    roughness = image("roughness", lambda u, v: [0.15 + 0.4 * (int(8 * u) & 1)] * 3, False)
    brass = material("brass", {"Base Color": (0.9, 0.6, 0.2, 1), "Metallic": metallic, "Roughness": roughness})
    add("uv_sphere", brass, True, radius=0.8, location=(-2.2, 0, 0.8))

    relief = {"Base Color": (0.6, 0.08, 0.05, 1), "Roughness": 0.35, "Normal": image("studs", studs, False)}
    add("cube", material("studded", relief), size=1.4, location=(-0.1, 0.6, 0.7), rotation=(0, 0, 0.6))

    painted = material("painted", {"Base Color": (1, 1, 1, 1)})
    paint_vertices(add("monkey", painted, True, size=1.5, location=(2.1, 0.2, 0.75), rotation=(0, 0, -0.4)))

    bands = image("bands", lambda u, v: (0.2, 0.8, 1) if int(12 * u) % 3 == 0 else (0, 0, 0))
    glowing = material("glowing", {"Base Color": (0.05, 0.05, 0.05, 1), "Emission": bands, "Emission Strength": 1})
    add("torus", glowing, True, major_radius=0.5, minor_radius=0.16, location=(-1.1, -1.7, 0.16))

    lace = image("lace", lambda u, v: (0.2, 0.6, 0.25, math.hypot(4 * u % 1 - 0.5, 4 * v % 1 - 0.5) > 0.36))
    screen = material("screen", {"Base Color": lace, "Alpha": lace})
    add("plane", screen, size=2.4, location=(1, 2.4, 1.2), rotation=(math.pi / 2, 0, 0))

    blue = material("blue", {"Base Color": (0.1, 0.2, 0.7, 1), "Roughness": 0.25})
    cone = add("cone", blue, vertices=5, radius1=0.25, depth=0.6, location=(0.3, -1.7, 0.3))
    for i, scale in enumerate([(1, 1, 1), (-1.4, 0.8, 1), (0.7, 0.7, 1)]):
        copy = bpy.data.objects.new("copy", cone.data)
        copy.parent, copy.location, copy.scale = cone, (0.65 * (i + 1), 0, 0), scale
        scene.collection.objects.link(copy)


def aim(thing, direction):
    thing.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()


def render(width, height, samples):
    bpy.ops.object.camera_add(location=(0, -8, 4))
    scene.camera = bpy.context.object
    scene.camera.data.angle = math.radians(44)
    aim(scene.camera, scene.camera.location - Vector((0, 0, 0.6)))
    bpy.ops.object.light_add(type="SUN")
    bpy.context.object.data.energy, bpy.context.object.data.angle = 2.5, math.radians(5)
    aim(bpy.context.object, Vector((-2, -1.5, 3)))
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.35, 0.4, 1)

    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.cycles.samples, scene.cycles.pixel_filter_type = samples, "BOX"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.sample_clamp_indirect = scene.cycles.blur_glossy = 0
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = os.path.abspath("cycles.exr")
    bpy.ops.render.render(write_still=True)


for thing in list(bpy.data.objects):
    bpy.data.objects.remove(thing)
build()
bpy.ops.export_scene.gltf(filepath=os.path.abspath("scene.glb"))
bpy.ops.wm.obj_export(filepath=os.path.abspath("scene.obj"), export_colors=True)
render(*map(int, sys.argv[-3:]))
