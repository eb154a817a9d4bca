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

/// Whether something as thick as the pelvis hangs below it, as a body does between two long arms.
bool body_hangs_between(const MedialTree& tree, const MedialPath& between, int pelvis) {
  const float under = tree.at(pelvis).y() + std::max(1.5f * tree.radius(pelvis), 0.15f * tree.shape.size);
  const auto [left, right] = std::minmax(tree.at(between.front()).x(), tree.at(between.back()).x());
  for (int node = 0; node < std::ssize(tree.nodes); ++node) {
    const Vec2& at = tree.at(node);
    if (at.y() < under || at.x() < left || at.x() > right || tree.radius(node) < 0.7f * tree.radius(pelvis)) continue;
    if (tree.branch(between, node).size() > 0.15f * tree.shape.size) return true;
  }
  return false;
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
      const MedialPath between = tree.path(low[a], low[b]);
      const std::array pelvis{find_pelvis(tree, between)};
      std::array legs{find_limb(tree, pelvis, low[a]), find_limb(tree, pelvis, low[b])};
      const auto drop = [&](const MedialLimb& leg) { return lowest(tree, leg.path) - tree.at(leg.base()).y(); };
      const auto [shorter, longer] = std::minmax(legs[0].length, legs[1].length);
      if (shorter < 0.04f * tree.shape.size) continue;
      const float aloft = clearance(tree, legs[0]) + clearance(tree, legs[1]);
      float score = std::sqrt(std::min(drop(legs[0]), drop(legs[1]))) * shorter / longer * std::exp(-6 * aloft);
      if (score > best_score && body_hangs_between(tree, between, pelvis[0])) score /= 5;
      if (!(score > best_score)) continue;
      const auto side = [&](const MedialLimb& leg) { return tree.at(leg.path[leg.path.size() / 3]).x(); };
      if (side(legs[0]) < side(legs[1])) std::swap(legs[0], legs[1]);
      best_score = score;
      best = std::move(legs);
    }
  return best;
}

/// Starts each leg about where it parts from the other. Legs that swung from higher up would crush what is between
/// them.
void start_at_crotch(const MedialTree& tree, std::array<MedialLimb, 2>& legs) {
  const std::array<MedialLimb, 2> whole = legs;
  for (int side = 0; side < 2; ++side) {
    MedialPath& path = legs[side].path;
    const auto is_joined = [&](int node) {
      return std::ranges::any_of(whole[1 - side].path, [&](int other) {
        return (tree.at(other) - tree.at(node)).norm() < 0.8f * (tree.radius(other) + tree.radius(node));
      });
    };
    path.erase(path.begin(), std::find_if_not(path.begin(), path.begin() + std::ssize(path) / 3, is_joined));
    legs[side].length = tree.length(path);
  }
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

/// An arm with its hand on the hip is a loop, of which the tree has two halves that end side by side.
void follow_loop(const MedialTree& tree, const MedialPath& spine, MedialLimb& arm) {
  if (arm.length < 0.07f * tree.shape.size) return;
  const float near = std::min(0.2f * tree.shape.size, arm.length);
  for (const int tip : tree.tips | std::views::take(kMostTips)) {
    if (tip == arm.tip() || (tree.at(tip) - tree.at(arm.tip())).norm() > near) continue;
    const MedialLimb other = find_limb(tree, spine, tip);
    if (tree.at(other.base()).y() < tree.at(arm.base()).y() + 0.05f * tree.shape.size ||
        std::ranges::find_first_of(other.path, arm.path) != other.path.end())
      continue;
    const auto cell = [&](int node) { return tree.shape.cell_at(tree.at(node)); };
    if (spread(tree.shape, {cell(tip)}).cost[cell(arm.tip())] > near) continue;
    const auto wrist = std::min(std::ssize(other.path) / 2, static_cast<std::ptrdiff_t>(other.radius));
    arm.path.insert(arm.path.end(), other.path.rbegin(), other.path.rend() - wrist);
    arm.length = tree.length(arm.path);
    return;
  }
}

/// On each side, the longest limb that grows from the body. One that grows from the head must be far longer.
void find_arms(const MedialTree& tree, HumanShape& human) {
  const auto neck = std::ranges::find(human.spine, human.neck);
  std::array<float, 2> best{0.055f * tree.shape.size, 0.055f * tree.shape.size};
  for (const int tip : tree.tips | std::views::take(kMostTips)) {
    MedialLimb arm = find_limb(tree, human.spine, tip);
    const auto shares = [&](const MedialLimb& leg) {
      return std::ranges::find_first_of(arm.path, leg.path | std::views::drop(leg.path.size() / 6)) != arm.path.end();
    };
    if (std::ranges::any_of(human.legs, shares)) continue;
    follow_loop(tree, human.spine, arm);
    const auto junction = std::ranges::find(human.spine, arm.junction);
    const bool on_head = neck != human.spine.end() && junction - neck > tree.radius(*neck) + 0.03f * tree.shape.size;
    const Vec2 out = tree.at(arm.path[arm.path.size() / 2]) - tree.at(arm.junction);
    const float sideways = std::abs(out.x()) / std::max(out.norm(), 1.0f);
    // The corner of a body is long too, but stout.
    const float slender = std::min(arm.length / (6 * tree.radius(arm.path[arm.path.size() / 3])), 1.0f);
    const bool is_tail = neck != human.spine.end() && 4 * (junction - human.spine.begin()) < neck - human.spine.begin();
    const float score = arm.length * (0.3f + 0.7f * square(slender)) * (on_head ? 0.2f : 1) * (is_tail ? 0.45f : 1) *
                        std::min(0.2f + 2.5f * sideways, 1.0f);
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
  if (std::min(left.length, right.length) < 0.4f * std::max(left.length, right.length)) return false;
  if (std::abs(tree.at(left.base()).y() - tree.at(right.base()).y()) > 0.2f * tree.shape.size) return false;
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
  start_at_crotch(tree, *legs);
  HumanShape human{.spine = find_spine(tree, legs->front().junction), .legs = std::move(*legs)};
  human.neck = find_neck(tree, human.spine);
  find_arms(tree, human);
  human.convincing = is_convincing(tree, human);
  return human;
}

}  // namespace gambol::puppet
