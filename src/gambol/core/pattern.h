#pragma once

#include <string_view>

namespace gambol {

/// Whether all of `name` fits a pattern in which `*` is any text, `?` any letter and `[...]` one of a set.
[[nodiscard]] bool matches_pattern(std::string_view pattern, std::string_view name);

}  // namespace gambol
