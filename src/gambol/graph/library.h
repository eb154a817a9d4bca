#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/edit/feet.h"
#include "gambol/edit/root_path.h"

namespace gambol {

/// Every clip of a library is resampled to this many frames a second. A shot may be written at any rate.
inline constexpr int kLibraryRate = 30;

/// The labels that every library finds by itself, by their place in Library::labels.
inline constexpr int kIdle = 0;
inline constexpr int kWalk = 1;
inline constexpr int kRun = 2;
inline constexpr int kJump = 3;

struct LibraryFrame {
  RootStep step;             ///< From the frame before it in its clip.
  float rise = 0;            ///< Of what the figure stands on, likewise. Poses are measured from that height.
  float climb = 0;           ///< The rise in metres per second, over about a step.
  float speed = 0;           ///< Metres per second, over about a step.
  float oddness = 0;         ///< 0 for plain standing and forward travel, up to 1 for what nobody expects unasked.
  std::uint64_t labels = 0;  ///< A bit for each of Library::labels.
  int clip = 0;
  Planted planted;
  bool usable = true;   ///< False on glitches.
  bool uneven = false;  ///< On or next to stairs, a ledge or rough ground. It is never shown on a level floor.
  bool in_action = false;

  [[nodiscard]] bool has(int label) const { return (labels >> label & 1) != 0; }
};

struct LibraryClip {
  std::string name;
  std::filesystem::path file;
  bool mirrored = false;
  int first = 0;  ///< Its first frame in the library.
  int count = 0;
  double start = 0;        ///< That frame's time in the file.
  float tilt_degrees = 0;  ///< Of the floor that it was captured on.

  [[nodiscard]] double time_of(int frame) const { return start + static_cast<double>(frame - first) / kLibraryRate; }
};

/// A short labelled stretch that is played whole or not at all.
struct Action {
  int label = 0;
  int first = 0;
  int last = 0;  ///< One past its end.
  int peak = 0;
  float clearance = 0;  ///< Metres under the lower foot at the peak.
};

/// A stretch of a file that is not used, in the file's seconds.
struct Dropped {
  std::string clip;
  double from = 0;
  double to = 0;
  std::string reason;
};

/// Clips made ready to be joined: one skeleton, one rate, with root motion and the height of the ground taken out.
struct Library {
  Figure figure;  ///< Its hips are joint 0, and it stands upright on the floor at rest.
  SoleHeights soles;
  Frames poses;
  std::vector<LibraryFrame> frames;
  std::vector<LibraryClip> clips;
  std::vector<std::string> labels;
  std::vector<Action> actions;
  std::vector<Dropped> dropped;

  [[nodiscard]] int size() const { return static_cast<int>(frames.size()); }
  /// A label's place in `labels`, or -1.
  [[nodiscard]] int find_label(std::string_view name) const;
};

/// One clip as captured.
struct SourceClip {
  std::string name;
  std::filesystem::path file;
  Skeleton skeleton;
  Clip clip;  ///< Its labels are the user's, and win over those that are found.
  std::optional<double> from;
  std::optional<double> to;
};

struct LibraryOptions {
  bool mirror = true;
};

/// The library takes the skeleton of the performer with the most frames.
[[nodiscard]] Library build_library(const std::vector<SourceClip>& sources, const LibraryOptions& options = {},
                                    const Monitor& monitor = {});

}  // namespace gambol
