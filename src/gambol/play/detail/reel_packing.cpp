#include "gambol/play/detail/reel_packing.h"

#include <bit>
#include <numeric>

#include "gambol/play/detail/splicer.h"

namespace gambol::detail {
namespace {

constexpr float kTurnSteps = 1 << 13;  // A step is 0.03 degrees.
constexpr float kHipsGrain = 1e-4f;    // Metres.

void round_into(const Vec3& value, std::int32_t* numbers) {
  for (int axis = 0; axis < 3; ++axis) numbers[axis] = static_cast<std::int32_t>(std::lround(value[axis]));
}

Vec3 vector_at(const std::int32_t* numbers) {
  return Eigen::Vector3i(numbers[0], numbers[1], numbers[2]).cast<float>();
}

}  // namespace

void to_grid(const Role& role, float grain, std::span<const Transform> pose, std::span<std::int32_t> numbers) {
  round_into(pose[role.figure.body.hips].translation / grain, numbers.data());
  for (std::size_t joint = 0; joint < pose.size(); ++joint)
    round_into(kTurnSteps * to_rodrigues(role.base[joint].rotation.inverse() * pose[joint].rotation),
               &numbers[3 * joint + 3]);
}

void from_grid(const Role& role, float grain, std::span<const std::int32_t> numbers, std::span<Transform> pose) {
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    pose[joint] = role.base[joint];
    pose[joint].rotation *= from_rodrigues(vector_at(&numbers[3 * joint + 3]) / kTurnSteps);
  }
  pose[role.figure.body.hips].translation = grain * vector_at(numbers.data());
}

void finish_reel(const Role& role, Reel& reel) {
  const Skeleton& skeleton = role.figure.skeleton;
  const float scale =
      world_transform(skeleton, role.base, skeleton.parent(role.figure.body.hips)).scale.cwiseAbs().maxCoeff();
  reel.grain = std::exp2(std::round(std::log2(kHipsGrain * role.figure.size / scale)));
  reel.rows.resize(reel.poses.size());
  std::iota(reel.rows.begin(), reel.rows.end(), 0);

  std::uint64_t hash = 0;
  const auto mix = [&](std::uint64_t word) { hash = std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29) + 1; };
  const auto mix_all = [&](const auto& words) {
    mix(words.size());
    for (const auto word : words) mix(static_cast<std::uint32_t>(word) & (sizeof word == 1 ? 0xFF : ~0U));
  };
  std::vector<std::int32_t> numbers(reel_columns(role));
  for (int frame = 0; frame < reel.poses.size(); ++frame) {
    const std::span<Transform> pose = reel.poses[frame];
    for (std::size_t joint = 0; joint < pose.size(); ++joint)
      if (pose[joint].rotation.dot(role.base[joint].rotation) < 0) pose[joint].rotation.coeffs() *= -1;
    to_grid(role, reel.grain, pose, numbers);
    from_grid(role, reel.grain, numbers, pose);
    mix_all(numbers);
  }
  mix_all(reel.name);
  mix_all(reel.usable);
  mix(std::bit_cast<std::uint64_t>(reel.start) + (reel.mirrored ? 1 : 0));
  for (const Reel::Span& span : reel.labels) {
    mix_all(span.label);
    mix_all(std::array{span.first, span.last});
  }
  reel.key = hash;
}

}  // namespace gambol::detail
