#pragma once

#include "gambol/shot/detail/profile.h"
#include "gambol/shot/detail/state.h"
#include "gambol/shot/detail/timetable.h"

namespace gambol::detail {

/// The search's prices for uneven ground.
///
/// A state carries the height that its clips have climbed to. Each footfall is moved along the guide onto a tread,
/// which costs what that stretch will cost the deformer, and then pays for the height by which it misses the ground.
class Footwork {
 public:
  Footwork(const Tables& tables, const Route& route);

  /// What a frame costs for its speed and for where it is shown, given what it would cost on a level floor.
  [[nodiscard]] float pace_cost(const State& state, int frame, float wanted, float on_level) const;
  /// Puts down the feet that land on the step from frame `before`. `footfalls`, if given, gets them.
  void step(int before, State& state, int layer, std::vector<Walk::Footfall>* footfalls) const;
  /// What the ground ahead is likely to cost. Also returns what is left of `carrying_on`, the cost of keeping up the
  /// speed.
  [[nodiscard]] std::pair<float, float> outlook(const State& state, float carrying_on) const;
  /// The length before `along` that can be stretched without moving a foot off its tread.
  [[nodiscard]] float free_length(float along) const { return ahead_[profile_.index_of(along)].free_length; }
  [[nodiscard]] bool climbs(int frame) const { return strides_[frame].climbs(); }

 private:
  /// By sample of the profile.
  struct Ahead {
    float cost = 0;  ///< Of all that is left, but for getting on and off the next flight.
    float free_length = 0;
    int flight = -1;    ///< The next to end.
    bool slow = false;  ///< On a flight, or a step from one.
  };

  [[nodiscard]] float mismatch_cost(float metres, float along) const;
  void look_ahead();

  const Tables& tables_;
  const Profile& profile_;
  std::span<const Stride> strides_;
  float size_;
  std::vector<Ahead> ahead_;
  std::vector<std::pair<int, int>> treads_;  ///< By the next goal: the first and last that no leap lies before.
  std::array<float, 2> leaving_costs_{};     ///< By way: of going on from the end of a flight.
};

/// Where along the guide the root must be at some layers of a walk, for its feet to land on the treads that the search
/// chose. The stretch between them is as even as the treads allow.
[[nodiscard]] std::vector<std::pair<int, float>> place_footfalls(const Route& route, const Walk& walk);

}  // namespace gambol::detail
