#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "gambol/core/math.h"
#include "gambol/core/monitor.h"

namespace gambol {

/// Whether the name ends in .pc2 or .mdd.
[[nodiscard]] bool is_vertex_cache(const std::filesystem::path& file);

/// A PC2 or MDD file: where each vertex of a mesh is on each frame. Neither format states faces, a unit or an up axis,
/// so values come as they are stored. Frames are read from the disk when asked for, from any thread.
class VertexCache {
 public:
  /// PC2 counts time in frames, of which `fps` make a second.
  explicit VertexCache(std::filesystem::path file, double fps = 30, const Monitor& monitor = {});

  [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }
  /// Of each frame, in seconds, rising.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] std::vector<Vec3> frame(std::size_t index) const;

 private:
  std::filesystem::path file_;
  std::vector<double> times_;
  std::size_t vertex_count_ = 0;
  std::size_t first_byte_ = 0;
  bool big_endian_ = false;
};

/// Writes the format that the extension names, asking `frame` for one frame after another. PC2 holds only evenly
/// spaced times. The file is replaced whole or not at all.
void save_vertex_cache(const std::filesystem::path& file, std::span<const double> times, double fps,
                       const std::function<std::vector<Vec3>(std::size_t)>& frame, const Monitor& monitor = {});

}  // namespace gambol
