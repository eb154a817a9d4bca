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

inline constexpr double kLargestNumber = 1e15;  ///< Its square is still a float.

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

/// A file's text in pieces. Each piece has the spaces and comments that come before it.
struct Layout {
  struct Block {
    std::string_view opening;  ///< Up to the name.
    std::string_view name;
    std::string_view brace;
    std::string_view offset;
    std::string_view channels;
    std::string end_sites;
    std::string_view closing;
  };

  std::string text;
  std::string_view heading;
  std::vector<Block> blocks;  ///< By node.
  std::string_view motion;    ///< Up to the number of frames.
  std::string_view frame_time;
  std::vector<std::size_t> ends;  ///< In `text`: of the frame time, then of each value.
};

/// `text` is UTF-8. `path` is for warnings. Fills `layout`, if there is one.
[[nodiscard]] File parse(std::string text, const std::filesystem::path& path, const Monitor& monitor,
                         Layout* layout = nullptr);
/// The fewest digits that read back as `value`, with no exponent: not every reader takes one.
void append_number(std::string& text, double value);
void print(const File& file, const std::filesystem::path& path);

/// The rate that a rounded frame time stands for: .0083333 is 120.
[[nodiscard]] double frame_rate(double frame_time);

}  // namespace gambol::detail::bvh
