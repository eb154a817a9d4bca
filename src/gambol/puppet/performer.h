#pragma once

#include <memory>
#include <vector>

#include "gambol/puppet/rig.h"
#include "gambol/puppet/take.h"

namespace gambol::puppet {

/// A puppet at one moment, on the canvas: the figure's place is included.
struct Posture {
  std::vector<Affine2> transforms;  ///< One for each of the rig's pivots; `skin` makes vertices of them.
  std::vector<Vec2> handles;
};

/// Plays a take on a rig. It keeps what it needs of both. Use each from one thread at a time.
class Performer {
 public:
  Performer(const Rig& rig, Take take);
  Performer(Performer&&) noexcept;
  Performer& operator=(Performer&&) noexcept;
  ~Performer();

  /// The same for a time whatever was asked before, though rising times are the fastest.
  [[nodiscard]] Posture at(double time);

 private:
  struct Playing;
  std::unique_ptr<Playing> playing_;
};

}  // namespace gambol::puppet
