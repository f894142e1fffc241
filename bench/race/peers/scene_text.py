"""Reads the text that export.lua prints, and writes PFM. Shared by the Python peers.

Their common command line: SCENE.txt OUT.pfm WIDTH BUDGET SEED [MODE]. BUDGET is samples, or seconds as in `4s`.
"""
import json
import sys
from types import SimpleNamespace

import numpy


def read_scene():
    source, target, width, budget, seed, *mode = sys.argv[1:]
    scene = SimpleNamespace(target=target, width=int(width), seed=int(seed), mode="".join(mode),
                            materials=[], spheres=[], suns=[], triangles={}, model=[], panorama=[],
                            seconds=float(budget[:-1]) if budget.endswith("s") else 0,
                            samples=0 if budget.endswith("s") else int(budget))
    for line in open(source):
        kind, *words = line.split()
        if kind == "material":
            scene.materials.append((words[0], [float(word) for word in words[1:4]], float(words[4])))
            continue
        if kind in ("model", "panorama"):
            getattr(scene, kind).append(" ".join(words))
            continue
        n = [float(word) for word in words]
        if kind == "image":
            scene.height, scene.depth = int(scene.width * n[1] / n[0] + 0.5), int(n[3])
        elif kind == "camera":
            scene.eye, scene.at, scene.up, (scene.vfov, scene.defocus, scene.focus) = n[0:3], n[3:6], n[6:9], n[9:]
        elif kind == "sky":
            scene.bottom, scene.top = n[:3], n[3:]
        elif kind == "sun":
            scene.suns.append((n[:3], n[3:6], n[6]))
        elif kind == "sphere":
            scene.spheres.append((int(n[0]), n[1:4], n[4]))
        elif kind == "triangle":
            scene.triangles.setdefault(int(n[0]), []).append(n[1:])
        elif kind == "quad":
            a, u, v = numpy.reshape(n[1:], (3, 3))
            halves = [[*a, *(a + u), *(a + u + v)], [*a, *(a + u + v), *(a + v)]]
            scene.triangles.setdefault(int(n[0]), []).extend(halves)
        else:
            sys.exit(f"this peer has no {kind}")
    scene.triangles = {material: welded(corners) for material, corners in scene.triangles.items()}
    return scene


def welded(corners):
    points, faces = numpy.unique(numpy.array(corners, "f4").reshape(-1, 3), axis=0, return_inverse=True)
    return points, faces.reshape(-1, 3).astype("u4")


def unit_sphere(segments):
    """Returns points and outward faces."""
    rings = segments // 2
    downs, arounds = numpy.linspace(0, numpy.pi, rings + 1), numpy.arange(segments) * 2 * numpy.pi / segments
    down, around = numpy.meshgrid(downs, arounds, indexing="ij")
    grid = numpy.stack([numpy.sin(down) * numpy.cos(around), numpy.cos(down), numpy.sin(down) * numpy.sin(around)], -1)
    grid = grid.round(9) + 0.0
    beside = numpy.roll(grid, -1, 1)
    upper = numpy.stack([grid[1:-1], beside[1:-1], beside[2:]], 2)
    lower = numpy.stack([grid[:-2], beside[1:-1], grid[1:-1]], 2)
    return welded(numpy.concatenate([upper, lower]))


def finish(scene, rows_from_bottom, **report):
    with open(scene.target, "wb") as out:
        out.write(f"PF\n{scene.width} {scene.height}\n-1.0\n".encode())
        out.write(numpy.asarray(rows_from_bottom, "<f4").tobytes())
    print(json.dumps(report), flush=True)
