#pragma once

// M. Schafer, "Acclaim Skeleton File Definition V1.10" (1995), and Vicon's "Acclaim Format - ASF line Details".

#include <span>

#include "gambol/io/detail/format.h"
#include "gambol/io/detail/line_reader.h"

namespace gambol::detail::acclaim {

inline constexpr double kInch = 0.0254;

/// What one number of a motion line does.
struct Channel {
  enum class Kind { Translation, Rotation, Length };
  Kind kind = Kind::Rotation;
  int axis = 0;
};

/// A bone becomes the joint at its start. At rest its axes are those of the root.
struct Bone {
  std::string name;
  int parent = -1;
  Vec3 direction = Vec3::Zero();
  float length = 0;
  Quat axes = Quat::Identity();  ///< Those about which its channels work.
  std::vector<Channel> channels;
};

struct Asf {
  std::vector<Bone> bones;  ///< Parents first, from the root.
  Transform placement;      ///< Moves the skeleton and all its motion.
  double unit = kInch;      ///< Metres.
  bool degrees = true;
};

[[nodiscard]] Asf read_asf(std::string bytes, const std::filesystem::path& file, const Monitor& monitor);

/// The rest of the line as exactly `count` numbers, with commas between them or in place of decimal points.
[[nodiscard]] std::vector<float> read_numbers(Words& line, std::size_t count, std::string_view what);

/// The turn that `channels` make with `values`, about fixed axes in their order.
[[nodiscard]] Quat rotation_of(std::span<const Channel> channels, std::span<const float> values, bool degrees);

}  // namespace gambol::detail::acclaim
