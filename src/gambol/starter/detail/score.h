#pragma once

#include <array>
#include <vector>

#include "gambol/rig/clip.h"
#include "gambol/starter/detail/channels.h"
#include "gambol/starter/detail/figure.h"
#include "gambol/starter/detail/gait.h"

namespace gambol::detail {

inline constexpr int kFrameRate = 30;
/// A score is worked out on ticks, two to a frame.
inline constexpr int kTickRate = 60;
inline int tick_of(float time) { return static_cast<int>(std::lround(time * kTickRate)); }
inline float time_of(int tick) { return static_cast<float>(tick) / kTickRate; }

/// How far ahead of the ankles the hips are in the neutral stance.
inline constexpr float kStandingBalance = 0.045f;

/// A foot's stay on one spot.
struct Footfall {
  Vec2 place;     ///< Under the ankle while the foot is flat.
  float floor;    ///< The height of what it stands on.
  float heading;  ///< Radians.
  int down;       ///< Its first and last tick.
  int up;
  Swing swing;  ///< What brought it here.
  Strike strike;
  Push push;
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
  Score& steps(int count, const Gait& gait);
  /// From standing, both feet push, and strike `gait.period` later after a flight of -`gait.overlap`. Keys nothing.
  Score& spring(const Gait& gait, float bearing = 0);
  /// Moves one foot, between two times, to a spot `to` = (outwards, ahead) of the score's place. Keys nothing.
  Score& shift_foot(int side, float up, float down, const Vec2& to, const Gait& gait);
  /// Moves the score's place, where the next stance will be, without moving a foot.
  Score& advance(float metres);
  /// From the neutral stance on, the hips follow `key_hips` and not the feet: a seat, the floor or a blow has them.
  Score& carry_hips(float time);
  /// `offset` is from the score's place.
  Score& key_hips(float time, const Vec3& offset);
  Score& key_standing_hips(float time);
  /// The hips reach the neutral stance, and balance over the feet again.
  Score& free_hips(float time);
  /// Lets time pass with both feet where they are. Keys nothing.
  Score& wait(float seconds);
  /// Settles into the neutral stance and keeps it.
  Score& stand(float seconds);
  /// Keys every channel to the neutral stance.
  Score& key_neutral(float time);
  /// Keys both arms alike.
  Score& key_arms(float time, float arm, float elbow, float spread);
  /// A label without a peak is lasting.
  Score& label(std::string name, float from, float to, std::optional<float> peak = {});
  Score& prolong_label(float seconds);
  /// Starts the clip here. What came before goes unseen, with its labels.
  Score& begin();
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
  /// On the clip's time line.
  [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }
  /// A point that is `offset` from the score's place, which lies on the floor between the feet.
  [[nodiscard]] Vec3 spot(const Vec3& offset) const;
  [[nodiscard]] bool carries_hips(int tick) const;
  /// Of those that the clip shows a foot on.
  [[nodiscard]] float lowest_floor() const;

  Channels channels;

 private:
  void plant(int side, const Gait& gait);
  void key_step(const Gait& gait, float turn);

  std::array<std::vector<Footfall>, 2> footfalls_;
  std::vector<std::pair<int, int>> carried_;  ///< First and last ticks.
  std::vector<Label> labels_;
  Gait gait_;  ///< Of the last step.
  bool standing_ = true;
  Vec2 place_ = Vec2::Zero();  ///< On the line between the feet.
  float floor_ = 0;
  float heading_ = 0;  ///< Degrees.
  int side_;
  int now_ = 0;
  int first_ = 0;
  int last_ = 0;
};

}  // namespace gambol::detail
