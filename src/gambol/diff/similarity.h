#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gambol/diff/time_map.h"
#include "gambol/io/io.h"

namespace gambol {

/// How like a reference a motion is, whatever its place, heading, size and speed.
struct Similarity {
  struct Joint {
    std::string name;   ///< In the reference.
    float degrees = 0;  ///< How far it is off on average, not counting what it inherits from its parents.
    double time = 0;    ///< When it is furthest off, in the reference.
  };
  struct Moment {
    double time = 0;      ///< In the reference.
    double own_time = 0;  ///< The matching moment of the other motion.
    float degrees = 0;    ///< The mean angle between the two poses' bones.
    std::string joint;    ///< The worst joint then.
  };
  struct Excerpt {
    double from = 0;  ///< In the reference.
    double to = 0;
    float score = 0;
  };

  float score = 0;                    ///< 100 is the same motion.
  float degrees = 0;                  ///< The mean angle between matching bones.
  double speed = 1;                   ///< The reference's length over its own.
  TimeMap map;                        ///< `before` is the reference.
  std::vector<Joint> worst_joints;    ///< Up to five, worst first.
  std::vector<Moment> worst_moments;  ///< Up to three, worst first.
  std::optional<Excerpt> excerpt;     ///< Where it is all but a copy of one part of the reference.
};

/// The two must share most of their joints, or both be two-legged figures.
[[nodiscard]] Similarity similarity(const Character& reference, const Clip& reference_clip, const Character& other,
                                    const Clip& other_clip, const Monitor& monitor = {});

struct Ranked {
  std::filesystem::path file;
  std::string clip;
  Similarity similarity;
  std::string trouble;  ///< Why the file has no score; empty if it has one.
};

/// Scores files against a clip of the reference, or its first, and sorts them from the most alike. Of a file's
/// clips the best counts. A file that cannot be read or compared comes last, with the reason.
[[nodiscard]] std::vector<Ranked> rank_files(const std::filesystem::path& reference,
                                             std::span<const std::filesystem::path> files, const std::string& clip = {},
                                             const LoadOptions& reading = {}, const Monitor& monitor = {});

}  // namespace gambol
