#include "gambol/edit/detail/hand.h"

#include "gambol/rig/body.h"

namespace gambol::detail {
namespace {

bool has_any(const std::string& part, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return part.find(word) != std::string::npos; });
}

/// The digit that a joint is a knuckle of, or -1. Numbered fingers count from `thumb_number`.
int digit_of(const JointName& name, char thumb_number) {
  if (has_any(name.part, {"carpal", "palm", "inhand", "nub", "tip"}) || name.part.ends_with("end")) return -1;
  if (has_any(name.part, {"thumb"})) return kThumb;
  if (has_any(name.part, {"pinky", "pinkie", "little", "small"})) return kLittle;
  if (has_any(name.part, {"index"})) return kIndex;
  if (has_any(name.part, {"mid"})) return kMiddle;
  if (has_any(name.part, {"ring"})) return kRing;
  if (name.part != "finger" || name.number.empty()) return -1;
  const int digit = name.number[0] - thumb_number;
  return digit < kDigits ? digit : -1;
}

}  // namespace

Hand find_hand(const Skeleton& skeleton, int wrist) {
  std::vector<std::pair<int, JointName>> joints;
  for (int joint = wrist + 1; joint < skeleton.size(); ++joint)
    if (skeleton.is_below(joint, wrist)) joints.emplace_back(joint, parse_joint_name(skeleton[joint].name));
  // A Biped's thumb is Finger0, and MakeHuman's finger1.
  const bool from_zero = std::ranges::any_of(
      joints, [](const auto& entry) { return entry.second.part == "finger" && entry.second.number.starts_with('0'); });

  Hand hand{.palm = wrist};
  for (const auto& [joint, name] : joints) {
    if (skeleton.parent(joint) == hand.palm && (name.part == "hand" || name.part == "fingerbase")) hand.palm = joint;
    const int digit = digit_of(name, from_zero ? '0' : '1');
    if (digit < 0) continue;
    std::vector<int>& knuckles = hand.digits[digit];
    if (knuckles.empty() || (knuckles.size() < 3 && skeleton.parent(joint) == knuckles.back()))
      knuckles.push_back(joint);
  }
  return hand;
}

}  // namespace gambol::detail
