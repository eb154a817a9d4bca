#include "gambol/rig/root.h"

namespace gambol {

void carry_to_root(const Figure& figure, std::span<Transform> pose, const Root& root, float lean, float height) {
  Transform motion = root.transform();
  motion.translation.y() = height;
  if (lean != 0) {
    // The hips stay over the root and sink, so that the feet swing out along the floor.
    const Vec3 hips = world_transform(figure.skeleton, pose, figure.body.hips).translation;
    const Quat bank = rotation_about(Vec3::UnitZ(), -lean);
    motion = motion * Transform{from_ground(on_ground(hips), hips.y() * std::cos(lean)) - bank * hips, bank};
  }
  move_hips(figure, pose, motion);
}

}  // namespace gambol
