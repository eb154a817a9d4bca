#include "gambol/io/io.h"

#include <fmt/core.h>

#include "gambol/core/detail/lfs.h"
#include "gambol/core/detail/limits.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/format.h"
#include "gambol/io/detail/outline.h"
#include "gambol/rig/convention.h"

namespace gambol {
namespace detail {
#define GAMBOL_FORMAT(name) Format name##_format();
#include "format_list.inc"
#undef GAMBOL_FORMAT
}  // namespace detail

namespace {

using detail::Format;

const std::vector<Format>& formats() {
  static const std::vector<Format> all = {
#define GAMBOL_FORMAT(name) detail::name##_format(),
#include "format_list.inc"  // NOLINT(readability-duplicate-include)
#undef GAMBOL_FORMAT
  };
  return all;
}

std::vector<std::string> extensions_with(auto Format::* ability) {
  std::vector<std::string> extensions;
  for (const Format& format : formats())
    if (format.*ability) extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
  return extensions;
}

const Format* by_extension(const std::filesystem::path& file, auto Format::* ability) {
  const std::string extension = extension_of(file);
  for (const Format& format : formats())
    if (format.*ability && std::ranges::count(format.extensions, extension) > 0) return &format;
  return nullptr;
}

const Format& reader_for(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.empty()) throw Error({file}, "the file is empty", "export or copy it again");
  detail::refuse_lfs_pointer(bytes, file);
  for (const Format& format : formats()) {
    if (format.recognises == nullptr || !format.recognises(bytes)) continue;
    if (format.read != nullptr) return format;
    throw Error({file}, fmt::format("Gambol writes {} but does not read it", format.name), "export it as glTF or FBX");
  }
  if (const Format* format = by_extension(file, &Format::read)) return *format;
  if (extension_of(file) == ".json")
    throw Error({file}, "this is not a format that Gambol reads as a model",
                "use `gambol solve` on a shot, or `gambol bake` on an animator, and give its result");
  if (extension_of(file) == ".puppet") throw Error({file}, "a puppet is not a model", "use `gambol puppet render`");
  throw Error({file}, "this is not a format that Gambol reads", "use one of " + listed(readable_extensions(), 99));
}

/// Writers change the unit, and what they write must stay within the 1e15 that can be read.
void require_room_for_another_unit(const Character& character) {
  const auto require = [](std::span<const Vec3> lengths) {
    if (std::ranges::any_of(lengths, [](const Vec3& length) { return length.cwiseAbs().maxCoeff() > 1e12f; }))
      throw Error("a length to be written is beyond 1e12", "check the source's unit, or export it again");
  };
  for (const Mesh& mesh : character.meshes) {
    require(mesh.positions);
    for (const MorphTarget& target : mesh.morph_targets) require(target.offsets);
  }
  for (const Joint& joint : character.skeleton.joints()) require({&joint.rest.translation, 1});
  for (const Clip& clip : character.clips)
    for (const Track& track : clip.tracks) {
      require(track.translation.values());
      require(track.translation.in_slopes());
      require(track.translation.out_slopes());
    }
}

}  // namespace

Character load(const std::filesystem::path& file, const LoadOptions& options, const Monitor& monitor) {
  return detail::load_bytes(read_file(file), file, options, monitor);
}

Character detail::load_bytes(std::string bytes, const std::filesystem::path& file, const LoadOptions& options,
                             const Monitor& monitor) {
  try {
    ReadJob job{file, std::move(bytes), monitor, options};
    Character character = reader_for(file, job.bytes).read(job);
    detail::require_joint_count(character.skeleton.size());
    validate(character);
    Convention& source = character.source;
    source = {.unit = options.unit.value_or(source.unit),
              .up = options.up.value_or(source.up),
              .unit_guessed = source.unit_guessed && !options.unit,
              .up_guessed = source.up_guessed && !options.up,
              .converted = !options.native};
    if (!options.native) change_basis(character, to_y_up(source.up), static_cast<float>(source.unit));
    return character;
  } catch (const Error& error) {
    throw error.within({file});
  }
}

void save(const Character& character, const std::filesystem::path& file, const SaveOptions& options,
          const Monitor& monitor) {
  require_writable(file);
  try {
    validate(character);
    require_room_for_another_unit(character);
    std::vector<const Clip*> clips;
    if (options.clip.empty())
      for (const Clip& clip : character.clips) clips.push_back(&clip);
    else
      clips.push_back(&character.clip(options.clip));
    by_extension(file, &Format::write)->write({character, clips, file, monitor});
  } catch (const Error& error) {
    throw error.within({file});
  }
}

std::vector<std::string> readable_extensions() { return extensions_with(&Format::read); }

void require_writable(const std::filesystem::path& file) {
  if (by_extension(file, &Format::write) == nullptr)
    throw Error({file}, fmt::format("Gambol does not write \"{}\" files", file.extension().string()),
                "end the name with one of " + listed(extensions_with(&Format::write), 99));
}

}  // namespace gambol
