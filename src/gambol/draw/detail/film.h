#pragma once

#include <filesystem>
#include <functional>

#include "gambol/core/monitor.h"
#include "gambol/draw/picture.h"

namespace gambol::detail {

struct FilmFormat {
  bool gif = false;  ///< Otherwise H.264 in MP4, whose sides must be even.
  int width = 0;
  int height = 0;
  double fps = 30;
  bool webm = false;    ///< VP9, in place of either.
  bool alpha = false;   ///< Whether a WebM keeps transparency. A GIF always does, and an MP4 never.
  bool dither = false;  ///< For a GIF of photos, whose shading would show as bands.
};

/// Feeds `count` pictures to the ffmpeg program. The file is replaced whole or not at all.
void save_film(const std::filesystem::path& file, const FilmFormat& format, int count,
               const std::function<Picture(int frame)>& draw, const Monitor& monitor);

}  // namespace gambol::detail
