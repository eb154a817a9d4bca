#include "gambol/io/animator_file.h"

#include <fmt/core.h>

#include "gambol/rig/body.h"

namespace gambol {
namespace {

/// Joints are bound by name, which another rig's motion cannot be.
void require_same_rig(const Skeleton& own, const Skeleton& worn, const Animation& animation) {
  if (own.names() == worn.names()) return;
  const std::optional<Body> body = find_body(own);
  if (!body) return;
  const std::string hips = node_names(own)[body->hips];
  if (animation.find(hips, "rotation") != nullptr && std::ranges::count(node_names(worn), hips) == 0 && find_body(worn))
    throw Error(fmt::format("its clip is of another rig: the character has no node \"{}\"", hips),
                "put it on the character first, with `gambol retarget`");
}

/// A joint that a clip leaves alone stands as in the clip's own file, which may not be as the character's rests.
void pin_rest_rotations(const Skeleton& own, const Skeleton& worn, Animation& animation) {
  const std::vector<std::string> own_names = node_names(own), worn_names = node_names(worn);
  for (int joint = 0; joint < own.size(); ++joint) {
    const auto twin = static_cast<int>(std::ranges::find(worn_names, own_names[joint]) - worn_names.begin());
    const Quat& rotation = own[joint].rest.rotation;
    if (twin < worn.size() && rotation.angularDistance(worn[twin].rest.rotation) > 1e-4f &&
        animation.find(own_names[joint], "rotation") == nullptr)
      animation.add(own_names[joint], "rotation", Curve<Quat>::constant(rotation));
  }
}

void add_prop(Target& target, const Prop& prop, Prop* animated) try {
  if (prop.name.empty() || target.has(prop.name, "translation") || target.has(prop.name, "target"))
    throw Error("the name is empty or taken", "give it a name that no joint, goal or other prop has");
  if (!prop.parent.empty() && !target.has(prop.parent, "translation"))
    throw Error(fmt::format("its parent \"{}\" is no joint or earlier prop", prop.parent), "name one, or none");
  const auto add = [&]<class T>(const char* property, const T& base, T* value) {
    target.add<T>(prop.name, property, base, [value](const T& now) {
      if (value != nullptr) *value = now;
    });
  };
  const bool shown = animated != nullptr;
  add("translation", prop.place.translation, shown ? &animated->place.translation : nullptr);
  add("rotation", prop.place.rotation, shown ? &animated->place.rotation : nullptr);
  add("scale", prop.place.scale, shown ? &animated->place.scale : nullptr);
  add("colour", prop.colour, shown ? &animated->colour : nullptr);
  add("light", prop.light, shown ? &animated->light : nullptr);
  if (!prop.parent.empty()) target.set_parent(prop.name, prop.parent);
} catch (const Error& error) {
  throw error.within({.place = fmt::format("prop \"{}\"", prop.name)});
}

}  // namespace

NamedAnimation& import_clip(AnimatorFile& animator, const std::string& name, const Character& model,
                            ClipSource source) {
  source.imported = clip_animation(model.skeleton, model.clip(source.clip), source.options);
  if (animator.character) {
    if (source.skip_missing_nodes) source.imported.keep_only(CharacterTarget(*animator.character));
    require_same_rig(model.skeleton, animator.character->skeleton, source.imported);
    pin_rest_rotations(model.skeleton, animator.character->skeleton, source.imported);
  }
  NamedAnimation& added = animator.setup.animations.emplace_back(NamedAnimation{name, source.imported});
  animator.sources.insert_or_assign(name, std::move(source));
  return added;
}

std::unique_ptr<CharacterTarget> make_target(const AnimatorFile& animator, std::vector<Prop>* props) {
  if (!animator.character)
    throw Error("there is no character to animate", "name a model's file as \"character\", or a clip's as \"file\"");
  auto target = std::make_unique<CharacterTarget>(*animator.character);
  for (const ReachGoal& goal : animator.reaches) target->add_goal(goal);
  for (const LookGoal& goal : animator.looks) target->add_goal(goal);
  if (props != nullptr) *props = animator.props;
  for (std::size_t index = 0; index < animator.props.size(); ++index)
    add_prop(*target, animator.props[index], props != nullptr ? &(*props)[index] : nullptr);
  return target;
}

}  // namespace gambol
