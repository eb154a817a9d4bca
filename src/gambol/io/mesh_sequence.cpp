#include "gambol/io/mesh_sequence.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gambol/core/detail/fence.h"
#include "gambol/core/files.h"
#include "gambol/io/detail/line_reader.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDigits = "0123456789";

/// A file's name, cut at the place for its number.
struct Slot {
  std::string before;
  std::string after;
  int width = 0;
  bool wildcard = false;
};

std::optional<Slot> find_slot(const fs::path& pattern) {
  const std::string name = pattern.filename().string();
  const auto past = [&](const char* letters, std::size_t from) {
    return std::min(name.find_first_not_of(letters, from), name.size());
  };
  const auto slot = [&](std::size_t first, std::size_t end, int width) {
    return Slot{name.substr(0, first), name.substr(end), std::min(width, 16), name[first] == '*'};
  };
  const auto number = [&](std::size_t first) {
    return detail::parse_integer(name.substr(first, past(kDigits, first) - first)).value_or(0);
  };
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '#') return slot(at, past("#", at), static_cast<int>(past("#", at) - at));
    if (name[at] == '*') return slot(at, at + 1, 4);
    if (name[at] == '%' && name[past(kDigits, at + 1)] == 'd')
      return slot(at, past(kDigits, at + 1) + 1, number(at + 1));
    if (name[at] == '$' && name[at + 1] == 'F') return slot(at, past(kDigits, at + 2), number(at + 2));
  }
  return std::nullopt;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  detail::require_inside_fence(folder);
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored))
    if (!entry.path().filename().string().starts_with('.')) files.push_back(folder / entry.path().filename());
  std::ranges::sort(files);
  return files;
}

std::optional<int> last_number(const std::string& name) {
  const std::size_t last = name.find_last_of(kDigits);
  if (last == std::string::npos) return std::nullopt;
  const std::size_t first = name.find_last_not_of(kDigits, last) + 1;
  return detail::parse_integer(name.substr(first, last + 1 - first));
}

std::vector<SequenceFile> numbered(const std::vector<fs::path>& files) {
  std::vector<SequenceFile> sequence;
  std::set<long> seen;
  for (const fs::path& file : files) {
    const auto number = last_number(file.stem().string());
    if (number) seen.insert(*number);
    sequence.push_back({file, number.value_or(0)});
  }
  if (seen.size() < files.size())
    for (long index = 0; index < std::ssize(sequence); ++index) sequence[index].frame = index;
  return sequence;
}

std::vector<SequenceFile> fitting(const fs::path& folder, const Slot& slot) {
  std::vector<SequenceFile> sequence;
  for (const fs::path& file : files_in(folder)) {
    const std::string name = file.filename().string();
    const std::size_t fixed = slot.before.size() + slot.after.size();
    if (name.size() <= fixed || !name.starts_with(slot.before) || !name.ends_with(slot.after)) continue;
    if (const auto frame = detail::parse_integer(name.substr(slot.before.size(), name.size() - fixed)))
      sequence.push_back({file, *frame});
  }
  return sequence;
}

}  // namespace

bool is_sequence_pattern(const fs::path& pattern) { return find_slot(pattern).has_value(); }

std::vector<SequenceFile> find_sequence(const fs::path& pattern_or_folder) {
  const auto slot = find_slot(pattern_or_folder);
  std::vector<SequenceFile> sequence;
  if (std::error_code ignored; fs::is_directory(pattern_or_folder, ignored)) {
    std::vector<fs::path> files = files_in(pattern_or_folder);
    const bool any_obj = std::ranges::any_of(files, [](const fs::path& file) { return extension_of(file) == ".obj"; });
    std::erase_if(files, [&](const fs::path& file) { return extension_of(file) != (any_obj ? ".obj" : ".ply"); });
    sequence = numbered(files);
  } else if (slot && !slot->wildcard) {
    sequence = fitting(pattern_or_folder.parent_path(), *slot);
  } else {
    std::vector<fs::path> files = find_files(pattern_or_folder);
    std::erase_if(files, [](const fs::path& file) { return extension_of(file) == ".mtl"; });
    sequence = numbered(files);
  }
  if (sequence.empty())
    throw Error({pattern_or_folder}, "there is no mesh file of such a sequence",
                "name a folder of OBJ or PLY files, or a pattern such as shot/cloth_####.obj");
  std::ranges::stable_sort(sequence, {}, &SequenceFile::frame);
  if (const auto twin = std::ranges::adjacent_find(sequence, {}, &SequenceFile::frame); twin != sequence.end())
    throw Error({twin->file}, fmt::format("this and {} are both frame {}", twin[1].file.string(), twin->frame),
                "remove one of them");
  return sequence;
}

fs::path sequence_file(const fs::path& pattern, long frame) {
  const auto slot = find_slot(pattern);
  if (!slot) throw Error({pattern}, "this name has no place for a frame number", "write one such as cloth_####.obj");
  return pattern.parent_path() / fmt::format("{}{:0{}}{}", slot->before, frame, std::max(slot->width, 1), slot->after);
}

}  // namespace gambol
