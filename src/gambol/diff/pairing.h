#pragma once

#include <span>
#include <string>
#include <vector>

#include "gambol/diff/tolerances.h"
#include "gambol/rig/character.h"

namespace gambol {

/// Which item of one revision is which of another. -1 marks one that was removed or added.
struct Pairing {
  std::vector<int> to_after;   ///< By index in the earlier revision.
  std::vector<int> to_before;  ///< By index in the later one.

  Pairing() = default;
  Pairing(std::size_t before, std::size_t after) : to_after(before, -1), to_before(after, -1) {}
  /// Pairs two items, and frees their former partners.
  void join(int before, int after);
};

/// Pairs equal names. Those that occur several times are paired in order.
[[nodiscard]] Pairing pair_names(std::span<const std::string> before, std::span<const std::string> after);

/// Pairs joints by name, wherever they hang; a name that occurs twice by its parents' names. What is left is paired,
/// as renamed, where enough of its parent, children, rest pose and motion are the same.
[[nodiscard]] Pairing pair_joints(const Character& before, const Character& after, const Tolerances& tolerances = {});

/// Whether a paired joint, given by its later index, hangs from another joint than it did.
[[nodiscard]] bool is_reparented(const Skeleton& before, const Skeleton& after, const Pairing& joints, int joint);

/// Pairs clips by name, and what is left, as renamed, where most of the motion is the same. The only clips of two
/// revisions are always paired.
[[nodiscard]] Pairing pair_clips(const Character& before, const Character& after, const Pairing& joints,
                                 const Tolerances& tolerances = {});

}  // namespace gambol
