#pragma once

#include "gambol/puppet/handles.h"

namespace gambol::puppet {

/// `handle "tail"` or `handle 3`, for messages.
[[nodiscard]] std::string handle_label(const Handles& handles, int handle);

}  // namespace gambol::puppet
