#include "gambol/draw/detail/bone.h"

#include "gambol/rig/body.h"

namespace gambol::detail {
namespace {

constexpr std::uint32_t kSides = 10;
constexpr std::uint32_t kRings = 8;  // Half for each end.

/// A unit sphere round Y, which is pulled apart at its equator.
Mesh make_sphere() {
  Mesh mesh;
  for (std::uint32_t ring = 0; ring < kRings; ++ring)
    for (std::uint32_t side = 0; side < kSides; ++side) {
      const float latitude = kPi * (static_cast<float>(ring) / (kRings - 1) - 0.5f);
      const float radius = ring == 0 || ring == kRings - 1 ? 0 : std::cos(latitude);
      mesh.positions.push_back(from_ground(radius * direction_of(2 * kPi * side / kSides), std::sin(latitude)));
      if (ring == 0) continue;
      const std::uint32_t row = ring * kSides, next = (side + 1) % kSides;
      mesh.add_face(std::array{row - kSides + side, row - kSides + next, row + next});
      mesh.add_face(std::array{row - kSides + side, row + next, row + side});
    }
  mesh.normals.values = mesh.positions;
  return mesh;
}

}  // namespace

Surface bone_surface(const Vec3& from, const Vec3& to, float radius, int side) {
  static const Mesh sphere = make_sphere();
  static const Model model(sphere);
  const Quat turn = rotation_between(Vec3::UnitY(), to - from);
  const float far_radius = (to - from).norm() < radius ? radius : 0.6f * radius;
  std::vector<Vec3> positions;
  positions.reserve(sphere.positions.size());
  for (const Vec3& point : sphere.positions)
    positions.emplace_back(point.y() < 0 ? Vec3(from + radius * (turn * point))
                                         : Vec3(to + far_radius * (turn * point)));
  Surface surface(model, std::move(positions));
  surface.colour = side == kLeft    ? Vec3(0.05f, 0.28f, 0.85f)
                   : side == kRight ? Vec3(0.9f, 0.16f, 0.05f)
                                    : Vec3(0.24f, 0.25f, 0.28f);
  return surface;
}

}  // namespace gambol::detail
