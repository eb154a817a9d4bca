#pragma once

#include <vector>

#include "gambol/io/formats/fbx/scene.h"

namespace gambol::detail::fbx {

/// Bits of an AnimationCurve's KeyAttrFlags.
enum KeyFlag : std::uint32_t {
  kStepped = 0x2,
  kLinear = 0x4,
  kCubic = 0x8,
  kStepToNext = 0x100,  ///< On a stepped key. On a cubic one this bit means automatic tangents.
  kTcb = 0x200,
  kUserTangents = 0x400,
  kFlatIfLevel = 0x1000,
  kTimeIndependent = 0x2000,
  kNoOvershoot = 0x4000,
  kWeightedOut = 0x1000000,
  kWeightedNextIn = 0x2000000,
};

/// The parameter at which a cubic segment with these handles has used `share` of its time.
[[nodiscard]] double parameter_at(double share, double second, double third);

/// Whether KeyAttrDataFloat holds each float's bits as an integer, as newer text files do.
[[nodiscard]] inline bool lists_float_bits(const Tree& tree) { return !tree.binary && tree.version >= 7200; }
/// An AnimationCurve's KeyAttrDataFloat: four numbers for each run of keys.
[[nodiscard]] std::vector<float> attribute_data(const Node& curve, const Tree& tree);

/// One AnimationCurve: a number over time, in which each key has its own interpolation and tangents.
class KeyCurve {
 public:
  struct Tangent {
    float slope = 0;
    float weight = 1.0f / 3;  ///< The share of the segment's time that its handle spans.
  };
  struct Key {
    float value = 0;
    std::uint32_t flags = kLinear;
    Tangent in;
    Tangent out;
  };

  KeyCurve(const Object& curve, Scene& scene);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }
  /// Whether it goes on changing beyond its keys.
  [[nodiscard]] bool extrapolates() const { return times_.size() > 1 && (before_.mode != 'C' || after_.mode != 'C'); }
  /// The curve must have a key.
  [[nodiscard]] double at(double time) const;
  /// Whether it keeps one value from `from` to `to`.
  [[nodiscard]] bool is_level(double from, double to) const;
  /// Appends the times from `from` to `to` at which repeats of its keys fall.
  void add_repeats(double from, double to, std::vector<double>& times, const Object& take, Scene& scene) const;

 private:
  struct Beyond {
    char mode = 'C';  ///< Constant, Repeat, Mirror, Keep the slope, or Add up the repeats.
    double repeats = 0;
  };

  void read_attributes(const Object& curve, const Tree& tree);
  void set_tcb_slopes(std::size_t key, const float* tcb);
  void set_automatic_slopes(std::size_t key);
  [[nodiscard]] double automatic_slope(std::size_t key, double bias) const;
  [[nodiscard]] double chord(std::size_t key) const;
  [[nodiscard]] double between_keys(double time) const;
  [[nodiscard]] double beyond_keys(double time) const;

  std::vector<double> times_;
  std::vector<Key> keys_;
  Beyond before_;
  Beyond after_;
};

}  // namespace gambol::detail::fbx
