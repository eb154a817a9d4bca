#include "gambol/draw/detail/scene_stage.h"

#include <map>

#include "gambol/draw/detail/bone.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail {
namespace {

/// Marks all that hangs from a marked joint.
void spread_down(const Skeleton& skeleton, std::vector<bool>& marked) {
  for (int joint = 0; joint < skeleton.size(); ++joint)
    if (skeleton.parent(joint) >= 0 && marked[skeleton.parent(joint)]) marked[joint] = true;
}

/// The joints that carry a part.
std::span<const int> carriers(const Character& character, const Part& part) {
  if (part.skin >= 0 && !character.skins[part.skin].joints.empty()) return character.skins[part.skin].joints;
  return {&part.joint, 1};
}

bool any_marked(std::span<const int> joints, const std::vector<bool>& marked) {
  return std::ranges::any_of(joints, [&](int joint) { return marked[joint]; });
}

}  // namespace

SceneStage::SceneStage(const Character& character, const Clip* clip, std::string_view follow, bool bones,
                       const Monitor& monitor)
    : character_(character), clip_(clip), followed_(character.skeleton.size(), follow.empty()) {
  const Skeleton& skeleton = character.skeleton;
  if (!follow.empty()) {
    followed_[skeleton.require(follow)] = true;
    spread_down(skeleton, followed_);
  }
  const std::vector<bool> moving = moving_joints();
  if (!bones) {
    wardrobe_.emplace(character, monitor);
    sort_parts(moving);
  }

  const std::vector<Body> bodies = find_bodies(skeleton);
  for (const Body& body : bodies)
    if (followed_[body.hips]) bodies_.push_back(body);
  add_bones(bare_joints(bodies, moving), bodies);
  if (hulls_.empty() && !follow.empty()) hulls_.push_back({skeleton.require(follow), Box(Vec3::Zero())});
  if (hulls_.empty()) throw Error("there is nothing to draw", "give a file with joints or meshes");
  find_anchors(moving);
  measure_subject();
  if (follow.empty() && bodies.empty()) add_near_scenery();
  // One limb of a mesh may be followed. The floor was placed by the whole.
  const auto unfollowed = [&](const Hull& hull) { return hull.joint >= 0 && !followed_[hull.joint]; };
  if (!std::ranges::all_of(hulls_, unfollowed)) std::erase_if(hulls_, unfollowed);
}

/// Bones stand in for a figure that wears no mesh, and for all that moves where no mesh does.
std::vector<bool> SceneStage::bare_joints(const std::vector<Body>& bodies, const std::vector<bool>& moving) const {
  const Skeleton& skeleton = character_.skeleton;
  std::vector<bool> bare(skeleton.size()), dressed(skeleton.size());
  if (subject_parts_.empty() && other_parts_.empty()) {
    if (bodies.empty()) bare = std::ranges::count(moving, true) > 0 ? moving : std::vector<bool>(skeleton.size(), true);
    // Beside a figure, a lone node is a camera or a light.
    for (int joint = 0; joint < skeleton.size(); ++joint)
      if (moving[joint] && !skeleton.children(joint).empty()) bare[joint] = true;
  }
  for (const auto* parts : {&subject_parts_, &other_parts_})
    for (const Part* part : *parts)
      for (int joint : carriers(character_, *part))
        for (; joint >= 0 && !dressed[joint]; joint = skeleton.parent(joint)) dressed[joint] = true;
  for (const Body& body : bodies)
    if (!dressed[body.hips]) bare[body.hips] = true;
  spread_down(skeleton, bare);
  // Nodes above the hips only place the figure.
  for (const Body& body : bodies)
    for (int joint = skeleton.parent(body.hips); joint >= 0; joint = skeleton.parent(joint)) bare[joint] = false;
  return bare;
}

Pose SceneStage::local_pose(double time) const {
  return clip_ != nullptr ? sample_pose(character_.skeleton, *clip_, time) : character_.skeleton.rest_pose();
}

std::vector<bool> SceneStage::moving_joints() const {
  std::vector<bool> moving(character_.skeleton.size());
  for (std::size_t joint = 0; clip_ != nullptr && joint < clip_->tracks.size(); ++joint)
    moving[joint] = !clip_->tracks[joint].empty();
  spread_down(character_.skeleton, moving);
  return moving;
}

void SceneStage::sort_parts(const std::vector<bool>& moving) {
  const bool everyone = std::ranges::count(followed_, false) == 0;
  std::vector<const Part*> still;
  for (const Part& part : character_.parts) {
    if (wardrobe_->models[part.mesh].facets.empty()) continue;
    const std::span<const int> joints = carriers(character_, part);
    const bool moves = moving[part.joint] || any_marked(joints, moving);
    if (everyone ? moves : followed_[part.joint] || any_marked(joints, followed_))
      subject_parts_.push_back(&part);
    else
      (moves ? other_parts_ : still).push_back(&part);
  }
  // With nothing else to look at, the scenery is the subject.
  if (everyone && subject_parts_.empty() && (std::ranges::count(moving, true) == 0 || !find_body(character_.skeleton)))
    std::swap(subject_parts_, still);

  for (const Part* part : subject_parts_) add_hulls(*part);
  const std::vector<Affine> world = world_matrices(character_.skeleton, local_pose(0));
  for (const Part* part : still)
    scenery_
        .emplace_back(wardrobe_->models[part->mesh],
                      deform(character_, *part, world, morph_weights(character_, *part, clip_, 0)))
        .scenery = true;
}

void SceneStage::add_hulls(const Part& part) {
  const Mesh& mesh = character_.meshes[part.mesh];
  std::map<int, Box> boxes;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    Influence heaviest;
    if (part.skin >= 0 && mesh.influences_per_vertex > 0)
      heaviest = std::ranges::max(mesh.influences_of(vertex), {}, &Influence::weight);
    const Skin* skin = heaviest.weight > 0 ? &character_.skins[part.skin] : nullptr;
    Box& box = boxes[skin != nullptr ? skin->joints[heaviest.slot] : part.joint];
    const auto add = [&](const Vec3& point) {
      box.extend(skin != nullptr ? Vec3(skin->inverse_binds[heaviest.slot] * point) : point);
    };
    add(mesh.positions[vertex]);
    for (const MorphTarget& target : mesh.morph_targets) add(mesh.positions[vertex] + target.offsets[vertex]);
  }
  for (const auto& [joint, box] : boxes) hulls_.push_back({joint, box});
}

void SceneStage::add_bones(const std::vector<bool>& wanted, const std::vector<Body>& bodies) {
  const Skeleton& skeleton = character_.skeleton;
  std::vector<int> limb_sides(skeleton.size(), -1);
  for (const Body& body : bodies)
    for (const int side : {kLeft, kRight})
      for (const int limb : {body.legs[side].upper, body.arms[side].upper})
        if (limb >= 0) limb_sides[limb] = side;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (limb_sides[joint] < 0 && skeleton.parent(joint) >= 0) limb_sides[joint] = limb_sides[skeleton.parent(joint)];
    if (!wanted[joint]) continue;
    const int side = limb_sides[joint] >= 0 ? limb_sides[joint] : parse_joint_name(skeleton[joint].name).side;
    for (const int child : skeleton.children(joint)) bones_.push_back({joint, child, side});
    if (skeleton.children(joint).empty()) bones_.push_back({joint, -1, side});
    if (followed_[joint])
      hulls_.push_back({joint, Box(Vec3::Zero()).extend(skeleton[joint].tip.value_or(Vec3::Zero()))});
  }
}

void SceneStage::find_anchors(const std::vector<bool>& moving) {
  for (const Body& body : bodies_) anchors_.push_back(body.hips);
  if (!anchors_.empty()) return;
  // The highest joints that are keyed to travel. Lower ones are only carried along.
  const Skeleton& skeleton = character_.skeleton;
  std::vector<bool> carried(skeleton.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    carried[joint] = skeleton.parent(joint) >= 0 && carried[skeleton.parent(joint)];
    if (carried[joint] || !followed_[joint] || !moving[joint] || joint >= std::ssize(clip_->tracks)) continue;
    const Curve<Vec3>& travel = clip_->tracks[joint].translation;
    const auto at = [&](double part) { return travel.at(clip_->start() + part * clip_->duration(), Vec3::Zero()); };
    carried[joint] = at(0) != at(0.37) || at(0) != at(1);
    if (carried[joint]) anchors_.push_back(joint);
  }
}

void SceneStage::measure_subject() {
  constexpr int kLooks = 16;
  const float sole =
      bodies_.empty() ? 0 : 0.2f * leg_length(character_.skeleton, bodies_[0]);  // At most, below an ankle.
  float lowest = INFINITY, extent = 0;
  for (int look = 0; look <= kLooks; ++look) {
    const double time = clip_ != nullptr ? clip_->start() + clip_->duration() * look / kLooks : 0;
    const Box bounds = moment(time).bounds;
    // A figure stands on its feet, however far down its sword points.
    if (bodies_.empty()) lowest = std::min(lowest, bounds.min().y());
    const Pose pose = local_pose(time);
    for (const Body& body : bodies_)
      for (const Leg& leg : body.legs)
        lowest = std::min(lowest, std::max(world_transform(character_.skeleton, pose, leg.end).translation.y() - sole,
                                           bounds.min().y()));
    extent = std::max(extent, bounds.sizes().maxCoeff());
  }
  float size = bodies_.empty() ? 0 : kStaturePerLeg * leg_length(character_.skeleton, bodies_[0]);
  size = std::min(std::max(size, bodies_.size() > 1 ? 0 : 0.7f * extent), 4 * extent);
  if (!(size > 1e-6f)) size = 1;
  set_studio(size, lowest);
}

/// Still things of the subject's own order of size belong to it, and are kept in view. A landscape is not.
void SceneStage::add_near_scenery() {
  Box all = moment(0).bounds;
  for (const Surface& surface : scenery_) all.extend(surface.bounds);
  if (all.sizes().maxCoeff() > 10 * studio().size) return;
  for (const Surface& surface : scenery_)
    if (!surface.bounds.isEmpty()) hulls_.push_back({-1, surface.bounds});
}

SceneStage::Moment SceneStage::moment(double time) const {
  const Pose pose = local_pose(time);
  const std::vector<Affine> world = world_matrices(character_.skeleton, pose);
  Moment moment{.time = time, .facing = Vec2::Zero()};
  for (const auto& [joint, box] : hulls_)
    for (int corner = 0; corner < 8; ++corner) {
      Vec3 point = box.corner(static_cast<Box::CornerType>(corner));
      if (joint >= 0) point = world[joint] * point;
      if (joint >= 0 && !(point.norm() < 1e12f))
        throw Error(
            "joint " + character_.skeleton[joint].name + " is too far away to draw at " + std::to_string(time) + " s",
            "check its keys and the file's unit");
      moment.bounds.extend(moment.outline.emplace_back(point));
    }
  for (const int joint : anchors_) moment.anchors.emplace_back(world[joint].translation());
  if (anchors_.empty()) moment.anchors.emplace_back(moment.bounds.center());
  for (const Body& body : bodies_) moment.facing += direction_of(facing(character_.skeleton, body, pose));
  moment.footings.assign(moment.anchors.size(), has_scenery() ? moment.bounds.min().y() : studio().floor);
  for (std::size_t figure = 0; figure < bodies_.size() && bodies_.size() > 1 && has_scenery(); ++figure) {
    const auto ankle = [&](int side) { return world[bodies_[figure].legs[side].end].translation().y(); };
    moment.footings[figure] = std::min(ankle(kLeft), ankle(kRight)) - 0.04f * studio().size;
  }
  thin_out(moment.outline);
  return moment;
}

void SceneStage::pose(double time, Cast cast, const Camera& /*camera*/, std::vector<Surface>& surfaces) const {
  const std::vector<Affine> world = world_matrices(character_.skeleton, local_pose(time));
  const auto add = [&](const Part* part) {
    surfaces.emplace_back(wardrobe_->models[part->mesh],
                          deform(character_, *part, world, morph_weights(character_, *part, clip_, time)));
  };
  std::ranges::for_each(subject_parts_, add);
  if (cast == Cast::Everyone) std::ranges::for_each(other_parts_, add);
  pose_bones(world, cast, surfaces);
}

void SceneStage::pose_bones(std::span<const Affine> world, Cast cast, std::vector<Surface>& surfaces) const {
  for (const auto& [joint, child, side] : bones_) {
    if (cast == Cast::Subject && !followed_[joint]) continue;
    const Vec3 from = world[joint].translation();
    const Vec3 to = child >= 0 ? Vec3(world[child].translation())
                               : Vec3(world[joint] * character_.skeleton[joint].tip.value_or(Vec3::Zero()));
    const float radius = club_radius((to - from).norm(), studio().size);
    surfaces.push_back(bone_surface(from, to, radius, side));
    if (child < 0 && std::ranges::count(bodies_, joint, &Body::head) > 0)
      surfaces.push_back(bone_surface((from + to) / 2, (from + to) / 2, kHeadRadius * studio().size, side));
  }
}

}  // namespace gambol::detail
