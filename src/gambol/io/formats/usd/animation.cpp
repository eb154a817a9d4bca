// USD joins samples by straight lines and great arcs, at times that all joints share.

#include <fmt/core.h>

#include "gambol/io/formats/usd/usd.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail::usd {
namespace {

constexpr float kTolerance = 2e-4f;  ///< Metres.
/// A turn or a morph weight counts as the distance that it moves something this many metres away.
constexpr float kLever = 0.5f;
constexpr int kMostHalvings = 12;
constexpr double kMostFrames = 1e6;

struct Sample {
  double time = 0;
  Pose pose;
  Weights weights;
};

class Sampler {
 public:
  Sampler(const Stage& stage, const Figure& figure, const Clip* clip)
      : stage_(stage),
        character_(stage.job.character),
        figure_(figure),
        clip_(clip),
        metre_(character_.source.converted ? 1 : static_cast<float>(1 / character_.source.unit)) {}

  std::vector<Sample> samples() {
    for (const double time : key_times()) {
      Sample next = at(time);
      if (curved_ && !samples_.empty()) refine(Sample(samples_.back()), next, kMostHalvings);
      samples_.push_back(std::move(next));
    }
    return std::move(samples_);
  }

 private:
  /// A step is a ramp this short. It must be longer than the reach with which a curve finds a key.
  static double step_length(double time) { return 2e-5 + 1e-6 * std::abs(time); }

  template <class T>
  void add_times(const Curve<T>& curve, std::vector<double>& times) {
    if (curve.empty()) return;
    const bool goes_on = curve.before() != Extrapolation::Constant || curve.after() != Extrapolation::Constant;
    needs_frames_ = needs_frames_ || goes_on || curve.kind() == CurveKind::Procedural;
    curved_ = curved_ || needs_frames_ || curve.interpolation() == Interpolation::Cubic;
    for (std::size_t key = 0; key < curve.size(); ++key) {
      const double time = curve.times()[key];
      times.push_back(time);
      if (curve.interpolation() == Interpolation::Step && key > 0) times.push_back(time - step_length(time));
    }
  }

  std::vector<double> key_times() {
    if (clip_ == nullptr) return {0};
    const double start = clip_->start(), end = clip_->end();
    std::vector<double> times = {start, end};
    for (const Bone& bone : figure_.bones) {
      if (bone.joint < 0 || bone.joint >= std::ssize(clip_->tracks)) continue;
      const Track& track = clip_->tracks[bone.joint];
      add_times(track.translation, times);
      add_times(track.rotation, times);
      add_times(track.scale, times);
      add_times(track.weights, times);
    }
    const auto frames = static_cast<int>(std::clamp((end - start) * stage_.codes_per_second, 1.0, kMostFrames));
    for (int frame = 1; needs_frames_ && frame < frames; ++frame)
      times.push_back(start + (end - start) * frame / frames);
    std::ranges::sort(times);
    const auto same = [&](double a, double b) { return time_code(stage_, b) <= time_code(stage_, a); };
    times.erase(std::unique(times.begin(), times.end(), same), times.end());
    return times;
  }

  [[nodiscard]] Sample at(double time) const {
    Sample sample{time, pose_of(figure_, character_.skeleton, clip_, time)};
    for (const Binding& binding : figure_.bindings) {
      const Weights weights = morph_weights(character_, character_.parts[binding.part], clip_, time);
      sample.weights.insert(sample.weights.end(), weights.begin(), weights.end());
    }
    return sample;
  }

  [[nodiscard]] bool is_near(const Affine& made, const Affine& wanted, const Affine& bind) const {
    const float noise = 2e-6f * wanted.translation().norm();
    const float size = std::max(wanted.linear().norm(), bind.linear().norm()) / std::numbers::sqrt3_v<float>;
    return !((made.translation() - wanted.translation()).norm() > kTolerance * metre_ + noise ||
             (made.linear() - wanted.linear()).norm() * kLever > kTolerance * size);
  }

  /// Whether what USD makes between two samples is near enough to the truth.
  [[nodiscard]] bool follows(const Sample& from, const Sample& to, const Sample& truth) const {
    const auto fraction = static_cast<float>((truth.time - from.time) / (to.time - from.time));
    for (std::size_t shape = 0; shape < truth.weights.size(); ++shape)
      if (std::abs(std::lerp(from.weights[shape], to.weights[shape], fraction) - truth.weights[shape]) * kLever >
          kTolerance)
        return false;
    std::vector<Affine> made(truth.pose.size()), wanted(truth.pose.size());
    for (std::size_t bone = 0; bone < made.size(); ++bone) {
      const Transform &a = from.pose[bone], &b = to.pose[bone];
      made[bone] = Transform{a.translation + (b.translation - a.translation) * fraction,
                             slerp(a.rotation, b.rotation, fraction), a.scale + (b.scale - a.scale) * fraction}
                       .matrix();
      wanted[bone] = truth.pose[bone].matrix();
      if (const int parent = figure_.bones[bone].parent; parent >= 0) {
        made[bone] = made[parent] * made[bone];
        wanted[bone] = wanted[parent] * wanted[bone];
      }
      if (!is_near(made[bone], wanted[bone], figure_.bones[bone].bind)) return false;
    }
    return true;
  }

  /// Adds samples strictly between two.
  void refine(const Sample& from, const Sample& to, int halvings) {
    if (halvings == 0 || to.time - from.time < 4 * step_length(to.time) || samples_.size() > kMostFrames) return;
    const auto part_way = [&](double fraction) { return at(std::lerp(from.time, to.time, fraction)); };
    const Sample middle = part_way(0.5);
    // A cubic that eases in and out meets its chord halfway.
    if (follows(from, to, middle) && follows(from, to, part_way(0.21)) && follows(from, to, part_way(0.79))) return;
    refine(from, middle, halvings - 1);
    samples_.push_back(middle);
    refine(middle, to, halvings - 1);
  }

  const Stage& stage_;
  const Character& character_;
  const Figure& figure_;
  const Clip* clip_;
  float metre_;
  bool curved_ = false;
  bool needs_frames_ = false;
  std::vector<Sample> samples_;
};

/// One value if it never changes, and otherwise the samples at which it does.
void write_attribute(Stage& stage, std::string_view declaration, const std::vector<Sample>& samples, auto value_of) {
  std::string last = literal(value_of(samples.front()));
  std::size_t written = 0;
  for (std::size_t index = 1; index < samples.size(); ++index) {
    std::string next = literal(value_of(samples[index]));
    if (next == last && (written == 0 || index + 1 < samples.size())) continue;
    const auto write = [&](std::size_t sample, const std::string& value) {
      stage.layer.line(fmt::format("{}: {},", time_code(stage, samples[sample].time), value));
      written = sample + 1;
    };
    if (written == 0) {
      stage.layer.open_block(fmt::format("{}.timeSamples =", declaration));
      write(0, last);
    }
    if (written < index) write(index - 1, last);
    write(index, next);
    last = std::move(next);
  }
  if (written > 0) return stage.layer.close();
  stage.layer.line(fmt::format("{} = {}", declaration, last));
}

template <class T>
auto each_bone(T Transform::* part) {
  return [part](const Sample& sample) {
    std::vector<T> values;
    values.reserve(sample.pose.size());
    for (const Transform& local : sample.pose) values.push_back(local.*part);
    return values;
  };
}

}  // namespace

double time_code(const Stage& stage, double seconds) {
  const double code = seconds * stage.codes_per_second;
  return std::abs(code - std::round(code)) < 1e-6 + 2e-7 * std::abs(code) ? std::round(code) : code;
}

void write_animation(Stage& stage, const Figure& figure, const Clip* clip) {
  std::vector<Sample> samples = Sampler(stage, figure, clip).samples();
  for (Sample& sample : samples) round_scales(figure, sample.pose);
  std::vector<std::string> paths, shapes;
  paths.reserve(figure.bones.size());
  for (const Bone& bone : figure.bones) paths.push_back(bone.path);
  for (const Binding& binding : figure.bindings)
    shapes.insert(shapes.end(), binding.shapes.begin(), binding.shapes.end());

  stage.layer.line("uniform token[] joints = " + literal(paths));
  write_attribute(stage, "float3[] translations", samples, each_bone(&Transform::translation));
  write_attribute(stage, "quatf[] rotations", samples, each_bone(&Transform::rotation));
  write_attribute(stage, "half3[] scales", samples, each_bone(&Transform::scale));
  if (shapes.empty()) return;
  stage.layer.line("uniform token[] blendShapes = " + literal(shapes));
  write_attribute(stage, "float[] blendShapeWeights", samples, [](const Sample& sample) { return sample.weights; });
}

}  // namespace gambol::detail::usd
