#include <fmt/core.h>

#include <numeric>

#include "gambol/core/text.h"
#include "gambol/io/formats/ase/scene.h"

namespace gambol::detail::ase {
namespace {

enum class Controller { Sampled, Linear, Bezier, Tcb };

template <class T>
struct Key {
  double tick = 0;
  T value;
  Words more;  ///< What its controller adds: tangents, or tension, continuity and bias.
};

std::optional<Controller> controller_of(std::string_view key) {
  if (key.ends_with("_track")) return Controller::Sampled;
  if (key.ends_with("_linear")) return Controller::Linear;
  if (key.ends_with("_bezier")) return Controller::Bezier;
  if (key.ends_with("_tcb")) return Controller::Tcb;
  return std::nullopt;
}

/// 3ds Max measures angles clockwise. They may pass a whole turn.
Vec3 read_turn(Words& words) {
  const Vec3 axis = read_vector(words, "a rotation's axis");
  return -words.real("a rotation's angle") * axis.stableNormalized();
}

class TrackReader {
 public:
  TrackReader(const TrackSettings& settings, const Monitor& monitor) : settings_(settings), monitor_(monitor) {}

  Curve<Vec3> translations(const Entry& block, Controller controller) {
    return vector_curve(read_keys(block, [](Words& words) { return read_vector(words, "a position"); }), controller);
  }

  Curve<Vec3> scales(const Entry& block, Controller controller) {
    return vector_curve(read_keys(block, [&](Words& words) { return read_scale(words, controller); }), controller);
  }

  Curve<Quat> rotations(const Entry& block, Controller controller) {
    std::vector<Key<Quat>> keys;
    for (const auto& [tick, turn, more] : read_keys(block, read_turn)) {
      if (keys.empty() || !settings_.incremental) {
        keys.push_back({tick, rotation_exp(turn), more});
        continue;
      }
      // One TCB key can spin many times, which a single pair of quaternions cannot.
      const int steps = controller != Controller::Tcb
                            ? 1
                            : static_cast<int>(std::clamp(std::ceil(turn.norm() / (kPi / 2)), 1.0f, 400.0f));
      const Key<Quat> last = keys.back();
      for (int step = 1; step <= steps; ++step) {
        const float part = static_cast<float>(step) / steps;
        keys.push_back({std::lerp(last.tick, tick, part), (rotation_exp(turn * part) * last.value).normalized(), more});
      }
    }
    for (std::size_t key = 1; key < keys.size(); ++key)
      if (keys[key].value.dot(keys[key - 1].value) < 0) keys[key].value.coeffs() *= -1;
    const bool smooth = controller == Controller::Tcb || controller == Controller::Bezier;
    if (smooth && keys.size() > 1) approximate(block.values, "a smooth rotation controller");
    return plain_curve(keys, controller, smooth ? Interpolation::Cubic : Interpolation::Linear);
  }

 private:
  void approximate(const Words& place, std::string_view what) {
    if (!std::exchange(warned_, true))
      monitor_.warn(
          place.where(),
          fmt::format("{} is only approximated between its keys; export with \"Force Sample\" for exact motion", what));
  }

  template <class Read>
  static std::vector<Key<Vec3>> read_keys(const Entry& block, Read read_value) {
    std::vector<Key<Vec3>> keys;
    for (const Entry& entry : block.children) {
      Words words = entry.values;
      const double tick = words.number("a key's time");
      if (!keys.empty() && tick <= keys.back().tick)
        words.fail("this key is not later than the one before it", "sort the keys, or export the file again");
      const Vec3 value = read_value(words);
      keys.push_back({tick, value, words});
    }
    return keys;
  }

  /// A scale has axes of its own. Only the part along the node's axes is kept.
  Vec3 read_scale(Words& words, Controller controller) {
    Vec3 scale = read_vector(words, "a scale");
    if (controller == Controller::Sampled && settings_.mirrored && scale.minCoeff() >= 0) scale = -scale;
    if (words.at_line_end()) return scale;
    const Mat3 axes = rotation_exp(read_turn(words)).toRotationMatrix();
    const Mat3 stretch = axes * scale.asDiagonal() * axes.transpose();
    const float shear = (stretch - Mat3(stretch.diagonal().asDiagonal())).cwiseAbs().maxCoeff();
    if (shear > 0.01f * scale.cwiseAbs().maxCoeff() && !std::exchange(warned_of_shear_, true))
      monitor_.warn(words.where(), "this scale is along turned axes, and the shear that it makes is left out");
    return stretch.diagonal();
  }

  [[nodiscard]] double seconds(double tick) const { return tick / settings_.timing.ticks_per_second; }

  /// Where samples were left out the value stood still, so it is held up to the sample before the next.
  template <class T>
  [[nodiscard]] Curve<T> plain_curve(const std::vector<Key<T>>& keys, Controller controller,
                                     Interpolation interpolation) const {
    const auto interval = static_cast<double>(controller == Controller::Sampled ? settings_.timing.sample_interval : 0);
    std::vector<double> times;
    std::vector<T> values;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      times.push_back(seconds(keys[key].tick));
      values.push_back(keys[key].value);
      if (interval == 0) continue;
      const double until =
          key + 1 < keys.size() ? keys[key + 1].tick - interval : static_cast<double>(settings_.timing.last_tick);
      const double held = std::floor((until - keys[key].tick) / interval) * interval;
      if (held <= 0) continue;
      times.push_back(seconds(keys[key].tick + held));
      values.push_back(keys[key].value);
    }
    return {KeyTimes(std::move(times)), std::move(values), interpolation};
  }

  struct CubicKey {
    double time;
    Vec3 value;
    Vec3 in_slope = Vec3::Zero();
    Vec3 out_slope = Vec3::Zero();
  };

  /// The mean slope over the span that ends at `key`.
  [[nodiscard]] Vec3 chord(const std::vector<Key<Vec3>>& keys, std::size_t key) const {
    key = std::clamp<std::size_t>(key, 1, keys.size() - 1);
    return (keys[key].value - keys[key - 1].value) / static_cast<float>(seconds(keys[key].tick - keys[key - 1].tick));
  }

  /// Tangents are per tick and point away from their key. Flags hold each side's kind.
  [[nodiscard]] std::vector<CubicKey> bezier_keys(const std::vector<Key<Vec3>>& keys) const {
    constexpr int kStraight = 1, kStep = 2;
    const auto rate = static_cast<float>(settings_.timing.ticks_per_second);
    std::vector<CubicKey> cubic;
    int last_out_kind = 0;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      Words words = keys[key].more;
      CubicKey next{seconds(keys[key].tick), keys[key].value, -rate * read_vector(words, "a tangent"),
                    rate * read_vector(words, "a tangent")};
      const int flags = words.at_line_end() ? 0 : words.integer("a key's flags");
      const int in_kind = (flags >> 7) & 7, out_kind = (flags >> 10) & 7;
      if (in_kind == kStraight) next.in_slope = chord(keys, key);
      if (out_kind == kStraight) next.out_slope = chord(keys, key + 1);
      if (key > 0 && (in_kind == kStep || last_out_kind == kStep)) {
        cubic.back().out_slope = next.in_slope = Vec3::Zero();
        cubic.push_back(
            {std::max(seconds(keys[key].tick - 1), std::midpoint(cubic.back().time, next.time)), cubic.back().value});
      }
      cubic.push_back(next);
      last_out_kind = out_kind;
    }
    return cubic;
  }

  /// Kochanek and Bartels's splines, with slopes weighted for uneven spans.
  [[nodiscard]] std::vector<CubicKey> tcb_keys(const std::vector<Key<Vec3>>& keys) {
    std::vector<CubicKey> cubic;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      Words words = keys[key].more;
      const float slack = 1 - words.real("a key's tension"), continuity = words.real("a key's continuity"),
                  bias = words.real("a key's bias");
      const std::size_t from = key > 0 ? key - 1 : key, to = std::min(key + 1, keys.size() - 1);
      const auto span = static_cast<float>(seconds(keys[to].tick - keys[from].tick));
      const Vec3 before = (keys[key].value - keys[from].value) * (slack * (1 + bias) / span);
      const Vec3 after = (keys[to].value - keys[key].value) * (slack * (1 - bias) / span);
      cubic.push_back({seconds(keys[key].tick), keys[key].value, before * (1 - continuity) + after * (1 + continuity),
                       before * (1 + continuity) + after * (1 - continuity)});
    }
    approximate(keys.front().more, "a TCB controller");
    return cubic;
  }

  Curve<Vec3> vector_curve(const std::vector<Key<Vec3>>& keys, Controller controller) {
    if (keys.size() < 2 || controller == Controller::Sampled || controller == Controller::Linear)
      return plain_curve(keys, controller, Interpolation::Linear);
    std::vector<double> times;
    std::vector<Vec3> values, in_slopes, out_slopes;
    for (const CubicKey& key : controller == Controller::Bezier ? bezier_keys(keys) : tcb_keys(keys)) {
      if (!key.in_slope.allFinite() || !key.out_slope.allFinite())
        keys.front().more.fail("a key of this track is too steep", "export the file again");
      times.push_back(key.time);
      values.push_back(key.value);
      in_slopes.push_back(key.in_slope);
      out_slopes.push_back(key.out_slope);
    }
    return {KeyTimes(std::move(times)), std::move(values), std::move(in_slopes), std::move(out_slopes)};
  }

  const TrackSettings& settings_;
  const Monitor& monitor_;
  bool warned_ = false;
  bool warned_of_shear_ = false;
};

}  // namespace

long sample_interval(const std::vector<const Entry*>& animations) {
  long interval = 0;
  for (const Entry* animation : animations)
    for (const Entry& block : animation->children) {
      if (controller_of(lower_case(block.key)) != Controller::Sampled || block.children.empty()) continue;
      const auto tick = [](const Entry& sample) { return parse_integer(Words(sample.values).word()).value_or(0); };
      for (const Entry& sample : block.children)
        interval = std::gcd(interval, long{tick(sample)} - tick(block.children.front()));
    }
  return interval;
}

Track read_track(const Entry& animation, const TrackSettings& settings, const Monitor& monitor) {
  Track track;
  TrackReader reader(settings, monitor);
  for (const Entry& block : animation.children) {
    const std::string key = lower_case(block.key);
    const auto controller = controller_of(key);
    if (controller && key.starts_with("control_pos_"))
      track.translation = reader.translations(block, *controller);
    else if (controller && key.starts_with("control_rot_"))
      track.rotation = reader.rotations(block, *controller);
    else if (controller && key.starts_with("control_scale_"))
      track.scale = reader.scales(block, *controller);
    else if (!block.children.empty())
      monitor.warn(block.values.where(), fmt::format("the controller {} is not read", quoted_word(block.key)));
  }
  return track;
}

}  // namespace gambol::detail::ase
