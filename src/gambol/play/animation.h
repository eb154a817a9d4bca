#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gambol/play/playback.h"
#include "gambol/play/target.h"

namespace gambol {

/// A curve, and the names of what it drives.
struct PropertyCurve {
  std::string node;
  std::string property;
  AnyCurve curve;
};

/// A named moment, on the curves' time line.
struct Marker {
  std::string name;
  double time = 0;

  [[nodiscard]] bool operator==(const Marker&) const = default;
};

/// Markers with these names are footfalls, by which blends are kept in step.
inline constexpr const char* kLeftFootfall = "left_foot";
inline constexpr const char* kRightFootfall = "right_foot";

/// The way along the ground that has been taken out of a node's curves.
struct RootTrack {
  std::string node;
  Curve<Vec3> path;  ///< x, z, and the heading in radians with whole turns counted.
};

/// Curves bound to targets by node name and property, so that it plays on any target of like structure.
/// Copies share their curves and have play heads of their own.
class Animation : public Playback {
 public:
  /// Adds a curve, or replaces the one with these names.
  template <Animatable T>
  Animation& add(const std::string& node, const std::string& property, Curve<T> curve) {
    return add(node, property, AnyCurve(std::move(curve)));
  }
  Animation& add(const std::string& node, const std::string& property, AnyCurve curve);
  Animation& remove(std::string_view node, std::string_view property);
  /// Drops the curves for which `target` has no property.
  Animation& keep_only(const Target& target);

  /// The stretch of the curves' time line that is played. By default, from 0 or an earlier key to the last key.
  Animation& set_range(double from, double to);
  /// None stops at the end, Constant (the default) holds it, Repeat loops and Oscillate goes to and fro.
  Animation& set_ending(Extrapolation ending);
  /// Closes a loop whose ends differ, by spreading the difference over its last `seconds`.
  Animation& set_seam(double seconds);
  /// An Animator reports an event whenever play passes a marker.
  Animation& add_marker(std::string name, double time);
  Animation& set_markers(std::vector<Marker> markers);
  Animation& set_root_track(std::optional<RootTrack> track);

  [[nodiscard]] const std::vector<PropertyCurve>& curves() const { return curves_; }
  /// Null if there is none.
  [[nodiscard]] const AnyCurve* find(std::string_view node, std::string_view property) const;
  [[nodiscard]] double from() const { return from_; }
  [[nodiscard]] double to() const { return to_; }
  /// Whether the range was set, and does not follow the keys.
  [[nodiscard]] bool has_range() const { return range_given_; }
  [[nodiscard]] double seam() const { return seam_; }
  /// In order of time.
  [[nodiscard]] const std::vector<Marker>& markers() const { return markers_; }
  [[nodiscard]] const std::optional<RootTrack>& root_track() const { return root_track_; }

  /// Writes the present state to `target`, blended from its base state by amount and fade.
  /// It looks names up on every call; an Animator does so once.
  void apply(Target& target) const;

  /// The root's move, in its own frame, while the head goes between two places, across any number of loops.
  [[nodiscard]] GroundMove root_motion(double from_head, double to_head) const;
  /// Where the curves are read when the head is at `head`.
  [[nodiscard]] mixing::CurveTime curve_time(double head) const;

 private:
  void update_span(Extrapolation ending);

  std::vector<PropertyCurve> curves_;
  std::vector<Marker> markers_;
  std::optional<RootTrack> root_track_;
  bool range_given_ = false;
  double from_ = 0;
  double to_ = 0;
  double seam_ = 0;
};

}  // namespace gambol
