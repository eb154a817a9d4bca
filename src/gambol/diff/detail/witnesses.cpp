#include "gambol/diff/detail/witnesses.h"

namespace gambol::detail {
namespace {

constexpr std::size_t kMostWitnesses = 24;
constexpr std::size_t kKeysLookedAt = 61;
constexpr float kLeastActivity = 4;

float activity_of(const Witness& witness, const Track& track) {
  const KeyTimes& times = witness.times(track);
  if (times.size() < 2) return 0;
  const Vec4 first = witness.at(track, times.start());
  const std::size_t count = std::min(times.size(), kKeysLookedAt);
  float most = 0;
  for (std::size_t look = 1; look < count; ++look)
    most = std::max(most, witness.gap(first, witness.at(track, times[look * (times.size() - 1) / (count - 1)])).norm());
  return most;
}

}  // namespace

Vec4 Witness::at(const Track& track, double time) const {
  if (channel == Channel::Rotation) {
    const Vec4 value = track.rotation.at(time).coeffs().normalized();
    return value * (value.dot(side) < 0 ? -per_unit : per_unit);
  }
  if (channel == Channel::Weights) return {track.weights.at(time)[entry] * per_unit, 0, 0, 0};
  const Vec3 value = (channel == Channel::Scale ? track.scale : track.translation).at(time) * per_unit;
  return {value.x(), value.y(), value.z(), 0};
}

const KeyTimes& Witness::times(const Track& track) const {
  if (channel == Channel::Rotation) return track.rotation.times();
  if (channel == Channel::Weights) return track.weights.times();
  return (channel == Channel::Scale ? track.scale : track.translation).times();
}

std::vector<Witness> call_witnesses(std::span<const JointMotion> before, std::span<const JointMotion> after,
                                    const Pairing& joints, const Tolerances& tolerances) {
  // A tolerance of nothing would make rounding look like motion.
  const Tolerances usual;
  std::vector<Witness> witnesses;
  for (std::size_t joint = 0; joint < after.size(); ++joint) {
    if (joints.to_before[joint] < 0) continue;
    const Track &early = *before[joints.to_before[joint]].track, &late = *after[joint].track;
    const auto call = [&](Channel channel, float tolerance, int entry = 0) {
      Witness witness{&early, &late, channel, entry, 1 / tolerance};
      witness.activity = std::min(activity_of(witness, early), activity_of(witness, late));
      if (!(witness.activity > kLeastActivity && witness.activity < 1e12f)) return;
      if (channel == Channel::Rotation) witness.side = early.rotation.at(early.rotation.end() / 2).coeffs();
      witnesses.push_back(witness);
    };
    call(Channel::Rotation, radians(std::max(tolerances.degrees, usual.degrees)) / 2);
    call(Channel::Translation, std::max(tolerances.metres(), usual.metres()) / after[joint].metres_per_unit);
    call(Channel::Scale, std::max(tolerances.scale, usual.scale));
    if (early.weights.empty() || late.weights.empty()) continue;
    const std::size_t targets = std::min(early.weights.at(0).size(), late.weights.at(0).size());
    for (std::size_t entry = 0; entry < targets; ++entry)
      call(Channel::Weights, std::max(tolerances.weight, usual.weight), static_cast<int>(entry));
  }
  std::ranges::stable_sort(witnesses, std::greater{}, &Witness::activity);
  witnesses.resize(std::min(witnesses.size(), kMostWitnesses));
  return witnesses;
}

Signal signal_of(std::span<const Witness> witnesses, const Track* Witness::* side, const KeyTimes& times) {
  Signal signal(4 * std::ssize(witnesses), static_cast<Eigen::Index>(times.size()));
  for (Eigen::Index frame = 0; frame < signal.cols(); ++frame)
    for (Eigen::Index index = 0; index < std::ssize(witnesses); ++index) {
      const Witness& witness = witnesses[index];
      signal.block<4, 1>(4 * index, frame) = witness.at(*(witness.*side), times[frame]) / witness.activity;
    }
  return signal;
}

}  // namespace gambol::detail
