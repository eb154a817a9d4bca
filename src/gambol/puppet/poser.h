#pragma once

// This and its sources need only the standard library, and throw nothing, so that they also build for WebAssembly.

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace gambol::puppet {

/// Poses a puppet from the positions of whichever handles are held, by fast automatic skinning transformations
/// (Jacobson, Baran, Kavan, Popović and Sorkine, 2012). Only making or copying one allocates.
///
/// Held handles are met exactly, unless bones can't reach: then they come as near as they can, and pins stay.
class Poser {
 public:
  static constexpr int kIterations = 40;

  /// From the bytes of `pose_model`, at rest. Nothing if they are damaged or of a newer version.
  [[nodiscard]] static std::optional<Poser> open(std::string_view model);

  Poser(const Poser& other);
  Poser& operator=(const Poser& other);
  Poser(Poser&&) noexcept;
  Poser& operator=(Poser&&) noexcept;
  ~Poser();

  /// Holds a handle at a pixel of the picture. False, and no change, if there is no such handle or place.
  bool hold(int handle, float x, float y);
  /// A pinned handle goes back to its pin.
  void release(int handle);
  /// Moves the whole figure, held handles too, this far from where it was drawn.
  bool place(float x, float y);

  /// Goes on from the last pose, and lets `seconds` pass for floppy handles.
  void step(float seconds, int iterations = kIterations);
  /// Comes to rest in a pose that depends only on what is held now, so that it is the same on every device.
  void settle();

  /// Six numbers for each of the rig's pivots, as the columns of a 2 by 3 matrix from the picture to the canvas.
  [[nodiscard]] std::span<const float> transforms() const;
  /// x and y of each handle on the canvas.
  [[nodiscard]] std::span<const float> handles() const;

 private:
  struct State;
  explicit Poser(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace gambol::puppet
