"""Edits a character as two animators would, and exports each revision: blender -P THIS -- CesiumMan.glb FOLDER"""

import math
import sys

import bpy
import numpy

numpy.bool = bool  # Debian's Blender 3.4 add-ons predate its numpy.
source, folder = sys.argv[sys.argv.index("--") + 1 :]


def turn(bone, start, stop, size):
    for curve in bpy.data.actions[0].fcurves:
        if f'"{bone}"' in curve.data_path and "quaternion" in curve.data_path and curve.array_index == 1:
            for key in curve.keyframe_points:
                if start < key.co[0] < stop:
                    key.co[1] += size * math.sin(math.pi * (key.co[0] - start) / (stop - start)) ** 2


for name, frame in {"base": 1, "ours": 10, "theirs": 30, "both": 10}.items():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=source)
    armature = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    if name in ("theirs", "both"):
        turn("Node_16", 25, 45, -0.3)
        turn("Node_3", 5, 30, 0.2)
        bpy.data.materials[0].node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.3
    if name in ("ours", "both"):
        turn("Node_16", 2, 20, 0.3)
        armature.data.bones["Node_3"].name = "Thigh"
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        parent, bone = armature.data.edit_bones["Node_11"], armature.data.edit_bones.new("Antenna")
        bone.head, bone.tail, bone.parent = parent.tail, parent.tail + parent.vector, parent
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.scene.frame_end = 48
    bpy.context.scene.frame_set(frame)
    bpy.ops.export_scene.gltf(filepath=f"{folder}/{name}.glb")
    bpy.ops.export_scene.fbx(
        filepath=f"{folder}/{name}.fbx", bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
    )
