#pragma once

// The values that every part of a shot file is made of, and the parts that have a source of their own.

#include "gambol/io/detail/json_reader.h"
#include "gambol/shot/shot.h"

namespace gambol::detail {

inline constexpr double kLatest = 2 * 3600;  // Seconds.
inline constexpr double kFurthest = 2e4;     // Metres. A float still tells millimetres apart there.
inline constexpr int kMostAgents = 10'000'000;

[[nodiscard]] double number_within(const JsonValue& value, double least, double most);
[[nodiscard]] int whole_within(const JsonValue& value, int least, int most);
[[nodiscard]] std::uint64_t seed_of(const JsonValue& value);
[[nodiscard]] Vec3 point_of(const JsonValue& value);
[[nodiscard]] Vec3 direction_in(const JsonValue& value);
[[nodiscard]] std::vector<Vec3> points_of(const JsonValue& value, std::size_t least);
/// Points that enclose some ground, with no two sides crossing.
[[nodiscard]] std::vector<Vec3> polygon_of(const JsonValue& value);
/// Relative to the file that `value` is in.
[[nodiscard]] std::filesystem::path path_of(const JsonValue& value);
[[nodiscard]] LoadOptions convention_of(const JsonValue& value, LoadOptions options);
[[nodiscard]] MeshParts mesh_parts_of(const JsonValue& value);
/// The place in `words` of a text that must be one of them. `what` names it in the error.
[[nodiscard]] std::size_t choice_of(const JsonValue& value, const std::vector<std::string>& words,
                                    std::string_view what);
/// Seconds under `key`, or a frame under `frame_key`.
[[nodiscard]] std::optional<double> time_of(const JsonValue& value, double fps, const std::string& key = "time",
                                            const std::string& frame_key = "frame");
[[nodiscard]] LabelRule label_rule_of(const JsonValue& value, double fps);

[[nodiscard]] Relation read_relation(const JsonValue& value, double fps);
/// All but its library and characters.
[[nodiscard]] Crowd read_crowd(const JsonValue& value, double fps);

}  // namespace gambol::detail
