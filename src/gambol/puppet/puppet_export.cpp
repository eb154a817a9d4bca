#include "gambol/puppet/puppet_export.h"

#include <fmt/format.h>

#include "gambol/core/files.h"
#include "gambol/draw/detail/film.h"
#include "gambol/draw/picture_file.h"
#include "gambol/io/io.h"
#include "gambol/puppet/detail/film/shooting.h"

namespace gambol::puppet {
namespace {

using film::Shooting;

enum class Output { Mp4, Webm, Gif, Png, Jpeg, Frames, Mesh };

/// A file name with a place for a frame's number: a run of #, or %d or %04d.
struct Numbered {
  std::string before;
  std::size_t digits = 4;
  std::string after = ".png";

  static std::optional<Numbered> find(const std::string& name) {
    if (const std::size_t at = name.find("##"); at != std::string::npos) {
      const std::size_t end = std::min(name.find_first_not_of('#', at), name.size());
      return Numbered{name.substr(0, at), end - at, name.substr(end)};
    }
    const std::size_t at = name.rfind('%');
    const std::size_t end = at == std::string::npos ? at : name.find_first_not_of("0123456789", at + 1);
    if (end == std::string::npos || name[end] != 'd' || end - at > 3) return {};
    return Numbered{name.substr(0, at), end > at + 1 ? std::stoul(name.substr(at + 1)) : 1, name.substr(end + 1)};
  }
  [[nodiscard]] std::string name(int frame) const { return fmt::format("{}{:0{}}{}", before, frame, digits, after); }
};

Output output_of(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".png") return Numbered::find(file.filename().string()) ? Output::Frames : Output::Png;
  if (extension == ".mp4") return Output::Mp4;
  if (extension == ".webm") return Output::Webm;
  if (extension == ".gif") return Output::Gif;
  if (extension == ".jpg" || extension == ".jpeg") return Output::Jpeg;
  if (extension == ".glb" || extension == ".gltf") return Output::Mesh;
  std::error_code unreadable;
  if (!file.empty() && (!file.has_filename() || std::filesystem::is_directory(file, unreadable))) return Output::Frames;
  throw Error({file}, "a puppet cannot be exported under this name",
              "end it in .mp4, .webm, .gif, .png, .jpg or .glb, or in / for a folder of frames");
}

void save_frames(const Puppet& puppet, const std::filesystem::path& file, ExportOptions options,
                 const Monitor& monitor) {
  if (!options.backdrop) options.backdrop = {Backdrop::Kind::Colour, {0, 0, 0, 0}};
  const auto pattern = extension_of(file) == ".png" ? Numbered::find(file.filename().string()) : std::nullopt;
  const std::filesystem::path folder = pattern ? file.parent_path() : file;
  const Numbered names = pattern.value_or(Numbered());
  Shooting shooting(puppet, options, {}, monitor);
  const int frames = shooting.timing().frames;
  for (int frame = 0; frame < frames; ++frame) {
    monitor.progress("Drawing", static_cast<double>(frame) / frames);
    write_file(folder / names.name(frame), encode_png(shooting.draw(shooting.timing().time(frame))));
  }
  monitor.progress("Drawing", 1);
  std::error_code unreadable;
  if (const auto next = folder / names.name(frames); std::filesystem::exists(next, unreadable))
    monitor.warn({next}, "this frame, and any after it, are left from a longer film");
}

void save_film(const Puppet& puppet, const std::filesystem::path& file, Output output, const ExportOptions& options,
               const Monitor& monitor) {
  const bool gif = output == Output::Gif;
  // Artwork with no page goes on white, unless transparency is asked for.
  const Backdrop& backdrop = options.backdrop ? *options.backdrop : puppet.backdrop;
  const bool alpha = output != Output::Mp4 && backdrop.kind == Backdrop::Kind::Colour && backdrop.colour.a < 255;
  // A GIF counts hundredths of a second, and viewers slow down a frame that lasts only one.
  if (gif && options.fps > 50)
    throw Error({file}, "a GIF has at most 50 frames a second", "lower the rate, or write an .mp4");
  Shooting shooting(puppet, options, {gif ? 540 : 1080, gif ? 25.0 : 30.0, !gif, !alpha}, monitor);
  const film::Timing& timing = shooting.timing();
  gambol::detail::save_film(
      file, {gif, shooting.size().width, shooting.size().height, timing.fps, output == Output::Webm, alpha, true},
      timing.frames, [&](int frame) { return shooting.draw(timing.time(frame)); }, monitor);
}

Picture still(const Puppet& puppet, const ExportOptions& options, bool on_white) {
  return Shooting(puppet, options, {.on_white = on_white}, {}).draw(options.time.value_or(options.from.value_or(0)));
}

}  // namespace

Picture draw_still(const Puppet& puppet, const ExportOptions& options) { return still(puppet, options, false); }

bool names_a_still(const std::filesystem::path& file) {
  return output_of(file) == Output::Png || output_of(file) == Output::Jpeg;
}

void export_puppet(const Puppet& puppet, const std::filesystem::path& file, const ExportOptions& options,
                   const Monitor& monitor) {
  const Output output = output_of(file);
  if (output == Output::Png) return write_file(file, encode_png(still(puppet, options, false)));
  if (output == Output::Jpeg) return write_file(file, encode_jpeg(still(puppet, options, true)));
  if (options.time) throw Error({file}, "one time is a still", "write a .png, or give a start and an end");
  if (output == Output::Mesh) return save(to_character(puppet, options, monitor), file, {}, monitor);
  if (puppet.take(options.take).duration() <= 0)
    throw Error("nothing moves in this take", "record in it, or write a still");
  if (output == Output::Frames) return save_frames(puppet, file, options, monitor);
  save_film(puppet, file, output, options, monitor);
}

}  // namespace gambol::puppet
