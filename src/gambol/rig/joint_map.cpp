#include "gambol/rig/joint_map.h"

#include <fmt/core.h>

namespace gambol {
namespace {

/// The joints with these names, each of which must hang from the one before.
std::vector<int> chain_of(const Skeleton& skeleton, const std::vector<std::string>& names) {
  if (names.size() < 3 || names.size() > 4)
    throw Error(fmt::format("a limb is given {} joints", names.size()), "give it 3 or 4");
  std::vector<int> chain;
  for (const std::string& name : names) {
    const int joint = require_joint(skeleton, name);
    if (!chain.empty() && (joint == chain.back() || !skeleton.is_below(joint, chain.back())))
      throw Error(fmt::format(R"("{}" does not hang from "{}")", name, skeleton[chain.back()].name),
                  "list a limb's joints from the body outwards");
    chain.push_back(joint);
  }
  return chain;
}

/// The lowest joint that both hang from, or -1.
int fork_of(const Skeleton& skeleton, int a, int b) {
  while (a >= 0 && !skeleton.is_below(b, a)) a = skeleton.parent(a);
  return a;
}

/// Where two limbs part. Each must have bones of its own, of some length.
int fork_of(const Skeleton& skeleton, const Limb& left, const Limb& right, std::string_view kind) {
  const Pose world = to_world(skeleton, skeleton.rest_pose());
  for (const Limb& limb : {left, right})
    for (const int end : {limb.upper, limb.end})
      if (world[end].translation == world[limb.middle].translation)
        throw Error(fmt::format(R"("{}" and "{}" are in one place)", skeleton[end].name, skeleton[limb.middle].name),
                    "name joints that have a bone between them");
  const int fork = fork_of(skeleton, left.upper, right.upper);
  if (fork < 0 || fork == left.upper || fork == right.upper)
    throw Error(fmt::format(R"(the {} "{}" and "{}" do not branch from one joint)", kind, skeleton[left.upper].name,
                            skeleton[right.upper].name),
                "name a left and a right limb of one figure");
  return fork;
}

}  // namespace

int require_joint(const Skeleton& skeleton, std::string_view name) {
  if (skeleton.find(name) < 0)
    for (int joint = 0; joint < skeleton.size(); ++joint)
      if (const std::string_view full = skeleton[joint].name; full.substr(full.find_last_of(":|") + 1) == name)
        return joint;
  return skeleton.require(name);
}

Body require_body(const Skeleton& skeleton, const BodyNames& names) {
  const bool has_legs = !names.legs[kLeft].empty() && !names.legs[kRight].empty();
  Body body = has_legs ? find_body(skeleton).value_or(Body()) : require_body(skeleton);
  for (const int side : {kLeft, kRight}) {
    if (!names.legs[side].empty()) {
      const std::vector<int> leg = chain_of(skeleton, names.legs[side]);
      const int toe = body.legs[side].end == leg[2] ? body.legs[side].toe : -1;
      body.legs[side] = {{leg[0], leg[1], leg[2]}, leg.size() > 3 ? leg[3] : toe};
    }
    if (!names.arms[side].empty()) {
      const std::vector<int> arm = chain_of(skeleton, names.arms[side]);
      const int* limb = &arm[arm.size() - 3];
      const int collar = body.arms[side].upper == limb[0] ? body.arms[side].collar : -1;
      body.arms[side] = {{limb[0], limb[1], limb[2]}, arm.size() > 3 ? arm[0] : collar};
    }
  }
  if (!names.head.empty()) body.head = require_joint(skeleton, names.head);
  if ((body.arms[kLeft].end < 0) != (body.arms[kRight].end < 0))
    throw Error("only one arm is named, and the other was not found", "name both");
  if (body.arms[kLeft].end >= 0) body.chest = fork_of(skeleton, body.arms[kLeft], body.arms[kRight], "arms");

  int hips = fork_of(skeleton, body.legs[kLeft], body.legs[kRight], "legs");
  for (const int part : {body.chest, body.head})
    if (part >= 0) hips = fork_of(skeleton, hips, part);
  if (hips < 0) throw Error("the legs, arms and head do not hang from one joint", "name the parts of one figure");
  if (!names.hips.empty()) {
    body.hips = require_joint(skeleton, names.hips);
    if (!skeleton.is_below(hips, body.hips))
      throw Error(fmt::format(R"(the legs and the spine do not all hang from the hips "{}")", names.hips),
                  fmt::format(R"(name "{}" or a joint above it)", skeleton[hips].name));
  } else if (body.hips < 0 || !skeleton.is_below(hips, body.hips)) {
    body.hips = hips;
  }
  return body;
}

}  // namespace gambol
