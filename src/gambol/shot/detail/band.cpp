#include "gambol/shot/detail/band.h"

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {

std::vector<Vec2> steadied(const std::vector<Vec2>& points, double fps) {
  return blurred(points, static_cast<float>(0.3 * fps), Ends::Sloped);
}

Band::Band(Trail& trail, double fps, float effort) : trail_(trail), effort_(effort) {
  constexpr float kWalk = 1.4f;  // Metres per second.
  const int count = static_cast<int>(trail.points.size());
  if (trail.pinned.empty() || count < 3) return;
  const std::vector<Vec2> steady = steadied(trail.points, fps);
  along_.assign(count, 0);
  for (int frame = 1; frame < count; ++frame)
    along_[frame] = along_[frame - 1] + (steady[frame] - steady[frame - 1]).norm();
  for (int frame = 0; frame < count; ++frame) {
    const int before = std::max(frame - 1, 0), after = std::min(frame + 1, count - 1);
    paces_.push_back(std::max((along_[after] - along_[before]) * static_cast<float>(fps) / 2 / kWalk, 1.0f));
    const auto [first, last] = within(frame, 0.5f);
    ahead_.emplace_back(steady[std::min(last, count - 1)] - steady[std::max(first - 1, 0)]);
  }
  // An axis that jitters would shake the whole of a large offset.
  ahead_ = steadied(ahead_, 2 * fps);
  for (Vec2& ahead : ahead_) ahead.normalize();
  std::vector<int> on_time = trail.pinned;
  on_time.insert(on_time.end(), trail.on_time.begin(), trail.on_time.end());
  mobility_ = {mobility_between(trail.pinned, 2.5f), mobility_between(on_time, 4)};
  offsets_.fill(std::vector<float>(count));
}

std::pair<int, int> Band::within(int frame, float metres) const {
  return {std::ranges::lower_bound(along_, along_[frame] - metres) - along_.begin(),
          std::ranges::upper_bound(along_, along_[frame] + metres) - along_.begin()};
}

/// It is level at a pin, but for the ends, where the heading and the pace are free.
std::vector<float> Band::mobility_between(const std::vector<int>& pins, float reach) const {
  std::vector<float> free(frames(), 1);
  for (const int pin : pins) {
    const bool open_end = (pin == 0 && !trail_.faced_ends[0]) || (pin == frames() - 1 && !trail_.faced_ends[1]);
    const float own_reach = reach * paces_[pin] * (open_end ? 0.6f : 1);
    const auto [first, last] = within(pin, own_reach);
    for (int frame = first; frame < last; ++frame) {
      const float apart = std::abs(along_[frame] - along_[pin]) / own_reach;
      free[frame] = std::min(free[frame], open_end ? apart * (2 - apart) : smoothstep(apart));
    }
  }
  return free;
}

void Band::move(int way, int frame, float metres) {
  offsets_[way][frame] += metres;
  trail_.points[frame] += metres * axis(way, frame);
  moved_ = true;
}

float Band::push(int way, int middle, float reach, float size) {
  const auto [first, last] = within(middle, reach);
  float share = 1;
  for (int frame = first + 1; frame < last; ++frame) {
    const float added = size * (bump(way, middle, reach, frame) - bump(way, middle, reach, frame - 1));
    const float slope = offsets_[way][frame] - offsets_[way][frame - 1];
    const float most = steepest(way) * (along_[frame] - along_[frame - 1]) + 1e-5f;
    if (std::abs(slope + share * added) > most && added * (slope + share * added) > 0)
      share = std::clamp((std::copysign(most, added) - slope) / added, 0.0f, share);
  }
  for (int frame = first; frame < last && share > 0; ++frame)
    move(way, frame, share * size * bump(way, middle, reach, frame));
  return share;
}

Displacement Band::displacement() const {
  if (!moved_) return {};
  Displacement result{std::vector<Vec2>(frames()), offsets_[kAhead]};
  for (int frame = 0; frame < frames(); ++frame)
    result.moves[frame] = offset(kAside, frame) * axis(kAside, frame) + offset(kAhead, frame) * axis(kAhead, frame);
  return result;
}

}  // namespace gambol::detail
