#pragma once

#include <exception>
#include <functional>
#include <string>
#include <string_view>

#include "gambol/core/error.h"

namespace gambol {

/// Thrown out of a job whose monitor asked it to stop.
struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// How a job talks to its caller while it runs. Every hook is optional, and may be called from any thread.
struct Monitor {
  std::function<void(const std::string& message)> on_warning;
  std::function<void(std::string_view stage, double fraction)> on_progress;
  std::function<bool()> should_stop;

  /// Reports something that was repaired or left out.
  void warn(const FilePosition& where, std::string_view message) const;
  /// Reports how far `stage` is, from 0 to 1. Throws Cancelled if the caller wants the job to stop.
  void progress(std::string_view stage, double fraction) const;
};

}  // namespace gambol
