#pragma once

#include <cstddef>
#include <functional>

#include "gambol/core/monitor.h"

namespace gambol::detail {

/// Calls `work` with 0 to `count` - 1 on all threads. If some throw, the first by index is rethrown, so that the
/// message does not depend on the threads.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);
/// The same, with the share that is done reported as `stage`.
void for_each_in_parallel(std::size_t count, const Monitor& monitor, std::string_view stage,
                          const std::function<void(std::size_t)>& work);

}  // namespace gambol::detail
