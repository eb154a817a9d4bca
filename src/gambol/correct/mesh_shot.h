#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gambol/io/io.h"

namespace gambol {

/// A mesh over time, wherever it comes from. Frames are made when asked for, from any thread.
struct MeshShot {
  /// The character that is played. For a sequence, its first file. Null for a cache, which has no faces.
  std::shared_ptr<const Character> character;
  const Clip* clip = nullptr;  ///< Of `character`. Null unless its own animation gives the frames.
  std::vector<double> times;   ///< In seconds, rising.
  double fps = 30;
  /// The vertices of all meshes on one frame, in the world.
  std::function<std::vector<Vec3>(std::size_t frame)> positions;
  std::vector<std::filesystem::path> files;  ///< For a sequence, each frame's.
  Convention source;
};

/// A character played at these times. `clip` is one of its own, or null for the rest pose.
[[nodiscard]] MeshShot play_meshes(std::shared_ptr<const Character> character, const Clip* clip,
                                   std::vector<double> times);

/// Every frame of `clip` at `fps`, and its end.
[[nodiscard]] std::vector<double> frame_times(const Clip& clip, double fps);

struct MeshShotOptions {
  LoadOptions load;
  std::string clip;           ///< The first if empty.
  bool rest = false;          ///< A character's rest pose, and none of its clips.
  std::optional<double> fps;  ///< The clip's own if not given; 30 for PC2 and sequences.
  /// Only one frame: the one at this time, or the one with this number, which is its time times `fps`.
  std::optional<double> time;
  std::optional<int> frame;
};

/// Opens a PC2 or MDD cache, a folder or pattern of mesh files, or any file that `load` reads.
[[nodiscard]] MeshShot open_mesh_shot(const std::filesystem::path& source, const MeshShotOptions& options = {},
                                      const Monitor& monitor = {});

/// One frame's positions and faces as one mesh.
[[nodiscard]] Mesh surface_at(const MeshShot& shot, std::size_t frame = 0);

/// Writes a shot's frames as a cache, a pattern of OBJ or PLY files, or one such file. A cache or sequence that was
/// read in another unit or up axis is written in its own again. Each file is replaced whole or not at all.
void save_mesh_shot(const MeshShot& shot, const std::filesystem::path& output, const Monitor& monitor = {});

/// The shot's meshes on one frame, with their UVs and materials.
[[nodiscard]] Character scene_at(const MeshShot& shot, std::size_t frame);

}  // namespace gambol
