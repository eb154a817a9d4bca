#include "gambol/play/playback.h"

#include <algorithm>
#include <limits>

#include "gambol/play/detail/checks.h"

namespace gambol {
namespace {

using detail::kInstant;

double eased(double x) { return x * x * (3 - 2 * x); }

}  // namespace

void Ramp::send(double to, double seconds) {
  detail::require_seconds(seconds, "the length of a change");
  from_ = value();
  to_ = to;
  length_ = seconds;
  elapsed_ = 0;
}

double Ramp::value() const { return elapsed_ < length_ ? from_ + (to_ - from_) * eased(elapsed_ / length_) : to_; }

double Ramp::advance(double seconds) {
  const double first = value();
  if (elapsed_ >= length_ || seconds <= 0) return first;
  // Simpson's rule is exact for a cubic.
  const double moving = std::min(seconds, seconds_left());
  elapsed_ += moving / 2;
  const double middle = value();
  elapsed_ += moving / 2;
  if (seconds_left() < kInstant) elapsed_ = length_;
  return ((first + 4 * middle + value()) / 6 * moving + to_ * (seconds - moving)) / seconds;
}

void Playback::set_span(double duration, Extrapolation ending, bool runs_on) {
  duration_ = duration;
  ending_ = ending;
  runs_on_ = runs_on;
}

bool Playback::is_bounded() const {
  return ending_ == Extrapolation::None || (ending_ == Extrapolation::Constant && !runs_on_);
}

bool Playback::finished() const {
  return is_bounded() && (speed_.goal() < 0 ? head_ <= kInstant : head_ >= duration_ - kInstant);
}

double Playback::limited(double head) const { return is_bounded() ? std::clamp(head, 0.0, duration_) : head; }

double Playback::folded(double head) const {
  if (ending_ == Extrapolation::Constant && runs_on_) return head;
  // The end of a loop is the next one's start, whichever side of it rounding has left the head.
  if (ending_ == Extrapolation::Repeat && duration_ > 0)
    return std::max(head - duration_ * std::floor((head + kInstant) / duration_), 0.0);
  return fold_time(head, 0, duration_, ending_, ending_);
}

void Playback::start() {
  if (state_ != PlayState::Paused && finished()) head_ = speed_.goal() < 0 ? duration_ : 0;
  state_ = PlayState::Playing;
}

void Playback::play() { fade_in(0); }

void Playback::pause() {
  if (state_ == PlayState::Playing) state_ = PlayState::Paused;
}

void Playback::stop() {
  state_ = PlayState::Stopped;
  head_ = 0;
  fade_ = Ramp(0);
  speed_ = Ramp(speed_.goal());
  amount_ = Ramp(amount_.goal());
}

void Playback::seek(double seconds) {
  detail::require_between(seconds, -1e9, 1e9, "the time to seek");
  head_ = limited(seconds);
}

void Playback::set_speed(double speed, double over_seconds) {
  detail::require_between(speed, -kMostSpeed, kMostSpeed, "the speed");
  speed_.send(speed, over_seconds);
}

void Playback::set_amount(double amount, double over_seconds) {
  detail::require_between(amount, -1e6, 1e6, "the amount");
  amount_.send(amount, over_seconds);
}

void Playback::fade_in(double seconds) {
  fade_.send(1, seconds);
  start();
}

void Playback::fade_out(double seconds) {
  fade_.send(0, seconds);
  if (seconds == 0 || state_ == PlayState::Stopped) stop();
}

Playback::Controls Playback::advance_controls(double seconds) {
  detail::require_seconds(seconds, "a step");
  const double speed = speed_.advance(seconds);
  return {state_ == PlayState::Playing ? speed * seconds : 0, fade_.advance(seconds), amount_.advance(seconds)};
}

void Playback::move_to(double head) {
  if (state_ == PlayState::Stopped) return;
  head_ = limited(head);
  const bool ran_out = ending_ == Extrapolation::None && std::abs(head - head_) > kInstant;
  if (ran_out || (fading_out() && fade_.seconds_left() == 0)) stop();
}

double Playback::seconds_to_settle() const {
  double least = std::numeric_limits<double>::infinity();
  for (const Ramp* ramp : {&speed_, &amount_, &fade_})
    if (ramp->seconds_left() > 0) least = std::min(least, ramp->seconds_left());
  if (ending_ == Extrapolation::None && state_ == PlayState::Playing && speed() != 0) {
    const double left = ((speed() > 0 ? duration_ : 0) - head_) / speed();
    if (left > kInstant) least = std::min(least, left);
  }
  return least;
}

}  // namespace gambol
