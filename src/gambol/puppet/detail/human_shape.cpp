#include "gambol/puppet/detail/human_shape.h"

namespace gambol::puppet {
namespace {

constexpr std::size_t kMostTips = 60;

float lowest(const MedialTree& tree, const MedialPath& path) {
  float y = 0;
  for (const int node : path) y = std::max(y, tree.at(node).y() + tree.radius(node));
  return y;
}

/// How far a limb ends above the ground, as a share of the figure's height.
float clearance(const MedialTree& tree, const MedialLimb& limb) {
  return (tree.box.max().y() - lowest(tree, limb.path)) / std::max(tree.box.sizes().y(), 1.0f);
}

/// The top of the way from one foot to the other, or the thickest place on it.
int find_pelvis(const MedialTree& tree, const MedialPath& between) {
  const float middle = (tree.at(between.front()).x() + tree.at(between.back()).x()) / 2;
  return std::ranges::max(between, {}, [&](int node) {
    return 2 * tree.radius(node) - tree.at(node).y() - 0.3f * std::abs(tree.at(node).x() - middle);
  });
}

/// The two long limbs that reach lowest.
std::optional<std::array<MedialLimb, 2>> find_legs(const MedialTree& tree) {
  std::vector<int> low;
  for (const int tip : tree.tips)
    if (tree.at(tip).y() > tree.box.center().y() && low.size() < kMostTips) low.push_back(tip);
  std::optional<std::array<MedialLimb, 2>> best;
  float best_score = 0;
  for (std::size_t a = 0; a < low.size(); ++a)
    for (std::size_t b = 0; b < a; ++b) {
      const std::array pelvis{find_pelvis(tree, tree.path(low[a], low[b]))};
      std::array legs{find_limb(tree, pelvis, low[a]), find_limb(tree, pelvis, low[b])};
      const auto drop = [&](const MedialLimb& leg) { return lowest(tree, leg.path) - tree.at(leg.base()).y(); };
      const auto [shorter, longer] = std::minmax(legs[0].length, legs[1].length);
      if (shorter < 0.04f * tree.shape.size) continue;
      const float aloft = clearance(tree, legs[0]) + clearance(tree, legs[1]);
      const float score = std::sqrt(std::min(drop(legs[0]), drop(legs[1]))) * shorter / longer * std::exp(-6 * aloft);
      if (!(score > best_score)) continue;
      const auto side = [&](const MedialLimb& leg) { return tree.at(leg.path[leg.path.size() / 3]).x(); };
      if (side(legs[0]) < side(legs[1])) std::swap(legs[0], legs[1]);
      best_score = score;
      best = std::move(legs);
    }
  return best;
}

/// From the pelvis to the highest thick place above it. Ears, hair and raised hands are too thin to count.
MedialPath find_spine(const MedialTree& tree, int pelvis) {
  const auto merit = [&](int node) {
    if (tree.radius(node) < 0.33f * tree.radius(0)) return std::numeric_limits<float>::lowest();
    return 1.3f * tree.radius(node) - tree.at(node).y() - 0.5f * std::abs(tree.at(node).x() - tree.at(pelvis).x());
  };
  const int head = std::ranges::max(std::views::iota(0, static_cast<int>(tree.nodes.size())), {}, merit);
  return tree.path(pelvis, tree.at(head).y() < tree.at(pelvis).y() ? head : pelvis);
}

/// The first clear narrowing below the head.
int find_neck(const MedialTree& tree, const MedialPath& spine) {
  float widest = 0;
  int neck = -1;
  for (const int node : spine | std::views::reverse) {
    const float radius = tree.radius(node);
    if (neck < 0) widest = std::max(widest, radius);
    if (neck < 0 ? radius < 0.8f * widest : radius < tree.radius(neck) - 0.3f) neck = node;
    if (neck < 0) continue;
    const bool widens = radius > 1.25f * tree.radius(neck) + 0.5f;
    if (widens || (tree.at(node) - tree.at(neck)).norm() > 0.4f * widest) break;
  }
  const bool is_waist = neck >= 0 && (tree.at(neck) - tree.at(spine.front())).norm() < 0.06f * tree.shape.size;
  return is_waist ? -1 : neck;
}

/// On each side, the longest limb that grows from the body. One that grows from the head must be far longer.
void find_arms(const MedialTree& tree, HumanShape& human) {
  const auto neck = std::ranges::find(human.spine, human.neck);
  std::array<float, 2> best{0.07f * tree.shape.size, 0.07f * tree.shape.size};
  for (const int tip : tree.tips) {
    MedialLimb arm = find_limb(tree, human.spine, tip);
    const auto shares = [&](const MedialLimb& leg) {
      return std::ranges::find_first_of(arm.path, leg.path | std::views::drop(leg.path.size() / 6)) != arm.path.end();
    };
    if (std::ranges::any_of(human.legs, shares)) continue;
    const auto junction = std::ranges::find(human.spine, arm.junction);
    const bool on_head = neck != human.spine.end() && junction - neck > tree.radius(*neck) + 0.03f * tree.shape.size;
    const Vec2 out = tree.at(arm.path[arm.path.size() / 2]) - tree.at(arm.junction);
    const float sideways = std::abs(out.x()) / std::max(out.norm(), 1.0f);
    const float score = arm.length * (on_head ? 0.2f : 1) * std::min(0.2f + 2.5f * sideways, 1.0f);
    const int side = out.x() > 0 ? 0 : 1;
    if (score <= best[side] || arm.length < 2.5f * arm.radius) continue;
    best[side] = score;
    human.arms[side] = std::move(arm);
  }
}

/// It stands on these two legs and no others, with its head over them.
bool is_convincing(const MedialTree& tree, const HumanShape& human) {
  const auto& [left, right] = human.legs;
  if (std::min(clearance(tree, left), clearance(tree, right)) > 0.08f ||
      std::max(clearance(tree, left), clearance(tree, right)) > 0.3f)
    return false;
  const Vec2 rise = tree.at(human.spine.back()) - tree.at(human.spine.front());
  if (std::abs(rise.x()) > 0.6f * std::abs(rise.y()) + 0.12f * tree.shape.size) return false;
  MedialPath body = tree.path(left.tip(), right.tip());
  body.insert(body.end(), human.spine.begin(), human.spine.end());
  return std::ranges::none_of(tree.tips, [&](int tip) {
    const MedialLimb other = find_limb(tree, body, tip);
    const float drop = lowest(tree, other.path) - tree.at(other.base()).y();
    const bool is_long_arm = tree.at(other.base()).y() < tree.at(human.spine[human.spine.size() / 3]).y() &&
                             std::ranges::all_of(human.arms, [](const auto& arm) { return arm.has_value(); });
    return clearance(tree, other) < 0.1f && !is_long_arm &&
           drop > std::max(0.45f * std::min(left.length, right.length), 0.1f * tree.shape.size);
  });
}

}  // namespace

std::optional<HumanShape> find_human_shape(const MedialTree& tree) {
  auto legs = find_legs(tree);
  if (!legs) return std::nullopt;
  HumanShape human{.spine = find_spine(tree, legs->front().junction), .legs = std::move(*legs)};
  human.neck = find_neck(tree, human.spine);
  find_arms(tree, human);
  human.convincing = is_convincing(tree, human);
  return human;
}

}  // namespace gambol::puppet
