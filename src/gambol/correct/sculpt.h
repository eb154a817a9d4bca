#pragma once

#include <span>
#include <string>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/correct/corrector.h"

namespace gambol {

/// What the artist started from.
enum class SculptBase {
  Detect,
  Uncorrected,  ///< The sculpt is the whole fix.
  Corrected     ///< A frame that the set had corrected: only what is new is kept.
};

struct SculptOptions {
  /// The vertices whose shape gives the weight. If empty, they are found from what was moved.
  std::vector<std::uint32_t> region;
  bool only_region = false;  ///< Discard what was moved outside `region`.
  SculptBase base = SculptBase::Detect;
  /// If `posed` is known to be a corrected frame: the corrections that made it. Otherwise that is detected.
  std::vector<std::string> corrected_by;
  bool replace = false;  ///< A correction of the same name is removed first, and is no error.
  float scale = 1;
  TimeSpan span;
  /// Of the frame, in seconds, which tells which limited corrections were acting. If not given, it is within `span`.
  std::optional<double> time;
};

/// Adds the correction that turns `posed` into `sculpt`. Both have the set's vertex order: see `match_vertices`.
/// `posed` may itself be a corrected frame. A sculpt that came back moved, turned or in another unit is put back first.
/// Returns the contradictions that it is part of. If it throws, the set is unchanged.
std::vector<Contradiction> add_correction(CorrectionSet& set, const std::string& name, std::span<const Vec3> posed,
                                          std::span<const Vec3> sculpt, const SculptOptions& options = {},
                                          const Monitor& monitor = {});

struct MirroringOptions {
  std::string name;         ///< If empty, the old name with left and right swapped, or with "-mirrored" added.
  std::optional<int> axis;  ///< 0, 1 or 2: the one that the mirror reverses. If not given, the first that fits.
};

/// Adds a correction's mirror image, for the other side of a mesh whose rest shape is symmetric there.
/// Returns the contradictions that it is part of. If it throws, the set is unchanged.
std::vector<Contradiction> mirror_correction(CorrectionSet& set, const std::string& name,
                                             const MirroringOptions& options = {});

/// The name that `mirror_correction` gives by itself.
[[nodiscard]] std::string mirrored_correction_name(const std::string& name);

}  // namespace gambol
