#include "gambol/starter/detail/figure.h"

namespace gambol::detail {

float leg_span(float knee) { return std::sqrt(square(kThigh) + square(kShin) + 2 * kThigh * kShin * std::cos(knee)); }

float knee_bend(float span) {
  return std::acos(std::clamp((square(span) - square(kThigh) - square(kShin)) / (2 * kThigh * kShin), -1.0f, 1.0f));
}

Quat pitched(float angle) { return {std::cos(angle / 2), std::sin(angle / 2), 0, 0}; }
Quat rolled(float angle) { return {std::cos(angle / 2), 0, 0, std::sin(angle / 2)}; }

Skeleton figure_skeleton() {
  std::vector<Joint> joints;
  const auto add = [&](const std::string& name, int parent, const Vec3& offset, const std::optional<Vec3>& tip = {}) {
    joints.push_back({name, parent, {.translation = offset}, tip});
    return static_cast<int>(joints.size()) - 1;
  };
  add("Hips", -1, {0, kAnkleHeight + kShin + kThigh - hip_socket(kLeft).y(), 0});
  add("Spine", kHips, {0, 0.10f, -0.01f});
  add("Spine1", kSpine, {0, 0.14f, 0});
  add("Neck", kChest, {0, 0.25f, 0});
  add("Head", kNeck, {0, 0.10f, 0.02f}, Vec3(0, 0.17f, 0));
  const std::array<std::string, 2> sides = {"Left", "Right"};
  for (const int side : {kLeft, kRight}) {
    const float out = outwards(side);
    int joint = add(sides[side] + "Shoulder", kChest, {0.03f * out, 0.195f, 0});
    joint = add(sides[side] + "Arm", joint, {0.15f * out, 0, 0});
    joint = add(sides[side] + "ForeArm", joint, {0.29f * out, 0, 0});
    add(sides[side] + "Hand", joint, {0.25f * out, 0, 0}, Vec3(0.17f * out, 0, 0));
  }
  for (const int side : {kLeft, kRight}) {
    int joint = add(sides[side] + "UpLeg", kHips, hip_socket(side));
    joint = add(sides[side] + "Leg", joint, {0, -kThigh, 0});
    joint = add(sides[side] + "Foot", joint, {0, -kShin, 0});
    add(sides[side] + "ToeBase", joint, {0, kBallHeight - kAnkleHeight, kBallAhead}, Vec3(0, 0, kTipAhead));
  }
  return Skeleton(std::move(joints));
}

}  // namespace gambol::detail
