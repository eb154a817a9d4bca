#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gambol/core/monitor.h"
#include "gambol/draw/picture.h"

namespace gambol {

struct Character;
class Take;

/// Where the camera stands, relative to the way the character goes.
enum class View { ThreeQuarter, Side, Front, Top };

struct PreviewOptions {
  std::string clip;            ///< The first if empty.
  std::optional<double> from;  ///< Seconds on the clip's time line; its start if not given.
  std::optional<double> to;
  std::optional<double> time;  ///< One pose, or the middle of a sheet.
  std::optional<double> fps;   ///< Of a film or a sheet.
  int width = 0;               ///< Pixels. With both 0, a size that suits the output.
  int height = 0;
  View view = View::ThreeQuarter;
  std::string follow;        ///< The node to keep in view, with all that hangs from it. Everyone if empty.
  bool sheet = false;        ///< Close-ups of consecutive frames, in place of the overview.
  std::optional<int> count;  ///< The most poses in an overview or a sheet.
  bool bones = false;        ///< Draw bones even where there are meshes.
  bool captions = true;
};

/// An overview of the clip as poses along its path, one pose, or a contact sheet.
[[nodiscard]] Picture draw_preview(const Character& character, const PreviewOptions& options = {},
                                   const Monitor& monitor = {});

/// Writes `draw_preview`'s picture to a .png, or a film to a .gif or .mp4, which needs the ffmpeg program.
/// The file is replaced whole or not at all.
void save_preview(const Character& character, const std::filesystem::path& file, const PreviewOptions& options = {},
                  const Monitor& monitor = {});

/// The same for a take of any size. Agents are drawn in less detail the smaller they look, and `follow` may be a crowd
/// or a pattern.
[[nodiscard]] Picture draw_preview(const Take& take, const PreviewOptions& options = {}, const Monitor& monitor = {});
void save_preview(const Take& take, const std::filesystem::path& file, const PreviewOptions& options = {},
                  const Monitor& monitor = {});

}  // namespace gambol
