// A BVH does not say how a joint gets from one frame to the next. Another format, or a copy with more frames, must
// choose: along the arc or by Euler angles.

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/io/formats/bvh/bvh.h"

namespace gambol::detail {
namespace {

const bvh::BvhDocument* bvh_of(const Character& side) {
  return dynamic_cast<const bvh::BvhDocument*>(side.document.get());
}

/// The degrees between the two ways, `share` of the way from `frame` to the next.
float parting(const bvh::File& file, int joint, std::size_t frame, float share) {
  const bvh::Node& node = file.nodes[joint];
  const double *from = file.values_of(node, frame), *to = file.values_of(node, frame + 1);
  const auto turn_at = [&](double part) {
    Quat turn = Quat::Identity();
    for (std::size_t at = 0; at < node.channels.size(); ++at) {
      if (node.channels[at].quantity != bvh::Quantity::Rotation) continue;
      const double angle = from[at] + part * std::remainder(to[at] - from[at], 360);
      turn *= rotation_about(Vec3::Unit(node.channels[at].axis), radians(static_cast<float>(angle)));
    }
    return turn;
  };
  return degrees_between(turn_at(0).slerp(share, turn_at(1)), turn_at(share));
}

/// Whether every key of `finer` in the span is no further from the arc of `coarser` than its Euler angles go.
bool is_filled_in(const bvh::File& file, int joint, const Curve<Quat>& coarser, const Curve<Quat>& finer,
                  const DifferingSpan& span, float tolerance) {
  if (coarser.size() != file.frames() || joint < 0 || joint >= std::ssize(file.nodes) || finer.empty()) return false;
  for (std::size_t key = finer.times().locate(span.from).key; key < finer.size(); ++key) {
    const double time = finer.times()[key];
    const auto [frame, share] = coarser.times().locate(time);
    const float allowed = tolerance + (frame + 1 < coarser.size() ? parting(file, joint, frame, share) : 0);
    if (degrees_between(coarser.at(time), finer.values()[key]) > allowed) return false;
    if (time >= span.to) break;
  }
  return true;
}

}  // namespace

bool is_bvh_leeway(const Sides& sides, int joint, const JointMotion& before, const JointMotion& after,
                   const DifferingSpan& span, double slack) {
  const bvh::BvhDocument *early = bvh_of(sides.before), *late = bvh_of(sides.after);
  const Curve<Quat>&first = before.track->rotation, &second = after.track->rotation;
  const float tolerance = sides.tolerances.degrees;
  if (early != nullptr && late != nullptr) {
    // Only where each frame of one is a frame of the other. Fewer frames than before are a loss, and are told.
    const double ratio = bvh::frame_rate(late->file.frame_time) / bvh::frame_rate(early->file.frame_time);
    return ratio > 1.5 && std::abs(ratio - std::round(ratio)) < 1e-6 &&
           is_filled_in(early->file, sides.joints.to_before[joint], first, second, span, tolerance);
  }
  if (early == nullptr && late == nullptr) return false;
  const Curve<Quat>& frames = early != nullptr ? first : second;
  const std::size_t key = frames.times().locate(span.from + slack).key;
  if (key + 1 >= frames.size() || span.to > frames.times()[key + 1] + slack) return false;
  const auto agree_on = [&](std::size_t frame) {
    const double time = frames.times()[frame];
    return degrees_between(first.at(time, before.rest.rotation), second.at(time, after.rest.rotation)) <= tolerance;
  };
  // The two ways part by less than a quarter of the step squared, in radians.
  return agree_on(key) && agree_on(key + 1) &&
         radians(span.max) < 0.25f * square(radians(degrees_between(frames.values()[key], frames.values()[key + 1])));
}

}  // namespace gambol::detail
