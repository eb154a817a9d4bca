#include "gambol/edit/detail/deformer.h"

#include <Eigen/SparseCholesky>
#include <functional>

#include "gambol/edit/detail/offset_curve.h"
#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

using Point = Eigen::Vector2d;

constexpr double kStretchChangeWeight = 0.06;  // Square metres.
constexpr double kShortestStep = 1e-3;
constexpr double kPinWeight = 30;  // A pin gives by a centimetre or so; the rest is slid out at the end.
constexpr double kAlongLineWeight = 1e-3;
constexpr double kHeadingWeight = 1e3;
constexpr double kTieWeight = 100;
constexpr double kDamping = 1e-6;
constexpr double kSlideFade = 45;  // Frames.

Point rotated(const Point& vector, double angle) {
  const double c = std::cos(angle), s = std::sin(angle);
  return {c * vector.x() + s * vector.y(), c * vector.y() - s * vector.x()};
}

/// Newton's method on the Lagrangian of one or more paths.
struct System {
  Eigen::VectorXd x, gradient;
  std::vector<Eigen::Triplet<double>> entries;
  std::vector<int> frame_slots;  ///< Of every path.

  void add(int row, int column, double value) {
    entries.emplace_back(std::min(row, column), std::max(row, column), value);
  }

  /// `linearise` adds to the entries and the gradient at `x`.
  void solve(const std::function<void()>& linearise) {
    constexpr int kMostRounds = 30;
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Upper, Eigen::NaturalOrdering<int>> solver;
    Eigen::SparseMatrix<double> matrix(x.size(), x.size());
    for (int round = 0; round < kMostRounds; ++round) {
      entries.clear();
      gradient = Eigen::VectorXd::Zero(x.size());
      linearise();
      matrix.setFromTriplets(entries.begin(), entries.end());
      if (round == 0) solver.analyzePattern(matrix);
      solver.factorize(matrix);
      const Eigen::VectorXd change = solver.solve(-gradient);
      if (solver.info() != Eigen::Success || !change.allFinite()) return;
      double largest = 0;
      for (const int slot : frame_slots)
        largest = std::max({largest, std::abs(change[slot]), std::abs(change[slot + 1])});
      x += change * std::min(1.0, 0.4 / std::max(largest, 1e-9));
      if (largest < 5e-4) return;
    }
  }
};

/// One path's part of a system. The unknowns are each frame's turn and stretch, each anchor's give, and the force
/// that makes the steps between two anchors add up. Numbered along the path, they factor with next to no fill.
class Deformer {
 public:
  Deformer(System& system, const RootPath& path, std::span<const PlaceAnchor> places,
           std::span<const HeadingAnchor> headings, std::span<const float> stiffness)
      : path_(path),
        places_(places),
        headings_(headings),
        count_(static_cast<int>(path.size())),
        system_(system),
        x_(system.x),
        gradient_(system.gradient) {
    const auto beyond = [&](const HeadingAnchor& held) { return held.frame < 0 || held.frame >= count_; };
    if (path.empty() || (!stiffness.empty() && stiffness.size() != path.size()) ||
        std::ranges::any_of(headings, beyond))
      throw Error("the stiffness or a heading anchor does not fit the path",
                  "give a path with frames, and keep within them");
    const int first = static_cast<int>(x_.size());
    int next = first;
    for (int frame = 0, anchor = 0; frame < count_; ++frame) {
      steps_.emplace_back((path[frame].position - path[std::max(frame - 1, 0)].position).cast<double>());
      lengths_.push_back(std::max(steps_.back().norm(), kShortestStep));
      stiffness_.push_back(stiffness.empty() ? 1 : stiffness[frame]);
      frame_slots_.push_back(next);
      next += 2;
      if (anchor < std::ssize(places) && places[anchor].frame == frame) {
        anchor_slots_.push_back(next);
        next += 4;
        ++anchor;
      }
    }
    if (anchor_slots_.size() != places.size())
      throw Error("the place anchors are out of order or beyond the path", "sort them by frame, one to a frame");
    x_.conservativeResize(next);
    x_.tail(next - first).setZero();
    system.frame_slots.insert(system.frame_slots.end(), frame_slots_.begin(), frame_slots_.end());
    guess_turns();
  }

  void linearise() {
    for (int frame = 0; frame < count_; ++frame) {
      const int slot = frame_slots_[frame];
      add(slot, slot, kDamping);
      add_spring(slot + 1, 0, stiffness_[frame] * lengths_[frame]);
      if (frame == 0) continue;
      add_link(frame_slots_[frame - 1], slot, stiffness_[frame] * kBendWeight / lengths_[frame]);
      add_link(frame_slots_[frame - 1] + 1, slot + 1, kStretchChangeWeight / lengths_[frame]);
    }
    for (const HeadingAnchor& held : headings_) {
      const double now = turn(held.frame);
      const float short_by = wrap_angle(held.heading - path_[held.frame].heading - static_cast<float>(now));
      add_spring(frame_slots_[held.frame], now + short_by, kHeadingWeight);
    }
    for (std::size_t anchor = 0; anchor < places_.size(); ++anchor) add_anchor(anchor);
  }

  /// Where an anchored frame is now, and the unknowns that move it along x and z and turn it.
  [[nodiscard]] std::pair<Root, std::array<int, 3>> spot(const PathSpot& spot) const {
    const std::size_t anchor = std::ranges::find(places_, spot.frame, &PlaceAnchor::frame) - places_.begin();
    if (anchor == places_.size()) throw Error("a tied frame has no place anchor", "give it one");
    return {{place(anchor).cast<float>(), path_[spot.frame].heading + spot.sway + static_cast<float>(turn(spot.frame))},
            {anchor_slots_[anchor], anchor_slots_[anchor] + 1, frame_slots_[spot.frame]}};
  }

  [[nodiscard]] Deformation result() const {
    Deformation result{RootPath(count_), std::vector<float>(count_), std::vector<float>(count_)};
    std::vector<Point> points(count_, Point::Zero());
    double energy = 0;
    for (int frame = 1; frame < count_; ++frame) {
      const double bend = turn(frame) - turn(frame - 1), change = stretch(frame) - stretch(frame - 1);
      points[frame] = points[frame - 1] + step(frame);
      result.bend[frame] = static_cast<float>(bend);
      result.stretch[frame] = static_cast<float>(stretch(frame));
      energy += stiffness_[frame] *
                    (square(stretch(frame)) * lengths_[frame] + kBendWeight * square(bend) / lengths_[frame]) +
                kStretchChangeWeight * square(change) / lengths_[frame];
    }
    const Point origin =
        places_.empty() ? Point(path_[0].position.cast<double>()) : Point(place(0) - points[places_[0].frame]);
    for (int frame = 0; frame < count_; ++frame)
      result.path[frame] = {(origin + points[frame]).cast<float>(),
                            path_[frame].heading + static_cast<float>(turn(frame))};
    result.energy = static_cast<float>(energy);
    return result;
  }

 private:
  [[nodiscard]] double turn(int frame) const { return x_[frame_slots_[frame]]; }
  [[nodiscard]] double stretch(int frame) const { return x_[frame_slots_[frame] + 1]; }
  [[nodiscard]] Point step(int frame) const { return (1 + stretch(frame)) * rotated(steps_[frame], turn(frame)); }
  [[nodiscard]] Point place(std::size_t anchor) const {
    return places_[anchor].position.cast<double>() + x_.segment<2>(anchor_slots_[anchor]);
  }

  /// Turns each stretch between anchors so that its chord points the right way.
  void guess_turns() {
    std::vector<float> turns(count_);
    int known = 0;
    for (std::size_t from = 0, to = 1; to < places_.size(); ++to) {
      const Vec2 wanted = places_[to].position - places_[from].position;
      const Vec2 own = path_[places_[to].frame].position - path_[places_[from].frame].position;
      if (std::min(wanted.norm(), own.norm()) < 0.3f) continue;
      std::fill(turns.begin() + known, turns.end(), heading_of(wanted) - heading_of(own));
      known = places_[to].frame;
      from = to;
    }
    if (known == 0 && !headings_.empty())
      std::ranges::fill(turns, headings_[0].heading - path_[headings_[0].frame].heading);
    unwrap(turns);
    for (int frame = 0; frame < count_; ++frame) x_[frame_slots_[frame]] = turns[frame];
  }

  void add(int row, int column, double value) { system_.add(row, column, value); }

  /// Half of weight * (x[slot] - wanted)^2.
  void add_spring(int slot, double wanted, double weight) {
    add(slot, slot, weight);
    gradient_[slot] += weight * (x_[slot] - wanted);
  }

  /// Half of weight * (x[a] - x[b])^2.
  void add_link(int a, int b, double weight) {
    add_spring(a, x_[b], weight);
    add_spring(b, x_[a], weight);
    add(a, b, -weight);
  }

  /// One unknown's part in the sum that the force at `slot` enforces.
  void add_to_sum(int slot, int unknown, const Point& derivative) {
    add(unknown, slot, derivative.x());
    add(unknown, slot + 1, derivative.y());
    gradient_[unknown] += x_.segment<2>(slot).dot(derivative);
  }

  void add_anchor(std::size_t anchor) {
    const PlaceAnchor& held = places_[anchor];
    const int give = anchor_slots_[anchor], force = give + 2;
    Eigen::Matrix2d weights = kPinWeight * Eigen::Matrix2d::Identity();
    if (held.line) {
      const Point across = direction_of(*held.line + kPi / 2).cast<double>();
      weights = kAlongLineWeight * Eigen::Matrix2d::Identity() + held.pull * across * across.transpose();
    }
    add(give, give, weights(0, 0));
    add(give, give + 1, weights(0, 1));
    add(give + 1, give + 1, weights(1, 1));
    gradient_.segment<2>(give) += weights * x_.segment<2>(give);
    add(force, force, -1e-12);
    add(force + 1, force + 1, -1e-12);
    if (anchor == 0) return;

    Point shortfall = place(anchor - 1) - place(anchor);
    for (int axis = 0; axis < 2; ++axis) {
      add_to_sum(force, give + axis, -Point::Unit(axis));
      add_to_sum(force, anchor_slots_[anchor - 1] + axis, Point::Unit(axis));
    }
    for (int frame = places_[anchor - 1].frame + 1; frame <= held.frame; ++frame) {
      const Point plain = rotated(steps_[frame], turn(frame)), moved = (1 + stretch(frame)) * plain;
      const int slot = frame_slots_[frame];
      shortfall += moved;
      add_to_sum(force, slot, {moved.y(), -moved.x()});
      add_to_sum(force, slot + 1, plain);
      // Tension stiffens a path as it does a string. Left out, large stretches diverge.
      add(slot, slot, std::max(-x_.segment<2>(force).dot(moved), 0.0));
    }
    gradient_.segment<2>(force) = shortfall;
  }

  const RootPath& path_;
  std::span<const PlaceAnchor> places_;
  std::span<const HeadingAnchor> headings_;
  int count_;
  std::vector<Point> steps_;
  std::vector<double> lengths_, stiffness_;
  std::vector<int> frame_slots_, anchor_slots_;
  System& system_;
  Eigen::VectorXd &x_, &gradient_;
};

/// Closes what the pins gave by, which is all the edit there can be for a figure that only stands.
void slide_onto_pins(Deformation& deformation, std::span<const PlaceAnchor> places) {
  const int count = static_cast<int>(deformation.path.size());
  std::array<std::vector<float>, 2> slides;
  for (int axis = 0; axis < 2; ++axis) {
    OffsetCurve slide(count, kSlideFade);
    for (const PlaceAnchor& held : places)
      if (!held.line) slide.pin(held.frame, held.position[axis] - deformation.path[held.frame].position[axis]);
    slides[axis] = slide.solve();
  }
  for (int frame = 0; frame < count; ++frame) {
    const Vec2 slide(slides[0][frame], slides[1][frame]);
    deformation.path[frame].position += slide;
    deformation.slide.push_back(slide.norm());
  }
}

}  // namespace

Deformation deform_path(const RootPath& path, std::span<const PlaceAnchor> places,
                        std::span<const HeadingAnchor> headings, std::span<const float> stiffness) {
  System system;
  Deformer deformer(system, path, places, headings, stiffness);
  system.solve([&] { deformer.linearise(); });
  Deformation result = deformer.result();
  slide_onto_pins(result, places);
  return result;
}

std::vector<Root> deform_together(std::span<const PathEdit> paths, std::span<const PathSpot> spots,
                                  std::span<const Tie> ties) {
  System system;
  std::vector<Deformer> deformers;
  deformers.reserve(paths.size());
  for (const PathEdit& edit : paths)
    deformers.emplace_back(system, edit.path, edit.places, edit.headings, edit.stiffness);
  const auto spot_at = [&](std::size_t index) { return deformers.at(spots[index].path).spot(spots[index]); };
  system.solve([&] {
    for (Deformer& deformer : deformers) deformer.linearise();
    for (const Tie& tie : ties) {
      const auto [a, of_a] = spot_at(tie.a);
      const auto [b, of_b] = spot_at(tie.b);
      const std::array slots = {of_a[0], of_a[1], of_a[2], of_b[0], of_b[1], of_b[2]};
      for (const TieRow& row : tie_rows(tie, a, b))
        for (std::size_t one = 0; one < slots.size(); ++one) {
          system.gradient[slots[one]] += kTieWeight * row.miss * row.slopes[one];
          for (std::size_t other = 0; other <= one; ++other)
            system.add(slots[one], slots[other], kTieWeight * row.slopes[one] * row.slopes[other]);
        }
    }
  });
  std::vector<Root> roots(spots.size());
  for (std::size_t index = 0; index < spots.size(); ++index) roots[index] = spot_at(index).first;
  return roots;
}

}  // namespace gambol::detail
