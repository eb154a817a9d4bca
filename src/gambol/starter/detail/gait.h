#pragma once

// Seconds, metres and degrees.

#include <vector>

namespace gambol::detail {

/// How a foot leaves the ground.
struct Push {
  float angle = 10;  ///< To which the heel rises.
  float duration = 0.16f;
  float balance = 0.07f;  ///< How far ahead of the ankle the hips are carried at the end.
  float knee = 16;
  float tiptoe = 0;  ///< To which the toes tip over at the very end.
};

/// A shape that a leg passes through in the air.
struct LegKey {
  float at;     ///< As a fraction of the swing.
  float ahead;  ///< The line from hip to ankle, forwards from hanging.
  float knee;
};

/// A place that an ankle passes through in the air, measured from the spot that the foot has left.
struct FootKey {
  float at;  ///< As a fraction of the swing.
  float ahead;
  float up;
  float pitch;        ///< Toes up from level.
  float inwards = 0;  ///< If 0, the leg swings in its usual plane.
};

/// How a leg goes through the air.
struct Swing {
  float fold = 40;            ///< The knee's greatest bend.
  float fold_at = 0.45f;      ///< As a fraction of the swing.
  float trail = 0;            ///< How much further back than it need be the leg hangs early on.
  float reach = 0;            ///< How much further forward it goes later.
  float point = 0;            ///< How far the toes point down from square to the shin, half way.
  float clearance = 0.012f;   ///< The least room under the sole.
  std::vector<LegKey> keys;   ///< If given, they stand in for the fold.
  std::vector<FootKey> path;  ///< The same, for a foot that must clear or hit something.
};

/// How a foot comes down.
struct Strike {
  float angle = 0;         ///< Toes up; negative lands on the ball.
  float duration = 0.13f;  ///< Until the foot is flat.
  float balance = 0.04f;
  float knee = 12;
  float loaded_knee = 13;  ///< When it has taken the weight.
  float loading = 0.14f;   ///< How long that takes.
};

/// A value that goes to and fro about a mean.
struct Sway {
  float mean = 0;
  float range = 0;  ///< Each way.

  [[nodiscard]] float at(float phase) const { return mean + phase * range; }
};

/// One step: the standing foot pushes, the other swings and strikes, and the body answers. The defaults stand still.
struct Gait {
  float period = 0.5f;   ///< Since the last strike.
  float overlap = 0.1f;  ///< How long the pushing foot stays down after the strike. If negative, a flight before it.
  float length = 0;
  float rise = 0;
  float width = 0.2f;
  float toe_out = 8;
  float passing_knee = 9;  ///< Of the standing leg, as the body passes over it in a walk.
  float yielding = 4;      ///< How much more it is bent when the other foot strikes.
  Push push;
  Swing swing;
  Strike strike;
  float hip_turn = 0;
  float hip_drop = 0;
  float chest_turn = 0;
  float lean = 0;
  float gaze_down = 3;
  Sway arm{-1, 0};  ///< Forwards from hanging. This and the next two are greatest when the arm is in front.
  Sway elbow{15, 0};
  Sway arm_twist{12, 0};  ///< Inwards.
  float arm_spread = 8;
};

/// A walk at up to 1.8 m/s. At 0 it steps on the spot.
[[nodiscard]] Gait walking(float speed);
/// The short, quick step of a walk that breaks into a run.
[[nodiscard]] Gait hurrying(float speed);
/// A run at 1.8 to 4 m/s.
[[nodiscard]] Gait running(float speed);

}  // namespace gambol::detail
