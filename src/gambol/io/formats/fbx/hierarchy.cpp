#include "gambol/io/formats/fbx/hierarchy.h"

#include "gambol/io/detail/unique_names.h"

namespace gambol::detail::fbx {
namespace {

Property read_property(const Object& model, Take* take, std::string_view name, Triple otherwise = {}) {
  Property property{.rest = model.triple(name, otherwise)};
  if (take != nullptr) property.layers = take->layers_of(model, name);
  return property;
}

Property read_scaling(const Object& model, Take* take) {
  Property scaling = read_property(model, take, "Lcl Scaling", {1, 1, 1});
  scaling.role = Property::Role::Scale;
  return scaling;
}

/// Whether a child could undo this scale by a scale of its own.
bool is_even(const Triple& scale) {
  const auto [least, most] = std::ranges::minmax(scale);
  return std::abs(least) > 1e-4 && most - least <= 1e-4 * std::abs(least);
}

bool stays_even(const Object& model, std::deque<Take>& takes) {
  if (!is_even(read_scaling(model, nullptr).rest)) return false;
  for (Take& take : takes) {
    const Property scaling = read_scaling(model, &take);
    std::vector<const KeyCurve*> curves;
    scaling.add_curves(curves);
    const std::vector<double> times = take.key_times(curves);
    for (std::size_t key = 0; key < times.size(); ++key) {
      const double before = times[key > 0 ? key - 1 : 0];
      const Triple now = scaling.at(times[key]);
      if (!is_even(now) || !is_even(scaling.at(std::lerp(before, times[key], 0.4))) ||
          now[0] * scaling.at(before)[0] < 0)
        return false;
    }
  }
  return true;
}

/// MotionBuilder saves its viewport cameras as models that are no part of the scene.
bool is_viewport_camera(const Object& model) {
  const bool placed = std::ranges::any_of(model.destinations, [](const Link& link) {
    return link.property.empty() && (link.other->kind == "Model" || link.other->id == 0);
  });
  return model.subkind.starts_with("Camera") && !placed && model.members("Model").empty();
}

}  // namespace

Placement::Placement(const Object& model, Take* take)
    : translation_(read_property(model, take, "Lcl Translation")),
      rotation_(read_property(model, take, "Lcl Rotation")),
      scaling_(read_scaling(model, take)),
      rotation_offset_(read_property(model, take, "RotationOffset")),
      rotation_pivot_(read_property(model, take, "RotationPivot")),
      scaling_offset_(read_property(model, take, "ScalingOffset")),
      scaling_pivot_(read_property(model, take, "ScalingPivot")) {
  rotation_.role = Property::Role::Rotation;
  if (model.integer("RotationActive", 1) != 0 && model.integer("RotationSpaceForLimitOnly", 0) == 0) {
    rotation_.order = euler_order(model.integer("RotationOrder", 0));
    pre_rotation_ = read_property(model, take, "PreRotation");
    post_rotation_ = read_property(model, take, "PostRotation");
  }
  pre_turn_ = from_euler(pre_rotation_.rest);
  post_turn_ = from_euler(post_rotation_.rest);
  has_pivots_ =
      std::ranges::any_of(std::array{&rotation_offset_, &rotation_pivot_, &scaling_offset_, &scaling_pivot_},
                          [](const Property* pivot) { return pivot->rest != Triple{} || !pivot->layers.empty(); });
}

// A model's matrix is T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1. This is where it takes the origin.
Vec3d Placement::translation(double time) const {
  const auto value = [&](const Property& property) { return to_vector(property.at(time)); };
  if (!has_pivots_) return value(translation_);
  const Vec3d turn_pivot = value(rotation_pivot_), scale_pivot = value(scaling_pivot_);
  const Vec3d scaled = value(scaling_offset_) + scale_pivot - scale(time).cwiseProduct(scale_pivot);
  return value(translation_) + value(rotation_offset_) + turn_pivot + rotation(time) * (scaled - turn_pivot);
}

Quatd Placement::rotation(double time) const {
  const Quatd pre = pre_rotation_.layers.empty() ? pre_turn_ : from_euler(pre_rotation_.at(time));
  const Quatd post = post_rotation_.layers.empty() ? post_turn_ : from_euler(post_rotation_.at(time));
  return pre * from_euler(rotation_.at(time), rotation_.order) * post.conjugate();
}

void Placement::add_inputs(Channel channel, std::vector<const Property*>& inputs) const {
  const bool pivoted = channel == Channel::Translation && has_pivots_;
  if (channel == Channel::Translation) inputs.push_back(&translation_);
  if (channel == Channel::Rotation || pivoted)
    inputs.insert(inputs.end(), {&rotation_, &pre_rotation_, &post_rotation_});
  if (channel == Channel::Scale || pivoted) inputs.push_back(&scaling_);
  if (pivoted) inputs.insert(inputs.end(), {&rotation_offset_, &rotation_pivot_, &scaling_offset_, &scaling_pivot_});
}

Hierarchy::Hierarchy(Scene& scene, std::deque<Take>& takes, const Mat3& axes) : reflection_(axes.determinant()) {
  turn_ = Quatd(Eigen::Matrix3d(axes.cast<double>() * reflection_));
  list_models(scene);
  assign_joints(takes);
}

void Hierarchy::list_models(Scene& scene) {
  std::unordered_map<const Object*, const Object*> parents;
  std::vector<const Object*> tops = scene.root().members("Model");
  for (const Object& object : scene.objects()) {
    if (object.kind != "Model" || is_viewport_camera(object)) continue;
    const Object*& parent = parents[&object];
    for (const Link& link : object.destinations) {
      if (!link.property.empty() || link.from_property || link.other->kind != "Model") continue;
      if (parent == nullptr) parent = link.other;
      if (parent != link.other) scene.note("models with several parents keep the first", object.name);
    }
    if (parent == nullptr) tops.push_back(&object);
  }

  std::vector<std::pair<const Object*, int>> pending;
  const auto push = [&](std::vector<const Object*> objects, const Object* parent, int index) {
    std::ranges::reverse(objects);
    for (const Object* object : objects)
      if (const auto found = parents.find(object); found != parents.end() && found->second == parent)
        pending.emplace_back(object, index);
  };
  push(tops, nullptr, -1);
  while (!pending.empty()) {
    const auto [object, parent] = pending.back();
    pending.pop_back();
    const int index = static_cast<int>(models_.size());
    if (!index_.emplace(object, index).second) continue;
    Model model{.object = object, .parent = parent};
    const std::int64_t inherit = object->integer("InheritType", 1);
    if (parent >= 0 && (inherit == 0 || inherit == 2)) {
      model.inherit = static_cast<Inherit>(inherit);
      model.scale_source = model.inherit == Inherit::AxisByAxis ? parent : models_[parent].scale_source;
    }
    models_.push_back(model);
    push(object->members("Model"), object, index);
  }
  for (const Object& object : scene.objects())
    if (parents.contains(&object) && !index_.contains(&object))
      damaged({.place = object.title()}, "its parents form a circle");
}

void Hierarchy::assign_joints(std::deque<Take>& takes) {
  std::vector<bool> has_unusual_child(models_.size()), even(models_.size());
  for (const Model& model : models_)
    if (model.inherit != Inherit::AsMatrix) has_unusual_child[model.parent] = true;
  for (int index = 0; index < std::ssize(models_); ++index) {
    Model& model = models_[index];
    even[index] = !has_unusual_child[index] ||
                  ((model.scale_source < 0 || even[model.scale_source]) && stays_even(*model.object, takes));
    model.joint = joint_count();
    model_of_joint_.insert(model_of_joint_.end(), even[index] ? 1 : 2, index);
    model.scaled_joint = joint_count() - 1;
  }
}

const Model* Hierarchy::find(const Object* object) const {
  const auto found = index_.find(object);
  return found == index_.end() ? nullptr : &models_[found->second];
}

bool Hierarchy::skips_parent_scale(const Model& model) const {
  return model.inherit != Inherit::AsMatrix && models_[model.parent].is_split();
}

Skeleton Hierarchy::skeleton() const {
  const Motion rest(*this, nullptr);
  UniqueNames names;
  std::vector<Joint> joints(joint_count());
  for (int index = 0; index < std::ssize(models_); ++index) {
    const Model& model = models_[index];
    Joint& joint = joints[model.joint];
    joint.name = names.claim(model.object->name.empty() ? "node" + std::to_string(index) : model.object->name);
    if (model.object->own_property("BoneTip").exists())
      joint.tip = to_vector(model.object->triple("BoneTip")).cast<float>();
    if (model.parent >= 0)
      joint.parent = skips_parent_scale(model) ? models_[model.parent].joint : models_[model.parent].scaled_joint;
  }
  for (const Model& model : models_)
    if (model.is_split())
      joints[model.scaled_joint] = {.name = names.claim(joints[model.joint].name + "_scale"), .parent = model.joint};
  for (int joint = 0; joint < joint_count(); ++joint)
    joints[joint].rest = {rest.translation(joint, 0).cast<float>(), rest.rotation(joint, 0).cast<float>(),
                          rest.scale(joint, 0).cast<float>()};
  return Skeleton(std::move(joints));
}

Hierarchy::Motion::Motion(const Hierarchy& hierarchy, Take* take) : hierarchy_(hierarchy) {
  placements_.reserve(hierarchy.models_.size());
  for (const Model& model : hierarchy.models_) placements_.emplace_back(*model.object, take);
}

Vec3d Hierarchy::Motion::whole_scale(int model, double time) const {
  Vec3d scale = Vec3d::Ones();
  for (; model >= 0; model = hierarchy_.models_[model].scale_source)
    scale = scale.cwiseProduct(placements_[model].scale(time));
  return scale;
}

Vec3d Hierarchy::Motion::translation(int joint, double time) const {
  const Model& model = hierarchy_.model_of(joint);
  if (joint != model.joint) return Vec3d::Zero();
  Vec3d own = placements_[hierarchy_.model_of_joint_[joint]].translation(time);
  if (model.parent < 0) return hierarchy_.reflection_ * (hierarchy_.turn_ * own);
  return hierarchy_.skips_parent_scale(model) ? own.cwiseProduct(whole_scale(model.parent, time)) : own;
}

Quatd Hierarchy::Motion::rotation(int joint, double time) const {
  const Model& model = hierarchy_.model_of(joint);
  if (joint != model.joint) return Quatd::Identity();
  const Quatd own = placements_[hierarchy_.model_of_joint_[joint]].rotation(time);
  return model.parent < 0 ? hierarchy_.turn_ * own : own;
}

/// An even scale inherited axis by axis is the same as one inherited as a matrix.
bool Hierarchy::Motion::has_own_scale(int joint) const {
  const Model& model = hierarchy_.model_of(joint);
  if (model.is_split()) return false;
  return model.inherit == Inherit::AsMatrix ||
         (model.inherit == Inherit::AxisByAxis && !hierarchy_.skips_parent_scale(model));
}

Vec3d Hierarchy::Motion::scale(int joint, double time) const {
  const int index = hierarchy_.model_of_joint_[joint];
  const Model& model = hierarchy_.models_[index];
  const double sign = model.parent < 0 && joint == model.joint ? hierarchy_.reflection_ : 1;
  if (has_own_scale(joint)) return sign * placements_[index].scale(time);
  Vec3d scale = joint == model.scaled_joint ? whole_scale(index, time) : Vec3d::Ones();
  if (joint == model.joint && model.inherit != Inherit::AsMatrix && !hierarchy_.skips_parent_scale(model))
    scale /= whole_scale(model.parent, time).mean();
  return sign * scale;
}

std::vector<const Property*> Hierarchy::Motion::inputs(int joint, Channel channel) const {
  const int index = hierarchy_.model_of_joint_[joint];
  const Model& model = hierarchy_.models_[index];
  std::vector<const Property*> found;
  const auto add_whole_scale = [&](int source) {
    for (; source >= 0; source = hierarchy_.models_[source].scale_source)
      placements_[source].add_inputs(Channel::Scale, found);
  };
  const bool skips = hierarchy_.skips_parent_scale(model);
  if (channel != Channel::Scale || has_own_scale(joint)) {
    if (joint != model.joint) return found;
    placements_[index].add_inputs(channel, found);
    if (channel == Channel::Translation && skips) add_whole_scale(model.parent);
    return found;
  }
  if (joint == model.scaled_joint) add_whole_scale(index);
  if (joint == model.joint && model.inherit != Inherit::AsMatrix && !skips) add_whole_scale(model.parent);
  return found;
}

}  // namespace gambol::detail::fbx
