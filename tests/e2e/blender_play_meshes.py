"""Run inside Blender: plays GLB and FBX files, and caches on a mesh, and saves where the vertices are.

blender -b -P blender_play_meshes.py -- JOBS.json OUT.npz, where a job is {"file", "frames"} or {"file", "frames",
"vertices"} for a cache. Frames count from 0, at 30 a second. Characters come out with Y up.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Debian's glTF add-on predates its numpy.


def open_cache(job, kind):
    mesh = bpy.data.meshes.new("points")
    mesh.from_pydata([(0, 0, 0)] * job["vertices"], [], [])
    holder = bpy.data.objects.new("points", mesh)
    bpy.context.scene.collection.objects.link(holder)
    cache = holder.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format, cache.filepath = kind, job["file"]


def play(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, kind = bpy.context.scene, job["file"][-3:].upper()
    scene.render.fps = 30
    if kind == "GLB":
        bpy.ops.import_scene.gltf(filepath=job["file"])
    elif kind == "FBX":
        bpy.ops.import_scene.fbx(filepath=job["file"], anim_offset=0)
    else:
        open_cache(job, kind)
    frames = []
    for frame in job["frames"]:
        whole, part = divmod(frame * scene.render.fps / 30, 1)  # An FBX file brings its own rate.
        scene.frame_set(int(whole), subframe=part)
        meshes = [
            item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in scene.objects if item.type == "MESH"
        ]
        frames.append([(item.matrix_world @ vertex.co)[:] for item in meshes for vertex in item.data.vertices])
    return numpy.array(frames) if "vertices" in job else numpy.array(frames)[..., [0, 2, 1]] * [1, 1, -1]


jobs, result = sys.argv[sys.argv.index("--") + 1 :]
numpy.savez(result, *[play(job) for job in json.loads(Path(jobs).read_text())])
