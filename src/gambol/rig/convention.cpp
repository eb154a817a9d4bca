#include "gambol/rig/convention.h"

namespace gambol {
namespace {

/// `map` must be linear, so that it serves for slopes too.
template <class T>
void map_curve(Curve<T>& curve, auto map) {
  if (curve.empty()) return;
  const auto mapped = [&](std::span<const T> values) {
    std::vector<T> result(values.size());
    std::ranges::transform(values, result.begin(), map);
    return result;
  };
  Curve<T> result;
  if (curve.kind() == CurveKind::Procedural)
    result = Curve<T>::procedural([map, inner = curve.function()](double time) { return map(inner(time)); },
                                  curve.start(), curve.end());
  else if (curve.interpolation() == Interpolation::Cubic)
    result = Curve<T>(curve.times(), mapped(curve.values()), mapped(curve.in_slopes()), mapped(curve.out_slopes()));
  else
    result = Curve<T>(curve.times(), mapped(curve.values()), curve.interpolation());
  result.extrapolate(curve.before(), curve.after());
  curve = std::move(result);
}

}  // namespace

Quat to_y_up(UpAxis up) { return up == UpAxis::Y ? Quat::Identity() : rotation_about(Vec3::UnitX(), -kPi / 2); }

void change_basis(Character& character, const Quat& turn, float factor) {
  const bool turns = !turn.vec().isZero(0);
  if (!turns && factor == 1) return;
  std::vector<Joint> joints = character.skeleton.joints();
  for (int index = 0; index < std::ssize(joints); ++index) {
    Joint& joint = joints[index];
    const bool takes_turn = turns && joint.parent < 0;
    const auto move = [=](const Vec3& point) -> Vec3 { return factor * (takes_turn ? turn * point : point); };
    const auto rotate = [=](const Quat& rotation) -> Quat { return turn * rotation; };
    joint.rest.translation = move(joint.rest.translation);
    if (takes_turn) joint.rest.rotation = rotate(joint.rest.rotation);
    if (joint.tip) *joint.tip *= factor;
    for (Clip& clip : character.clips) {
      if (index >= std::ssize(clip.tracks)) continue;
      map_curve(clip.tracks[index].translation, move);
      if (takes_turn) map_curve(clip.tracks[index].rotation, rotate);
    }
  }
  character.skeleton = Skeleton(std::move(joints));
  for (Mesh& mesh : character.meshes) {
    for (Vec3& position : mesh.positions) position *= factor;
    for (MorphTarget& target : mesh.morph_targets)
      for (Vec3& offset : target.offsets) offset *= factor;
  }
  for (Skin& skin : character.skins)
    for (Affine& bind : skin.inverse_binds) bind.translation() *= factor;
}

}  // namespace gambol
