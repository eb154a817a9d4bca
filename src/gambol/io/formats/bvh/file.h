#pragma once

// A BVH file's own content, and its text. Nothing here knows of skeletons or clips.

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/monitor.h"

namespace gambol::detail::bvh {

enum class Quantity : std::uint8_t { Position, Rotation, Scale };
inline constexpr std::array<std::string_view, 3> kQuantityNames = {"position", "rotation", "scale"};

struct Channel {
  Quantity quantity = Quantity::Rotation;
  int axis = 0;  ///< 0 is X.

  bool operator==(const Channel&) const = default;
};

using Offset = std::array<double, 3>;

struct Node {
  std::string name;
  int parent = -1;
  Offset offset{};
  std::vector<Channel> channels;
  std::size_t column = 0;  ///< Of its first channel in a frame.
  std::vector<Offset> end_sites;
};

/// Numbers are doubles so that each is written back with the value that it was read with.
struct File {
  std::vector<Node> nodes;  ///< Depth first.
  std::size_t columns = 0;
  double frame_time = 1.0 / 30;
  std::vector<double> values;  ///< Frame by frame.

  [[nodiscard]] std::size_t frames() const { return columns == 0 ? 0 : values.size() / columns; }
  [[nodiscard]] const double* values_of(const Node& node, std::size_t frame) const {
    return values.data() + frame * columns + node.column;
  }
};

/// `text` is UTF-8. `path` is for warnings.
[[nodiscard]] File parse(std::string text, const std::filesystem::path& path, const Monitor& monitor);
void print(const File& file, const std::filesystem::path& path);

/// The rate that a rounded frame time stands for: .0083333 is 120.
[[nodiscard]] double frame_rate(double frame_time);

}  // namespace gambol::detail::bvh
