#include "gambol/draw/detail/film.h"

#include <string>
#include <vector>

#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"

namespace gambol::detail {

void save_film(const std::filesystem::path& file, const FilmFormat& format, int count,
               const std::function<Picture(int frame)>& draw, const Monitor& monitor) {
  AtomicFile output(file);
  // Without -xerror, a disk that fills at the film's end goes unreported.
  std::vector<std::string> arguments = {"ffmpeg", "-y", "-xerror", "-loglevel", "error"};
  const auto add = [&](std::initializer_list<std::string> words) { arguments.insert(arguments.end(), words); };
  add({"-f", "rawvideo", "-pixel_format", "rgba"});
  add({"-video_size", std::to_string(format.width) + "x" + std::to_string(format.height)});
  add({"-framerate", std::to_string(static_cast<long>(format.fps * 1e6)) + "/1000000", "-i", "pipe:0"});
  if (format.gif) {
    add({"-filter_complex", std::string("split[all][each];[all]palettegen[colours];[each][colours]paletteuse=dither=") +
                                (format.dither ? "bayer:bayer_scale=4" : "none")});
    add({"-f", "gif"});
  } else {
    add({"-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709"});
    add({"-pix_fmt", format.webm && format.alpha ? "yuva420p" : "yuv420p"});
    if (format.webm) {
      add({"-c:v", "libvpx-vp9", "-crf", "28", "-b:v", "0", "-deadline", "realtime", "-cpu-used", "6", "-threads",
           "1"});
      add({"-fflags", "+bitexact", "-f", "webm"});  // Or each file gets a random identifier.
    } else {
      add({"-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-movflags", "+faststart", "-f", "mp4"});
    }
  }
  add({"file:" + output.draft().string()});  // Or a folder named "a:b" would be read as a protocol.

  Process ffmpeg(arguments);
  int frame = 0;
  for (; frame < count; ++frame) {
    monitor.progress("Drawing", static_cast<double>(frame) / count);
    const Picture picture = draw(frame);
    const auto pixels = picture.pixels();
    if (!ffmpeg.write({reinterpret_cast<const char*>(pixels.data()), pixels.size_bytes()})) break;
  }
  if (const ProcessResult result = ffmpeg.finish(monitor); result.exit_code != 0 || frame < count)
    throw Error({file}, "ffmpeg could not write the film: " + result.reason(),
                std::string("check the free space and that ffmpeg has ") + (format.webm ? "libvpx" : "libx264") +
                    ", or write a .png");
  monitor.progress("Drawing", 1);
  output.commit();
}

}  // namespace gambol::detail
