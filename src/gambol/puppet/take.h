#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gambol/rig/curve.h"

namespace gambol::puppet {

/// Stands for the whole figure where a handle's index is wanted.
inline constexpr int kPlace = -1;

/// One handle's motion from being grabbed to being let go. The path is in pixels of the picture, before the figure
/// is moved to its place; that of `kPlace` is how far the figure is from where it was drawn.
struct Gesture {
  int handle = kPlace;
  Curve<Vec2> path;
};

/// What was recorded in one pass. To redo a layer, replace it.
struct Layer {
  std::string name;
  bool muted = false;
  std::vector<Gesture> gestures;
};

/// Layers, the earliest first. While a gesture lasts it replaces those before it; then the handle eases back to one
/// that is still going on, or stays where it was left.
struct Take {
  std::string name;
  std::vector<Layer> layers;

  /// From 0 to the last key of any layer that is not muted, in seconds.
  [[nodiscard]] double duration() const;
  /// Where a handle or `kPlace` is held at `time`. Nothing before its first gesture.
  [[nodiscard]] std::optional<Vec2> at(int handle, double time) const;
};

/// Throws unless every gesture has keys, at times from 0 on and within 10 million pixels, and is for `kPlace` or one of
/// `handles` handles.
void validate(const Take& take, int handles);

/// Makes a layer from drags as they happen.
class Recorder {
 public:
  /// Grabs the handle if it is not held. A time that is not after the handle's last replaces that key's position.
  void move(int handle, double time, const Vec2& position);
  void release(int handle, double time);
  /// Lets go of everything at `time`, and leaves the recorder empty.
  [[nodiscard]] Layer finish(std::string name, double time);

 private:
  struct Drag {
    int handle;
    std::vector<double> times;
    std::vector<Vec2> positions;
  };
  std::vector<Drag> drags_;
  std::vector<Gesture> done_;
};

}  // namespace gambol::puppet
