#pragma once

#include "gambol/shot/detail/clock.h"
#include "gambol/shot/detail/tables.h"

namespace gambol::detail {

/// An action's peak may fall this many frames from its time. The clock then makes up the difference.
inline constexpr int kPeakSlack = 5;

/// A route laid out over the frames of a schedule, which a search calls layers.
struct Timetable {
  struct Layer {
    float speed = 0;           ///< That is wanted here.
    bool timed = false;        ///< Whether a place with a time lies ahead.
    float metres_left = 0;     ///< To that place, after this layer, at the speeds wanted.
    float seconds_left = 0;    ///< Of travel, to that place.
    float due_along = 0;       ///< Where that place is on the guide.
    float stretch_length = 1;  ///< The length over which a shortfall there would be spread.
    float stair_speed = 0;     ///< At which the time on stairs is counted as distance: see Route::effort.
    int layers_left = 0;       ///< To that place.
    bool stops_there = false;  ///< Whether the agent is to stand when it gets there.
    std::uint64_t labels = 0;  ///< That it must have.
    bool spanned = false;      ///< Whether a label decides its speed.
    int posture = -1;          ///< The one that it is in, or on the way into.
    bool rises = false;        ///< Whether it is on the way out of one.
    int coming_label = -1;     ///< The next label that it should be making for.
    int layers_to_label = 0;

    [[nodiscard]] bool stands() const { return spanned && speed == 0; }
  };

  struct Due {
    int layer = -1;     ///< -1 for a goal with no time.
    int deadline = 0;   ///< The layer by which it must have been passed.
    int labelled = -1;  ///< The first goal from this one on that has a label.
  };

  Timetable(const Route& route, const Tables& tables, const Clock& clock);

  /// Past the last one, layers are all alike.
  [[nodiscard]] const Layer& layer(int index) const { return layers[std::min<std::size_t>(index, layers.size() - 1)]; }

  std::vector<Layer> layers;
  std::vector<Due> dues;  ///< By goal, and one more for after them all.
  int least_layers = 0;   ///< A schedule has at least this many frames,
  int most_layers = 0;    ///< and a search gives up at this many.
};

/// What a search returns.
struct Walk {
  struct Pass {
    int layer = 0;
    float along = 0;  ///< How far along the guide it had got by its own steps.
  };
  /// A foot lands, with the root at `along`. It would be on the same tread from `first` to `last`.
  struct Footfall {
    int layer = 0;
    float along = 0, first = 0, last = 0;
  };
  std::vector<int> frames;
  std::vector<Footfall> footfalls;  ///< On uneven ground only, as is:
  std::vector<float> travelled;     ///< by layer, the progress along the guide that its own steps made.
  std::vector<Pass> passes;         ///< One for each goal that was reached.
  bool cut_short = false;           ///< An exact search ran out of its budget in some window.
};

}  // namespace gambol::detail
