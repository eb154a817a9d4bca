"""Poses USD files with OpenUSD's UsdSkel. Runs in OpenUSD's own Python: requests come on standard input as JSON."""

import json
import sys

from pxr import Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation, Vt

INTO_INSTANCES = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)


def morphed(skeleton, query, time):
    points = Vt.Vec3fArray(UsdGeom.Mesh(query.GetPrim()).GetPointsAttr().Get())
    if query.HasBlendShapes():
        weights = query.GetBlendShapeMapper().Remap(skeleton.GetAnimQuery().ComputeBlendShapeWeights(time))
        shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(query.GetPrim()))
        indices, offsets = shapes.ComputeBlendShapePointIndices(), shapes.ComputeSubShapePointOffsets()
        assert shapes.ComputeDeformedPoints(*shapes.ComputeSubShapeWeights(weights), indices, offsets, points)
    return points


def pose(stage, seconds):
    time = Usd.TimeCode(seconds * stage.GetTimeCodesPerSecond())
    cache, joints, points = UsdSkel.Cache(), {}, []
    for prim in stage.Traverse(INTO_INSTANCES):
        if prim.IsA(UsdGeom.Mesh) and not UsdSkel.Root.Find(prim):
            world = UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(time)
            points += [list(world.Transform(point)) for point in UsdGeom.Mesh(prim).GetPointsAttr().Get()]
        if prim.IsA(UsdSkel.Root):
            cache.Populate(UsdSkel.Root(prim), INTO_INSTANCES)
            for binding in cache.ComputeSkelBindings(UsdSkel.Root(prim), INTO_INSTANCES):
                skeleton = cache.GetSkelQuery(binding.GetSkeleton())
                for query in binding.GetSkinningTargets():
                    moved = morphed(skeleton, query, time)
                    assert query.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(time), moved, time)
                    world = UsdGeom.Xformable(binding.GetSkeleton()).ComputeLocalToWorldTransform(time)
                    points += [list(world.Transform(point)) for point in moved]
        if prim.IsA(UsdSkel.Skeleton):
            # ComputeJointWorldTransforms would place an instance's joints where its prototype is.
            place = UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(time)
            worlds = [
                own * place for own in cache.GetSkelQuery(UsdSkel.Skeleton(prim)).ComputeJointSkelTransforms(time)
            ]
            for name, world in zip(UsdSkel.Skeleton(prim).GetJointNamesAttr().Get(), worlds, strict=True):
                agent = prim.GetParent().GetDisplayName() + ":" if prim.IsInstanceProxy() else ""
                joints[agent + name] = list(world.ExtractTranslation())
    return {"joints": joints, "points": points}


def pictures(stage):
    """By mesh or subset, the file behind the diffuse colour of its material."""
    found = {}
    for prim in stage.Traverse():
        material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]
        if material and prim.HasRelationship("material:binding"):
            colour = material.ComputeSurfaceSource()[0].GetInput("diffuseColor")
            source = colour.GetConnectedSource()
            found[prim.GetName()] = source[0].GetInput("file").Get().resolvedPath if source else list(colour.Get())
    return found


def answer(request):
    stage = Usd.Stage.Open(request["file"])
    if request.get("clip"):
        assert stage.GetDefaultPrim().GetVariantSet("clip").SetVariantSelection(request["clip"])
    validators = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    return {
        "faults": [error.GetErrorAsString() for error in validators.Validate(stage)],
        "roots": [prim.GetDisplayName() for prim in stage.Traverse() if prim.IsA(UsdSkel.Root)],
        "instances": sum(prim.IsInstance() for prim in stage.Traverse()),
        "prototypes": len(stage.GetPrototypes()),
        "unit": UsdGeom.GetStageMetersPerUnit(stage),
        "up": UsdGeom.GetStageUpAxis(stage),
        "pictures": pictures(stage),
        "poses": [pose(stage, seconds) for seconds in request["times"]],
    }


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
