#pragma once

#include "gambol/shot/shot.h"

namespace gambol::detail {

/// Refuses to save over a character, clip, mesh or table that the shot reads.
void require_no_part_of(const Shot& shot, const std::filesystem::path& output);

}  // namespace gambol::detail
