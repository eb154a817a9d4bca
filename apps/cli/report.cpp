#include "cli/report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "gambol/edit/quality.h"

namespace gambol::cli {

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json footing_json(const Footing& footing) {
  return {{"pace", rounded(footing.pace)},
          {"planted_cm_per_s", rounded(100 * footing.planted)},
          {"slip_cm_per_s", rounded(100 * footing.slip)},
          {"support", rounded(footing.support)},
          {"lowest_cm", footing.floor_guessed ? Json() : Json(rounded(100 * footing.lowest))}};
}

std::string footing_text(const Footing& footing) {
  return fmt::format(
      "{:.2f} m/s, planted feet move {:.2f} cm/s (mean {:.1f}), {}", footing.pace, 100 * footing.planted,
      100 * footing.slip,
      footing.floor_guessed ? "on uneven ground" : fmt::format("lowest at {:.1f} cm", 100 * footing.lowest));
}

}  // namespace gambol::cli
