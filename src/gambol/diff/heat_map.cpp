#include "gambol/diff/heat_map.h"

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/key_walk.h"

namespace gambol {
namespace {

/// The largest difference in each column: on every key in it, and at its middle where it has none.
template <class Measure, class T>
void fill_row(const Curve<T>& before, const T& rest_before, const Curve<T>& after, const T& rest_after,
              const Alignment& alignment, Channel channel, float factor, std::vector<HeatMap::Cell>& row) {
  const auto columns = static_cast<double>(row.size());
  const auto raise = [&](double time, const T& early, const T& late, float) {
    const double share = alignment.to > alignment.from ? (time - alignment.from) / (alignment.to - alignment.from) : 0;
    float& cell = row[static_cast<std::size_t>(std::clamp(share * columns, 0.0, columns - 1))]
                      .channels[static_cast<std::size_t>(channel)];
    cell = std::max(cell, factor * Measure{}(early, late));
  };
  detail::walk_keys<Measure>(before, rest_before, after, rest_after, alignment, Tolerances{}.seconds, raise);
  for (std::size_t column = 0; column < row.size(); ++column) {
    const double time = std::lerp(alignment.from, alignment.to, (static_cast<double>(column) + 0.5) / columns);
    raise(time, before.at(alignment.map.to_before(time), rest_before), after.at(time, rest_after), 0);
  }
}

}  // namespace

HeatMap heat_map(const Character& before, const Character& after, const Comparison& comparison,
                 const ClipComparison& clip, int columns) {
  if (clip.before < 0 || clip.after < 0 || columns < 1)
    throw Error("there is no heat map of clip \"" + clip.name + "\"",
                "ask for one that both revisions have, with a column or more");
  const Pairing& joints = comparison.joints;
  const Alignment& alignment = clip.alignment;
  const detail::Counterpart counterpart(before, after, joints);
  detail::MotionPair motions = counterpart.motions(before.clips[clip.before], after.clips[clip.after]);
  detail::align_morph_targets({before, after, joints, counterpart, {}}, motions);
  if (alignment.from == alignment.to) columns = 1;
  HeatMap map{alignment.from, alignment.to, std::vector<std::vector<HeatMap::Cell>>(joints.to_before.size())};
  for (std::size_t joint = 0; joint < map.joints.size(); ++joint) {
    if (joints.to_before[joint] < 0) continue;
    const JointMotion &a = motions.before[joints.to_before[joint]], &b = motions.after[joint];
    auto& row = map.joints[joint];
    row.resize(columns);
    using detail::Distance;
    fill_row<Distance>(a.track->translation, a.rest.translation, b.track->translation, b.rest.translation, alignment,
                       Channel::Translation, b.metres_per_unit, row);
    fill_row<Distance>(a.track->rotation, a.rest.rotation, b.track->rotation, b.rest.rotation, alignment,
                       Channel::Rotation, 1, row);
    fill_row<detail::LargestAxis>(a.track->scale, a.rest.scale, b.track->scale, b.rest.scale, alignment, Channel::Scale,
                                  1, row);
    fill_row<Distance>(a.track->weights, a.rest_weights, b.track->weights, b.rest_weights, alignment, Channel::Weights,
                       1, row);
  }
  for (int column = 0; column < columns; ++column) {
    const double time = std::lerp(map.from, map.to, (column + 0.5) / columns);
    const Pose early =
        to_world(before.skeleton, sample_pose(before.skeleton, *motions.clip_before, alignment.map.to_before(time)));
    const Pose late = to_world(after.skeleton, sample_pose(after.skeleton, *motions.clip_after, time));
    for (std::size_t joint = 0; joint < map.joints.size(); ++joint)
      if (const int partner = joints.to_before[joint]; partner >= 0)
        map.joints[joint][column].displacement =
            (counterpart.world() * late[joint].translation - early[partner].translation).norm();
  }
  return map;
}

}  // namespace gambol
