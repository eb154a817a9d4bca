#include "gambol/io/formats/fbx/fit.h"
#include "gambol/io/formats/fbx/read.h"

namespace gambol::detail::fbx {
namespace {

// How far a curve may stray between its keys. A quaternion's 3e-5 is 0.06 mm at a metre from the joint.
constexpr double kRotationTolerance = 3e-5;
constexpr double kScaleTolerance = 3e-5;
constexpr double kWeightTolerance = 1e-4;
constexpr double kShareOfSize = 1e-5;  ///< For translations.

template <class T>
std::vector<T> unpack(const std::vector<float>& numbers, std::size_t width) {
  std::vector<T> values;
  values.reserve(numbers.size() / width);
  for (const float* first = numbers.data(); first != numbers.data() + numbers.size(); first += width) {
    if constexpr (std::same_as<T, Weights>)
      values.emplace_back(first, first + width);
    else
      values.emplace_back(first);
  }
  return values;
}

/// The longest bone or mesh, in the file's units.
double typical_size(const Character& character) {
  float size = 0;
  for (const Joint& joint : character.skeleton.joints())
    if (joint.parent >= 0) size = std::max(size, joint.rest.translation.norm());
  for (const Mesh& mesh : character.meshes)
    for (const Vec3& position : mesh.positions) size = std::max(size, (position - mesh.positions[0]).norm());
  const double metre = 1 / character.source.unit;
  return size > 0 ? std::min<double>(size, metre) : std::min(1.0, metre);
}

class ClipReader {
 public:
  ClipReader(Reading& reading, Take& take)
      : reading_(reading), take_(take), motion_(reading.hierarchy, &take), size_(typical_size(reading.character)) {}

  Track read_track(int joint) {
    const Transform& rest = reading_.character.skeleton[joint].rest;
    const auto copy = [](const auto& vector, std::span<double> out) {
      std::copy_n(vector.data(), out.size(), out.begin());
    };
    // A parent's scale magnifies every error in a translation.
    const int parent = reading_.character.skeleton.parent(joint);
    const double magnified = parent < 0 ? 1 : std::max(reading_.rest_world[parent].linear().norm() / 2.0, 1.0);
    const Signal translation{.width = 3,
                             .evaluate = [&](double time, auto out) { copy(motion_.translation(joint, time), out); },
                             .tolerance = kShareOfSize * size_ / magnified,
                             .relative = 2e-7};
    const Signal rotation{.width = 4,
                          .evaluate = [&](double time, auto out) { copy(motion_.rotation(joint, time).coeffs(), out); },
                          .is_rotation = true,
                          .tolerance = kRotationTolerance};
    const Signal scale{.width = 3,
                       .evaluate = [&](double time, auto out) { copy(motion_.scale(joint, time), out); },
                       .tolerance = 1e-7,
                       .relative = kScaleTolerance};
    return {bake<Vec3>(translation, motion_.inputs(joint, Channel::Translation), rest.translation),
            bake<Quat>(rotation, motion_.inputs(joint, Channel::Rotation), rest.rotation),
            bake<Vec3>(scale, motion_.inputs(joint, Channel::Scale), rest.scale)};
  }

  Curve<Weights> read_weights(const Part& part) {
    const std::vector<ShapeChannel>& channels = reading_.channels[part.mesh];
    std::vector<Property> percents;
    for (const ShapeChannel& channel : channels) {
      percents.push_back({.rest = {channel.rest_percent}, .layers = take_.layers_of(*channel.owner, channel.property)});
      // Maya repeats each slider's curve on the mesh or its model, under the shape's name.
      const std::string& name = channel.owner->name;
      for (const Object* twin : {reading_.hierarchy.model_of(part.joint).object,
                                 reading_.scene.find(reading_.document.geometries[part.mesh])})
        for (const std::string_view property :
             {channel.property, std::string_view(name), std::string_view(name).substr(name.find('.') + 1)})
          if (auto layers = take_.layers_of(*twin, property); percents.back().layers.empty())
            percents.back().layers = std::move(layers);
    }
    std::vector<const Property*> inputs;
    inputs.reserve(percents.size());
    for (const Property& percent : percents) inputs.push_back(&percent);
    Weights rest;
    for (const MorphTarget& target : reading_.character.meshes[part.mesh].morph_targets) rest.push_back(target.weight);
    const auto evaluate = [&](double time, std::span<double> weights) {
      for (std::size_t index = 0; index < channels.size(); ++index)
        channels[index].weigh(percents[index].at(time)[0], weights);
    };
    return bake<Weights>({.width = rest.size(), .evaluate = evaluate, .tolerance = kWeightTolerance}, inputs, rest);
  }

 private:
  /// Empty if no curve bears on the signal and it stays at `rest`.
  template <class T>
  Curve<T> bake(const Signal& signal, const std::vector<const Property*>& inputs, const T& rest) {
    if (std::ranges::all_of(inputs, [](const Property* input) { return input->layers.empty(); })) return {};
    std::vector<const KeyCurve*> curves;
    for (const Property* input : inputs) input->add_curves(curves);
    const std::vector<double> times = take_.key_times(curves);
    const auto spend = [&](double bytes) { reading_.scene.spend(bytes, take_.stack()); };
    spend(static_cast<double>(times.size()) * (8 + 12.0 * static_cast<double>(signal.width)));
    FittedKeys keys = fit(signal, times, reading_.scene.fps(), spend);

    std::vector<T> values = unpack<T>(keys.values, signal.width);
    if (curves.empty() && values[0] == rest) return {};
    KeyTimes key_times(std::move(keys.times));
    if (keys.shape == FittedKeys::Shape::Cubic)
      return {std::move(key_times), std::move(values), unpack<T>(keys.in_slopes, signal.width),
              unpack<T>(keys.out_slopes, signal.width)};
    return {std::move(key_times), std::move(values),
            keys.shape == FittedKeys::Shape::Step ? Interpolation::Step : Interpolation::Linear};
  }

  Reading& reading_;
  Take& take_;
  Hierarchy::Motion motion_;
  double size_;
};

}  // namespace

void read_clip(Reading& reading, Take& take) {
  Character& character = reading.character;
  const Object& stack = take.stack();
  reading.scene.spend(static_cast<double>(sizeof(Track)) * character.skeleton.size(), stack);
  Clip clip{.name = stack.name.empty() ? "Take " + std::to_string(character.clips.size() + 1) : stack.name,
            .fps = reading.scene.fps()};
  try {
    ClipReader reader(reading, take);
    for (int joint = 0; joint < character.skeleton.size(); ++joint) clip.tracks.push_back(reader.read_track(joint));
    for (const Part& part : character.parts)
      if (!reading.channels[part.mesh].empty()) clip.tracks[part.joint].weights = reader.read_weights(part);
  } catch (const Error& error) {
    throw error.within({.place = stack.title()});
  }
  take.note_unused();
  if (std::ranges::all_of(clip.tracks, &Track::empty)) return;
  character.clips.push_back(std::move(clip));
  reading.document.takes.push_back(stack.id);
}

}  // namespace gambol::detail::fbx
