#pragma once

#include "gambol/rig/key_times.h"

namespace gambol {

/// A number that eases to where it is sent.
class Ramp {
 public:
  Ramp() = default;
  explicit Ramp(double value) : from_(value), to_(value) {}

  /// Leaves from the present value, and arrives after `seconds`.
  void send(double to, double seconds);
  /// Returns the exact mean over the step, so that what is summed from it does not depend on the size of steps.
  double advance(double seconds);

  [[nodiscard]] double value() const;
  [[nodiscard]] double goal() const { return to_; }
  [[nodiscard]] double seconds_left() const { return length_ - elapsed_; }

 private:
  double from_ = 0;
  double to_ = 0;
  double length_ = 0;
  double elapsed_ = 0;
};

enum class PlayState { Stopped, Playing, Paused };

/// A play head and its controls. It has no clock of its own: the caller says how much time has passed.
class Playback {
 public:
  static constexpr double kMostSpeed = 1000;

  /// Plays in full from where the head is; from the start if it has finished, or from the end if going backwards.
  void play();
  /// Holds the head. Fades go on.
  void pause();
  /// Takes the animation away and rewinds it.
  void stop();
  void seek(double seconds);
  /// Scales time from now on, so nothing jumps. Negative plays backwards.
  void set_speed(double speed, double over_seconds = 0);
  /// 0 gives the base state, 1 the animation, and more exaggerates it.
  void set_amount(double amount, double over_seconds = 0);
  /// Plays, rising from nothing, or from as much as is left of a fade out.
  void fade_in(double seconds);
  /// Falls to nothing, then stops.
  void fade_out(double seconds);

  void advance(double seconds) { move_to(head_ + advance_controls(seconds).travel); }

  [[nodiscard]] PlayState state() const { return state_; }
  /// Seconds from the animation's start, folded by its loop.
  [[nodiscard]] double time() const { return folded(head_); }
  [[nodiscard]] double duration() const { return duration_; }
  /// What happens at the ends: None stops, Constant holds.
  [[nodiscard]] Extrapolation ending() const { return ending_; }
  [[nodiscard]] double speed() const { return speed_.value(); }
  [[nodiscard]] double amount() const { return amount_.value(); }
  /// From 0 to 1; 0 when stopped.
  [[nodiscard]] double fade() const { return fade_.value(); }
  [[nodiscard]] bool fading_out() const { return state_ != PlayState::Stopped && fade_.goal() == 0; }
  /// Whether the head is held at the end towards which it was going.
  [[nodiscard]] bool finished() const;

  // `advance` in two halves, for a mixer that moves several heads together.

  struct Controls {
    double travel = 0;  ///< How far the head is due to move.
    double fade = 0;    ///< Means over the step.
    double amount = 0;
  };
  Controls advance_controls(double seconds);
  /// Moves the head, and stops if it has run out or faded out.
  void move_to(double head);
  /// The head's time with every loop counted.
  [[nodiscard]] double head() const { return head_; }
  /// `head` kept within the ends, if it cannot pass them.
  [[nodiscard]] double limited(double head) const;
  [[nodiscard]] double folded(double head) const;
  /// Until the next fade or change of speed or amount is complete; infinite if none is under way.
  [[nodiscard]] double seconds_to_settle() const;

 protected:
  /// With `runs_on`, a Constant ending lets the head pass the ends, for curves that go on by themselves.
  void set_span(double duration, Extrapolation ending, bool runs_on);

 private:
  void start();
  [[nodiscard]] bool is_bounded() const;

  PlayState state_ = PlayState::Stopped;
  double head_ = 0;
  double duration_ = 0;
  Extrapolation ending_ = Extrapolation::Constant;
  bool runs_on_ = false;
  Ramp speed_{1};
  Ramp amount_{1};
  Ramp fade_{0};
};

}  // namespace gambol
