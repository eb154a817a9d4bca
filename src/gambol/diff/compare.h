#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gambol/diff/curve_difference.h"
#include "gambol/diff/pairing.h"
#include "gambol/io/io.h"

namespace gambol {

/// What a change does to the joints that hang from the edited one.
struct Effect {
  int joint = 0;     ///< The hand, foot or head that moves furthest, or any joint where there is none of those.
  std::string part;  ///< "the left hand", or that joint's name.
  float metres = 0;
};

/// One channel of one joint, in one span of time. Joints that only hang from an edited one have no Change.
struct Change {
  int joint = 0;  ///< In the later skeleton, as are all joints here.
  Channel channel = Channel::Rotation;
  DifferingSpan span;
  std::optional<Effect> effect;  ///< Given for a channel's largest spans.
  std::optional<double> delay;   ///< Seconds, where the joint does what it did, but later or (below 0) sooner.
  std::string target;            ///< For weights, the morph target that differs most.
  bool follows_rest = false;     ///< The channel is still, and differs only as the rest pose does.
  bool follows_parent = false;   ///< The joint's parent was edited at the same time.
};

enum class ClipStatus { Same, Modified, Added, Removed };

struct ClipComparison {
  std::string name;
  std::optional<std::string> renamed_from;
  int before = -1;  ///< Its index in each revision, or -1.
  int after = -1;
  ClipStatus status = ClipStatus::Same;
  double start_before = 0, end_before = 0, start_after = 0, end_after = 0;
  double fps_before = 0, fps_after = 0;
  /// Which moments were compared. Its map is empty unless the clip was shifted or retimed.
  Alignment alignment;
  /// It has fewer frames a second, and differs only between them.
  bool thinned = false;
  std::vector<Change> changes;      ///< By joint, channel and time.
  std::vector<std::string> timing;  ///< Shifts, retimes, trims and cuts, in words.
  std::vector<std::string> labels;  ///< Changes of labels and contacts, in words.
};

struct RestChange {
  int joint = 0;
  Channel channel = Channel::Translation;
  float amount = 0;  ///< In the units of DifferingSpan::max.
  bool tip = false;  ///< It is the end of a last bone that moved.
};

enum class Subject { Skeleton, Mesh, Vertices, Topology, Skin, Morph, Material, Other };

/// A difference that is neither motion nor rest pose.
struct Finding {
  Subject subject = Subject::Other;
  std::string text;
};

/// All that differs between two revisions. It holds the names that it needs, so it outlives both.
struct Comparison {
  Pairing joints;
  std::vector<std::string> names_before, names_after;
  std::vector<int> parents_before, parents_after;
  std::vector<int> added;    ///< Joints of the later skeleton.
  std::vector<int> removed;  ///< Joints of the earlier one.
  std::vector<int> renamed, reparented;
  std::vector<RestChange> rest;
  std::vector<ClipComparison> clips;  ///< The later revision's in order, then those that were removed.
  std::vector<Finding> findings;
  /// What is written differently and means the same, such as the unit, and what could not be compared.
  std::vector<std::string> notes;

  [[nodiscard]] bool equivalent() const;
};

struct CompareOptions {
  Tolerances tolerances;
  bool retiming = true;  ///< Look for shifts and retimes. Without it, frame is compared with frame.
  std::string clip;      ///< Compare only the clip that has this name in either revision.
};

/// Time and memory are linear in the keys.
[[nodiscard]] Comparison compare(const Character& before, const Character& after, const CompareOptions& options = {},
                                 const Monitor& monitor = {});

/// Loads and compares two files, with the labels stored beside them. An empty path is a file that does not exist.
[[nodiscard]] Comparison compare_files(const std::filesystem::path& before, const std::filesystem::path& after,
                                       const CompareOptions& options = {}, const LoadOptions& reading = {},
                                       const Monitor& monitor = {});

}  // namespace gambol
