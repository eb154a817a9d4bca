#include "gambol/core/monitor.h"

namespace gambol {

void Monitor::warn(const FilePosition& where, std::string_view message) const {
  if (!on_warning) return;
  std::string text = where.text();
  if (!text.empty()) text += ": ";
  on_warning(text.append(message));
}

void Monitor::progress(std::string_view stage, double fraction) const {
  if (should_stop && should_stop()) throw Cancelled();
  if (on_progress) on_progress(stage, fraction);
}

}  // namespace gambol
