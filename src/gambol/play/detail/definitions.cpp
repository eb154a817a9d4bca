#include "gambol/play/detail/animator_state.h"
#include "gambol/play/detail/checks.h"
#include "gambol/play/detail/unknown_name.h"

namespace gambol::mixing {
namespace {

FilePosition place_of(std::string_view what, std::string_view name) {
  return {.place = fmt::format("{} \"{}\"", what, name)};
}

int require_animation_index(const AnimatorState& state, std::string_view name) {
  const auto& animations = state.setup.animations;
  const auto found = std::ranges::find(animations, name, &NamedAnimation::name);
  if (found != animations.end()) return static_cast<int>(found - animations.begin());
  std::vector<std::string> names(animations.size());
  std::ranges::transform(animations, names.begin(), &NamedAnimation::name);
  throw detail::unknown_name("animation", name, names);
}

void require_new_name(const AnimatorState& state, const std::string& name) {
  if (name.empty() || state.entry_by_name.contains(name))
    throw Error(name.empty() ? "the name is empty" : "the name is taken",
                "give each animation and blend space a name of its own");
}

float mask_weight(const AnimatorLayer& layer, const std::string& node, const Target* target) {
  if (layer.mask.empty()) return 1;
  for (const std::string* at = &node; at != nullptr; at = target != nullptr ? target->parent(*at) : nullptr)
    if (const auto found = std::ranges::find(layer.mask, *at, &MaskEntry::node); found != layer.mask.end())
      return found->weight;
  return 0;
}

void check_mask(const AnimatorLayer& layer, const Target* target) try {
  for (const MaskEntry& entry : layer.mask) {
    detail::require_between(entry.weight, 0, 1, fmt::format("the weight of node \"{}\"", entry.node));
    if (target != nullptr) target->require_node(entry.node);
  }
} catch (const Error& error) {
  throw error.within(place_of("layer", layer.name));
}

std::vector<Binding> find_bindings(const AnimatorState& state, const NamedAnimation& named, const Target& target) {
  const Animation* reference = named.reference ? &require_animation(state, named.reference->animation) : nullptr;
  std::vector<Binding> bindings;
  for (const auto& [node, property, curve] : named.animation.curves()) {
    const AnyCurve* measured_from = reference != nullptr ? reference->find(node, property) : nullptr;
    for (const int index : target.require(node, property)) {
      try {
        const Mixer& mixer = *target.properties()[index].mixer;
        mixer.check_type(curve);
        mixer.check_values(curve);
        if (measured_from != nullptr) mixer.check_type(*measured_from);
      } catch (const Error& error) {
        throw error.within({.place = fmt::format("\"{}\" of node \"{}\"", property, node)});
      }
      bindings.push_back({curve, measured_from != nullptr ? std::optional(*measured_from) : std::nullopt, index});
    }
  }
  return bindings;
}

/// Gives every bound property a mixer, and every layer its weight on each property and on root motion.
void refresh(AnimatorState& state) {
  const std::string* root = nullptr;
  for (std::size_t index = 0; index < state.prepared.size() && root == nullptr; ++index)
    if (const auto& track = state.setup.animations[index].animation.root_track()) root = &track->node;
  const auto properties = state.target != nullptr ? state.target->properties() : std::span<const Target::Property>();
  state.mixers.resize(properties.size());
  for (std::size_t index = 0; index < state.prepared.size(); ++index) {
    const Animation& animation = state.setup.animations[index].animation;
    state.prepared[index].moves_root =
        animation.root_track() || (root != nullptr && animation.find(*root, "translation") != nullptr);
    for (const Binding& binding : state.prepared[index].bindings)
      if (!state.mixers[binding.property]) state.mixers[binding.property] = properties[binding.property].mixer->clone();
  }
  for (LayerState& layer : state.layers) {
    layer.root_mask = root != nullptr ? mask_weight(layer.definition, *root, state.target) : 1;
    layer.masks.clear();
    for (const Target::Property& property : properties)
      layer.masks.push_back(mask_weight(layer.definition, property.node, state.target));
  }
  state.events.clear();  // They point into lists that may have moved.
}

void reset(const AnimatorState& state, Entry& entry) {
  for (Voice& voice : entry.voices) {
    voice = {.animation = voice.animation, .playback = state.animation_of(voice)};
    voice.playback.stop();
  }
  if (entry.space < 0) return;
  const Vec2& position = state.setup.blend_spaces[entry.space].position;
  entry.position = {Ramp(position.x()), Ramp(position.y())};
}

void add_entry(AnimatorState& state, Entry entry) {
  reset(state, entry);
  state.entry_by_name.emplace(entry.name, static_cast<int>(state.entries.size()));
  state.entries.push_back(std::move(entry));
  refresh(state);
}

double curve_time_of(const AnimatorState& state, const PoseOf& pose) {
  detail::require_seconds(pose.time, fmt::format("the time of a pose of \"{}\"", pose.animation));
  const Animation& animation = require_animation(state, pose.animation);
  return animation.curve_time(animation.limited(pose.time)).time;
}

}  // namespace

int require_entry(const AnimatorState& state, std::string_view name) {
  if (const auto found = state.entry_by_name.find(name); found != state.entry_by_name.end()) return found->second;
  std::vector<std::string> names(state.entries.size());
  std::ranges::transform(state.entries, names.begin(), &Entry::name);
  throw detail::unknown_name("animation", name, names);
}

int require_layer(const AnimatorState& state, std::string_view name) {
  for (std::size_t layer = 0; layer < state.layers.size(); ++layer)
    if (state.layers[layer].definition.name == name) return static_cast<int>(layer);
  std::vector<std::string> names(state.layers.size());
  std::ranges::transform(state.layers, names.begin(), [](const LayerState& layer) { return layer.definition.name; });
  throw detail::unknown_name("layer", name, names);
}

const Animation& require_animation(const AnimatorState& state, std::string_view name) {
  return state.setup.animations[require_animation_index(state, name)].animation;
}

void define_layer(AnimatorState& state, std::size_t index) {
  const auto& layers = state.setup.layers;
  const AnimatorLayer& layer = layers[index];
  if (layer.name.empty() || &*std::ranges::find(layers, layer.name, &AnimatorLayer::name) != &layer)
    throw Error(fmt::format("the layer name \"{}\" is empty or taken", layer.name), "give each layer its own name");
  detail::require_between(layer.weight, 0, 1, fmt::format("the weight of layer \"{}\"", layer.name));
  check_mask(layer, state.target);
  // The main layer is there from the start, and keeps its place when it is defined.
  const LayerState defined{layer, Ramp(layer.weight)};
  if (layer.name == kMainLayer)
    state.layers.front() = defined;
  else
    state.layers.push_back(defined);
  refresh(state);
}

void define_animation(AnimatorState& state, std::size_t index) try {
  const NamedAnimation& named = state.setup.animations[index];
  require_new_name(state, named.name);
  Entry entry{.name = named.name, .layer = require_layer(state, named.layer)};
  entry.voices.push_back({.animation = static_cast<int>(index)});
  Prepared prepared{StepTable(named.animation)};
  if (named.reference) prepared.reference_time = curve_time_of(state, *named.reference);
  if (state.target != nullptr) prepared.bindings = find_bindings(state, named, *state.target);
  state.prepared.push_back(std::move(prepared));
  add_entry(state, std::move(entry));
} catch (const Error& error) {
  throw error.within(place_of("animation", state.setup.animations[index].name));
}

void define_blend_space(AnimatorState& state, std::size_t index) try {
  const BlendSpace& space = state.setup.blend_spaces[index];
  require_new_name(state, space.name);
  detail::require_finite(space.position.norm(), "the position");
  Entry entry{.name = space.name, .layer = require_layer(state, space.layer), .space = static_cast<int>(index)};
  std::vector<Vec2> places;
  for (const BlendPoint& point : space.points) {
    entry.voices.push_back({.animation = require_animation_index(state, point.animation)});
    places.push_back(point.at);
  }
  entry.weights.emplace(std::move(places));
  add_entry(state, std::move(entry));
} catch (const Error& error) {
  throw error.within(place_of("blend space", state.setup.blend_spaces[index].name));
}

void bind_target(AnimatorState& state, Target& target) {
  for (const LayerState& layer : state.layers) check_mask(layer.definition, &target);
  std::vector<std::vector<Binding>> bindings;
  for (const NamedAnimation& named : state.setup.animations) {
    try {
      bindings.push_back(find_bindings(state, named, target));
    } catch (const Error& error) {
      throw error.within(place_of("animation", named.name));
    }
  }
  for (std::size_t index = 0; index < bindings.size(); ++index)
    state.prepared[index].bindings = std::move(bindings[index]);
  state.target = &target;
  state.mixers.clear();
  refresh(state);
  if (const auto& base = state.setup.base)
    for (const Binding& binding : state.prepared[require_animation_index(state, base->animation)].bindings)
      state.mixers[binding.property]->take_base(binding.curve, curve_time_of(state, *base));
}

void rewind(AnimatorState& state) {
  for (Entry& entry : state.entries) reset(state, entry);
  for (LayerState& layer : state.layers) layer.weight = Ramp(layer.definition.weight);
  state.active.clear();
  state.clock = 0;
  state.next_cue = 0;
  state.inertia = {};
  state.placement = {};
}

}  // namespace gambol::mixing
