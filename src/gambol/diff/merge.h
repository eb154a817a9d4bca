#pragma once

// Three-way merge of BVH, glTF, GLB and FBX files. It patches the parsed documents, so keys that nobody edited and
// all that Gambol does not model come through as they were.

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "gambol/core/monitor.h"
#include "gambol/diff/tolerances.h"
#include "gambol/rig/character.h"

namespace gambol {

/// How a conflict is settled is the share that theirs gets. Anything between these two is a mix.
inline constexpr double kOurs = 0, kTheirs = 1;

/// Something that both sides changed, each in its own way.
struct Conflict {
  std::string clip;  ///< Empty where it does not apply, as are the next.
  std::string joint;
  /// "translation", "rotation", "scale", "weights" or another animated property; "timing"; "existence"; or the name of
  /// a field, such as "name", "parent" or "pbrMetallicRoughness.baseColorFactor".
  std::string channel;
  std::string item;  ///< What it is part of besides: `material "Skin"`, `morph target "Smile"`, "the file".
  double from = 0;   ///< Seconds in the merged clip.
  double to = 0;
  std::string reason;
  bool can_mix = false;
  std::optional<double> settled;
};

/// `Run: LeftArm rotation from 0.50 to 1.00 s: both sides edited it`.
[[nodiscard]] std::string describe(const Conflict& conflict);

struct MergeOptions {
  Tolerances tolerances;
  double fade = 0.25;  ///< Seconds in which the rest of an edit returns beside a conflict that it lost.
  /// Write nothing beside the output: a .gltf holds its own data, and pictures are only named.
  bool self_contained = false;
};

class Merge {
 public:
  /// An empty file stands for no base, where both sides added the file. Formats are told by content.
  Merge(const std::filesystem::path& base, const std::filesystem::path& ours, const std::filesystem::path& theirs,
        const MergeOptions& options = {}, const Monitor& monitor = {});
  Merge(Merge&&) noexcept;
  Merge& operator=(Merge&&) noexcept;
  ~Merge();

  /// Each keeps its place. Settling one about the hierarchy may, rarely, add another at the end.
  [[nodiscard]] std::span<const Conflict> conflicts() const;
  [[nodiscard]] std::size_t unsettled() const;
  /// Whether clips have names of their own. A BVH's clip goes by its file's.
  [[nodiscard]] bool names_clips() const;

  /// `theirs` is from kOurs to kTheirs. With nothing, the conflict is open again.
  void settle(std::size_t conflict, std::optional<double> theirs);
  /// Settles all that are still open as kOurs or kTheirs.
  void prefer(double side);

  /// As it would be saved now. Open conflicts are ours.
  [[nodiscard]] Character result();
  /// `file` may be one of the inputs. A name with no extension gets ours' format.
  void save(const std::filesystem::path& file, const Monitor& monitor = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace gambol
