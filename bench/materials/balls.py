"""Renders each ball of job.json, which compare.lua writes, as 1.exr and so on. Here too, y is up."""
import json
import math
import os

import bpy
from mathutils import Vector

with open("job.json") as file:
    job = json.load(file)
scene = bpy.context.scene


def widths_as_cycles_has_them(ball):
    """The roughness and anisotropy that give glTF's two widths."""
    across = ball.get("roughness", 0.5) ** 2
    along = across + (1 - across) * ball.get("anisotropy", 0) ** 2
    return (along * across) ** 0.25, (1 - across / along) / 0.9 if along else 0


def inputs_of(ball):
    roughness, anisotropy = widths_as_cycles_has_them(ball)
    return {
        "Base Color": (*ball["color"], 1),
        "Metallic": ball.get("metallic", 0),
        "Roughness": roughness,
        "Anisotropic": anisotropy,
        "Anisotropic Rotation": ball.get("anisotropy_angle", 0) / 360,
        "IOR": ball.get("ior", 1.5),
        "Transmission Weight": ball.get("transmission", 0),
        "Specular IOR Level": ball.get("specular", 1) / 2,
        "Specular Tint": (*ball.get("specular_color", (1, 1, 1)), 1),
        "Sheen Weight": "sheen" in ball,
        "Sheen Tint": (*ball.get("sheen", (0, 0, 0)), 1),
        "Sheen Roughness": ball.get("sheen_roughness", 0.3),
        "Subsurface Weight": "subsurface" in ball,
        "Subsurface Radius": ball.get("subsurface", (1, 1, 1)),
        "Subsurface Scale": 1,
        "Transmission Dispersion Scale": ball.get("dispersion", 0),
        "Transmission Dispersion Abbe Number": 20,
        "Coat Weight": ball.get("coat", 0),
        "Coat Roughness": 0.03,
        "Thin Film Thickness": ball.get("iridescence_thickness", 400) * ball.get("iridescence", 0),
        "Thin Film IOR": ball.get("iridescence_ior", 1.3),
    }


def add_studs(tree, socket):
    texture, normal_map = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeNormalMap")
    texture.image = bpy.data.images.load(os.path.abspath("studs.exr"))
    texture.image.colorspace_settings.name = "Non-Color"
    tree.links.new(texture.outputs["Color"], normal_map.inputs["Color"])
    tree.links.new(normal_map.outputs["Normal"], socket)


def add_translucency(tree, shader, ball):
    far, mix = tree.nodes.new("ShaderNodeBsdfTranslucent"), tree.nodes.new("ShaderNodeMixShader")
    far.inputs["Color"].default_value = (*ball["color"], 1)
    mix.inputs[0].default_value = ball["translucency"]
    tree.links.new(shader.outputs[0], mix.inputs[1])
    tree.links.new(far.outputs[0], mix.inputs[2])
    tree.links.new(mix.outputs[0], tree.nodes["Material Output"].inputs["Surface"])


def material_of(ball):
    made = bpy.data.materials.new(ball["name"])
    shader = made.node_tree.nodes["Principled BSDF"]
    for key, value in inputs_of(ball).items():
        shader.inputs[key].default_value = value
    if "studs" in ball:
        add_studs(made.node_tree, shader.inputs[ball["studs"].replace("_", " ").title()])
    if "translucency" in ball:
        add_translucency(made.node_tree, shader, ball)
    return made


def set_stage(light):
    bpy.ops.object.camera_add(location=(0, 0, 5))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2.1
    for direction in light["suns"]:
        bpy.ops.object.light_add(type="SUN", rotation=Vector(direction).to_track_quat("Z", "Y").to_euler())
        bpy.context.object.data.energy = light["color"]
        bpy.context.object.data.angle = math.radians(light["angle"])
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[light["sky"]] * 3, 1)

    scene.render.engine, scene.render.image_settings.file_format = "CYCLES", "OPEN_EXR"
    scene.render.resolution_x = scene.render.resolution_y = job["side"]
    cycles = scene.cycles
    cycles.samples, cycles.pixel_filter_type = job["samples"], "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = 100


for thing in list(bpy.data.objects):
    bpy.data.objects.remove(thing)
set_stage(job["light"])
bpy.ops.mesh.primitive_uv_sphere_add(segments=256, ring_count=128, rotation=(-math.pi / 2, 0, 0))
bpy.ops.object.shade_smooth()
for number, fields in enumerate(job["balls"], 1):
    bpy.context.object.active_material = material_of(fields)
    scene.render.filepath = os.path.abspath(f"{number}.exr")
    bpy.ops.render.render(write_still=True)
