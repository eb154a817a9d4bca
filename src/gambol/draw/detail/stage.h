#pragma once

#include <vector>

#include "gambol/draw/detail/render.h"

namespace gambol::detail {

/// All that is drawn, and the subject among it, which the camera keeps in view.
class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  /// Where the subject is at one time.
  struct Moment {
    double time = 0;
    std::vector<Vec3> outline;  ///< Points that enclose it.
    Box bounds;
    std::vector<Vec3> anchors;    ///< The hips of each figure in it, or the like. Of a crowd, only some.
    std::vector<float> footings;  ///< The height of the ground under each.
    Vec2 facing;                  ///< On the ground.
  };
  [[nodiscard]] virtual Moment moment(double time) const = 0;

  enum class Cast { Subject, Everyone };
  /// Adds what moves, as it stands at `time`, in as much detail as `camera` can see.
  virtual void pose(double time, Cast cast, const Camera& camera, std::vector<Surface>& surfaces) const = 0;
  /// `surfaces` and the scenery, in a picture.
  [[nodiscard]] Picture shoot(const std::vector<Surface>& surfaces, const Camera& camera,
                              const Picture* marks = nullptr) const;

  [[nodiscard]] const Studio& studio() const { return studio_; }
  [[nodiscard]] bool has_scenery() const { return !scenery_.empty(); }
  /// How many two-legged figures the subject is.
  [[nodiscard]] virtual std::size_t figures() const = 0;

 protected:
  static constexpr float kStaturePerLeg = 2.05f;

  /// For a subject of this size whose feet get as low as `lowest`.
  void set_studio(float size, float lowest);
  /// A fan of directions, round and up and down.
  [[nodiscard]] static std::vector<Vec3> outward_directions();
  /// Leaves only those of a large outline's points that are furthest out. They frame a crowd nearly as all would.
  static void thin_out(std::vector<Vec3>& outline);

  std::vector<Surface> scenery_;

 private:
  Studio studio_;
};

}  // namespace gambol::detail
