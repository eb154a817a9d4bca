#include "gambol/puppet/detail/acting.h"

#include <fmt/core.h>

#include "gambol/edit/detail/signal.h"
#include "gambol/edit/feet.h"
#include "gambol/edit/glitches.h"
#include "gambol/edit/loop.h"

namespace gambol::puppet {
namespace {

using gambol::detail::blurred;
using gambol::detail::percentile;
using Signal = std::vector<float>;

constexpr double kFps = 30;
constexpr double kLongestSeconds = 3600;
constexpr float kHeadingBlur = 0.3f * kFps;
constexpr float kFastestTurn = radians(900) / kFps;
/// How much of an arm's reach towards us or away is shown as reach along the page.
constexpr float kTwist = 0.5f;

Performance perform(const Skeleton& skeleton, const Clip& clip, const MocapOptions& options) {
  if (!(options.duration >= 0 && options.duration <= kLongestSeconds))
    throw Error(fmt::format("a duration of {} s is asked for", options.duration), "ask for up to an hour");
  std::vector<Body> bodies = find_bodies(skeleton);
  if (bodies.empty()) bodies.push_back(require_body(skeleton));
  if (options.figure < 0 || options.figure >= std::ssize(bodies))
    throw Error(fmt::format("there is no figure {}", options.figure),
                fmt::format("count from 0 to {}", bodies.size() - 1));
  const Figure figure(skeleton, bodies[options.figure]);
  const double start = performance_start(figure, clip);
  const double end =
      std::min(clip.end(), start + (options.duration > 0 ? options.duration + 0.5 / kFps : kLongestSeconds));
  Performance once = isolate(figure, sample_frames(skeleton, clip, kFps, start, end));
  const double length = end - start;
  if (options.duration <= length + 1 / kFps || length < 2 * LoopOptions{}.shortest) return once;

  const Skeleton& alone = once.figure.skeleton;
  const Clip whole = to_clip(alone, once.frames, clip.name);
  const double cycle = make_loop(alone, whole).clip.duration();
  const Loop loop = make_loop(alone, whole, {.repeats = static_cast<int>(std::ceil(options.duration / cycle))});
  once.frames = sample_frames(alone, loop.clip, kFps, 0, options.duration);
  return once;
}

/// Joints about the middle of the hips, in legs, turned so that the performer faces +Z.
class Observer {
 public:
  explicit Observer(const Performance& performance) : body(performance.figure.body) {
    const auto& [figure, frames] = performance;
    leg = leg_length(figure.skeleton, body);
    Signal headings(frames.size());
    for (int frame = 0; frame < frames.size(); ++frame) headings[frame] = facing(figure.skeleton, body, frames[frame]);
    gambol::detail::unwrap(headings);
    headings = blurred(headings, kHeadingBlur);
    for (int frame = 0; frame < frames.size(); ++frame) {
      const Pose world = to_world(figure.skeleton, frames[frame]);
      const Quat unturn = heading_rotation(-headings[frame]);
      const Vec3 centre = (world[body.legs[0].upper].translation + world[body.legs[1].upper].translation) / 2;
      steps.emplace_back(unturn * (centre - (frame == 0 ? centre : centres.back())) / leg);
      centres.push_back(centre);
      for (const Transform& joint : world) joints_.emplace_back(unturn * (joint.translation - centre) / leg);
    }
  }

  [[nodiscard]] int frames() const { return static_cast<int>(centres.size()); }
  [[nodiscard]] const Vec3& at(int frame, int joint) const {
    return joints_[joints_.size() / frames() * frame + joint];
  }
  [[nodiscard]] bool has_arm(int side) const {
    return std::min({body.arms[side].upper, body.arms[side].middle, body.arms[side].end}) >= 0;
  }
  [[nodiscard]] Signal each(auto value) const {
    Signal values(frames());
    for (int frame = 0; frame < frames(); ++frame) values[frame] = value(frame);
    return values;
  }

  Body body;
  float leg = 1;
  std::vector<Vec3> centres;  ///< In the world.
  std::vector<Vec3> steps;    ///< Of the centre since the frame before.

 private:
  std::vector<Vec3> joints_;
};

/// Whether more happens forwards and back than to the sides.
bool suits_side_view(const Observer& seen) {
  const auto count = static_cast<float>(seen.frames());
  const Vec3 speed = std::accumulate(seen.steps.begin(), seen.steps.end(), Vec3(Vec3::Zero())) * kFps / count;
  if (speed.cwiseAbs().maxCoeff() > 0.25f) return std::abs(speed.z()) > std::abs(speed.x());
  Vec3 spread = Vec3::Zero();
  for (const auto& [joint, weight] : {std::pair(seen.body.legs[0].end, 2.0f),
                                      {seen.body.legs[1].end, 2.0f},
                                      {seen.body.arms[0].end, 0.5f},
                                      {seen.body.arms[1].end, 0.5f},
                                      {seen.body.head, 1.0f}}) {
    if (joint < 0) continue;
    Vec3 mean = Vec3::Zero();
    for (int frame = 0; frame < seen.frames(); ++frame) mean += seen.at(frame, joint) / count;
    for (int frame = 0; frame < seen.frames(); ++frame)
      spread += weight * (seen.at(frame, joint) - mean).cwiseAbs2() / count;
  }
  return spread.z() > 1.5f * spread.x() + 0.01f;
}

/// An angle that never jumps, as one does when its limb points at us or goes over the top.
Signal steadied(Signal angles) {
  Signal backwards = angles;
  for (std::size_t frame = 1; frame < angles.size(); ++frame) {
    angles[frame] = std::clamp(angles[frame], angles[frame - 1] - kFastestTurn, angles[frame - 1] + kFastestTurn);
    const std::size_t back = angles.size() - 1 - frame;
    backwards[back] =
        std::clamp(backwards[back], backwards[back + 1] - kFastestTurn, backwards[back + 1] + kFastestTurn);
  }
  std::ranges::transform(angles, backwards, angles.begin(), [](float a, float b) { return (a + b) / 2; });
  return blurred(angles, 0.8f, gambol::detail::Ends::Sloped);
}

/// The ground is wherever the lowest planted foot is, so stairs and slopes become level.
Signal find_floor(const Signal& lowest, const std::vector<Planted>& contacts) {
  const int count = static_cast<int>(lowest.size());
  Signal floor = lowest;
  for (const auto [first, last] : gambol::detail::runs_of(count, [&](int frame) { return !contacts[frame].any(); })) {
    const float before =
        first > 0 ? lowest[first - 1] : std::ranges::min(std::span(lowest).first(std::min(last + 1, count)));
    const float after = last < count ? lowest[last] : before;
    for (int frame = first; frame < last; ++frame) {
      const float share = static_cast<float>(frame - first + 1) / static_cast<float>(last - first + 1);
      floor[frame] = std::min(std::lerp(before, after, share), lowest[frame]);
    }
  }
  return floor;
}

void watch_legs(const Performance& performance, const Observer& seen, const Vec3& page, Acting& acting) {
  const FootPaths feet = trace_feet(performance.figure, performance.frames);
  const std::vector<Planted> contacts = find_contacts(feet);
  const SoleHeights soles = find_sole_heights(feet, contacts);
  const auto raised = [&](int frame, int point) {
    return (feet.points[point][frame].y() - soles.of(point)) / seen.leg;
  };
  const auto sole = [&](int frame, int side) {
    return std::min(raised(frame, ankle_point(side)), raised(frame, toe_point(side)));
  };
  const Signal floor =
      find_floor(seen.each([&](int frame) { return std::min(sole(frame, 0), sole(frame, 1)); }), contacts);
  const Signal height = blurred(seen.each([&](int frame) {
    // A leg that only points towards us or away is as long on the page as it is.
    float unseen = 1;
    for (const Leg& leg : seen.body.legs) {
      const Vec3 reach = seen.at(frame, leg.end) - seen.at(frame, leg.upper);
      unseen = std::min(unseen, reach.norm() - std::hypot(reach.dot(page), reach.y()));
    }
    return (seen.centres[frame].y() - soles.ankle) / seen.leg - floor[frame] + unseen;
  }),
                                1, gambol::detail::Ends::Sloped);
  // A knee bends far for a little slack, and a drawing should stand tall where its performer does.
  const Signal stretch = seen.each([&](int frame) {
    const auto span = [&](const Leg& leg) { return (seen.at(frame, leg.end) - seen.at(frame, leg.upper)).norm(); };
    return span(seen.body.legs[sole(frame, 0) < sole(frame, 1) ? 0 : 1]);
  });
  const float slack = std::clamp(1 - percentile(stretch, 0.6f), 0.0f, 0.04f);
  for (int side = 0; side < 2; ++side) {
    const Leg& leg = seen.body.legs[side];
    const Signal free = blurred(seen.each([&](int frame) { return contacts[frame].foot(side) ? 0.0f : 1.0f; }), 1.5f);
    const float under =
        acting.forward != 0 ? 0 : percentile(seen.each([&](int frame) { return seen.at(frame, leg.upper).x(); }), 0.5f);
    for (int frame = 0; frame < seen.frames(); ++frame) {
      Act& act = acting.acts[frame];
      act.height = height[frame] + slack;
      act.stride[side] = seen.at(frame, leg.end).dot(page) - under;
      act.lift[side] = (sole(frame, side) - floor[frame]) * smoothstep(2 * free[frame] - 0.7f);
      const float foot =
          (feet.points[toe_point(side)][frame] - feet.points[ankle_point(side)][frame]).norm() / seen.leg;
      const float heel_up = raised(frame, ankle_point(side)) - raised(frame, toe_point(side));
      act.pitch[side] = foot < 0.02f ? 0 : std::asin(std::clamp(heel_up / foot, -0.6f, 0.9f));
    }
  }
}

void watch_arms(const Observer& seen, const Vec3& page, Acting& acting) {
  for (int side = 0; side < 2; ++side) {
    if (!seen.has_arm(side)) continue;
    const Arm& arm = seen.body.arms[side];
    const float outward = side == kLeft ? 1 : -1, rising = acting.forward != 0 ? acting.forward : outward;
    const auto flattened = [&](int frame, int from, int to) {
      const Vec3 way = (seen.at(frame, to) - seen.at(frame, from)).normalized();
      const float hidden = acting.forward != 0 ? std::max(outward * way.x() - 0.3f, 0.0f) : square(way.z());
      return Vec2(way.dot(page) + kTwist * outward * hidden, -way.y());
    };
    // Arms go up one way far more often than the other, so the angle wraps on the other.
    const Signal upper = steadied(seen.each([&](int frame) {
      const Vec2 way = flattened(frame, arm.upper, arm.middle);
      return wrap_angle(std::atan2(way.x(), way.y()) - rising * kPi / 4) + rising * kPi / 4;
    }));
    const Signal bend = steadied(seen.each([&](int frame) {
      const Vec2 a = flattened(frame, arm.upper, arm.middle), b = flattened(frame, arm.middle, arm.end);
      return std::atan2(cross(b, a), a.dot(b)) * smoothstep(2.5f * a.norm() * b.norm());
    }));
    for (int frame = 0; frame < seen.frames(); ++frame) {
      acting.acts[frame].upper_arm[side] = upper[frame];
      acting.acts[frame].forearm[side] = upper[frame] + bend[frame];
    }
  }
}

void watch_spine(const Observer& seen, const Vec3& page, Acting& acting) {
  const Body& body = seen.body;
  const auto chest = [&](int frame) -> Vec3 {
    if (seen.has_arm(0) && seen.has_arm(1))
      return (seen.at(frame, body.arms[0].upper) + seen.at(frame, body.arms[1].upper)) / 2;
    return body.head >= 0 ? Vec3(0.7f * seen.at(frame, body.head)) : Vec3::UnitY();
  };
  const auto tilt = [&](const Vec3& way) { return std::asin(std::clamp(way.normalized().dot(page), -1.0f, 1.0f)); };
  const Signal lean = steadied(seen.each([&](int frame) { return tilt(chest(frame)); }));
  const Signal nod = steadied(seen.each([&](int frame) {
    return body.head < 0 ? 0 : tilt(seen.at(frame, body.head) - 0.8f * chest(frame)) - lean[frame];
  }));
  const float usual_nod = percentile(nod, 0.5f);  // Skeletons differ in where the head's joint is.
  for (int frame = 0; frame < seen.frames(); ++frame) {
    acting.acts[frame].lean = lean[frame];
    acting.acts[frame].nod = lean[frame] + nod[frame] - usual_nod;
  }
}

}  // namespace

Acting watch(const Skeleton& skeleton, const Clip& clip, const MocapOptions& options, float forward) {
  const Performance performance = perform(skeleton, clip, options);
  const Observer seen(performance);
  const bool side = options.view == View::Auto ? suits_side_view(seen) : options.view == View::Side;
  Acting acting{.fps = kFps, .forward = side ? forward : 0, .acts = std::vector<Act>(seen.frames())};
  const Vec3 page = side ? Vec3(0, 0, forward) : Vec3(1, 0, 0);
  for (int frame = 1; frame < seen.frames(); ++frame)
    acting.acts[frame].travel = acting.acts[frame - 1].travel + seen.steps[frame].dot(page);
  watch_legs(performance, seen, page, acting);
  watch_arms(seen, page, acting);
  watch_spine(seen, page, acting);
  return acting;
}

}  // namespace gambol::puppet
