#include "gambol/play/detail/step_table.h"

namespace gambol::mixing {

StepTable::StepTable(const Animation& animation) {
  constexpr double kShortestStep = 1e-3;
  const double duration = std::max(animation.duration(), 2 * kShortestStep);
  bool last_left = false;
  // Where one foot lands twice running, as across the seam of a clip that is no whole cycle, the other lands between.
  const auto add = [&](double time, bool left) {
    if (!falls_.empty() && left == last_left) falls_.push_back((falls_.back() + time) / 2);
    falls_.push_back(time);
    last_left = left;
  };
  for (const Marker& marker : animation.markers()) {
    const bool left = marker.name == kLeftFootfall;
    const double time = marker.time - animation.from();
    if ((!left && marker.name != kRightFootfall) || time < 0 || time > duration) continue;
    if (falls_.empty())
      first_step_ = left ? 0 : 1;
    else if (time < falls_.back() + kShortestStep || time > falls_.front() + duration - kShortestStep)
      continue;
    add(time, left);
  }
  has_footfalls_ = !falls_.empty();
  if (!has_footfalls_) add(0, true);
  add(falls_.front() + duration, first_step_ == 0);
}

double StepTable::steps_at(double head) const {
  const double duration = falls_.back() - falls_.front(), laps = std::floor((head - falls_.front()) / duration);
  const double time = head - laps * duration;
  const auto step = std::upper_bound(falls_.begin() + 1, falls_.end() - 1, time) - falls_.begin() - 1;
  return first_step_ + laps * static_cast<double>(falls_.size() - 1) + static_cast<double>(step) +
         (time - falls_[step]) / (falls_[step + 1] - falls_[step]);
}

double StepTable::head_at(double steps) const {
  const auto count = static_cast<double>(falls_.size() - 1);
  const double laps = std::floor((steps - first_step_) / count), into = steps - first_step_ - laps * count;
  const auto step = static_cast<std::size_t>(std::clamp(into, 0.0, count - 1));
  return laps * (falls_.back() - falls_.front()) + falls_[step] +
         (into - static_cast<double>(step)) * (falls_[step + 1] - falls_[step]);
}

}  // namespace gambol::mixing
