"""Mitsuba 3's vectorised CPU back end on the same scene, with its nearest materials. It is given no models or suns."""
import math
import sys
import time
from pathlib import Path

import mitsuba
import numpy

from scene_text import finish, read_scene

mitsuba.set_variant("llvm_ad_rgb")
job = read_scene()
if job.suns or job.model or job.panorama or job.seconds:
    sys.exit("this peer has no suns, models, panoramas or limit of time")


def sensor():
    fields = {
        "type": "thinlens" if job.defocus else "perspective", "fov": job.vfov, "fov_axis": "y",
        "to_world": mitsuba.ScalarTransform4f().look_at(job.eye, job.at, job.up),
        "sampler": {"type": "multijitter", "sample_count": job.samples},
        "film": {"type": "hdrfilm", "width": job.width, "height": job.height, "rfilter": {"type": "box"}},
    }
    lens = {"focus_distance": job.focus, "aperture_radius": job.focus * math.tan(math.radians(job.defocus / 2))}
    return fields | lens if job.defocus else fields


def sky():
    up = (1 + numpy.cos(numpy.linspace(0, math.pi, 64)))[:, None, None] / 2
    rows = (1 - up) * job.bottom + up * job.top
    return {"type": "envmap", "bitmap": mitsuba.Bitmap(numpy.repeat(rows, 128, 1).astype("f4"))}


def surface(index):
    kind, color, amount = job.materials[index]
    rgb = {"type": "rgb", "value": color}
    if kind == "light":
        return {"emitter": {"type": "area", "radiance": rgb}}
    if kind in ("dielectric", "glass"):
        return {"bsdf": {"type": "dielectric", "int_ior": amount, "ext_ior": 1.0}}
    if kind == "lambertian":
        bsdf = {"type": "diffuse", "reflectance": rgb}
    elif amount > 0.03:
        bsdf = {"type": "roughconductor", "distribution": "ggx", "alpha": amount**2, "specular_reflectance": rgb}
    else:
        bsdf = {"type": "conductor", "specular_reflectance": rgb}
    return {"bsdf": {"type": "twosided", "front": bsdf}}


def mesh(path, points, faces):
    records = numpy.zeros(len(faces), [("count", "u1"), ("corners", "<u4", 3)])
    records["count"], records["corners"] = 3, faces
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n")
    Path(path).write_bytes(header.encode() + points.tobytes() + records.tobytes())
    return {"type": "ply", "filename": path, "face_normals": True}


parts = {"type": "scene", "integrator": {"type": "path", "max_depth": job.depth}, "sensor": sensor()}
if any(job.top):
    parts["sky"] = sky()
for i, (material, center, radius) in enumerate(job.spheres):
    parts[f"sphere{i}"] = {"type": "sphere", "center": center, "radius": radius} | surface(material)
for material, (points, faces) in job.triangles.items():
    parts[f"mesh{material}"] = mesh(f"{job.target}.{material}.ply", points, faces) | surface(material)

start = time.perf_counter()
scene = mitsuba.load_dict(parts)
numpy.array(mitsuba.render(scene, seed=99))  # compiles the kernel for the render that counts
built = time.perf_counter()
pixels = numpy.array(mitsuba.render(scene, seed=job.seed))
trace = time.perf_counter() - built
finish(job, pixels[::-1], name=f"Mitsuba {mitsuba.__version__}", build_s=built - start, trace_s=trace)
