#pragma once

#include "gambol/puppet/detail/kernel/model.h"
#include "gambol/puppet/detail/kernel/small_system.h"

namespace gambol::puppet::kernel {

/// How firmly a handle is kept at its target. Where bones can't reach, looser ones give way first.
enum class Grip : std::uint8_t { Free, Trailing, Held, Pinned };

struct Target {
  Grip grip = Grip::Free;
  Point at;
};

/// The as-rigid-as-possible pose for some targets, improved a few iterations at a time.
class Solver {
 public:
  /// At rest. `model` must outlive this.
  explicit Solver(const Model& model);

  /// Starts again from the rest pose, turned by `rotation` and then moved by `shift`.
  void restart(Point rotation, Point shift);
  void solve(std::span<const Target> targets, int iterations);

  /// The clusters' rotations, then the handles' positions.
  [[nodiscard]] const Point* pose() const { return pose_.data(); }
  [[nodiscard]] Point handle(int index) const { return pose_[model_->clusters + index]; }

 private:
  Point* positions() { return pose_.data() + model_->clusters; }
  void take(std::span<const Target> targets);
  void factor();
  void iterate(int iterations);
  void place_free_handles();
  bool restore_lengths();
  bool project(Grip firmest_that_moves);
  void buckle();

  const Model* model_;
  int handles_;
  int bones_;
  std::vector<Point> pose_;
  std::vector<Grip> grips_;
  int gripped_ = 0;
  std::vector<Point> strains_;  ///< Per bone: the multiplier of its length, over its stiffness.
  SmallSystem coupling_;        ///< The handles' stiffness with the bones', whole and never factored.
  SmallSystem free_system_;
  SmallSystem bone_system_;
  std::vector<Point> products_;
  std::vector<Planar<double>> loads_;
  std::vector<Point> directions_;
  std::vector<double> errors_;
};

}  // namespace gambol::puppet::kernel
