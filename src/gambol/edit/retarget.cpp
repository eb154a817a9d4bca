#include "gambol/edit/retarget.h"

#include "gambol/edit/detail/flesh.h"
#include "gambol/edit/detail/grounding.h"
#include "gambol/edit/detail/pose_map.h"
#include "gambol/edit/detail/standing.h"
#include "gambol/edit/detail/whole_clip.h"
#include "gambol/edit/trim.h"
#include "gambol/rig/follower.h"

namespace gambol {
namespace {

using detail::Anatomy;

/// Runs `step`, and says which side, and which map if there is one, is to blame for what goes wrong in it.
auto with_map(const JointMap& map, const char* place, auto step) {
  try {
    return step();
  } catch (const Error& error) {
    throw error.within({map.origin.file, 0, place});
  }
}

/// The target's parts: as the map names them, or as it pairs them with the source's.
BodyNames target_names(const Figure& from, const JointMap& map) {
  const auto paired_with = [&](int source) {
    for (const auto& [target, name] : map.joints)
      if (!name.empty() && require_joint(from.skeleton, name) == source) return target;
    return std::string();
  };
  const auto fill = [&](std::vector<std::string>& names, const Limb& limb, int before, int after) {
    if (!names.empty()) return;
    names = {paired_with(limb.upper), paired_with(limb.middle), paired_with(limb.end)};
    if (std::ranges::count(names, "") > 0) return names.clear();
    names.insert(names.begin(), paired_with(before));
    names.push_back(paired_with(after));
    std::erase(names, "");
  };
  BodyNames names = map.body;
  if (names.head.empty()) names.head = paired_with(from.body.head);
  for (const int side : {kLeft, kRight}) {
    fill(names.legs[side], from.body.legs[side], -1, from.body.legs[side].toe);
    fill(names.arms[side], from.body.arms[side], from.body.arms[side].collar, -1);
  }
  return names;
}

Figure target_figure(const Figure& from, const Skeleton& to, const JointMap& map) {
  const BodyNames names = with_map(map, "joints", [&] { return target_names(from, map); });
  return {to, with_map(map, "target", [&] { return require_body(to, names); })};
}

/// `typical` on another skeleton of the same rig.
Frames copied_motion(const Figure& from, const Frames& typical, const Figure& to, std::span<const int> same_rig) {
  Frames frames(to.skeleton.size(), typical.fps());
  Pose pose = to.skeleton.rest_pose();
  for (int frame = 0; frame < typical.size(); ++frame) {
    for (int joint = 0; joint < to.skeleton.size(); ++joint)
      if (same_rig[joint] >= 0) pose[joint].rotation = typical[frame][same_rig[joint]].rotation;
    const Transform hips = world_transform(from.skeleton, typical[frame], from.body.hips);
    set_world_rotation(to.skeleton, pose, to.body.hips, hips.rotation);
    place_joint(to.skeleton, pose, to.body.hips, hips.translation * (to.size / from.size));
    frames.push_back(pose);
  }
  return frames;
}

float leg_length_in(std::span<const Transform> world, const Leg& leg) {
  const Vec3& knee = world[leg.middle].translation;
  return (world[leg.upper].translation - knee).norm() + (world[leg.end].translation - knee).norm();
}

Vec3 pelvis_in(std::span<const Transform> world, const Body& body) {
  return (world[body.legs[kLeft].upper].translation + world[body.legs[kRight].upper].translation) / 2;
}

}  // namespace

class Retargeter::Plan {
 public:
  /// `character` may be null.
  Plan(const Figure& from, const Frames& typical, const Figure& to, const Frames& to_typical,
       const Character* character, const JointMap& map)
      : same_rig_(detail::match_same_rig(from, to)),
        from_(from, from.skeleton.rest_pose(), fitting(typical, from)),
        to_(with_map({}, "target",
                     [&] {
                       const bool bare = character == nullptr || character->parts.empty();
                       return Anatomy(to, bare ? to.skeleton.rest_pose() : detail::reference_pose(*character, to),
                                      bare && to_typical.empty() && !same_rig_.empty()
                                          ? copied_motion(from, typical, to, same_rig_)
                                          : fitting(to_typical, to));
                     })),
        poses_(from_, to_, same_rig_),
        scale_(to.size / from.size),
        followers_(find_followers(to_.figure)) {
    if (character != nullptr) measure(*character);
    with_map(map, "joints", [&] { assign(map); });
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] const Anatomy& target() const { return to_; }
  [[nodiscard]] float scale() const { return scale_; }

  [[nodiscard]] Frames play(const Frames& source, std::span<const Planted> contacts) const {
    Frames frames(to_.figure.skeleton.size(), source.fps(), fitting(source, from_.figure).size());
    if (source.empty()) return frames;
    const detail::Grounding ground = detail::find_grounding(trace_feet(from_.figure, source), from_.soles, contacts);
    Pose source_world(source.joints());
    for (int frame = 0; frame < source.size(); ++frame) {
      to_world(from_.figure.skeleton, source[frame], source_world);
      poses_.apply(source[frame], source_world, frames[frame]);
      stand(source_world, ground, frames[frame]);
    }
    detail::plant_feet(to_.figure, frames, ground, to_.soles, scale_);
    if (flesh_) flesh_->clear_arms(to_, frames);
    for (int frame = 0; frame < frames.size(); ++frame) {
      if (ground.flat && same_rig_.empty()) lift_toes(frames[frame]);
      follow(to_.figure.skeleton, followers_, frames[frame]);
    }
    return frames;
  }

 private:
  static const Frames& fitting(Frames&& frames, const Figure& figure) = delete;
  static const Frames& fitting(const Frames& frames, const Figure& figure) {
    if (!frames.empty() && frames.joints() != figure.skeleton.size())
      throw Error("the frames to retarget are not of their figure's skeleton", "give them one transform per joint");
    return frames;
  }

  void measure(const Character& character) {
    flesh_.emplace(character, to_);
    if (const auto toe = flesh_->toe_height()) to_.soles = {to_.soles.ankle - to_.soles.toe + *toe, *toe};
    // Motion that was made for this very body knows best where its arms go.
    if (!same_rig_.empty() && std::abs(scale_ - 1) < 1e-3f) flesh_.reset();
  }

  void assign(const JointMap& map) {
    const auto parts_of = [](const Body& body) {
      std::vector<int> parts = {body.hips, body.chest, body.head};
      for (const Leg& leg : body.legs) parts.insert(parts.end(), {leg.upper, leg.middle, leg.end, leg.toe});
      for (const Arm& arm : body.arms) parts.insert(parts.end(), {arm.collar, arm.upper, arm.middle, arm.end});
      return parts;
    };
    const std::vector<int> sources = parts_of(from_.figure.body), targets = parts_of(to_.figure.body);
    for (const auto& [target_name, source_name] : map.joints) {
      const int target = require_joint(to_.figure.skeleton, target_name);
      const int source = source_name.empty() ? -1 : require_joint(from_.figure.skeleton, source_name);
      // Like parts are paired already, and with their hinges.
      const auto part = std::ranges::find(targets, target);
      if (source < 0 || part == targets.end() || sources[part - targets.begin()] != source)
        poses_.assign(target, source);
    }
  }

  /// Places the hips, and bends the legs so that each sole is as far off the floor as the source's, to scale.
  void stand(std::span<const Transform> source, const detail::Grounding& ground, std::span<Transform> pose) const {
    const Skeleton& skeleton = to_.figure.skeleton;
    const Body &from = from_.figure.body, &to = to_.figure.body;
    const Pose world = to_world(skeleton, pose);
    const float pelvis = to_.soles.ankle + scale_ * (ground.height_of(pelvis_in(source, from)) - from_.soles.ankle);
    Vec3 hips = from_ground(scale_ * on_ground(source[from.hips].translation),
                            pelvis + (world[to.hips].translation - pelvis_in(world, to)).y());
    std::array<Vec3, 2> spans;  // From hip to ankle, as the source has them.
    std::array<float, 2> heights{};
    float rise = 0;
    for (const int side : {kLeft, kRight}) {
      const Leg &model = from.legs[side], &leg = to.legs[side];
      spans[side] = (source[model.end].translation - source[model.upper].translation) *
                    (leg_length_in(world, leg) / std::max(leg_length_in(source, model), 1e-6f));
      const float heel = ground.height_of(source[model.end].translation) - from_.soles.ankle;
      const float toe = ground.height_of(detail::toe_position(from_.figure.skeleton, source, model)) - from_.soles.toe;
      const float instep = (world[leg.end].translation - detail::toe_position(skeleton, world, leg)).y();
      heights[side] = scale_ * std::min(heel, toe) + std::max(to_.soles.ankle, to_.soles.toe + instep);
      // A big foot on its toes takes up room under the hips, which a folded leg does not have.
      rise = std::max(rise, heights[side] - to_.soles.ankle - scale_ * heel - 0.3f * spans[side].norm());
    }
    hips.y() += rise;
    place_joint(skeleton, pose, to.hips, hips);

    for (const int side : {kLeft, kRight}) {
      const Leg& leg = to.legs[side];
      const Vec3 hip = world[leg.upper].translation + hips - world[to.hips].translation;
      // A knee snaps as it straightens, so the leg may use only part of its slack.
      const float longest = std::lerp(spans[side].norm(), leg_length_in(world, leg), 0.3f);
      Vec3 span = from_ground(on_ground(spans[side]), heights[side] - hip.y());
      span *= std::min(1.0f, longest / std::max(span.norm(), 1e-6f));
      reach(skeleton, pose, leg, hip + span, to_.part_rotation(world, leg.upper) * Vec3::UnitZ());
    }
  }

  /// Bends toes that would dig into the floor.
  void lift_toes(std::span<Transform> pose) const {
    const Skeleton& skeleton = to_.figure.skeleton;
    for (const Leg& leg : to_.figure.body.legs) {
      if (leg.toe < 0) continue;
      const Transform toe = world_transform(skeleton, pose, leg.toe);
      const float length = 0.6f * (toe.translation - world_transform(skeleton, pose, leg.end).translation).norm();
      const Quat part = toe.rotation * to_.axes[leg.toe];
      const float room = (toe.translation.y() - to_.soles.toe) / std::max(length, 1e-6f);
      const float dip = std::atan2(-(part * Vec3::UnitZ()).y(), (part * Vec3::UnitY()).y());
      const float excess = dip - kPi / 2 * std::max(room, 0.0f) / std::max(1.5f - room, 0.5f);
      // A foot that is turned over lies on its instep.
      const float lift = std::max(excess, 0.0f) * smoothstep((radians(135) - dip) / radians(45));
      set_world_rotation(skeleton, pose, leg.toe, rotation_about(part * Vec3::UnitX(), -lift) * toe.rotation);
    }
  }

  std::vector<int> same_rig_;
  Anatomy from_, to_;
  detail::PoseMap poses_;
  float scale_;
  std::optional<detail::Flesh> flesh_;
  std::vector<Follower> followers_;
};

Retargeter::Retargeter(const Figure& from, const Frames& typical, const Skeleton& to, const JointMap& map)
    : plan_(std::make_shared<Plan>(from, typical, target_figure(from, to, map), Frames(), nullptr, map)) {}

Retargeter::Retargeter(const Figure& from, const Frames& typical, const Character& to, const JointMap& map) {
  const Figure figure = target_figure(from, to.skeleton, map);
  const bool pose_tells =
      !to.parts.empty() && detail::posture_of(figure, detail::reference_pose(to, figure)) == detail::Posture::Neutral;
  plan_ = std::make_shared<Plan>(from, typical, figure,
                                 pose_tells ? Frames() : detail::typical_motion(figure, to.clips), &to, map);
}

Retargeter::Retargeter(const Figure& from, const Frames& typical, const Figure& to, const Frames& to_typical)
    : plan_(std::make_shared<Plan>(from, typical, to, to_typical, nullptr, JointMap())) {}

const Figure& Retargeter::target() const { return plan_->target().figure; }
float Retargeter::scale() const { return plan_->scale(); }
const SoleHeights& Retargeter::soles() const { return plan_->target().soles; }

Frames Retargeter::operator()(const Frames& source, std::span<const Planted> contacts) const {
  return plan_->play(source, contacts);
}

Character retarget(const Character& source, Character target, const JointMap& map, const Monitor& monitor) {
  (void)source.clip();
  const Figure from(source.skeleton,
                    with_map(map, "source", [&] { return require_body(source.skeleton, map.source_body); }));
  const Retargeter retargeter(from, detail::typical_motion(from, source.clips), target, map);
  detail::warn_of_four_legs(target, retargeter.target(), {}, monitor);
  target.clips.clear();
  for (const Clip& clip : source.clips) {
    const Frames frames = detail::every_frame(source.skeleton, without_calibration_pose(source.skeleton, clip),
                                              detail::figure_end(from.skeleton, from.body, clip));
    const Frames played = detail::edit_keeping_cycle(from, frames, [&](const Frames& all) { return retargeter(all); });
    target.clips.push_back(to_clip(target.skeleton, played, clip.name, clip.start()));
    target.clips.back().labels = clip.labels;
  }
  return target;
}

}  // namespace gambol
