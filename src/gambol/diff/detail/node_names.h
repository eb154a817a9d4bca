#pragma once

#include <string_view>

namespace gambol::detail {

/// A node with no name is called after its place in the file, as "node7", which is no part of the animation.
[[nodiscard]] inline bool is_made_up(std::string_view name) {
  return name.starts_with("node") && name.size() > 4 &&
         name.find_first_not_of("0123456789", 4) == std::string_view::npos;
}

}  // namespace gambol::detail
