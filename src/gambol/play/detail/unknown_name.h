#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol::detail {

/// The error for a name that is not among `known`. `what` is "animation", "node" and so on.
inline Error unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  return {fmt::format("there is no {} \"{}\"", what, name),
          known.empty() ? fmt::format("add the {} first", what)
                        : fmt::format("the nearest name is \"{}\"", nearest_word(name, known))};
}

}  // namespace gambol::detail
