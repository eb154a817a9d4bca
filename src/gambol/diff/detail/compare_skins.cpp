#include <fmt/core.h>

#include <set>

#include "gambol/core/text.h"
#include "gambol/diff/detail/part_pair.h"

namespace gambol::detail {
namespace {

/// A later joint's number, or one past them all for an earlier joint that was removed.
int later_joint(const PartPair& parts, int former) {
  return parts.sides.joints.to_after[former] >= 0 ? parts.sides.joints.to_after[former]
                                                  : parts.sides.after.skeleton.size() + former;
}
std::string joint_names(const PartPair& parts, const std::set<int>& joints) {
  std::vector<std::string> names;
  names.reserve(joints.size());
  const int count = parts.sides.after.skeleton.size();
  for (const int joint : joints)
    names.push_back(joint < count ? parts.sides.after.skeleton[joint].name
                                  : parts.sides.before.skeleton[joint - count].name);
  return listed(names, 6);
}

void compare_weights(const PartPair& parts, std::vector<std::string>& lines) {
  Tally weights{parts.sides.tolerances.weight}, shares = weights;
  std::set<int> reweighted;
  std::vector<std::pair<int, float>> sums;
  const auto gather = [&](const Placed& side, std::uint32_t vertex, float sign) {
    float total = 0;
    for (const Influence& influence : side.mesh.influences_of(vertex)) total += influence.weight;
    for (const Influence& influence : side.mesh.influences_of(vertex)) {
      if (influence.weight == 0 || total == 0) continue;
      const int joint =
          sign > 0 ? side.skin->joints[influence.slot] : later_joint(parts, side.skin->joints[influence.slot]);
      auto entry = std::ranges::find(sums, joint, &std::pair<int, float>::first);
      if (entry == sums.end()) entry = sums.insert(entry, {joint, 0});
      entry->second += sign * influence.weight / total;
    }
    return side.mesh.dual_quaternion_shares.empty() ? 1 : side.mesh.dual_quaternion_shares[vertex];
  };
  for (const auto& [before, after] : parts.vertices) {
    sums.clear();
    const float former_share = gather(parts.before, before, -1);
    shares.add(std::abs(gather(parts.after, after, 1) - former_share));
    float most = 0;
    for (const auto& [joint, difference] : sums) {
      most = std::max(most, std::abs(difference));
      if (std::abs(difference) > weights.tolerance) reweighted.insert(joint);
    }
    weights.add(most);
  }
  if (weights.count > 0)
    lines.push_back(fmt::format("skin weights changed at {}, by up to {:.2g} ({})", weights.vertices(), weights.most,
                                joint_names(parts, reweighted)));
  if (shares.count > 0) lines.push_back("the share of dual quaternions changed at " + shares.vertices());
}

/// By how far each joint's bind matrix carries the corners of the box round the vertices that it moves.
void compare_binds(const PartPair& parts, std::vector<std::string>& lines) {
  std::vector<Eigen::AlignedBox3f> boxes(parts.after.skin->joints.size());
  for (std::size_t vertex = 0; vertex < parts.after.mesh.positions.size(); ++vertex)
    for (const Influence& influence : parts.after.mesh.influences_of(vertex))
      if (influence.weight > 0) boxes[influence.slot].extend(parts.after.mesh.positions[vertex]);
  std::set<int> rebound;
  for (std::size_t slot = 0; slot < boxes.size(); ++slot) {
    const int joint = parts.after.skin->joints[slot];
    if (boxes[slot].isEmpty()) continue;
    const Affine late = parts.sides.counterpart.axes(joint).matrix() * parts.after.skin->inverse_binds[slot];
    float least = HUGE_VALF;
    for (std::size_t former = 0; former < parts.before.skin->joints.size(); ++former) {
      if (parts.before.skin->joints[former] != parts.sides.joints.to_before[joint]) continue;
      const Affine& early = parts.before.skin->inverse_binds[former];
      float most = 0;
      for (int corner = 0; corner < 8; ++corner) {
        const Vec3 point = boxes[slot].corner(static_cast<Eigen::AlignedBox3f::CornerType>(corner));
        most = std::max(most, (late * point - early * (parts.space * point)).norm());
      }
      least = std::min(least, most * parts.metres / std::max(1e-12f, early.linear().colwise().norm().maxCoeff()));
    }
    if (std::isfinite(least) && least > 2 * parts.sides.tolerances.metres()) rebound.insert(joint);
  }
  if (!rebound.empty()) lines.push_back("bind pose changed for " + joint_names(parts, rebound));
}

}  // namespace

std::vector<std::string> skin_differences(const PartPair& parts) {
  std::vector<std::string> lines;
  if ((parts.before.skin == nullptr) != (parts.after.skin == nullptr))
    lines.emplace_back(parts.after.skin == nullptr ? "skin removed" : "skin added");
  if (parts.before.skin == nullptr || parts.after.skin == nullptr) return lines;
  if (parts.before.skin->method != parts.after.skin->method)
    lines.emplace_back(parts.after.skin->method == SkinningMethod::Linear ? "skinned linearly now"
                                                                          : "skinned with dual quaternions now");
  compare_weights(parts, lines);
  compare_binds(parts, lines);
  return lines;
}

}  // namespace gambol::detail
