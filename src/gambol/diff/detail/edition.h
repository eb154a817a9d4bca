#pragma once

// The files that a merge or a blend reads and writes.

#include <map>
#include <tuple>

#include "gambol/diff/pairing.h"
#include "gambol/io/detail/outline.h"

namespace gambol::detail {

/// A lane's clip, target, morph target or layer, and property.
using LaneKey = std::tuple<int, int, int, std::string>;

/// One revision of a file. Its outline points into it, so it never moves.
struct Edition {
  std::filesystem::path file;
  std::string bytes;
  Character character;
  Outline outline;
  std::map<LaneKey, const Lane*> lanes;  ///< Filled by `renumber`.
  Pairing joints;                        ///< From the edition that it is compared with.

  /// A BVH states no unit or up axis, so it takes those of `like` unless its bones were plainly scaled or turned.
  Edition(std::filesystem::path path, std::string content, const Edition* like, const Monitor& monitor);
  /// A base that is not there.
  Edition() = default;
  Edition(const Edition&) = delete;
  Edition& operator=(const Edition&) = delete;

  [[nodiscard]] const Item* item(int index) const {
    return index >= 0 && index < std::ssize(outline.items) && outline.items[index].exists() ? &outline.items[index]
                                                                                            : nullptr;
  }
  [[nodiscard]] const Lane* lane(const LaneKey& key) const;
  /// The clip of an item, or null.
  [[nodiscard]] const Clip* clip(int index) const;
  /// Whether it is the same file, side files included.
  [[nodiscard]] bool is_copy_of(const Edition& other) const;

  /// Moves each item to `places[item]` among `count`, and every link with it.
  void renumber(std::span<const int> places, std::size_t count);
};

[[nodiscard]] inline LaneKey key_of(const Lane& lane) { return {lane.clip, lane.target, lane.via, lane.property}; }

/// Gives paired items one number. The first edition's keep theirs. Returns the second's new numbers.
std::vector<int> number_alike(Edition& first, Edition& second, const Pairing& items);

/// Writes `patched`, which is laid over `edition`, or the edition itself if that is null.
void save_edition(const Edition& edition, const Outline* patched, Destination destination, const Monitor& monitor);
/// What would be read back from that.
[[nodiscard]] Character reread(const Edition& edition, const Outline* patched);

}  // namespace gambol::detail
