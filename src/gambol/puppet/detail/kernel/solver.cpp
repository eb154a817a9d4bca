// An iteration places the free handles for the clusters' rotations, then turns each cluster to fit. Bones take part as
// an augmented Lagrangian, and what error that leaves in their lengths is projected away at the end.

#include "gambol/puppet/detail/kernel/solver.h"

namespace gambol::puppet::kernel {
namespace {

constexpr float kLengthTolerance = 2e-6f;  // Of the figure's size.
constexpr int kProjectionSteps = 30;
constexpr float kRighting = 0.02f;  // How fast a figure that nothing turns comes upright, per iteration.

Planar<double> widened(Point point) { return {point.x, point.y}; }

}  // namespace

Solver::Solver(const Model& model)
    : model_(&model),
      handles_(static_cast<int>(model.handles.size())),
      bones_(static_cast<int>(model.bones.size())),
      pose_(model.clusters + handles_),
      grips_(handles_, Grip::Free),
      strains_(bones_),
      coupling_(handles_),
      free_system_(handles_),
      bone_system_(bones_),
      products_(std::max(model.forces.rows, model.turns.rows)),
      loads_(handles_),
      directions_(bones_),
      errors_(bones_) {
  // Built from differences, so that rounding leaves moving the whole figure free of cost.
  const auto join = [&](int a, int b, double stiffness) {
    coupling_(a, a) += stiffness;
    coupling_(b, b) += stiffness;
    coupling_(a, b) -= stiffness;
    coupling_(b, a) -= stiffness;
  };
  for (int row = 0; row < handles_; ++row)
    for (int column = 0; column < row; ++column) join(row, column, -model.stiffness[row * handles_ + column]);
  for (const BoneFacts& bone : model.bones) join(bone.from, bone.to, bone.stiffness);
  restart({1, 0}, {});
}

void Solver::restart(Point rotation, Point shift) {
  std::fill_n(pose_.begin(), model_->clusters, rotation);
  for (int handle = 0; handle < handles_; ++handle)
    positions()[handle] = rotation * model_->handles[handle].rest + shift;
  std::fill(strains_.begin(), strains_.end(), Point{});
}

void Solver::solve(std::span<const Target> targets, int iterations) {
  take(targets);
  iterate(iterations);
  if (restore_lengths()) return;
  // Some targets were out of reach, and the rest of the figure must fit where those handles have ended up.
  iterate(iterations / 2);
  restore_lengths();
}

void Solver::take(std::span<const Target> targets) {
  const bool none =
      std::all_of(targets.begin(), targets.end(), [](const Target& target) { return target.grip == Grip::Free; });
  bool changed = false;
  gripped_ = 0;
  for (int handle = 0; handle < handles_; ++handle) {
    const Target target = none && handle == 0 ? Target{Grip::Held, model_->handles[0].rest} : targets[handle];
    changed |= (target.grip == Grip::Free) != (grips_[handle] == Grip::Free);
    grips_[handle] = target.grip;
    if (target.grip == Grip::Free) continue;
    positions()[handle] = target.at;
    ++gripped_;
  }
  if (changed) factor();
}

void Solver::factor() {
  for (int row = 0; row < handles_; ++row) {
    for (int column = 0; column <= row; ++column)
      free_system_(row, column) =
          grips_[row] == Grip::Free && grips_[column] == Grip::Free ? coupling_(row, column) : 0;
    if (grips_[row] != Grip::Free) free_system_(row, row) = 1;
  }
  free_system_.factor();
}

void Solver::iterate(int iterations) {
  const Point righting{gripped_ < 2 ? kRighting : 0, 0};
  for (int iteration = 0; iteration < iterations; ++iteration) {
    if (gripped_ < handles_) place_free_handles();
    model_->turns.multiply(pose_.data(), products_.data());
    for (int cluster = 0; cluster < model_->clusters; ++cluster) pose_[cluster] = unit(products_[cluster]);
    if (gripped_ > 1) continue;
    for (int cluster = 0; cluster < model_->clusters; ++cluster) pose_[cluster] = unit(pose_[cluster] + righting);
  }
}

void Solver::place_free_handles() {
  Point* at = positions();
  model_->forces.multiply(pose_.data(), products_.data());
  std::transform(products_.begin(), products_.begin() + handles_, loads_.begin(), widened);
  for (int index = 0; index < bones_; ++index) {
    const BoneFacts& bone = model_->bones[index];
    const Point strained = at[bone.to] - at[bone.from] + strains_[index], rigid = unit(strained) * bone.length;
    strains_[index] = limited(strained - rigid, bone.length / 2);
    const Planar<double> pull = widened(rigid - strains_[index]) * bone.stiffness;
    loads_[bone.to] += pull;
    loads_[bone.from] -= pull;
  }
  for (int held = 0; held < handles_; ++held) {
    if (grips_[held] == Grip::Free) continue;
    for (int other = 0; other < handles_; ++other) loads_[other] -= widened(at[held]) * coupling_(held, other);
  }
  free_system_.solve(loads_);
  for (int handle = 0; handle < handles_; ++handle)
    if (grips_[handle] == Grip::Free)
      at[handle] = {static_cast<float>(loads_[handle].x), static_cast<float>(loads_[handle].y)};
}

/// False if held handles had to move.
bool Solver::restore_lengths() {
  if (project(Grip::Trailing)) return true;
  project(Grip::Held);
  return false;
}

/// Levenberg and Marquardt's method on the bones' lengths. False if it does not get there.
bool Solver::project(Grip firmest_that_moves) {
  Point* at = positions();
  const auto moves = [&](int handle) { return grips_[handle] <= firmest_that_moves; };
  for (int step = 0; step < kProjectionSteps; ++step) {
    if (step == kProjectionSteps / 3) buckle();
    float worst = 0, worst_share = 0;
    for (int index = 0; index < bones_; ++index) {
      const BoneFacts& bone = model_->bones[index];
      const Point along = at[bone.to] - at[bone.from];
      const float error = length(along) - bone.length;
      directions_[index] = unit(along);
      errors_[index] = error;
      // Far from the centre, floats are coarser.
      worst = std::max(worst, std::abs(error) / (1 + length(at[bone.to])));
      if (moves(bone.from) || moves(bone.to)) worst_share = std::max(worst_share, std::abs(error) / bone.length);
    }
    if (worst < kLengthTolerance) return true;

    for (int row = 0; row < bones_; ++row) {
      const BoneFacts& bone = model_->bones[row];
      for (int column = 0; column <= row; ++column) {
        const BoneFacts& other = model_->bones[column];
        const auto side = [&](int end) { return moves(end) ? int{end == other.to} - int{end == other.from} : 0; };
        bone_system_(row, column) =
            (side(bone.to) - side(bone.from)) * double{dot(directions_[row], directions_[column])};
      }
      // Without this, a limb that is nearly straight would be thrown far past it.
      bone_system_(row, row) +=
          2 * (firmest_that_moves == Grip::Held ? std::min(worst_share, 0.02f) : worst_share) + 1e-7;
    }
    bone_system_.factor();
    bone_system_.solve(errors_);
    for (int index = 0; index < bones_; ++index) {
      const BoneFacts& bone = model_->bones[index];
      const Point shift = directions_[index] * static_cast<float>(errors_[index]);
      if (moves(bone.from)) at[bone.from] += shift;
      if (moves(bone.to)) at[bone.to] -= shift;
    }
  }
  return false;
}

/// A straight limb that is pushed along its length has no side to bend to until it is given one.
void Solver::buckle() {
  Point* at = positions();
  for (const BoneFacts& bone : model_->bones) {
    const Point along = at[bone.to] - at[bone.from];
    const float shortfall = bone.length - length(along);
    const int loose = grips_[bone.to] == Grip::Free ? bone.to : bone.from;
    if (shortfall > 0 && grips_[loose] == Grip::Free) at[loose] += unit(along) * Point{0, shortfall / 2};
  }
}

}  // namespace gambol::puppet::kernel
