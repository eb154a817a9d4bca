#pragma once

#include <array>
#include <vector>

#include "gambol/starter/detail/figure.h"
#include "gambol/starter/detail/gait.h"
#include "gambol/starter/detail/spline.h"

namespace gambol::detail {

inline constexpr int kFrameRate = 30;
/// A score is worked out on ticks, two to a frame.
inline constexpr int kTickRate = 60;
inline int tick_of(float time) { return static_cast<int>(std::lround(time * kTickRate)); }
inline float time_of(int tick) { return static_cast<float>(tick) / kTickRate; }

/// A foot's stay on one spot.
struct Footfall {
  Vec2 place;     ///< Under the ankle while the foot is flat.
  float heading;  ///< Radians.
  int down;       ///< Its first and last tick.
  int up;
  Swing swing;  ///< What brought it here.
  Strike strike;
  Push push;
};

/// The keyed part of a performance, in degrees and metres. Turns are to the left and from the heading.
struct Channels {
  Spline heading;
  Spline hip_turn;
  Spline hip_roll;  ///< Left side up.
  Spline chest_turn;
  Spline lean;  ///< Of the trunk, forwards.
  Spline gaze_turn;
  Spline gaze_down;
  Spline breath;      ///< 0 to 1.
  Spline shift_left;  ///< Of the hips, from where they balance over the feet.
  Spline shift_ahead;
  struct Side {
    Spline knee;  ///< Wished for while the leg bears weight. It sets the height of the hips.
    Spline arm;
    Spline elbow;
    Spline arm_twist;
    Spline arm_spread;
  };
  std::array<Side, 2> sides;
};

/// A plan of footfalls and keys, written from start to end, which `perform` turns into motion.
/// An action moves the feet with `step`, `spring` and `stand`, and may then key any channel over what they keyed.
class Score {
 public:
  /// Starts in a gait that is already steady, with `side` the next foot to strike. A still gait starts standing.
  explicit Score(const Gait& gait = {}, int side = kLeft);

  /// The next foot strikes `gait.length` further on, `turn` degrees to the left, in a direction `bearing` degrees
  /// to the left of the way that the body faces.
  Score& step(const Gait& gait, float turn = 0, float bearing = 0);
  Score& steps(int count, const Gait& gait, float turn_each = 0);
  /// From standing, both feet push, and strike `gait.period` later after a flight of -`gait.overlap`. Keys nothing.
  Score& spring(const Gait& gait);
  /// Lets time pass with both feet where they are. Keys nothing.
  Score& wait(float seconds);
  /// Settles into the neutral stance and keeps it.
  Score& stand(float seconds);
  /// Keys every channel to the neutral stance.
  Score& key_neutral(float time);
  /// Keys both arms alike.
  Score& key_arms(float time, float arm, float elbow, float spread);
  /// Ends the clip here. The last gait goes on unseen, because the body anticipates its next steps.
  Score& finish();

  /// Of the last strike, or the end of a wait.
  [[nodiscard]] float now() const { return time_of(now_); }
  [[nodiscard]] int next_side() const { return side_; }
  [[nodiscard]] int first_tick() const { return first_; }
  [[nodiscard]] int last_tick() const { return last_; }
  /// With those before the first and after the last.
  [[nodiscard]] int ticks() const { return now_ + 1; }
  [[nodiscard]] const std::vector<Footfall>& footfalls(int side) const { return footfalls_[side]; }

  Channels channels;

 private:
  void plant(int side, const Gait& gait);
  void key_step(const Gait& gait, float turn);

  std::array<std::vector<Footfall>, 2> footfalls_;
  Gait gait_;  ///< Of the last step.
  bool standing_ = true;
  Vec2 place_ = Vec2::Zero();  ///< On the line between the feet.
  float heading_ = 0;          ///< Degrees.
  int side_;
  int now_ = 0;
  int first_ = 0;
  int last_ = 0;
};

}  // namespace gambol::detail
