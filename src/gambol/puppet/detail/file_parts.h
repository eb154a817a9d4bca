#pragma once

#include <string>
#include <string_view>

#include "gambol/puppet/puppet.h"

namespace gambol::detail {
class JsonValue;
}

namespace gambol::puppet {

/// The object of a handles file, from within another file.
[[nodiscard]] Handles read_handles(const gambol::detail::JsonValue& object);

/// For a caller that saves often and keeps `encode_png` of the figure, which is most of the work.
[[nodiscard]] std::string puppet_json(const Puppet& puppet, std::string_view figure_png);

}  // namespace gambol::puppet
