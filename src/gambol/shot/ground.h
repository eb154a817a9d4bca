#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gambol/edit/footholds.h"
#include "gambol/io/io.h"

namespace gambol {

/// The meshes that agents walk on, ready to be asked for heights. Which way a face winds doesn't matter.
/// Copies share their data, and any number of threads may use one at once.
class Ground {
 public:
  /// Where a vertical line meets a face.
  struct Surface {
    float height = 0;
    Vec3 normal = Vec3::UnitY();  ///< Of unit length, on the face's upper side.
  };

  /// Every mesh of `scene`, as it lies in the world at rest. A scene with no face to stand on is an error.
  explicit Ground(const Character& scene);

  /// Every surface over a place, from the lowest up: undersides too.
  [[nodiscard]] std::vector<Surface> surfaces(const Vec2& place) const;
  /// The heights of those with at least `headroom` metres free above them, from the lowest up.
  [[nodiscard]] std::vector<float> floors(const Vec2& place, float headroom = 1) const;
  /// The floor nearest to `height`, or nothing beyond the mesh.
  [[nodiscard]] std::optional<float> height_near(const Vec2& place, float height) const;
  /// The first surface that something dropped from `point` would meet.
  [[nodiscard]] std::optional<Surface> below(const Vec3& point) const;
  /// Whether a face lies across the straight line between two points.
  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;

  [[nodiscard]] const Eigen::AlignedBox3f& bounds() const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

/// The ground as foot locking and the foot figures ask for it, for a motion that `placement` takes into the world.
/// That may turn it about Y only.
[[nodiscard]] FloorBelow floor_below(const Ground& ground, const Transform& placement = {});

/// Reads a ground from any format that load() knows.
[[nodiscard]] Ground load_ground(const std::filesystem::path& file, const LoadOptions& options = {},
                                 const Monitor& monitor = {});

}  // namespace gambol
