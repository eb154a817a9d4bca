#pragma once

#include <string>
#include <string_view>

namespace gambol {

enum class UpAxis { Y, Z };

/// The length of a unit in CMU's files: 1/0.45 inch.
inline constexpr double kCmuUnit = 0.0254 / 0.45;

/// Metres per unit, from a name (m, dm, cm, mm, in, ft, cmu) or a positive number.
[[nodiscard]] double parse_unit(std::string_view text);
/// "cm" for 0.01, or the number of metres where the unit has no name.
[[nodiscard]] std::string unit_name(double metres);

[[nodiscard]] UpAxis parse_up_axis(std::string_view text);
[[nodiscard]] std::string up_axis_name(UpAxis up);

}  // namespace gambol
