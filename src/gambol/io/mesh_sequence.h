#pragma once

#include <filesystem>
#include <vector>

namespace gambol {

/// One file of a sequence, and the frame number in its name.
struct SequenceFile {
  std::filesystem::path file;
  long frame = 0;
};

/// Whether the file's name has a place for a frame number: `####`, `%04d`, `%d`, `$F4` or `*`.
[[nodiscard]] bool is_sequence_pattern(const std::filesystem::path& pattern);

/// The files that a pattern names, or the OBJ or PLY files in a folder, by their frame numbers. With `*` or a folder,
/// that is the last number in a name; where two share it or one has none, files count from 0 in the order of their
/// names.
[[nodiscard]] std::vector<SequenceFile> find_sequence(const std::filesystem::path& pattern_or_folder);

/// The name that a pattern gives to one frame. `*` stands for four digits.
[[nodiscard]] std::filesystem::path sequence_file(const std::filesystem::path& pattern, long frame);

}  // namespace gambol
