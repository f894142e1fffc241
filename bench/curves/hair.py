"""Has Cycles trace the fur of scenes.lua as hair, and prints the seconds for the samples alone.

python hair.py RIBBONS|THICK|THICK_LINEAR SAMPLES
"""
import math
import os
import sys
import time

import bpy
import numpy

shape, samples = sys.argv[1], int(sys.argv[2])
scene = bpy.context.scene
for thing in list(bpy.data.objects):
    bpy.data.objects.remove(thing)

grey = bpy.data.materials.new("grey")
diffuse = grey.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
diffuse.inputs["Color"].default_value = (0.5, 0.5, 0.5, 1)
grey.node_tree.links.new(diffuse.outputs[0], grey.node_tree.nodes["Material Output"].inputs["Surface"])

balls = numpy.fromfile("fur.floats", "<f4").reshape(-1, 4)
fur = bpy.data.hair_curves.new("fur")
fur.add_curves([8] * (len(balls) // 8))
fur.attributes["position"].data.foreach_set("vector", balls[:, :3].ravel())
fur.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", balls[:, 3].copy())
fur.materials.append(grey)
scene.collection.objects.link(bpy.data.objects.new("fur", fur))
bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64)
bpy.context.object.data.materials.append(grey)

bpy.ops.object.camera_add(location=(0, 0, 6), rotation=(0, 0, 0))
scene.camera = bpy.context.object
scene.camera.data.angle = math.radians(30)
scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
scene.world.cycles.sampling_method = "NONE"

scene.render.engine = "CYCLES"
scene.render.resolution_x = scene.render.resolution_y = 400
scene.cycles_curves.shape = shape
scene.cycles.pixel_filter_type = "BOX"
scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
scene.cycles.max_bounces = scene.cycles.diffuse_bounces = 6
scene.render.image_settings.file_format = "OPEN_EXR"
scene.render.filepath = os.path.abspath("cycles.exr")


def seconds_for(count):
    scene.cycles.samples = count
    start = time.perf_counter()
    bpy.ops.render.render(write_still=True)
    return time.perf_counter() - start


overhead = min(seconds_for(1), seconds_for(1))  # mostly the BVH
print("traced in", (seconds_for(samples) - overhead) * samples / (samples - 1))
