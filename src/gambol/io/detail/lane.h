#pragma once

// Keys as a file stores them: in its own units and Euler angles, each knowing where it came from.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

/// The value of a key. Numbers that a lane does not use are 0.
using Numbers = Eigen::Vector4d;

/// What a lane's numbers mean. Its common form is a quaternion for a rotation, and `place` of the numbers otherwise.
struct Space {
  enum class Kind : std::uint8_t { Plain, Quaternion, Euler };

  Kind kind = Kind::Plain;
  std::array<int, 3> order = {0, 1, 2};  ///< The axes in the order in which they turn a point.
  Eigen::Quaterniond before = Eigen::Quaterniond::Identity();
  Eigen::Quaterniond after = Eigen::Quaterniond::Identity();
  Eigen::Affine3d place = Eigen::Affine3d::Identity();

  [[nodiscard]] bool turns() const { return kind != Kind::Plain; }
  [[nodiscard]] Numbers to_common(const Numbers& own) const;
  /// Of all the ways to write a rotation, the one closest to `near`.
  [[nodiscard]] Numbers from_common(const Numbers& common, const Numbers& near) const;
  /// Of two values in the common form.
  [[nodiscard]] Numbers mix(const Numbers& from, const Numbers& to, double share) const;
  [[nodiscard]] bool is_like(const Space& other) const;
};

struct Key {
  /// Of the way to the next key. A leap takes the next key's value at once.
  enum class Shape : std::uint8_t { Step, Leap, Linear, Cubic };

  double time = 0;
  Numbers value = Numbers::Zero();
  Numbers in = Numbers::Zero();  ///< Slopes per second.
  Numbers out = Numbers::Zero();
  float in_weight = 1.0f / 3;  ///< The share of a segment's time that a handle spans.
  float out_weight = 1.0f / 3;
  Shape shape = Shape::Linear;
  bool automatic = false;        ///< Its slopes follow from its neighbours.
  std::uint32_t settings = 0;    ///< A digest of what else the file says of it.
  std::uint32_t index = 0;       ///< Among the keys of `origin`.
  const void* origin = nullptr;  ///< The format's record of the curve that stores this value; null for a new one.
};

using Strand = std::vector<Key>;

/// Times this close are one, since files round them.
[[nodiscard]] inline double time_slack(double time) { return 1e-5 + 3e-7 * std::abs(time); }

/// The keys of one property. Either one strand holds all of its numbers or, as in FBX, each number has its own.
struct Keys {
  std::vector<Strand> strands;
  Numbers rest = Numbers::Zero();  ///< Where a strand has no keys.
  Space space;

  /// Holds the first and last keys beyond the ends.
  [[nodiscard]] Numbers at(double time) const;
  [[nodiscard]] Numbers common_at(double time) const { return space.to_common(at(time)); }
  /// The shape of a strand just after `time`, if that is between its keys.
  [[nodiscard]] std::optional<Key::Shape> shape_at(std::size_t strand, double time) const;
  /// Appends the time of every key.
  void add_times(std::vector<double>& times) const;
};

/// Sorts times, and keeps the first of those that are one.
void settle_times(std::vector<double>& times);

}  // namespace gambol::detail
