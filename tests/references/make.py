#!/usr/bin/env python3
"""Renders the scenes of scenes.lua with Mitsuba 3, into the PFM files beside this script.

    pip install mitsuba==3.9.1 numpy && tests/references/make.py [NAME...]

Mitsuba does not work out which solid a ray is in. So each boundary between two media is a shape of its own here,
which names the medium on either side, and glass has no face where it stands on the floor.
Each channel is rendered alone, because Mitsuba's noise has a long tail in coloured media.
"""
import math
import pathlib
import sys

import mitsuba as mi
import numpy as np

mi.set_variant("scalar_rgb")
Transform = mi.ScalarTransform4f
SIZE, SAMPLES = 16, 2048


def matte(*channels):
    return {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": {"type": "rgb", "value": channels}}}


class Clear:
    """A medium that only absorbs. `absorb` is the share of light that a unit of distance leaves."""

    def __init__(self, ior, absorb=None):
        self.ior = ior
        self.medium = absorb and mi.load_dict(
            {"type": "homogeneous", "albedo": 0.0, "sigma_t": 1.0, "scale": -math.log(absorb)})


AIR = Clear(1.0)


def boundary(inside, outside):
    fields = {"bsdf": mi.load_dict({"type": "dielectric", "int_ior": inside.ior, "ext_ior": outside.ior}),
              "interior": inside.medium, "exterior": outside.medium}
    return {name: value for name, value in fields.items() if value}


def ball(center, radius, **fields):
    return {"type": "sphere", "center": center, "radius": radius, **fields}


def level(center, reach, **fields):
    """A square that faces up."""
    place = Transform().translate(center).rotate([1, 0, 0], -90).scale(reach)
    return {"type": "rectangle", "to_world": place, **fields}


def lathe(profile, sides, inside, outside):
    """As in tests/scripts/support/figures.lua: where the profile rises, the inside is toward the axis."""
    turns = [2 * math.pi * i / sides for i in range(sides)]
    vertices = [(radius * math.sin(turn), y, radius * math.cos(turn)) for radius, y in profile for turn in turns]
    faces = []
    for ring in range(1, len(profile)):
        for i in range(sides):
            here, beside = ring * sides + i, ring * sides + (i + 1) % sides
            if profile[ring - 1][0] > 0:
                faces.append((here - sides, beside - sides, beside))
            if profile[ring][0] > 0:
                faces.append((here - sides, beside, here))
    properties = mi.Properties()
    for name, value in boundary(inside, outside).items():
        properties[name] = value
    mesh = mi.Mesh("lathe", len(vertices), len(faces), props=properties)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = np.array(vertices, np.float32).ravel()
    buffers["faces"] = np.array(faces, np.uint32).ravel()
    buffers.update()
    return mesh


def floor():
    return [level([-500, 0, 0], 500, bsdf=matte(0.8, 0.3, 0.2)), level([500, 0, 0], 500, bsdf=matte(0.7, 0.7, 0.7))]


def sky():
    heights = (np.cos(np.linspace(0, math.pi, 256))[:, None, None] + 1) / 2
    rows = (1 - heights) * np.array([0.2, 0.2, 0.2]) + heights * np.array([1.0, 1.2, 1.5])
    return {"type": "envmap", "bitmap": mi.Bitmap(np.repeat(rows, 8, axis=1).astype(np.float32))}


def picture(shapes, lookfrom, lookat, vfov, around=AIR):
    sensor = {
        "type": "perspective", "fov": vfov, "to_world": Transform().look_at(lookfrom, lookat, [0, 1, 0]),
        "near_clip": 1e-4, "film": {"type": "hdrfilm", "width": SIZE, "height": SIZE, "rfilter": {"type": "box"}},
    }
    if around.medium:
        sensor["medium"] = around.medium
    integrator = {"type": "volpath", "rr_depth": 100000}  # Its roulette would make white fog very noisy.
    scene = {"type": "scene", "integrator": integrator, "sensor": sensor, "sky": sky()}
    scene.update({f"shape{i}": shape for i, shape in enumerate(shapes)})
    # Radiance grows by the square of the index as light enters a medium. rtlua shows it without that factor.
    return np.array(mi.render(mi.load_dict(scene), spp=SAMPLES)) / around.ior ** 2


def tumbler(channel):
    glass, drink = Clear(1.5, (0.8, 0.95, 0.85)[channel]), Clear(1.33, (0.9, 0.5, 0.2)[channel])
    ice = Clear(1.31)
    return picture(floor() + [
        lathe([(1, 0), (1, 2), (0.85, 2), (0.85, 1.4)], 8, glass, AIR),
        lathe([(0.85, 1.4), (0.85, 0.3), (0, 0.3)], 8, glass, drink),
        lathe([(0.85, 1.4), (0.5, 1.4)], 8, drink, AIR),
        lathe([(0, 0.8), (0.5, 0.8), (0.5, 1.4)], 8, ice, drink),
        lathe([(0.5, 1.4), (0.5, 1.6), (0, 1.6)], 8, ice, AIR),
        ball([0.2, 0.55, 0.4], 0.2, **boundary(AIR, drink)),
    ], [1, 4, 6], [0, 1, 0], 20)


def blocks(channel):
    lower, upper = Clear(1.5), Clear(1.9, (0.5, 0.8, 0.9)[channel])
    return picture(floor() + [
        lathe([(1.2, 0), (1.2, 0.8), (0.9, 0.8)], 4, lower, AIR),
        lathe([(0.9, 0.8), (0, 0.8)], 4, lower, upper),
        lathe([(0.9, 0.8), (0.9, 1.6), (0, 1.6)], 4, upper, AIR),
        ball([0, 1.2, 0], 0.3, **boundary(AIR, upper)),
    ], [2, 4, 6], [0, 0.7, 0], 18)


def under_water(channel):
    water = Clear(1.33, (0.75, 0.9, 0.95)[channel])
    return picture(floor() + [
        level([0, 2, 0], 500, **boundary(water, AIR)),
        ball([-0.7, 0.6, 0], 0.5, **boundary(Clear(1.5), water)),
        ball([0.6, 1.3, 0.5], 0.4, **boundary(AIR, water)),
    ], [0, 0.8, 2], [0, 1.5, 0], 90, water)


def fog(channel):
    albedo = (1.0, 0.995, 0.95)[channel]
    medium = {"type": "homogeneous", "sigma_t": 25.0, "albedo": albedo, "phase": {"type": "hg", "g": 0.5}}
    return picture(floor() + [ball([0, 1.1, 0], 1, bsdf={"type": "null"}, interior=medium)], [1, 3, 6], [0, 1, 0], 20)


if __name__ == "__main__":
    for make in tumbler, blocks, under_water, fog:
        if make.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            pixels = np.stack([make(channel)[..., channel] for channel in range(3)], axis=-1)
            mi.Bitmap(pixels).write(str(pathlib.Path(__file__).with_name(make.__name__ + ".pfm")))
