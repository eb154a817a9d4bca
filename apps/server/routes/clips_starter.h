#pragma once

#include <memory>

#include "gambol/starter/starter.h"

namespace gambol::server {

/// What the page calls the generated clips, in place of a file. No file that it may open has a hidden name.
inline constexpr const char* kStarterPath = ".starter";

/// The generated clips, made once for all routes.
[[nodiscard]] inline std::shared_ptr<const Character> shared_starter() {
  static const auto library = std::make_shared<const Character>(starter_library());
  return library;
}

}  // namespace gambol::server
