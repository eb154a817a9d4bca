#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/formats/assimp/collada.h"

namespace gambol::detail::assimp {
namespace {

constexpr double kStepLength = 1e-4;    ///< Seconds. A step among other kinds of key is a ramp this short.
constexpr double kBezierRate = 60;      ///< Samples a second.
constexpr float kDegreesPerSample = 3;  ///< So that turns about several axes at once keep their path.
constexpr double kMostSamplesPerKey = 1000;
constexpr std::size_t kMostSamples = 1'000'000;

enum class Join { Step, Linear, Bezier };

/// Keys for some of the numbers of a transform or of a list of morph weights.
struct Channel {
  std::string target;  ///< In full.
  std::string id;
  std::string sid;
  std::size_t first = 0;  ///< The first number that it sets.
  Table times, values, in_tangents, out_tangents;
  std::vector<Join> joins;  ///< From each key to the next.
  bool used = false;

  /// A tangent is a control point, with its time or else a third of the way along.
  [[nodiscard]] float bezier(std::size_t key, std::size_t column, double time) const {
    const bool timed = in_tangents.width >= 2 * values.width && out_tangents.width >= 2 * values.width;
    const auto cubic = [](double a, double b, double c, double d, double t) {
      return std::lerp(std::lerp(std::lerp(a, b, t), std::lerp(b, c, t), t),
                       std::lerp(std::lerp(b, c, t), std::lerp(c, d, t), t), t);
    };
    double along = (time - times.at(key)) / (times.at(key + 1) - times.at(key));
    double low = 0, high = 1;
    while (timed && high - low > 1e-7) {
      const double reached = cubic(times.at(key), out_tangents.at(key, 2 * column), in_tangents.at(key + 1, 2 * column),
                                   times.at(key + 1), along);
      (reached < time ? low : high) = along;
      along = (low + high) / 2;
    }
    const std::size_t control = timed ? 2 * column + 1 : column;
    return static_cast<float>(cubic(values.at(key, column), out_tangents.at(key, control),
                                    in_tangents.at(key + 1, control), values.at(key + 1, column), along));
  }

  void apply(double time, std::vector<float>& numbers) const {
    const std::size_t after = std::ranges::upper_bound(times.values, time) - times.values.begin();
    const std::size_t key = std::max<std::size_t>(after, 1) - 1;
    const Join join = after == 0 || after == times.size() || time == times.at(key) ? Join::Step : joins[key];
    for (std::size_t column = 0; column < values.width && first + column < numbers.size(); ++column) {
      float& number = numbers[first + column] = values.at(key, column);
      if (join == Join::Bezier) number = bezier(key, column, time);
      if (join == Join::Linear)
        number = std::lerp(number, values.at(key + 1, column),
                           static_cast<float>((time - times.at(key)) / (times.at(key + 1) - times.at(key))));
    }
  }
};

/// "node/rotateX.ANGLE", "node/matrix(3)(0)", "weights(2)".
void read_target(Channel& channel) {
  std::string_view path = channel.target;
  const auto slash = path.rfind('/');
  const auto member = path.find_first_of(slash == std::string_view::npos ? "(" : ".(", slash + 1);
  if (member != std::string_view::npos && path[member] == '.') {
    const std::string_view name = path.substr(member + 1);
    channel.first = name == "ANGLE" ? 3 : std::string_view("XYZ").find(name);
  }
  std::size_t stride = 1;  // Exporters give a matrix's column first.
  for (auto open = path.find('(', member); open != std::string_view::npos; open = path.find('(', open + 1), stride = 4)
    channel.first +=
        stride * std::max(parse_integer(path.substr(open + 1, path.find(')', open) - open - 1)).value_or(0), 0);
  path = path.substr(0, member);
  const bool known = channel.first != std::string_view::npos;
  channel.id = known ? path.substr(0, slash) : "";
  channel.sid = slash == std::string_view::npos ? "" : path.substr(slash + 1);
}

/// One of the transforms that a node lists.
struct Step {
  std::string_view kind;
  std::vector<float> numbers;
  std::vector<const Channel*> channels;

  [[nodiscard]] Affine matrix() const {
    if (kind == "translate") return Affine(Eigen::Translation3f(Vec3(numbers.data())));
    if (kind == "scale") return Affine(Vec3(numbers.data()).asDiagonal());
    if (kind == "rotate") return Affine(rotation_exp(Vec3(numbers.data()).normalized() * radians(numbers[3])));
    return Affine(Eigen::Matrix4f(numbers.data()).transpose());
  }
};

class ClipReader {
 public:
  ClipReader(const XmlFile& file, const Character& character, const Targets& targets, const ReadJob& job)
      : file_(file), character_(character), targets_(targets), job_(job) {}

  /// `bounds` may limit the clip to a span of its animations.
  Clip read(const std::string& name, const std::vector<Element>& animations, const Element& bounds = {}) {
    channels_.clear();
    start_ = parse_number(bounds.attribute("start")).value_or(-kEndless);
    end_ = parse_number(bounds.attribute("end")).value_or(kEndless);
    if (end_ <= start_) end_ = kEndless;
    for (const Element& animation : animations)
      for (const Element& element : animation.descendants("channel")) add_channel(element);
    Clip clip{.name = name, .fps = frame_rate(), .tracks = std::vector<Track>(character_.skeleton.size())};
    for (std::size_t joint = 0; joint < clip.tracks.size(); ++joint)
      if (targets_.nodes[joint] != nullptr) read_transform(*targets_.nodes[joint], clip.tracks[joint]);
    for (const Part& part : character_.parts) read_weights(*targets_.geometries[part.mesh], clip.tracks[part.joint]);
    std::vector<std::string> unused;
    for (const auto& [id, channel] : channels_)
      if (!channel.used) unused.push_back(quoted_word(channel.target));
    if (!unused.empty()) job_.monitor.warn({job_.file}, "the animation of these is not read: " + listed(unused, 4));
    return clip;
  }

 private:
  static constexpr double kEndless = std::numeric_limits<double>::infinity();

  void add_channel(const Element& element) {
    const Element sampler = file_.find(element.attribute("source"));
    const auto table = [&](std::string_view semantic) { return read_table(source_of(file_, sampler, semantic)); };
    Channel channel{.target = element.attribute("target"),
                    .times = table("INPUT"),
                    .values = table("OUTPUT"),
                    .in_tangents = table("IN_TANGENT"),
                    .out_tangents = table("OUT_TANGENT")};
    const std::size_t keys = channel.times.size();
    if (channel.times.width != 1 || channel.values.size() < keys || !std::ranges::is_sorted(channel.times.values))
      throw Error({.place = "channel " + quoted_word(channel.target)}, "its keys are out of order or lack values",
                  "export the file again");
    if (keys == 0) return;
    const auto complete = [&](const Table& tangents) {
      return tangents.size() >= keys && tangents.width >= channel.values.width;
    };
    const bool has_tangents = complete(channel.in_tangents) && complete(channel.out_tangents);
    for (const std::string_view word : words_in(names_in(source_of(file_, sampler, "INTERPOLATION")))) {
      channel.joins.push_back(word == "STEP"                     ? Join::Step
                              : word == "BEZIER" && has_tangents ? Join::Bezier
                                                                 : Join::Linear);
      if (word != "STEP" && word != "BEZIER" && word != "LINEAR" && !std::exchange(warned_, true))
        job_.monitor.warn({job_.file}, fmt::format("{} keys are joined by straight lines", quoted_word(word)));
    }
    channel.joins.resize(keys, channel.joins.empty() ? Join::Linear : channel.joins.back());
    read_target(channel);
    channels_.emplace(std::string(channel.id), std::move(channel));
  }

  /// That of the channel with the most keys, if they are about as close as frames.
  [[nodiscard]] double frame_rate() const {
    std::vector<float> gaps;
    for (const auto& [id, channel] : channels_) {
      if (channel.times.size() <= gaps.size() + 1) continue;
      gaps.clear();
      for (std::size_t key = 1; key < channel.times.size(); ++key)
        gaps.push_back(channel.times.at(key) - channel.times.at(key - 1));
    }
    std::ranges::sort(gaps);
    const double rate = gaps.empty() ? 0 : std::round(1 / gaps[gaps.size() / 2]);
    return rate >= 10 && rate <= 1000 ? rate : 30;
  }

  std::vector<const Channel*> claim(const std::string& id, auto fits) {
    std::vector<const Channel*> found;
    for (auto [entry, end] = channels_.equal_range(id); !id.empty() && entry != end; ++entry)
      if (fits(entry->second)) {
        entry->second.used = true;
        found.push_back(&entry->second);
      }
    return found;
  }

  /// The channel's keys, and what more it takes for straight lines between them to follow it.
  static void add_times(const Channel& channel, bool is_turn, std::vector<double>& times) {
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
      const double from = channel.times.at(key), to = channel.times.at(std::min(key + 1, channel.times.size() - 1));
      times.push_back(from);
      if (key + 1 == channel.times.size()) break;
      if (channel.joins[key] == Join::Step || to == from) {
        times.push_back(std::max(to - kStepLength * std::max(1.0, to / 100), double{channel.times.at(0)}));
        continue;
      }
      const std::size_t last = channel.values.width - 1;
      const double turn = is_turn ? std::abs(channel.values.at(key + 1, last) - channel.values.at(key, last)) : 0;
      const double wanted =
          std::max(channel.joins[key] == Join::Bezier ? (to - from) * kBezierRate : 1, turn / kDegreesPerSample);
      const int pieces = static_cast<int>(std::min(std::ceil(wanted - 1e-3), kMostSamplesPerKey));
      for (int piece = 1; piece < pieces && times.size() < kMostSamples; ++piece)
        times.push_back(from + (to - from) * piece / pieces);
    }
  }

  [[nodiscard]] KeyTimes sample_times(const std::vector<Step>& steps) const {
    std::vector<double> times;
    for (const Step& step : steps)
      for (const Channel* channel : step.channels) add_times(*channel, step.kind == "rotate", times);
    for (double& time : times) time = std::clamp(time, start_, end_);
    std::ranges::sort(times);
    // The last of those that nearly coincide stays, so that a step at that time has been taken.
    const auto close = [](double later, double earlier) { return later - earlier < 1e-5; };
    times.erase(times.begin(), std::unique(times.rbegin(), times.rend(), close).base());
    return KeyTimes(std::move(times));
  }

  void read_transform(const Node& node, Track& track) {
    static const std::map<std::string_view, std::size_t> kSizes = {
        {"translate", 3}, {"scale", 3}, {"rotate", 4}, {"matrix", 16}};
    if (!channels_.contains(node.id) || node.element.child("lookat") || node.element.child("skew")) return;
    std::vector<Step> steps;
    for (const Element& element : node.element.children()) {
      if (!kSizes.contains(element.tag())) continue;
      const std::string sid = element.attribute("sid");
      steps.push_back({element.tag(), numbers_in(element),
                       claim(node.id, [&](const Channel& channel) { return channel.sid == sid; })});
      steps.back().numbers.resize(kSizes.at(element.tag()));
    }
    const KeyTimes times = sample_times(steps);
    std::vector<Vec3> translations, scales;
    std::vector<Quat> rotations;
    for (std::size_t key = 0; key < times.size(); ++key) {
      Affine matrix = Affine::Identity();
      for (Step& step : steps) {
        for (const Channel* channel : step.channels) channel->apply(times[key], step.numbers);
        matrix = matrix * step.matrix();
      }
      Transform local = Transform::from_matrix(matrix);
      if (key > 0 && local.rotation.dot(rotations.back()) < 0) local.rotation.coeffs() *= -1;
      translations.push_back(local.translation);
      rotations.push_back(local.rotation);
      scales.push_back(local.scale);
    }
    track.translation = {times, std::move(translations)};
    track.rotation = {times, std::move(rotations)};
    track.scale = {times, std::move(scales)};
  }

  void read_weights(const Geometry& geometry, Track& track) {
    Step step;
    for (const std::string& id : geometry.weight_ids)
      std::ranges::copy(claim(id, [](const Channel&) { return true; }), std::back_inserter(step.channels));
    if (step.channels.empty()) return;
    for (const MorphTarget& target : geometry.mesh.morph_targets) step.numbers.push_back(target.weight);
    const KeyTimes times = sample_times({step});
    std::vector<Weights> weights;
    for (std::size_t key = 0; key < times.size(); ++key) {
      for (const Channel* channel : step.channels) channel->apply(times[key], step.numbers);
      weights.push_back(step.numbers);
    }
    track.weights = {times, std::move(weights)};
  }

  const XmlFile& file_;
  const Character& character_;
  const Targets& targets_;
  const ReadJob& job_;
  std::multimap<std::string, Channel> channels_;  ///< By the id that they address.
  double start_ = 0;
  double end_ = 0;
  bool warned_ = false;
};

/// Animations that drive the same thing cannot be meant to play together.
bool are_alternatives(const std::vector<Element>& animations) {
  std::map<std::string, const Element*> drivers;
  for (const Element& animation : animations)
    for (const Element& channel : animation.descendants("channel"))
      if (drivers.emplace(channel.attribute("target"), &animation).first->second != &animation) return true;
  return false;
}

}  // namespace

std::vector<Clip> read_clips(const XmlFile& file, const Character& character, const Targets& targets,
                             const ReadJob& job) {
  ClipReader reader(file, character, targets, job);
  std::vector<Clip> clips;
  const auto clip_name = [&](const Element& element) {
    return name_of(element).empty() ? fmt::format("clip{}", clips.size()) : name_of(element);
  };
  std::vector<Element> all;
  for (const Element& library : file.top().child("COLLADA").children("library_animations"))
    std::ranges::copy(library.children("animation"), std::back_inserter(all));
  for (const Element& clip : file.top().descendants("animation_clip")) {
    std::vector<Element> animations;
    for (const Element& instance : clip.children("instance_animation"))
      animations.push_back(file.find(instance.attribute("url")));
    clips.push_back(reader.read(clip_name(clip), animations.empty() ? all : animations, clip));
  }
  if (clips.empty() && are_alternatives(all))
    for (const Element& animation : all) clips.push_back(reader.read(clip_name(animation), {animation}));
  if (clips.empty()) clips.push_back(reader.read(job.stem(), all));
  std::erase_if(clips, [](const Clip& clip) { return std::ranges::all_of(clip.tracks, &Track::empty); });
  return clips;
}

}  // namespace gambol::detail::assimp
