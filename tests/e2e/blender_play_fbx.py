"""Run inside Blender: plays FBX files and reports what it sees, with Y up.

blender -b -P blender_play_fbx.py -- JOBS.json OUT.json, where a job is {"file", "times"}.
"""

import json
import sys
from pathlib import Path

import bpy


def y_up(point):
    return [point.x, point.z, -point.y]


def moment(scene, time):
    frame = 1 + time * scene.render.fps
    scene.frame_set(int(frame // 1), subframe=frame % 1)
    graph = bpy.context.evaluated_depsgraph_get()
    joints, points = {}, []
    for item in scene.objects:
        if item.type == "ARMATURE":
            joints |= {bone.name: y_up(item.matrix_world @ bone.head) for bone in item.pose.bones}
        elif item.type == "MESH":
            points += [y_up(item.matrix_world @ vertex.co) for vertex in item.evaluated_get(graph).data.vertices]
    return {"joints": joints, "points": points}


def play(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=job["file"])
    return {
        "moments": [moment(bpy.context.scene, time) for time in job["times"]],
        "actions": [action.name for action in bpy.data.actions],
        "materials": [material.name for material in bpy.data.materials],
        "images": [list(image.size) for image in bpy.data.images],
        "shapes": [block.name for keys in bpy.data.shape_keys for block in keys.key_blocks[1:]],
    }


jobs, result = map(Path, sys.argv[sys.argv.index("--") + 1 :])
result.write_text(json.dumps([play(job) for job in json.loads(jobs.read_text())]))
