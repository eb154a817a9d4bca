#include "gambol/rig/key_times.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gambol/core/error.h"

namespace gambol {

double fold_time(double time, double start, double end, Extrapolation before, Extrapolation after) {
  if (time >= start && time <= end) return time;
  const Extrapolation mode = time < start ? before : after;
  const double length = end - start;
  if (!(length > 0) || std::isnan(time)) return start;
  if (mode == Extrapolation::None || mode == Extrapolation::Constant || std::isinf(time))
    return std::clamp(time, start, end);
  const double period = mode == Extrapolation::Repeat ? length : 2 * length;
  const double into = time - start - period * std::floor((time - start) / period);
  // Rounding can leave a huge time outside its period.
  return std::clamp(start + (into > length ? period - into : into), start, end);
}

KeyTimes::KeyTimes(std::vector<double> times) : count_(times.size()) {
  for (std::size_t key = 0; key < count_; ++key) {
    if (!std::isfinite(times[key]))
      throw Error(fmt::format("the time of key {} is not a number", key), "give every key a time in seconds");
    if (key > 0 && times[key] <= times[key - 1])
      throw Error(
          fmt::format("key {} at {:g} s is not after key {} at {:g} s", key, times[key], key - 1, times[key - 1]),
          "sort the keys by time, one to a time");
  }
  if (count_ == 0) return;
  start_ = times.front();
  rate_ = count_ > 1 ? static_cast<double>(count_ - 1) / (times.back() - start_) : 0;
  for (std::size_t key = 1; key < count_ && rate_ > 0; ++key)
    if (std::abs((times[key] - start_) * rate_ - static_cast<double>(key)) > 0.02) rate_ = 0;
  listed_ = std::make_shared<const std::vector<double>>(std::move(times));
}

KeyTimes KeyTimes::even(double start, double rate, std::size_t count) {
  if (!std::isfinite(start) || !std::isfinite(rate) || rate <= 0)
    throw Error(fmt::format("samples start at {:g} s and come {:g} to the second", start, rate),
                "give a finite start and a positive rate");
  KeyTimes times;
  times.start_ = start;
  times.rate_ = rate;
  times.count_ = count;
  return times;
}

KeyTimes::Place KeyTimes::locate(double time) const {
  if (count_ < 2 || !(time > start_)) return {0, 0};
  const double reach = time + 1e-9 + 1.2e-7 * std::abs(time);
  if (reach >= end()) return {count_ - 1, 0};
  std::size_t key = 0;
  if (rate_ > 0) {
    key = std::min(static_cast<std::size_t>((reach - start_) * rate_), count_ - 2);
    if ((*this)[key] > reach)
      --key;
    else if ((*this)[key + 1] <= reach)
      ++key;
  } else {
    key = std::upper_bound(listed_->begin(), listed_->end(), reach) - listed_->begin() - 1;
  }
  const double from = (*this)[key];
  if (time - from <= reach - time) return {key, 0};
  return {key, static_cast<float>((time - from) / ((*this)[key + 1] - from))};
}

}  // namespace gambol
