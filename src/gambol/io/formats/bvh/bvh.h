#pragma once

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/bvh/file.h"

namespace gambol::detail::bvh {

/// Joint N of the character that was read, and its track, come from `file.nodes[N]`.
struct BvhDocument : Document {
  File file;
};

[[nodiscard]] inline Vec3 to_vector(const Offset& offset) {
  return Eigen::Vector3d(offset[0], offset[1], offset[2]).cast<float>();
}

[[nodiscard]] inline int count_channels(const Node& node, Quantity quantity) {
  return static_cast<int>(std::ranges::count(node.channels, quantity, &Channel::quantity));
}

/// `rest` with the components that `node` has channels for taken from `values`, its part of a frame.
[[nodiscard]] inline Vec3 vector_at(const Node& node, Quantity quantity, const double* values, Vec3 rest) {
  for (const Channel& channel : node.channels) {
    if (channel.quantity == quantity) rest[channel.axis] = static_cast<float>(*values);
    ++values;
  }
  return rest;
}

/// The unit and up axis that a figure's size and motion suggest. `clip` may have no tracks.
[[nodiscard]] Convention guess_convention(const Skeleton& skeleton, const Clip& clip);

void write(const WriteJob& job);

}  // namespace gambol::detail::bvh
