#pragma once

// What the fields and lanes of a BVH file's outline point back at.

#include "gambol/io/detail/outline.h"
#include "gambol/io/formats/bvh/bvh.h"

namespace gambol::detail::bvh {

/// The outline's first joint follows the file and its one clip.
inline constexpr int kClipItem = 1, kFirstJointItem = 2;

struct Text {
  File file;
  Layout layout;

  /// Value number `index` of the motion, with all that comes between it and the one before.
  [[nodiscard]] std::string_view piece(std::size_t index) const {
    return std::string_view(layout.text).substr(layout.ends[index], layout.ends[index + 1] - layout.ends[index]);
  }
};

/// The channels of one quantity of one node.
struct Columns {
  std::shared_ptr<const Text> text;
  std::vector<Channel> channels;
  std::vector<std::size_t> places;  ///< In a frame.
};

[[nodiscard]] Packed pack(const Outline& outline, const Destination& destination);

}  // namespace gambol::detail::bvh
