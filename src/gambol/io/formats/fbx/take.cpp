#include "gambol/io/formats/fbx/take.h"

#include <set>

namespace gambol::detail::fbx {
namespace {

using Blend = LayerCurves::Blend;

double signed_power(double base, double exponent) {
  return exponent <= 0 ? 1 : std::copysign(std::pow(std::abs(base), exponent), base);
}

Triple blended(const Property& property, const LayerCurves& layer, Triple below, const Triple& value, double weight) {
  const bool adds = layer.blend == Blend::Add;
  if (property.role == Property::Role::Rotation && layer.composes_rotation) {
    const Quatd base = from_euler(below, property.order), own = from_euler(value, property.order);
    return to_euler(adds ? base * Quatd::Identity().slerp(weight, own) : base.slerp(weight, own), {}, property.order);
  }
  const double kept = adds ? 1 : 1 - weight;
  const bool multiplies = property.role == Property::Role::Scale && layer.multiplies_scale;
  for (int axis = 0; axis < 3; ++axis)
    below[axis] = multiplies ? signed_power(below[axis], kept) * signed_power(value[axis], weight)
                             : below[axis] * kept + value[axis] * weight;
  return below;
}

/// 0, 1 or 2 for "d|X", "d|Y" and "d|Z". A single number goes by its property's name, and is 0.
int axis_of(std::string_view channel) {
  if (channel.starts_with("d|")) channel.remove_prefix(2);
  return channel == "Y" ? 1 : channel == "Z" ? 2 : 0;
}

bool moves(const KeyCurve* curve) {
  return curve != nullptr && !curve->is_level(curve->times().front(), curve->times().back());
}

}  // namespace

Triple Property::at(double time) const {
  Triple result = rest;
  for (const LayerCurves& layer : layers) {
    Triple value = result;
    if (layer.blend == Blend::Add) value.fill(role == Role::Scale && layer.multiplies_scale ? 1 : 0);
    for (int axis = 0; axis < 3; ++axis)
      value[axis] =
          layer.curves[axis] != nullptr ? layer.curves[axis]->at(time) : layer.constants[axis].value_or(value[axis]);
    const double percent = layer.weight_curve != nullptr ? layer.weight_curve->at(time) : layer.weight;
    result = layer.blend == Blend::Replace ? value
                                           : blended(*this, layer, result, value, std::clamp(percent / 100, 0.0, 1.0));
  }
  return result;
}

void Property::add_curves(std::vector<const KeyCurve*>& curves) const {
  for (const LayerCurves& layer : layers)
    for (const KeyCurve* curve : {layer.curves[0], layer.curves[1], layer.curves[2], layer.weight_curve})
      if (curve != nullptr) curves.push_back(curve);
}

Take::Take(const Object& stack, Scene& scene) : stack_(stack), scene_(scene) {
  const bool local = stack.integer("LocalStart", 0) != stack.integer("LocalStop", 0);
  stated_ = {scene.seconds(stack.integer(local ? "LocalStart" : "ReferenceStart", 0)),
             scene.seconds(stack.integer(local ? "LocalStop" : "ReferenceStop", 0))};
  const std::vector<const Object*> layers = stack.members("AnimationLayer");
  const auto is_solo = [](const Object* layer) { return layer->integer("Solo", 0) != 0; };
  const bool has_solo = std::ranges::any_of(layers, is_solo);
  std::set<const Object*> seen;
  for (const Object* layer : layers) {
    const bool is_base = layer == layers.front();
    if (!seen.insert(layer).second) continue;
    if (layer->integer("Mute", 0) != 0 || (has_solo && !is_base && !is_solo(layer)))
      scene.note("muted animation layers are left out", layer->name);
    else
      add_layer(*layer, is_base);
  }
}

void Take::add_layer(const Object& layer, bool is_base) {
  const std::int64_t mode = layer.integer("BlendMode", 0);
  LayerCurves settings{.blend = is_base     ? Blend::Replace
                                : mode == 0 ? Blend::Add
                                : mode == 2 ? Blend::Mix
                                            : Blend::Replace,
                       .composes_rotation = layer.integer("RotationAccumulationMode", 0) == 0,
                       .multiplies_scale = layer.integer("ScaleAccumulationMode", 0) == 0,
                       .weight = layer.number("Weight", 100)};
  for (const Link& link : layer.sources)
    if (link.property == "Weight" && settings.blend != Blend::Replace)
      settings.weight_curve = read_curves(*link.other, {}).curves[0];
  for (const Object* curve_node : layer.members("AnimationCurveNode")) {
    const LayerCurves curves = read_curves(*curve_node, settings);
    for (const Link& link : curve_node->destinations) {
      if (link.property.empty() || link.from_property || link.other == &layer) continue;
      scene_.spend(4 * sizeof(LayerCurves), stack_);
      targets_[{link.other, link.property}].layers.push_back(curves);
    }
  }
}

LayerCurves Take::read_curves(const Object& curve_node, LayerCurves layer) {
  for (const Node& entry : curve_node["Properties70"].children)
    if (entry.values.size() > Object::kFirstValue && (entry.text().starts_with("d|") || entry.text().size() == 1))
      layer.constants[axis_of(entry.text())] = entry.real(Object::kFirstValue);
  for (const Link& link : curve_node.sources) {
    if (link.other->kind != "AnimationCurve") continue;
    const auto [entry, is_new] = curves_.try_emplace(link.other, *link.other, scene_);
    const KeyCurve& curve = entry->second;
    if (curve.times().empty()) continue;
    if (is_new) scene_.spend(32.0 * static_cast<double>(curve.times().size()), stack_);
    layer.curves[axis_of(link.property)] = &curve;
    keyed_ = {std::min(keyed_.from, curve.times().front()), std::max(keyed_.to, curve.times().back())};
  }
  return layer;
}

std::vector<LayerCurves> Take::layers_of(const Object& object, std::string_view property) {
  const auto found = targets_.find({&object, property});
  if (found == targets_.end()) return {};
  found->second.used = true;
  return found->second.layers;
}

std::vector<double> Take::key_times(std::vector<const KeyCurve*> curves) const {
  std::ranges::sort(curves);
  curves.erase(std::unique(curves.begin(), curves.end()), curves.end());
  Span whole = keyed_;
  if (stated_.from < stated_.to) whole = {std::min(whole.from, stated_.from), std::max(whole.to, stated_.to)};
  if (whole.from > whole.to) whole = {stated_.from, stated_.from};

  std::vector<double> times;
  const KeyCurve* previous = nullptr;
  for (const KeyCurve* curve : curves) {
    if (previous == nullptr || previous->times() != curve->times())
      times.insert(times.end(), curve->times().begin(), curve->times().end());
    previous = curve;
    if (!curve->extrapolates()) continue;
    curve->add_repeats(whole.from, whole.to, times, stack_, scene_);
    times.insert(times.end(), {whole.from, whole.to});
  }
  // Keys outside the take that only hold a value would lengthen the clip with a frozen head or tail.
  const auto are_level = [&](double from, double to) {
    return std::ranges::all_of(curves, [&](const KeyCurve* curve) { return curve->is_level(from, to); });
  };
  if (stated_.from < stated_.to) {
    if (cropped_ || are_level(whole.from, stated_.from))
      for (double& time : times) time = std::max(time, stated_.from);
    if (cropped_ || are_level(stated_.to, whole.to))
      for (double& time : times) time = std::min(time, stated_.to);
  }
  if (times.empty())
    times.push_back(keyed_.from <= keyed_.to ? std::max(keyed_.from, std::min(stated_.from, keyed_.to)) : whole.from);
  if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

bool Take::is_baked() const {
  int votes = 0;
  for (const auto& [object, curve] : curves_)
    if (curve.times().size() > 2) votes += Span{curve.times().front(), curve.times().back()} == stated_ ? 1 : -1;
  return votes > 0;
}

void Take::note_unused() const {
  for (const auto& [key, target] : targets_) {
    const auto has_motion = [](const LayerCurves& layer) { return std::ranges::any_of(layer.curves, moves); };
    if (!target.used && std::ranges::any_of(target.layers, has_motion))
      scene_.note("animation of these properties is left out", clean_text(key.second) + " of " + key.first->title());
  }
}

}  // namespace gambol::detail::fbx
