"""Saves the deformed vertices of a glTF file's mesh at some frames, 30 to the second: IN OUT.npy FRAME..."""

import sys

import bpy
import numpy

numpy.bool = bool  # Debian's add-on predates its numpy.
source, target, *frames = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=source)
poses = []
for frame in frames:
    bpy.context.scene.frame_set(int(frame))
    mesh = bpy.data.objects["drawing"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [mesh.matrix_world @ vertex.co for vertex in mesh.data.vertices]
    poses.append([(point.x, point.z, -point.y) for point in points])
numpy.save(target, poses)
