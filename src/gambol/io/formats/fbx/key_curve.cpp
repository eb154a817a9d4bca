// Autodesk does not publish how tangents are found. The rules here are those that the ufbx project measured.

#include "gambol/io/formats/fbx/key_curve.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace gambol::detail::fbx {
namespace {

double bezier(double from, double second, double third, double to, double t) {
  const double rest = 1 - t;
  return rest * rest * (rest * from + 3 * t * second) + t * t * (3 * rest * third + t * to);
}

/// Past 500, MotionBuilder's bias adds a slope of its own.
double overdrive(double bias) {
  const double excess = std::max(std::abs(bias) / 100 - 5, 0.0);
  return 40 * excess * excess;
}

}  // namespace

// Bisection guards Newton's steps.
double parameter_at(double share, double second, double third) {
  double low = 0, high = 1, t = share;
  for (int step = 0; step < 60; ++step) {
    const double miss = bezier(0, second, third, 1, t) - share;
    if (std::abs(miss) < 1e-14) break;
    (miss < 0 ? low : high) = t;
    const double rest = 1 - t;
    t -= miss / (3 * (rest * rest * second + 2 * rest * t * (third - second) + t * t * (1 - third)));
    if (!(t > low && t < high)) t = (low + high) / 2;
  }
  return t;
}

std::vector<float> attribute_data(const Node& curve, const Tree& tree) {
  const Node& stored = curve["KeyAttrDataFloat"];
  if (!lists_float_bits(tree)) return stored.numbers<float>();
  std::vector<float> data;
  for (const std::int64_t bits : stored.numbers<std::int64_t>())
    data.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return data;
}

KeyCurve::KeyCurve(const Object& curve, Scene& scene) {
  const auto ticks = curve["KeyTime"].numbers<std::int64_t>();
  const Node& stored = curve["KeyValueFloat"].exists() ? curve["KeyValueFloat"] : curve["KeyValueDouble"];
  const auto values = stored.numbers<float>();
  if (ticks.size() != values.size())
    damaged({.place = curve.title()}, fmt::format("it has {} times and {} values", ticks.size(), values.size()));
  for (std::size_t key = 0; key < ticks.size(); ++key) {
    if (key > 0 && ticks[key] < ticks[key - 1])
      damaged({.place = curve.title()}, fmt::format("key {} comes before key {}", key, key - 1));
    if (!std::isfinite(values[key])) damaged({.place = curve.title()}, fmt::format("key {} is not a number", key));
    times_.push_back(scene.seconds(ticks[key]));
    keys_.push_back({.value = values[key]});
  }
  read_attributes(curve, scene.tree());

  const auto beyond = [&](const Node& node) -> Beyond {
    const auto mode = static_cast<char>(node["Type"].integer(0, 'C'));
    const std::int64_t repeats = node["Repetition"].integer(0, -1);
    if (std::string_view("CRMKA").find(mode) == std::string_view::npos) {
      scene.note("curves with an unknown extrapolation hold their end keys", curve.title());
      return {};
    }
    if (repeats == 0 && mode != 'K') return {};
    return {mode, repeats < 0 ? HUGE_VAL : static_cast<double>(repeats)};
  };
  before_ = beyond(curve["Pre-Extrapolation"]);
  after_ = beyond(curve["Post-Extrapolation"]);
}

// Runs of keys share a flag word and four numbers: the slope out, the next key's slope in, two weights, two velocities.
void KeyCurve::read_attributes(const Object& curve, const Tree& tree) {
  const auto flags = curve["KeyAttrFlags"].numbers<std::int64_t>();
  const auto runs = curve["KeyAttrRefCount"].numbers<std::int64_t>();
  const std::vector<float> data = attribute_data(*curve.node, tree);
  if (flags.empty()) return;
  if (runs.size() != flags.size() || data.size() != 4 * flags.size())
    damaged({.place = curve.title()}, "its lists of key attributes differ in length");

  std::size_t run = 0;
  std::int64_t used = 0;
  for (std::size_t index = 0; index < keys_.size(); ++index, ++used) {
    for (; run < runs.size() && used >= runs[run]; used = 0) ++run;
    if (run == runs.size()) damaged({.place = curve.title()}, fmt::format("key {} has no attributes", index));
    Key& key = keys_[index];
    key.flags = static_cast<std::uint32_t>(flags[run]);
    const float* numbers = &data[4 * run];
    const auto weights = std::bit_cast<std::uint32_t>(numbers[2]);  // Two halves, in ten-thousandths.
    Tangent next_in;
    if ((key.flags & kStepped) != 0) {
      key.flags &= kStepped | kStepToNext;
    } else if ((key.flags & kCubic) == 0) {
      key.flags = kLinear;
      key.out.slope = next_in.slope = static_cast<float>(chord(index));
    } else if ((key.flags & kTcb) != 0) {
      set_tcb_slopes(index, numbers);
    } else {
      key.out.slope = numbers[0];
      next_in.slope = numbers[1];
      if ((key.flags & kWeightedOut) != 0) key.out.weight = std::min(1e-4f * (weights & 0xffffU), 1.0f);
      if ((key.flags & kWeightedNextIn) != 0) next_in.weight = std::min(1e-4f * (weights >> 16U), 1.0f);
      if ((key.flags & kUserTangents) == 0) set_automatic_slopes(index);
    }
    if (!std::isfinite(key.in.slope)) key.in.slope = 0;
    if (!std::isfinite(key.out.slope)) key.out.slope = 0;
    if (index + 1 < keys_.size()) keys_[index + 1].in = next_in;
  }
}

/// The slope of the straight line to the next key; 0 where there is none.
double KeyCurve::chord(std::size_t key) const {
  if (key >= keys_.size() - 1 || times_[key + 1] == times_[key]) return 0;
  return (static_cast<double>(keys_[key + 1].value) - keys_[key].value) / (times_[key + 1] - times_[key]);
}

// Kochanek-Bartels tangents.
void KeyCurve::set_tcb_slopes(std::size_t key, const float* tcb) {
  const double tension = tcb[0], continuity = tcb[1], bias = tcb[2];
  const double share = (key == 0 || key + 1 == keys_.size() ? 1 : 0.5) * (1 - tension);
  const double behind = share * (1 + bias) * chord(key - 1), ahead = share * (1 - bias) * chord(key);
  keys_[key].in.slope = static_cast<float>(behind * (1 - continuity) + ahead * (1 + continuity));
  keys_[key].out.slope = static_cast<float>(behind * (1 + continuity) + ahead * (1 - continuity));
}

// An automatic key stores a bias where another stores a slope.
void KeyCurve::set_automatic_slopes(std::size_t index) {
  Key& key = keys_[index];
  const bool behind = index > 0 && times_[index - 1] < times_[index];
  const bool ahead = index + 1 < keys_.size() && times_[index] < times_[index + 1];
  const double bias_in = -key.in.slope, bias_out = key.out.slope;
  if (behind && ahead) {
    key.in.slope = static_cast<float>(automatic_slope(index, bias_in));
    key.out.slope = static_cast<float>(automatic_slope(index, bias_out));
    return;
  }
  double slope = chord(behind ? index - 1 : index);
  const double bias = behind ? bias_in : bias_out;
  if ((key.flags & kNoOvershoot) != 0 || ((key.flags & kFlatIfLevel) != 0 && slope == 0))
    slope = 0;
  else if ((key.flags & kTimeIndependent) == 0)
    slope += std::copysign(overdrive(bias), bias);
  key.in.slope = key.out.slope = static_cast<float>(slope);
}

double KeyCurve::automatic_slope(std::size_t index, double bias) const {
  const Key& key = keys_[index];
  const double behind = chord(index - 1), ahead = chord(index);
  if ((key.flags & kFlatIfLevel) != 0 && (behind == 0 || ahead == 0)) return 0;
  const double place = (times_[index] - times_[index - 1]) / (times_[index + 1] - times_[index - 1]);
  double slope = std::lerp(ahead, behind, place);  // The line through both neighbours.
  if ((key.flags & kTimeIndependent) == 0) {
    slope = (behind + ahead) / 2;
    const double pull = (bias > 0 ? ahead : behind) - slope;
    slope += pull * std::abs(bias) / 100 + std::copysign(overdrive(bias), std::abs(pull) > 1e-5 ? pull : bias);
  }
  if ((key.flags & kNoOvershoot) != 0) {  // Neither handle may pass its neighbour's value.
    const double sign = std::copysign(1.0, slope);
    const auto limit = [&](double line, double weight) { return weight > 0 ? std::max(sign * line / weight, 0.0) : 0; };
    slope = sign * std::min({std::abs(slope), limit(behind, key.in.weight), limit(ahead, key.out.weight)});
  }
  return slope;
}

double KeyCurve::at(double time) const {
  if (time >= times_.front() && time < times_.back()) return between_keys(time);
  return time == times_.back() || times_.front() == times_.back() ? keys_.back().value : beyond_keys(time);
}

bool KeyCurve::is_level(double from, double to) const {
  const double value = at(from);
  const auto holds = [&](double time) { return std::abs(at(time) - value) <= 1e-6 * std::max(std::abs(value), 1.0); };
  for (auto key = std::ranges::upper_bound(times_, from); from < to; ++key) {
    const double next = key == times_.end() ? to : std::min(*key, to);
    if (!holds(std::lerp(from, next, 0.4)) || !holds(next)) return false;
    from = next;
  }
  return true;
}

double KeyCurve::between_keys(double time) const {
  if (time >= times_.back()) return keys_.back().value;
  if (time < times_.front()) return keys_.front().value;
  // Baked curves are even, so a guess mostly saves the search.
  const double place = (time - times_.front()) / (times_.back() - times_.front());
  std::size_t index = std::min(static_cast<std::size_t>(place * (times_.size() - 1.0) + 1e-7), times_.size() - 2);
  if (time < times_[index] || time >= times_[index + 1])
    index = std::ranges::upper_bound(times_, time) - times_.begin() - 1;

  const Key &from = keys_[index], &to = keys_[index + 1];
  const double length = times_[index + 1] - times_[index];
  double t = (time - times_[index]) / length;
  if ((from.flags & kStepped) != 0) return (from.flags & kStepToNext) != 0 && t > 0 ? to.value : from.value;
  if ((from.flags & kCubic) == 0) return from.value + t * (static_cast<double>(to.value) - from.value);
  if ((from.flags & (kWeightedOut | kWeightedNextIn)) != 0) t = parameter_at(t, from.out.weight, 1 - to.in.weight);
  return bezier(from.value, from.value + length * from.out.weight * from.out.slope,
                to.value - length * to.in.weight * to.in.slope, to.value, t);
}

double KeyCurve::beyond_keys(double time) const {
  const bool early = time < times_.front();
  const auto [mode, repeats] = early ? before_ : after_;
  const Key& end = early ? keys_.front() : keys_.back();
  if (mode == 'C') return end.value;
  const double past = early ? times_.front() - time : time - times_.back();
  if (mode == 'K') return end.value + past * (early ? -end.out.slope : end.in.slope);

  const double period = times_.back() - times_.front();
  const double cycle = std::min(std::floor(past / period + 1e-9), repeats - 1);
  const double into = std::clamp(past - cycle * period, 0.0, period);
  const bool backwards = early != (mode == 'M' && std::fmod(cycle, 2) == 0);
  const double value = between_keys(backwards ? times_.back() - into : times_.front() + into);
  const double gain = mode == 'A' ? (cycle + 1) * (keys_.back().value - keys_.front().value) : 0;
  return early ? value - gain : value + gain;
}

void KeyCurve::add_repeats(double from, double to, std::vector<double>& times, const Object& take, Scene& scene) const {
  const double period = times_.back() - times_.front();
  for (const bool early : {true, false}) {
    const auto [mode, repeats] = early ? before_ : after_;
    if (mode == 'C' || mode == 'K' || period == 0) continue;
    const double cycles = std::min(std::ceil((early ? times_.front() - from : to - times_.back()) / period), repeats);
    scene.spend(std::max(cycles, 0.0) * 200 * times_.size(), take);
    for (std::int64_t cycle = 0; static_cast<double>(cycle) < cycles; ++cycle) {
      const double start = early ? times_.front() - (cycle + 1.0) * period : times_.back() + cycle * period;
      const bool mirrored = mode == 'M' && cycle % 2 == 0;
      for (const double time : times_) {
        const double repeat = start + (mirrored ? times_.back() - time : time - times_.front());
        if (repeat >= from && repeat <= to) times.push_back(repeat);
      }
    }
  }
}

}  // namespace gambol::detail::fbx
