#pragma once

#include <filesystem>

#include "gambol/correct/correction_set.h"

namespace gambol {

/// Reads a set, whatever the file's extension. One of a newer version is refused.
[[nodiscard]] CorrectionSet load_corrections(const std::filesystem::path& file);

/// The file is replaced whole or not at all.
void save_corrections(const CorrectionSet& set, const std::filesystem::path& file);

}  // namespace gambol
