#include <fmt/core.h>

#include "gambol/io/formats/gltf/reader.h"
#include "gambol/io/formats/gltf/writer.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail::gltf {
namespace {

constexpr double kMostSamples = 1e8;

void append(std::vector<float>& floats, const Vec3& value) { floats.insert(floats.end(), value.begin(), value.end()); }
void append(std::vector<float>& floats, const Quat& value) {
  floats.insert(floats.end(), value.coeffs().begin(), value.coeffs().end());
}
void append(std::vector<float>& floats, const Weights& value) {
  floats.insert(floats.end(), value.begin(), value.end());
}

bool is_unit(const Quat& rotation) { return std::abs(rotation.squaredNorm() - 1) <= 1e-3f; }

class ClipWriter {
 public:
  ClipWriter(Draft& draft, const Clip& clip, int old)
      : draft_(draft),
        clip_(clip),
        json_(draft.entry("animations", old, clip.name)),
        start_(clip.start()),
        end_(clip.end()),
        delay_(std::max(0.0, -start_)),
        is_new_(old < 0) {
    old_channels_ = list(json_, "channels");
    old_samplers_ = list(json_, "samplers");
    json_["channels"] = json_["samplers"] = Json::array();
    for (const Json& channel : old_channels_)
      if (draft.keeps_nodes && member(channel, "target").contains("node"))
        old_by_target_[{channel["target"]["node"].get<int>(), text(channel["target"], "path")}] = &channel;
  }

  void run() {
    if (start_ < -1e-6)
      draft_.job.monitor.warn(
          {draft_.job.file},
          fmt::format("glTF has no times before 0, so \"{}\" is moved {:g} s later", clip_.name, delay_));
    const Character& character = draft_.character;
    for (int joint = 0; joint < std::ssize(clip_.tracks); ++joint) {
      const Track& track = clip_.tracks[joint];
      const Transform& rest = character.skeleton[joint].rest;
      add_channel(draft_.node_of_joint[joint], "translation", track.translation, rest.translation);
      add_channel(draft_.node_of_joint[joint], "rotation", track.rotation, rest.rotation);
      add_channel(draft_.node_of_joint[joint], "scale", track.scale, rest.scale);
    }
    for (std::size_t index = 0; index < character.parts.size(); ++index) {
      const Part& part = character.parts[index];
      const Weights rest = morph_weights(character, part, nullptr, 0);
      if (draft_.node_of_part[index] >= 0 && !rest.empty() && part.joint < std::ssize(clip_.tracks))
        add_channel(draft_.node_of_part[index], "weights", clip_.tracks[part.joint].weights, rest);
    }
    carry_other_channels();
    if (json_["channels"].empty()) {  // An animation must have one.
      const Vec3& rest = character.skeleton[0].rest.translation;
      add_channel(draft_.node_of_joint[0], "translation", Curve<Vec3>::constant(rest), rest);
    }
    add_notes();
    draft_.append("animations", std::move(json_));
  }

 private:
  /// Whether keys alone say what the curve does over the whole clip. glTF holds the first and last.
  template <class T>
  [[nodiscard]] bool is_plain(const Curve<T>& curve) const {
    return curve.kind() != CurveKind::Procedural &&
           (curve.before() == Extrapolation::Constant || curve.start() <= start_) &&
           (curve.after() == Extrapolation::Constant || curve.end() >= end_);
  }

  template <class T>
  [[nodiscard]] Curve<T> baked(const Curve<T>& curve, const T& rest) const {
    const double steps = std::ceil((end_ - start_) * clip_.fps - 1e-3);
    if (!(steps < kMostSamples) || !(clip_.fps > 0))
      throw Error(fmt::format("clip \"{}\" would take {:g} frames", clip_.name, steps), "trim it or lower its rate");
    std::vector<double> times;
    std::vector<T> values;
    for (int frame = 0; frame <= steps; ++frame) {
      times.push_back(std::min(start_ + frame / clip_.fps, end_));
      values.push_back(curve.at(times.back(), rest));
    }
    const bool steps_only = curve.interpolation() == Interpolation::Step;
    return Curve<T>(KeyTimes(std::move(times)), std::move(values),
                    steps_only ? Interpolation::Step : Interpolation::Linear);
  }

  int add_times(const KeyTimes& times) {
    std::vector<float> floats(times.size());
    for (std::size_t key = 0; key < floats.size(); ++key) {
      floats[key] = static_cast<float>(times[key] + delay_);
      if (key > 0 && floats[key] <= floats[key - 1])
        floats[key] = std::nextafter(floats[key - 1], std::numeric_limits<float>::max());
    }
    const int accessor = draft_.output.add_shared(std::move(floats), 1, Use::Keys);
    draft_.output.add_bounds(accessor);
    return accessor;
  }

  /// Whether a curve's values can go out as they lie in memory.
  template <class T>
  [[nodiscard]] bool is_ready(std::span<const T> values) const {
    if constexpr (std::same_as<T, Quat>)
      return std::ranges::all_of(values, is_unit) &&
             (!is_new_ || std::ranges::adjacent_find(
                              values, [](const Quat& a, const Quat& b) { return a.dot(b) < 0; }) == values.end());
    return std::same_as<T, Vec3>;
  }

  template <class T>
  std::vector<float> flattened(const Curve<T>& curve, bool cubic, const T& rest) const {
    std::vector<float> floats;
    T previous = curve.values().front();
    for (std::size_t key = 0; key < curve.size(); ++key) {
      T value = curve.values()[key];
      if constexpr (std::same_as<T, Quat>) {
        if (!is_unit(value)) value.normalize();
        // Not every player takes the shorter arc by itself. A source's own keys are left as they were.
        if (!cubic && is_new_ && value.dot(previous) < 0) value.coeffs() *= -1;
        previous = value;
      }
      const auto append_slope = [&](const T& slope) {
        append(floats, slope);
        if constexpr (std::same_as<T, Weights>) floats.resize(floats.size() - slope.size() + rest.size());
      };
      if constexpr (std::same_as<T, Weights>) {  // One weight to a target, as morph_weights takes them.
        value.insert(value.end(), rest.begin() + std::min(value.size(), rest.size()), rest.end());
        value.resize(rest.size());
      }
      if (cubic) append_slope(curve.in_slopes()[key]);
      append(floats, value);
      if (cubic) append_slope(curve.out_slopes()[key]);
    }
    return floats;
  }

  template <class T>
  void add_channel(int node, const std::string& path, const Curve<T>& given, const T& rest) {
    if (given.empty()) return;
    const bool plain = is_plain(given);
    const Curve<T> sampled = plain ? Curve<T>() : baked(given, rest);
    const Curve<T>& curve = plain ? given : sampled;
    const bool cubic = curve.interpolation() == Interpolation::Cubic && curve.size() > 1;
    // A curve of one key may be a temporary.
    const bool in_place = plain && !cubic && curve.size() > 1 && is_ready(curve.values());
    const std::string_view bytes =
        in_place ? bytes_of(curve.values()) : draft_.output.keep(flattened(curve, cubic, rest));
    const auto old = old_by_target_.find({node, path});
    Json channel = old != old_by_target_.end() ? *old->second : Json{{"target", {{"node", node}, {"path", path}}}};
    Json sampler = old != old_by_target_.end() ? old_sampler(channel) : Json::object();
    sampler["input"] = add_times(curve.times());
    sampler["output"] =
        draft_.output.add_accessor(bytes, kFloat, std::same_as<T, Weights> ? 1 : sizeof(T) / sizeof(float), Use::Keys);
    sampler["interpolation"] =
        cubic ? "CUBICSPLINE" : (curve.interpolation() == Interpolation::Step ? "STEP" : "LINEAR");
    push(std::move(channel), std::move(sampler));
  }

  [[nodiscard]] Json old_sampler(const Json& channel) const {
    return old_samplers_[channel["sampler"].get<std::size_t>()];
  }

  void push(Json channel, Json sampler) {
    channel["sampler"] = json_["samplers"].size();
    json_["samplers"].push_back(std::move(sampler));
    json_["channels"].push_back(std::move(channel));
  }

  /// Channels that drive materials, lights and the like, by indices that must not have changed.
  void carry_other_channels() {
    for (const Json& channel : old_channels_) {
      if (member(channel, "target").contains("node") || !draft_.keeps_nodes || !draft_.keeps_materials) continue;
      Json sampler = old_sampler(channel);
      for (const char* key : {"input", "output"})
        sampler[key] = draft_.output.carry_accessor(member(sampler, key), Use::Keys);
      draft_.output.add_bounds(sampler["input"].get<int>());
      push(channel, std::move(sampler));
    }
  }

  void add_notes() {
    Json labels, contacts;
    for (const Label& label : clip_.labels) {
      labels.push_back({{"name", label.name}, {"from", label.from + delay_}, {"to", label.to + delay_}});
      if (label.peak) labels.back()["peak"] = *label.peak + delay_;
    }
    for (const auto& [joint, from, to] : clip_.contacts)
      if (joint >= 0 && joint < std::ssize(draft_.node_of_joint))
        contacts.push_back({{"node", draft_.node_of_joint[joint]}, {"from", from + delay_}, {"to", to + delay_}});
    put_note(json_, "labels", std::move(labels));
    put_note(json_, "contacts", std::move(contacts));
    if (is_new_ || !note(json_, "fps").is_null() || clip_.fps != infer_frame_rate(clip_))
      put_note(json_, "fps", clip_.fps);
  }

  Draft& draft_;
  const Clip& clip_;
  Json json_;
  double start_;
  double end_;
  double delay_;
  bool is_new_;
  Json old_channels_;
  Json old_samplers_;
  std::map<std::pair<int, std::string>, const Json*> old_by_target_;
};

}  // namespace

void write_clips(Draft& draft) {
  if (draft.character.skeleton.size() == 0) return;
  const std::vector<Clip>& clips = draft.character.clips;
  const std::vector<int> old = draft.match("animations", names_of(clips));
  for (const Clip* clip : draft.job.clips) ClipWriter(draft, *clip, old[clip - clips.data()]).run();
}

}  // namespace gambol::detail::gltf
