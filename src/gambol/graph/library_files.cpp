#include "gambol/graph/library_files.h"

#include <map>
#include <utility>

#include "gambol/core/files.h"
#include "gambol/graph/detail/prepare.h"
#include "gambol/io/label_file.h"
#include "gambol/starter/starter.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;

struct File {
  fs::path path;
  const ClipEntry* entry;
  bool named;  ///< As against swept up with others.
};

/// Beside the clips in a folder lie notes, labels, and formats that hold a shape or a skeleton and no motion.
bool may_hold_clips(const fs::path& file) {
  static const std::vector<std::string> readable = readable_extensions();
  const std::string extension = extension_of(file);
  return std::ranges::count(readable, extension) > 0 && extension != ".asf" && extension != ".obj" &&
         extension != ".ply";
}

std::vector<File> files_of(const ClipEntry& entry) {
  std::vector<File> files;
  for (const fs::path& match : find_files(entry.files)) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(match, ignored), named = match == entry.files && !is_folder;
    for (const fs::path& path : is_folder ? find_files(match / "*") : std::vector{match})
      if (named || may_hold_clips(path)) files.push_back({path, &entry, named});
  }
  if (files.empty())
    throw Error({.place = entry.place}, "no clip matches \"" + entry.files.string() + "\"",
                "check the path; in a shot file it is relative to that file");
  return files;
}

std::vector<File> files_of(const LibrarySpec& spec) {
  const auto plain = [](const File& file) {
    const ClipEntry& entry = *file.entry;
    return entry.clip.empty() && !entry.from && !entry.to && entry.labels.empty() && !entry.load.unit && !entry.load.up;
  };
  // Loading says what is wrong with a path that cannot be followed.
  const auto real_path = [](const File& file) {
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(file.path, failure);
    return failure ? file.path : real;
  };
  std::vector<File> all, files;
  std::map<fs::path, bool> covered;
  for (const ClipEntry& entry : spec.clips)
    for (const File& file : files_of(entry)) {
      all.push_back(file);
      covered[real_path(file)] |= !plain(file);
    }
  for (const File& file : all)
    if (!std::exchange(covered[real_path(file)], true) || !plain(file)) files.push_back(file);
  return files;
}

std::vector<detail::PreparedClip> prepare_file(const File& file, const Monitor& monitor) {
  const ClipEntry& entry = *file.entry;
  Character character = load(file.path, entry.load, monitor);
  const std::string stem = file.path.stem().string();
  if (!file.named && (character.clips.empty() || !find_body(character.skeleton))) {
    monitor.warn({file.path}, "it is left out of the library, as it has no two-legged figure in motion");
    return {{.dropped = {{stem, 0, 0, "no two-legged figure in motion"}}}};
  }
  const bool several = character.clips.size() > 1;
  if (!entry.clip.empty() || character.clips.empty()) character.clips = {character.clip(entry.clip)};
  std::vector<detail::PreparedClip> prepared;
  for (Clip& clip : character.clips) {
    for (const std::vector<Label>& labels : {read_labels(file.path, clip.name), entry.labels})
      clip.labels.insert(clip.labels.end(), labels.begin(), labels.end());
    const std::string name = several ? stem + "/" + clip.name : stem;
    prepared.push_back(
        detail::prepare_clip({name, file.path, character.skeleton, std::move(clip), entry.from, entry.to}));
  }
  return prepared;
}

}  // namespace

Library load_library(const LibrarySpec& spec, const Monitor& monitor) {
  const std::vector<File> files = files_of(spec);
  // Each file is cut down as soon as it is read, so that a large library never holds all its raw keys at once.
  std::vector<std::vector<detail::PreparedClip>> by_file(files.size());
  detail::for_each_in_parallel(files.size(), monitor, "reading clips", [&](std::size_t index) {
    try {
      by_file[index] = prepare_file(files[index], {.on_warning = monitor.on_warning});
    } catch (const Error& error) {
      throw error.within({files[index].path});
    }
  });
  std::vector<detail::PreparedClip> clips;
  for (auto& prepared : by_file) std::ranges::move(prepared, std::back_inserter(clips));
  if (spec.starter) {
    const Character starter = starter_library();
    for (const Clip& clip : starter.clips)
      clips.push_back(detail::prepare_clip({clip.name, {}, starter.skeleton, clip}));
  }
  return detail::assemble_library(std::move(clips), spec.options, monitor);
}

}  // namespace gambol
