#include <initializer_list>
#include <map>
#include <utility>

#include "gambol/rig/body.h"

namespace gambol {
namespace {

using Parts = std::initializer_list<std::string_view>;
using Chain = std::vector<int>;

struct LimbNames {
  Parts upper, middle, end;
};
const LimbNames kLegNames = {{"upleg", "upperleg", "thigh", "femur", "legupper"},
                             {"knee", "shin", "calf", "tibia", "lowerleg", "lowleg", "leglower"},
                             {"foot", "ankle"}};
const LimbNames kArmNames = {{"arm", "upperarm", "uparm", "humerus", "shldr", "shldrbend", "armupper"},
                             {"forearm", "forearmbend", "lowerarm", "lowarm", "elbow", "radius", "armlower"},
                             {"hand", "wrist"}};

/// Takes off a character's name that is run into most of its joints' names, as in "Bob_LeftFoot".
void strip_shared_prefix(std::vector<JointName>& names) {
  std::map<std::string, int> feet;
  for (const JointName& name : names)
    for (const std::string_view end : kLegNames.end)
      if (name.side >= 0 && name.part.size() > end.size() && name.part.ends_with(end))
        ++feet[name.part.substr(0, name.part.size() - end.size())];
  for (const auto& [prefix, count] : feet) {
    // Helpers such as "ik_foot_l" share theirs with no knee.
    const auto is_knee = [&](const JointName& name) {
      if (!name.part.starts_with(prefix)) return false;
      const std::string_view rest = std::string_view(name.part).substr(prefix.size());
      return rest == "leg" || std::ranges::count(kLegNames.middle, rest) > 0;
    };
    const auto shares = [&](const JointName& name) { return name.part.starts_with(prefix); };
    if (count < 2 || std::ranges::none_of(names, is_knee) ||
        3 * std::ranges::count_if(names, shares) < std::ssize(names) / std::ssize(feet))
      continue;
    for (JointName& name : names)
      if (shares(name)) name.part.erase(0, prefix.size());
  }
}

class Finder {
 public:
  explicit Finder(const Skeleton& skeleton)
      : skeleton_(skeleton), world_(to_world(skeleton, skeleton.rest_pose())), reach_(skeleton.size()) {
    for (const Joint& joint : skeleton.joints()) names_.push_back(parse_joint_name(joint.name));
    strip_shared_prefix(names_);
    for (int joint = skeleton.size() - 1; joint >= 0; --joint)
      if (const int parent = skeleton.parent(joint); parent >= 0)
        reach_[parent] = std::max(reach_[parent], reach_[joint] + distance(joint, parent) + 1e-9f);
  }

  [[nodiscard]] std::vector<Body> bodies() const {
    std::vector<Body> found = search(&Finder::legs_by_name);
    return found.empty() ? search(&Finder::legs_by_shape) : found;
  }

 private:
  using Pair = std::optional<std::array<Limb, 2>>;

  [[nodiscard]] Vec3 at(int joint) const { return world_[joint].translation; }
  [[nodiscard]] float distance(int a, int b) const { return (at(a) - at(b)).norm(); }
  [[nodiscard]] bool is(int joint, Parts parts) const { return std::ranges::count(parts, names_[joint].part) > 0; }

  /// `joint`, then its furthest-reaching child, and so on.
  [[nodiscard]] Chain chain_from(int joint) const {
    Chain chain = {joint};
    while (!skeleton_.children(chain.back()).empty())
      chain.push_back(std::ranges::max(skeleton_.children(chain.back()), {},
                                       [&](int child) { return reach_[child] + distance(child, chain.back()); }));
    return chain;
  }

  [[nodiscard]] Chain subtree(int joint) const {
    Chain joints = {joint};
    for (std::size_t next = 0; next < joints.size(); ++next)
      for (const int child : skeleton_.children(joints[next])) joints.push_back(child);
    return joints;
  }

  [[nodiscard]] int common_ancestor(int a, int b) const {
    while (a != b) a > b ? a = skeleton_.parent(a) : b = skeleton_.parent(b);
    return a;
  }

  /// The limb that ends at `end`, below `top`. A joint that no name picks out is the next one up.
  [[nodiscard]] std::optional<Limb> limb_above(int end, int top, const LimbNames& names) const {
    const auto above = [&](int from, Parts parts) {
      int named = -1, next = -1;
      for (int joint = skeleton_.parent(from); joint > top; joint = skeleton_.parent(joint)) {
        if (is(joint, parts)) named = joint;
        if (next < 0 && distance(joint, from) > 0 && names_[joint].part.find("twist") == std::string::npos &&
            names_[joint].part.find("roll") == std::string::npos)
          next = joint;
      }
      return named >= 0 ? named : next;
    };
    const int middle = above(end, names.middle), upper = middle < 0 ? -1 : above(middle, names.upper);
    if (upper < 0 || distance(upper, middle) <= 0 || distance(middle, end) <= 0) return std::nullopt;
    return Limb{upper, middle, end};
  }

  /// A left and a right limb, by their names, that part at `fork`.
  [[nodiscard]] Pair pair_by_name(int fork, const LimbNames& names) const {
    constexpr int kLongestLimb = 8;
    std::array<std::optional<Limb>, 2> limbs;
    std::array<int, 2> middles = {-1, -1};
    Chain level(skeleton_.children(fork).begin(), skeleton_.children(fork).end());
    for (int depth = 0; depth < kLongestLimb; ++depth)
      for (const int joint : std::exchange(level, {})) {
        const int side = names_[joint].side;
        if (side >= 0 && !limbs[side] && is(joint, names.end)) limbs[side] = limb_above(joint, fork, names);
        if (side >= 0 && middles[side] < 0 && is(joint, names.middle)) middles[side] = joint;
        level.insert(level.end(), skeleton_.children(joint).begin(), skeleton_.children(joint).end());
      }
    // Some rigs have fingers straight on the forearm, or feet that hang from IK goals.
    for (const int side : {kLeft, kRight})
      if (!limbs[side] && middles[side] >= 0 && !skeleton_.children(middles[side]).empty())
        limbs[side] = limb_above(chain_from(middles[side])[1], fork, names);
    if (!limbs[kLeft] || !limbs[kRight] || common_ancestor(limbs[kLeft]->end, limbs[kRight]->end) != fork) return {};
    return {{*limbs[kLeft], *limbs[kRight]}};
  }

  /// The two longest neighbouring bones of a chain.
  [[nodiscard]] std::optional<Limb> limb_in(const Chain& chain) const {
    std::optional<Limb> best;
    float longest = 0;
    for (std::size_t link = 2; link < chain.size(); ++link) {
      const float shorter =
          std::min(distance(chain[link - 2], chain[link - 1]), distance(chain[link - 1], chain[link]));
      if (shorter > longest) best = Limb{chain[link - 2], chain[link - 1], chain[link]};
      longest = std::max(longest, shorter);
    }
    return best;
  }

  /// Two children of `fork` with limbs of one length and no fork above their ends, in no particular order.
  [[nodiscard]] Pair pair_by_shape(int fork) const {
    constexpr std::size_t kMostChildren = 16;
    if (skeleton_.children(fork).size() > kMostChildren) return {};
    std::vector<std::pair<Limb, std::size_t>> limbs;
    for (const int child : skeleton_.children(fork)) {
      const Chain chain = chain_from(child);
      const auto limb = limb_in(chain);
      if (!limb || std::ranges::any_of(
                       chain, [&](int joint) { return joint < limb->end && skeleton_.children(joint).size() > 2; }))
        continue;
      for (const auto& [other, links] : limbs) {
        const float first = distance(limb->upper, limb->middle) / distance(other.upper, other.middle);
        const float second = distance(limb->middle, limb->end) / distance(other.middle, other.end);
        if (links == chain.size() && std::abs(first - 1) < 0.15f && std::abs(second - 1) < 0.15f &&
            distance(limb->upper, other.upper) > 0)
          return {{other, *limb}};
      }
      limbs.emplace_back(*limb, chain.size());
    }
    return {};
  }

  [[nodiscard]] Pair legs_by_name(int fork) const { return pair_by_name(fork, kLegNames); }

  [[nodiscard]] Pair legs_by_shape(int fork) const {
    Pair legs = pair_by_shape(fork);
    // Two like chains are legs only if they are a fair part of a body that goes on above them.
    if (!legs || (skeleton_.children(fork).size() < 3 && skeleton_.parent(fork) < 0)) return {};
    const Limb &a = (*legs)[0], &b = (*legs)[1];
    const Vec3 up = (at(a.upper) + at(b.upper) - at(a.end) - at(b.end)).normalized();
    Vec3 forward = Vec3::Zero();
    for (const Limb& leg : *legs) {
      const int last = chain_from(leg.end).back();
      forward += world_[last] * skeleton_[last].tip.value_or(Vec3::Zero()) - at(leg.end);
    }
    if (up.cross(forward).isZero(1e-6f)) forward = std::abs(up.z()) > 0.7f ? Vec3(0, -1, 0) : Vec3(0, 0, 1);
    const bool first_is_left = names_[a.upper].side >= 0 ? names_[a.upper].side == kLeft
                                                         : (at(a.upper) - at(b.upper)).dot(up.cross(forward)) > 0;
    if (!first_is_left) std::swap((*legs)[0], (*legs)[1]);
    return legs;
  }

  [[nodiscard]] int toe_of(int ankle) const {
    for (const int joint : subtree(ankle))
      if (joint != ankle && (names_[joint].part.starts_with("toe") || names_[joint].part == "ball")) return joint;
    for (const int joint : chain_from(ankle))
      if (distance(joint, ankle) > 0) return joint;
    return -1;
  }

  /// Looks for arms and a head below `top`, away from the legs.
  void find_upper_body(Body& body, int top) const {
    Chain trunk = subtree(top);
    std::erase_if(trunk, [&](int joint) {
      return skeleton_.is_below(joint, body.legs[kLeft].upper) || skeleton_.is_below(joint, body.legs[kRight].upper);
    });
    Pair arms;
    for (const int joint : trunk)
      if (!arms && skeleton_.children(joint).size() > 1) arms = pair_by_name(joint, kArmNames);
    for (const int joint : trunk) {
      if (arms || skeleton_.is_below(body.legs[kLeft].upper, joint)) continue;
      arms = pair_by_shape(joint);
      if (!arms) continue;
      const Vec3 left = at(body.legs[kLeft].upper) - at(body.legs[kRight].upper);
      if ((at((*arms)[0].upper) - at((*arms)[1].upper)).dot(left) < 0) std::swap((*arms)[0], (*arms)[1]);
    }
    if (const auto head = std::ranges::find_if(trunk, [&](int joint) { return is(joint, {"head"}); });
        head != trunk.end())
      body.head = *head;
    if (!arms) return;
    body.chest = common_ancestor((*arms)[0].upper, (*arms)[1].upper);
    for (const int side : {kLeft, kRight}) {
      body.arms[side] = {(*arms)[side]};
      for (int joint = skeleton_.parent((*arms)[side].upper); joint != body.chest; joint = skeleton_.parent(joint))
        body.arms[side].collar = joint;
    }
    for (const int neck : skeleton_.children(body.chest)) {
      if (body.head >= 0 || skeleton_.is_below((*arms)[0].upper, neck) || skeleton_.is_below((*arms)[1].upper, neck))
        continue;
      const Chain chain = chain_from(neck);
      body.head = chain[std::min<std::size_t>(chain.size() - 1, 2)];
    }
  }

  [[nodiscard]] Body body_on(int fork, const std::array<Limb, 2>& legs) const {
    Body body{.hips = fork};
    for (const int side : {kLeft, kRight}) body.legs[side] = {legs[side], toe_of(legs[side].end)};
    // The spine may leave a joint or two above the one where the legs part.
    for (int top = fork, climbs = 0; top >= 0 && climbs < 3 && body.chest < 0 && body.head < 0; ++climbs) {
      find_upper_body(body, top);
      top = skeleton_.parent(top);
    }
    if (const int upper = body.chest >= 0 ? body.chest : body.head; upper >= 0)
      body.hips = common_ancestor(fork, upper);
    // A Biped hangs its thighs from the first spine joint.
    if (const int above = skeleton_.parent(body.hips); above >= 0 && is(body.hips, {"spine"}) && is(above, {"pelvis"}))
      body.hips = above;
    // Its pelvis hangs from the joint that carries the figure: "Bip01", or "Hips" once it is renamed.
    if (const int above = skeleton_.parent(body.hips);
        above >= 0 && is(body.hips, {"pelvis"}) && is(above, {"hips", "hip", ""}) &&
        distance(above, body.hips) < 0.4f * distance(legs[kLeft].upper, legs[kLeft].middle))
      body.hips = above;
    return body;
  }

  [[nodiscard]] std::vector<Body> search(Pair (Finder::*legs_at)(int) const) const {
    std::vector<Body> found;
    std::vector<bool> taken(skeleton_.size());
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      if (taken[joint] || skeleton_.children(joint).size() < 2) continue;
      const Pair legs = (this->*legs_at)(joint);
      if (!legs) continue;
      found.push_back(body_on(joint, *legs));
      for (const int member : subtree(found.back().hips)) taken[member] = true;
    }
    return found;
  }

  const Skeleton& skeleton_;
  Pose world_;
  std::vector<float> reach_;  ///< The length of the longest chain below each joint.
  std::vector<JointName> names_;
};

}  // namespace

std::vector<Body> find_bodies(const Skeleton& skeleton) { return Finder(skeleton).bodies(); }

}  // namespace gambol
