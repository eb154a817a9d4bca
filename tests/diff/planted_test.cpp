// Seeded edits of real clips, each under a few harmless rewrites. The truth is what was planted.

#include <random>

#include "gambol/diff/account.h"
#include "gambol/rig/convention.h"
#include "support/support.h"

namespace gambol {
namespace {

constexpr int kTrials = 1000;
constexpr std::size_t kMostFrames = 160;

template <class T>
struct Keys {
  std::vector<double> times;
  std::vector<T> values, in, out;
  Interpolation interpolation;

  explicit Keys(const Curve<T>& curve)
      : values(curve.values().begin(), curve.values().end()),
        in(curve.in_slopes().begin(), curve.in_slopes().end()),
        out(curve.out_slopes().begin(), curve.out_slopes().end()),
        interpolation(curve.interpolation()) {
    for (std::size_t key = 0; key < curve.size(); ++key) times.push_back(curve.times()[key]);
  }
  [[nodiscard]] Curve<T> curve() const {
    if (interpolation == Interpolation::Cubic) return {KeyTimes(times), values, in, out};
    return {KeyTimes(times), values, interpolation};
  }
  void map(const std::function<T(const T&)>& function) {
    for (auto* list : {&values, &in, &out}) std::ranges::transform(*list, list->begin(), function);
  }
};

void for_each_curve(Clip& clip, const auto& edit) {
  for (Track& track : clip.tracks) {
    if (!track.translation.empty()) edit(track.translation);
    if (!track.rotation.empty()) edit(track.rotation);
    if (!track.scale.empty()) edit(track.scale);
    if (!track.weights.empty()) edit(track.weights);
  }
}

/// Frames of the clip's rate from `start`, each showing the moment that `shown` gives.
void play_again(Clip& clip, double start, std::size_t frames, const std::function<double(std::size_t)>& shown) {
  for_each_curve(clip, [&]<class T>(Curve<T>& curve) {
    std::vector<T> values;
    values.reserve(frames);
    for (std::size_t frame = 0; frame < frames; ++frame) values.push_back(curve.at(shown(frame)));
    curve = Curve<T>::sampled(start, clip.fps, std::move(values));
  });
}

struct Planted {
  std::string joint;
  Channel channel;
  double from, first, last, to;  ///< The edited keys are first to last; from and to are their neighbours.
  float amount;
};

class Trial {
 public:
  Trial(const Character& source, bool is_capture, int seed) : before_(source), is_capture_(is_capture), random_(seed) {
    before_.clips = {source.clips[pick(source.clips.size())]};
    Clip& clip = before_.clips[0];
    if (const auto frames = static_cast<std::size_t>(clip.duration() * clip.fps); is_capture && frames > kMostFrames) {
      const std::size_t first = 1 + pick(frames - kMostFrames);
      play_again(clip, 0, kMostFrames,
                 [&](std::size_t frame) { return static_cast<double>(first + frame) / clip.fps; });
    }
    clip.tracks.resize(before_.skeleton.size());
    after_ = before_;
  }

  std::string plant() {
    switch (pick(12)) {
      case 0:
        return "nothing";
      case 1:
        return bump(Channel::Translation) + " translation";
      case 2:
        return bump(pick(2) == 0 ? Channel::Scale : Channel::Weights) + " scale or weights";
      case 3:
        bump(Channel::Rotation);
        return bump(Channel::Rotation) + " twice";
      case 4:
        return maybe_bump(move_keys(between(-0.5, 2), 1));
      case 5:
        return maybe_bump(move_keys(0, pick(2) == 0 ? between(0.4, 0.95) : between(1.05, 2.5)));
      case 6:
        return is_capture_ ? maybe_bump(warp()) : bump(Channel::Rotation);
      case 7:
        return is_capture_ ? maybe_bump(cut()) : bump(Channel::Rotation);
      case 8:
        return maybe_bump(edit_skeleton());
      default:
        return bump(Channel::Rotation);
    }
  }

  std::string rewrite() {
    std::string done;
    Clip& clip = after_.clips[0];
    if (pick(2) == 0) {
      done += ", signs";
      for (Track& track : clip.tracks) {
        Keys keys(track.rotation);
        for (Quat& value : keys.values)
          if (keys.interpolation != Interpolation::Cubic && pick(2) == 0) value.coeffs() *= -1;
        track.rotation = keys.curve();
      }
    }
    if (pick(3) == 0) {
      done += ", rounding";
      for (Track& track : clip.tracks) {
        Keys keys(track.rotation);
        for (Quat& value : keys.values) value.coeffs() = (value.coeffs() * 1e5f).array().round() / 1e5f;
        for (double& time : keys.times) time = static_cast<float>(time);
        track.rotation = keys.curve();
      }
    }
    if (pick(3) == 0 && !shown_) {
      done += ", redundant keys";
      for_each_curve(clip, [&](auto& curve) { add_redundant_key(curve); });
    }
    if (is_capture_ && pick(4) == 0) {
      done += ", unit";
      const double unit = std::array{1.0, 0.01, 0.0254}[pick(3)];
      change_basis(after_, Quat::Identity(), static_cast<float>(unit / after_.source.unit));
      after_.source.unit = unit;
    }
    if (is_capture_ && pick(4) == 0) {
      done += ", up axis";
      write_z_up();
    }
    return done;
  }

  void check() const {
    const Comparison result = compare(before_, after_);
    SCOPED_TRACE(before_.clips[0].name + "\n" + account(result));
    const auto names = [](const std::vector<int>& joints, const std::vector<std::string>& known) {
      std::string list;
      for (const int joint : joints) list += known[joint];
      return list;
    };
    ASSERT_EQ(names(result.renamed, result.names_after), renamed_);
    ASSERT_EQ(names(result.added, result.names_after), added_);
    ASSERT_EQ(names(result.removed, result.names_before), removed_);
    ASSERT_EQ(result.rest.size(), moved_.empty() ? 0 : 1);
    ASSERT_TRUE(result.rest.empty() || result.names_after[result.rest[0].joint] == moved_);
    ASSERT_TRUE(result.reparented.empty() && result.findings.empty());
    ASSERT_EQ(result.clips.size(), 1);
    const ClipComparison& clip = result.clips[0];
    ASSERT_EQ(result.equivalent(), planted_.empty() && !shown_ && (renamed_ + added_ + removed_ + moved_).empty());
    ASSERT_EQ(clip.timing.empty(), !shown_);
    ASSERT_EQ(clip.changes.size(), planted_.size());
    for (const Planted& edit : planted_) {
      const auto found = std::ranges::find_if(clip.changes, [&](const Change& change) {
        return result.names_after[change.joint] == edit.joint && change.channel == edit.channel;
      });
      ASSERT_NE(found, clip.changes.end()) << edit.joint;
      constexpr double kSlack = 1e-3;
      ASSERT_TRUE(found->span.from > edit.from - kSlack && found->span.from < edit.first + kSlack) << edit.from;
      ASSERT_TRUE(found->span.to > edit.last - kSlack && found->span.to < edit.to + kSlack) << edit.to;
      // Between keys, an arc or a cubic may swing a little wider than at them.
      ASSERT_NEAR(found->span.max, 1.1 * edit.amount, 0.13 * edit.amount);
    }
    for (int step = 0; shown_ && step <= 20; ++step) {
      const double frames = std::round((clip.end_after - clip.start_after) * clip.fps_after * step / 20);
      const double time = is_capture_ ? std::min(clip.end_after, clip.start_after + frames / clip.fps_after)
                                      : std::lerp(clip.start_after, clip.end_after, step / 20.0);
      ASSERT_NEAR(clip.alignment.map.to_before(time), shown_(time), 0.25 / clip.fps_before) << "at " << time;
    }
  }

 private:
  // The standard's distributions differ between libraries, and the engine does not.
  std::size_t pick(std::size_t count) { return random_() % count; }
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(pick(1 << 20)) / (1 << 20);
  }
  Vec3 direction() {
    const std::array parts = {between(-1, 1), between(-1, 1), between(0.01, 1)};
    return Eigen::Vector3d(parts.data()).cast<float>().normalized();
  }

  std::string maybe_bump(const std::string& first) {
    return pick(2) == 0 ? first : first + " and " + bump(Channel::Rotation);
  }

  /// Edits a run of keys, most in its middle and by a third of that at its ends.
  template <class T>
  void bump_keys(Curve<T>& curve, Planted edit, const std::function<T(const T&, float)>& edited) {
    Keys keys(curve);
    const std::size_t count = keys.times.size(), first = pick(count);
    const std::size_t last = pick(5) == 0 ? first : first + pick(std::min<std::size_t>(count - first, 60)),
                      peak = (first + last) / 2;
    for (std::size_t key = first; key <= last; ++key) {
      const auto away = static_cast<float>(key > peak ? key - peak : peak - key);
      keys.values[key] =
          edited(keys.values[key], edit.amount * (1 - 0.66f * away / static_cast<float>(last - peak + 1)));
    }
    const Clip& clip = after_.clips[0];
    edit.from = first == 0 ? clip.start() : keys.times[first - 1];
    edit.to = last + 1 == count ? clip.end() : keys.times[last + 1];
    edit.first = keys.times[first];
    edit.last = keys.times[last];
    curve = keys.curve();
    planted_.push_back(edit);
  }

  std::string bump(Channel channel) {
    const Skeleton& skeleton = after_.skeleton;
    for (int attempt = 0; attempt < 400; ++attempt) {
      const int joint = static_cast<int>(pick(skeleton.size()));
      const std::string& name = skeleton[joint].name;
      Track& track = after_.clips[0].tracks[joint];
      const std::array sizes = {track.translation.size(), track.rotation.size(), track.scale.size(),
                                track.weights.size()};
      if (sizes[static_cast<int>(channel)] < 2 || name == renamed_ ||
          std::ranges::count(planted_, name, &Planted::joint) > 0)
        continue;
      const Vec3 way = direction();
      const auto size = [&](double least, double most) {
        return static_cast<float>(std::exp(between(std::log(least), std::log(most))));
      };
      if (channel == Channel::Rotation) {
        bump_keys<Quat>(track.rotation, {.joint = name, .channel = channel, .amount = size(0.3, 40)},
                        [&](const Quat& value, float amount) { return value * rotation_about(way, radians(amount)); });
      } else if (channel == Channel::Translation) {
        const float stretch =
            world_transform(skeleton, skeleton.rest_pose(), skeleton.parent(joint)).scale.cwiseAbs().maxCoeff();
        bump_keys<Vec3>(track.translation, {.joint = name, .channel = channel, .amount = size(0.001, 0.5)},
                        [&](const Vec3& value, float amount) -> Vec3 { return value + way * amount / stretch; });
      } else if (channel == Channel::Scale) {
        bump_keys<Vec3>(track.scale,
                        {.joint = name, .channel = channel, .amount = size(0.01, 1) * skeleton[joint].rest.scale.x()},
                        [&](const Vec3& value, float amount) -> Vec3 { return value + Vec3::UnitY() * amount; });
      } else {
        bump_keys<Weights>(track.weights, {.joint = name, .channel = channel, .amount = size(0.01, 1)},
                           [&](Weights value, float amount) {
                             value.back() += amount;
                             return value;
                           });
      }
      return "bump of " + name;
    }
    return channel == Channel::Rotation ? "nothing" : bump(Channel::Rotation);
  }

  [[nodiscard]] int moving_joints() const {
    return static_cast<int>(std::ranges::count_if(before_.clips[0].tracks, [](const Track& track) {
      return std::ranges::any_of(track.rotation.values(), [&](const Quat& value) {
        return value.angularDistance(track.rotation.values()[0]) > 0.02f;
      });
    }));
  }

  std::string move_keys(double shift, double stretch) {
    if (moving_joints() < 3) return "nothing";  // A still has no timing to find.
    Clip& clip = after_.clips[0];
    for_each_curve(clip, [&]<class T>(Curve<T>& curve) {
      Keys keys(curve);
      for (double& time : keys.times) time = shift + time * stretch;
      for (auto* slopes : {&keys.in, &keys.out})
        for (T& slope : *slopes)
          if constexpr (std::same_as<T, Quat>)
            slope.coeffs() /= stretch;
          else
            slope = scaled_change(slope, static_cast<float>(1 / stretch));
      curve = keys.curve();
    });
    clip.fps /= stretch;
    shown_ = [=](double time) { return (time - shift) / stretch; };
    return stretch == 1 ? "shift" : "stretch";
  }

  void replay(double duration, const std::function<double(double)>& shown) {
    Clip& clip = after_.clips[0];
    shown_ = shown;
    play_again(clip, 0.0, static_cast<std::size_t>(duration * clip.fps + 1.001),
               [&](std::size_t frame) { return shown(static_cast<double>(frame) / clip.fps); });
  }

  /// Sampled again, with a part at another speed or with a smooth ease.
  std::string warp() {
    const double length = after_.clips[0].duration();
    if (pick(2) == 0) {
      const double depth = between(0.03, 0.2) * length;
      replay(length, [=](double time) { return time + depth * std::sin(std::numbers::pi * time / length); });
      return "ease";
    }
    const double from = between(0.1, 0.4) * length, was = between(0.2, 0.5) * length;
    const double is = was * (pick(2) == 0 ? between(0.5, 0.8) : between(1.3, 2));
    replay(length + is - was,
           [=](double time) { return time + std::clamp((time - from) / is, 0.0, 1.0) * (was - is); });
    return "part retimed";
  }

  /// Whole frames taken out at the start or in the middle.
  std::string cut() {
    const Clip& clip = after_.clips[0];
    const double length = clip.duration(), gone = std::ceil(between(0.01, 0.3) * length * clip.fps) / clip.fps;
    const double at = pick(2) == 0 ? -1 : (std::round(between(0.2, 0.5) * length * clip.fps) + 0.5) / clip.fps;
    replay(length - gone, [=](double time) { return time < at ? time : time + gone; });
    return at < 0 ? "trim" : "cut";
  }

  std::string edit_skeleton() {
    std::vector<Joint> joints = after_.skeleton.joints();
    const std::size_t joint = pick(joints.size()), kind = pick(4);
    if (kind == 0 && is_capture_) {
      removed_ = joints.back().name;
      joints.pop_back();
    } else if (kind == 1) {
      added_ = "Prop";
      joints.push_back({added_, static_cast<int>(joint), {.translation = direction()}});
    } else if (kind == 2 && is_capture_) {
      moved_ = joints[joint].name;
      joints[joint].rest.translation += direction() * between(0.001, 0.05);
    } else {
      renamed_ = joints[joint].name = "Zork";
    }
    after_.clips[0].tracks.resize(joints.size());
    after_.skeleton = Skeleton(std::move(joints));
    return "skeleton";
  }

  template <class T>
  void add_redundant_key(Curve<T>& curve) {
    if (curve.size() < 2 || curve.interpolation() == Interpolation::Cubic) return;
    Keys keys(curve);
    const std::size_t next = 1 + pick(curve.size() - 1);
    const double time = std::lerp(keys.times[next - 1], keys.times[next], between(0.2, 0.8));
    keys.times.insert(keys.times.begin() + next, time);
    keys.values.insert(keys.values.begin() + next, curve.at(time));
    curve = keys.curve();
  }

  /// Every offset and key in Z-up axes, and then as a reader would load that.
  void write_z_up() {
    const Quat turn = to_y_up(UpAxis::Z).conjugate();
    std::vector<Joint> joints = after_.skeleton.joints();
    for (Joint& joint : joints) {
      joint.rest.translation = turn * joint.rest.translation;
      if (joint.tip) joint.tip = turn * *joint.tip;
    }
    after_.skeleton = Skeleton(std::move(joints));
    for (Track& track : after_.clips[0].tracks) {
      Keys turns(track.rotation);
      turns.map([&](const Quat& value) { return turn * value * turn.conjugate(); });
      track.rotation = turns.curve();
      Keys moves(track.translation);
      moves.map([&](const Vec3& value) -> Vec3 { return turn * value; });
      track.translation = moves.curve();
    }
    if (pick(2) == 0) return;  // The reader guessed wrongly.
    change_basis(after_, turn.conjugate(), 1);
    after_.source.up = UpAxis::Z;
  }

  Character before_, after_;
  bool is_capture_;
  std::mt19937 random_;
  std::vector<Planted> planted_;
  std::function<double(double)> shown_;  ///< The earlier moment for each later one, if the timing was edited.
  std::string renamed_, added_, removed_, moved_;
};

TEST(PlantedEdits, NoneIsMissedAndNoneInvented) {
  REQUIRE_CORPUS();
  std::vector<Character> sources;
  for (const char* file :
       {"mocap/cmu/02_01.bvh", "mocap/cmu/02_05.bvh", "mocap/cmu/16_01.bvh", "mocap/cmu/16_35.bvh",
        "mocap/cmu/135_04.bvh", "mocap/other/accad/Male1_A13_Skipping.bvh", "mocap/other/accad/Male1_A2_Sway.bvh",
        "characters/gltf/Fox.glb", "characters/gltf/Knight.glb", "characters/gltf/RobotExpressive.glb",
        "characters/gltf/CesiumMan.glb", "characters/fbx/pab/walk.fbx", "revisions/kaiju_loop_fix/new.glb"})
    sources.push_back(load(test::corpus() / file));
  const char* const wanted = std::getenv("GAMBOL_TRIALS");
  const int trials = wanted == nullptr ? kTrials : std::stoi(wanted);
  for (int seed = 0; seed < trials; ++seed) {
    const Character& source = sources[seed % sources.size()];
    Trial trial(source, source.source.unit_guessed, seed);
    std::string story = trial.plant();
    story += trial.rewrite();
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + story);
    trial.check();
  }
}

}  // namespace
}  // namespace gambol
