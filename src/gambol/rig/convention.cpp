#include "gambol/rig/convention.h"

#include "gambol/rig/detail/mapped_curve.h"

namespace gambol {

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
      Track& track = clip.tracks[index];
      track.translation = detail::mapped_curve(track.translation, move, move);
      if (takes_turn) track.rotation = detail::mapped_curve(track.rotation, rotate, rotate);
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
