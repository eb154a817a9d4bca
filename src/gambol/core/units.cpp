#include "gambol/core/units.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol {
namespace {

constexpr std::array<std::pair<std::string_view, double>, 7> kUnits = {
    {{"m", 1}, {"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}, {"cmu", kCmuUnit}}};

}  // namespace

double parse_unit(std::string_view text) {
  for (const auto& [name, metres] : kUnits)
    if (equal_ignoring_case(text, name)) return metres;
  if (const auto metres = parse_number(text); metres && *metres >= 1e-9 && *metres <= 1e9) return *metres;
  throw Error(fmt::format("\"{}\" is not a unit", text),
              "write m, dm, cm, mm, in, ft, cmu or the metres in one unit, such as 0.01");
}

std::string unit_name(double metres) {
  for (const auto& [name, known] : kUnits)
    if (std::abs(metres / known - 1) < 1e-6) return std::string(name);
  return fmt::format("{:.6g} m", metres);
}

UpAxis parse_up_axis(std::string_view text) {
  if (equal_ignoring_case(text, "y")) return UpAxis::Y;
  if (equal_ignoring_case(text, "z")) return UpAxis::Z;
  throw Error(fmt::format("\"{}\" is not an up axis", text), "write y or z");
}

std::string up_axis_name(UpAxis up) { return up == UpAxis::Y ? "y" : "z"; }

}  // namespace gambol
