#pragma once

#include <vector>

namespace gambol::detail {

/// A number keyed over time as an animator keys it: cubic, level at its turning points, and held beyond its ends.
class Spline {
 public:
  /// Replaces every key from `time` on.
  Spline& key(float time, float value);
  /// The same, with a slope of the caller's choosing.
  Spline& key(float time, float value, float slope);

  /// 0 without keys.
  [[nodiscard]] float at(float time) const;

 private:
  struct Key {
    float time;
    float value;
    float slope;
    bool automatic;
  };
  std::vector<Key> keys_;
};

}  // namespace gambol::detail
