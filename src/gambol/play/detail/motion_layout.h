#pragma once

// What a motion's packer and its player agree on. docs/takes.md describes it.

#include "gambol/play/detail/key_fit.h"
#include "gambol/play/detail/splicer.h"
#include "gambol/play/motion.h"

namespace gambol::detail {

/// The curves, in the order in which they are stored. Each foot's follow those of the body.
enum BodyCurve : std::uint8_t { kLead, kRootX, kRootZ, kHeading, kLean, kHeight, kDrop, kBodyCurves };
enum FootCurve : std::uint8_t { kTurn, kHeelLift, kTiltX, kTiltZ, kShiftLeft, kShiftUp, kShiftAhead, kFootCurves };

/// One whole unit of each curve: library frames, metres or radians.
inline constexpr std::array<double, kBodyCurves> kBodyUnits = {0x1p-8,  0x1p-10, 0x1p-10, 0x1p-8,
                                                               0x1p-10, 0x1p-11, 0x1p-11};
inline constexpr std::array<double, kFootCurves> kFootUnits = {0x1p-7,  0x1p-7,  0x1p-7, 0x1p-7,
                                                               0x1p-10, 0x1p-11, 0x1p-10};
inline constexpr double kPinUnit = 0x1p-11;
inline constexpr int kFrameCountOrder = 8;

// A pin holds a foot's ankle (0) or toe (1) still from its first frame: the row is that frame, twice the number of
// further frames plus the point, and then x and z, or y.

/// Where a foot's ankle and toe are once it has been turned by its correction, but not yet shifted.
[[nodiscard]] std::array<Vec3, 2> foot_points(const Figure& figure, std::span<const Transform> pose, int side,
                                              const FootCorrection::Foot& foot, const Vec3& pitch);

/// Throws unless every piece lies in frames that its reel holds.
[[nodiscard]] Splicer splicer_for(const Role& role, std::span<const Piece> schedule);

/// The frames of a reel that a piece needs, with those that its cuts look at.
[[nodiscard]] inline std::pair<int, int> frames_needed(const Piece& piece) {
  return {std::max(piece.first - 2, 0),
          std::min(piece.first + piece.count + 1, static_cast<int>(piece.reel->rows.size()))};
}

}  // namespace gambol::detail
