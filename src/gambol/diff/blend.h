#pragma once

// Fades joints from one revision of a file to another, as in section 3 of Madges, Miles and Anderson's AnimDiff.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/rig/character.h"

namespace gambol {

struct JointShare {
  std::string joint;  ///< Its name in either revision.
  double share = 1;
  bool limb = false;  ///< Also all that hangs from it.
};

/// A share is how much of the second revision is taken, from 0 to 1.
struct BlendOptions {
  double share = 0.5;              ///< Of the joints that are not listed.
  std::vector<JointShare> joints;  ///< Where several apply, the one nearest to a joint holds.
  std::string clip;                ///< Empty for all that both revisions have.
  std::optional<double> from;      ///< Seconds. Outside this span the first revision stays as it is.
  std::optional<double> to;
  double fade = 0.25;  ///< Seconds, inside each end of the span.
  bool cross = false;  ///< Rise from nothing at `from` to the full share at `to`, and stay there.
  bool align = false;  ///< First undo a retime, so that the second revision has the first one's timing.
};

/// Two revisions, read once and blended any number of times. The result is the first file with its keys patched.
class Blend {
 public:
  /// `first` is BVH, glTF, GLB or FBX. `second` may be of any format that has the same skeleton.
  Blend(const std::filesystem::path& first, const std::filesystem::path& second, const Monitor& monitor = {});
  Blend(Blend&&) noexcept;
  Blend& operator=(Blend&&) noexcept;
  ~Blend();

  [[nodiscard]] Character result(const BlendOptions& options, const Monitor& monitor = {}) const;
  void save(const BlendOptions& options, const std::filesystem::path& file, const Monitor& monitor = {}) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace gambol
