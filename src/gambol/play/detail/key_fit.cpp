#include "gambol/play/detail/key_fit.h"

#include <algorithm>
#include <cmath>

#include "gambol/core/error.h"

namespace gambol::detail {
namespace {

Window<2> window_at(std::span<const CurveKey> keys, int index) {
  const auto key = [&](int at) { return keys[std::clamp(at, 0, static_cast<int>(keys.size()) - 1)]; };
  return {key(index - 1), key(index), key(index + 1), key(index + 2)};
}

class Fitter {
 public:
  Fitter(std::span<const double> values, std::span<const float> slack) : values_(values), slack_(slack) {}

  [[nodiscard]] std::vector<CurveKey> run() const {
    for (const CurveKey level : {CurveKey{0, 0}, key_on(0)}) {
      int frame = 0;
      while (frame < std::ssize(values_) && std::abs(values_[frame] - level[1]) <= slack_[frame]) ++frame;
      if (frame == std::ssize(values_)) return level[1] == 0 ? std::vector<CurveKey>() : std::vector{level};
    }
    if (values_.size() == 1) return {key_on(0)};
    return pruned(refined());
  }

 private:
  [[nodiscard]] CurveKey key_on(int frame) const {
    if (!(std::abs(values_[frame]) < kLargestValue))
      throw Error("a motion goes further than a take can hold", "keep each agent within 100 km of its start");
    return {frame, static_cast<std::int32_t>(std::lround(values_[frame]))};
  }

  /// The frame between the middle keys that strays most, or -1 if all are near enough.
  [[nodiscard]] int worst_in(const Window<2>& keys) const {
    const KeySpan span(keys);
    int worst = -1;
    double most = 1;
    for (int frame = keys[1][0] + 1; frame < keys[2][0]; ++frame)
      if (const double miss = std::abs(span.at(frame) - values_[frame]); !(miss <= most * slack_[frame])) {
        most = miss / slack_[frame];
        worst = frame;
      }
    return worst;
  }

  /// Adds a key where each span is worst, until none strays. A new key bends the spans to both sides of its own.
  [[nodiscard]] std::vector<CurveKey> refined() const {
    std::vector<CurveKey> keys = {key_on(0), key_on(static_cast<int>(values_.size()) - 1)}, more;
    std::vector<int> born(values_.size(), 0);
    for (int round = 0;; ++round) {
      more.clear();
      for (int index = 0; index < std::ssize(keys); ++index) {
        more.push_back(keys[index]);
        const Window<2> window = window_at(keys, index);
        if (std::ranges::none_of(window, [&](const CurveKey& key) { return born[key[0]] == round; })) continue;
        const int worst = worst_in(window);
        if (worst < 0) continue;
        more.push_back(key_on(worst));
        born[worst] = round + 1;
      }
      if (more.size() == keys.size()) return keys;
      keys.swap(more);
    }
  }

  /// Early keys were placed on a poor curve, and many are no longer needed.
  [[nodiscard]] std::vector<CurveKey> pruned(const std::vector<CurveKey>& keys) const {
    std::vector<CurveKey> kept = {keys.front()};
    const int last = static_cast<int>(keys.size()) - 1;
    for (int index = 1; index < last; ++index) {
      const auto before = [&](int back) { return kept[std::max(static_cast<int>(kept.size()) - back, 0)]; };
      const auto after = [&](int on) { return keys[std::min(index + on, last)]; };
      const std::array<CurveKey, 6> near = {before(3), before(2), before(1), after(1), after(2), after(3)};
      if (std::ranges::any_of(std::array{2, 1, 3}, [&](int span) { return worst_in(window_at(near, span)) >= 0; }))
        kept.push_back(keys[index]);
    }
    kept.push_back(keys.back());
    return kept;
  }

  std::span<const double> values_;
  std::span<const float> slack_;
};

}  // namespace

std::vector<CurveKey> fit_keys(std::span<double> values, std::span<const float> slack) {
  const std::vector<CurveKey> keys = Fitter(values, slack).run();
  std::ranges::fill(values, keys.empty() ? 0 : keys.back()[1]);
  for (int index = 0; index + 1 < std::ssize(keys); ++index) {
    const KeySpan span(window_at(keys, index));
    for (int frame = keys[index][0]; frame < keys[index + 1][0]; ++frame) values[frame] = span.at(frame);
  }
  return keys;
}

}  // namespace gambol::detail
