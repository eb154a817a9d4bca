#include "gambol/edit/detail/stance.h"

#include "gambol/edit/detail/mean_rotation.h"

namespace gambol::detail {

Pose find_stance(const Figure& figure, const Frames& in_place, std::span<const Planted> contacts,
                 const SoleHeights& soles) {
  constexpr std::size_t kEnough = 200;
  const Skeleton& skeleton = figure.skeleton;
  const int stride = 1 + in_place.size() / 5000;
  Pose stance(in_place[0].begin(), in_place[0].end());

  // The frames on which each leg is most like a pillar on a flat foot.
  std::array<std::vector<int>, 2> pillars;
  for (const int side : {kLeft, kRight}) {
    std::vector<std::pair<float, int>> ranked;
    for (int frame = 0; frame < in_place.size(); frame += stride) {
      const Vec3 hip = world_transform(skeleton, in_place[frame], figure.body.legs[side].upper).translation;
      const Vec3 ankle = world_transform(skeleton, in_place[frame], figure.body.legs[side].end).translation;
      const float fault = on_ground(hip - ankle).norm() - (hip - ankle).y() + 3 * std::abs(ankle.y() - soles.ankle);
      ranked.emplace_back(fault + (contacts[frame].flat(side) ? 0 : figure.size), frame);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::clamp<std::size_t>(ranked.size() / 10, 1, kEnough));
    for (const auto& [fault, frame] : ranked) pillars[side].push_back(frame);
  }
  std::vector<int> both = pillars[kLeft];
  both.insert(both.end(), pillars[kRight].begin(), pillars[kRight].end());

  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const std::vector<int>* frames = &both;
    for (const int side : {kLeft, kRight})
      if (skeleton.is_below(joint, figure.body.legs[side].upper)) frames = &pillars[side];
    set_world_rotation(skeleton, stance, joint, mean_rotation(*frames, [&](int frame) {
                         return world_transform(skeleton, in_place[frame], joint).rotation;
                       }));
  }

  const auto at = [&](int joint) { return world_transform(skeleton, stance, joint).translation; };
  const auto& legs = figure.body.legs;
  move_hips(figure, stance, {Vec3(0, soles.ankle - std::max(at(legs[kLeft].end).y(), at(legs[kRight].end).y()), 0)});
  for (const Leg& leg : legs) {
    // A walker's feet fall near one line; a stance has them under the hips.
    const Vec3 under(at(leg.upper).x(), soles.ankle, at(leg.end).z());
    reach(skeleton, stance, leg, under, Vec3::UnitZ());
  }
  return stance;
}

}  // namespace gambol::detail
