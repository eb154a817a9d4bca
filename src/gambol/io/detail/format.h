#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/text.h"
#include "gambol/io/io.h"

namespace gambol::detail {

struct ReadJob {
  const std::filesystem::path& file;
  std::string bytes;
  const Monitor& monitor;
  LoadOptions options;

  /// For what is named after the file. It is UTF-8, as the name on the disk need not be.
  [[nodiscard]] std::string stem() const { return decode_text(file.stem().string()); }
};

struct WriteJob {
  const Character& character;
  const std::vector<const Clip*>& clips;  ///< Those to write.
  const std::filesystem::path& file;
  const Monitor& monitor;
  std::string_view ending = {};  ///< Comment lines to end an OBJ with.
};

/// What a folder in formats/ gives to load() and save().
struct Format {
  std::string_view name;
  std::vector<std::string> extensions;  ///< Lower case, with dots.
  /// Whether a file's bytes are plainly of this format. May be null.
  bool (*recognises)(std::string_view bytes) = nullptr;
  /// Returns the file's own units and axes, stated in `source`; load() converts and validates. May be null.
  Character (*read)(ReadJob& job) = nullptr;
  /// May be null.
  void (*write)(const WriteJob& job) = nullptr;
};

}  // namespace gambol::detail
