#include "gambol/starter/detail/repertoire.h"

#include <functional>

#include "gambol/starter/detail/actions.h"
#include "gambol/starter/detail/cheering.h"
#include "gambol/starter/detail/climbing.h"
#include "gambol/starter/detail/fighting.h"
#include "gambol/starter/detail/lying.h"
#include "gambol/starter/detail/sitting.h"

namespace gambol::detail {
namespace {

// The steady paces that clips share, in metres a second.
constexpr float kSlow = 0.9f;
constexpr float kWalk = 1.35f;
constexpr float kBrisk = 1.75f;
constexpr float kJog = 2.7f;
constexpr float kRun = 3.8f;
constexpr float kStand = 0;

constexpr float kJoin = 1;  // Seconds of a posture that clips share.

/// People break into a run at about 2 m/s.
Gait gait_at(float speed) { return speed <= kBrisk ? walking(speed) : running(speed); }

struct Stride {
  float speed;
  float turn = 0;  ///< Degrees, towards the side that the clip turns to.
};

/// Steps at changing speeds. Those that turn are set wider, so that the legs pass one another.
void travel(Score& score, const std::vector<Stride>& strides, int side = kLeft) {
  for (const auto& [speed, turn] : strides) {
    Gait gait = gait_at(speed);
    gait.width += 0.001f * speed * turn;
    score.step(gait, outwards(side) * turn);
  }
}

class Repertoire {
 public:
  /// A clip that keeps to the pace `from`, does `middle` with `side` stepping first, and keeps to the pace `to`.
  void add(std::string name, float from, float to, const std::function<void(Score&)>& middle, int side = kLeft) {
    Score score(from == kStand ? Gait() : gait_at(from), side);
    keep(score, from);
    middle(score);
    if (to == kStand) score.stand(0.6f);
    keep(score, to);
    pieces.push_back({std::move(name), std::move(score.finish())});
  }

  void add_travel(std::string name, float from, float to, const std::vector<Stride>& strides, int side = kLeft) {
    add(std::move(name), from, to, [&](Score& score) { travel(score, strides, side); }, side);
  }

  /// A clip that `write` scores from end to end, starting in `gait`.
  void add_whole(std::string name, const std::function<void(Score&)>& write, const Gait& gait = {}) {
    Score score(gait);
    write(score);
    pieces.push_back({std::move(name), std::move(score.finish())});
  }

  /// A clip that does something from and to standing, with no more standing than a join needs.
  void add_standing(std::string name, const std::function<void(Score&)>& middle) {
    add_whole(std::move(name), [&](Score& score) {
      breathe(score, kJoin);
      middle(score);
      breathe(score, kJoin);
    });
  }

  /// NAME_left and NAME_right, each with the angle after it if `angled`.
  void add_turns(const std::string& name, float from, float to, const std::vector<Stride>& strides,
                 bool angled = true) {
    float angle = 0;
    for (const Stride& stride : strides) angle += stride.turn;
    const std::string ending = angled ? "_" + std::to_string(std::lround(angle)) : "";
    add_travel(name + "_left" + ending, from, to, strides, kLeft);
    add_travel(name + "_right" + ending, from, to, strides, kRight);
  }

  std::vector<Piece> pieces;

 private:
  static void keep(Score& score, float pace) {
    if (pace == kStand)
      breathe(score, 1.6f);
    else
      score.steps(4, gait_at(pace));
  }
};

std::vector<Stride> repeated(std::size_t count, Stride stride) { return std::vector<Stride>(count, stride); }

void add_climbing(Repertoire& all) {
  for (const bool up : {true, false}) {
    const std::string name = up ? "stairs_up" : "stairs_down";
    const Gait stair = on_stairs(up), walk = walking(kWalk);
    all.add_whole(name, [&](Score& score) { score.steps(6, stair); }, stair);
    all.add_whole(name + "_start", [&](Score& score) { enter_stairs(score.steps(3, walk), up).steps(4, stair); }, walk);
    all.add_whole(name + "_stop", [&](Score& score) { leave_stairs(score.steps(3, stair), up).steps(4, walk); }, stair);
  }
  all.add_standing("step_up", step_up);
  all.add_standing("jump_up", jump_up);
  all.add_standing("hop_down", [](Score& score) { jump_down(score, 0.5f); });
  all.add_standing("jump_down", [](Score& score) { jump_down(score, 1); });
}

void add_fighting(Repertoire& all) {
  all.add_standing("kick", kick);
  all.add_standing("strike", strike);
  all.add_standing("jump_down_strike", [](Score& score) { strike(drop_off(score, 1)); });
  all.add_standing("dodge", dodge);
  all.add("walk_dodge", kWalk, kRun, [](Score& score) { travel(duck_and_flee(score), {{3}, {3.3f}, {3.6f}}); });
  all.add_whole("fall", [](Score& score) {
    breathe(score, kJoin);
    lie(fall(score), kJoin);
  });
  all.add_whole("get_up", [](Score& score) { breathe(get_up(lie(fall(score).begin(), kJoin)), kJoin); });
  all.pieces.push_back({"lie_down", all.pieces.back().score, true});
  all.add_whole("lie", [](Score& score) { lie(fall(score).begin(), 4); });
}

void add_stadium(Repertoire& all) {
  all.add_whole("sit_down", [](Score& score) {
    breathe(score, kJoin);
    sit(sit_down(score), kJoin);
  });
  all.add_whole("stand_up", [](Score& score) { breathe(stand_up(sit(sit_down(score).begin(), kJoin)), kJoin); });
  for (const auto& [name, fidget] : {std::pair("sit", &look_about),
                                     {"sit_forward", &lean_on_knees},
                                     {"sit_back", &fold_arms},
                                     {"sit_restless", &jiggle}})
    all.add_whole(name, [fidget = fidget](Score& score) {
      const float start = sit_down(score).begin().now();
      rest_seated(score, kJoin);
      fidget(score);
      rest_seated(score, kJoin).label("sit", start, score.now());
    });
  all.add_whole("sit_ola", [](Score& score) { sit(ola_from_seat(sit(sit_down(score).begin(), kJoin)), kJoin); });
  all.add_standing("ola", ola);
  const auto clapping = [](Clapping style) { return [style](Score& score) { clap(score, style); }; };
  const std::vector<std::pair<std::string, std::function<void(Score&)>>> applause = {
      {"cheer", cheer_with_both_arms},
      {"cheer_fist", cheer_with_fist},
      {"cheer_sway", cheer_swaying},
      {"clap", clapping({.frames = 10, .height = 0.03f, .opening = 0.085f})},
      {"clap_slow", clapping({.frames = 14, .height = -0.06f, .opening = 0.12f})},
      {"clap_high", clapping({.frames = 12, .height = 0.55f, .opening = 0.13f})}};
  for (const auto& one : applause) {
    all.add_standing(one.first, one.second);
    all.add_whole("sit_" + one.first, [&](Score& score) {
      one.second(spring_up(sit(sit_down(score).begin(), kJoin)));
      sit(sit_down(score), kJoin);
    });
  }
}

}  // namespace

std::vector<Piece> repertoire() {
  Repertoire all;
  all.add("idle", kStand, kStand, idle);
  all.add("idle_breathe", kStand, kStand, [](Score& score) { breathe(score, 3.6f); });

  all.add_travel("walk", kWalk, kWalk, {});
  all.add_travel("walk_slow", kSlow, kSlow, {});
  all.add_travel("walk_brisk", kBrisk, kBrisk, {});
  all.add_travel("slow_to_walk", kSlow, kWalk, {{1.15f}});
  all.add_travel("walk_to_slow", kWalk, kSlow, {{1.15f}});
  all.add_travel("walk_to_brisk", kWalk, kBrisk, {{1.55f}});
  all.add_travel("brisk_to_walk", kBrisk, kWalk, {{1.55f}});
  all.add_travel("walk_start", kStand, kWalk, {{0.85f}, {1.15f}});
  all.add_travel("walk_stop", kWalk, kStand, {{1.15f}, {0.8f}, {0}});
  all.add_turns("walk_curve", kWalk, kWalk, repeated(6, {kWalk, 10}), false);
  all.add_turns("walk_turn", kWalk, kWalk, {{1.25f, 24}, {1.25f, 21}});
  all.add_turns("walk_turn", kWalk, kWalk, {{1.15f, 32}, {1, 30}, {1.15f, 28}});
  all.add_turns("walk_turn", kWalk, kWalk, {{1.1f, 34}, {0.85f, 32}, {0.8f, 45}, {1.1f, 24}});
  all.add_turns("walk_start", kStand, kWalk, {{0.35f, 52}, {0.85f, 26}, {1.2f, 12}});
  all.add_turns("turn", kStand, kStand, {{0, 55}, {0, 35}, {0}});
  all.add_turns("turn", kStand, kStand, {{0, 62}, {0, 34}, {0, 58}, {0, 26}, {0}});

  all.add_travel("jog", kJog, kJog, {});
  all.add_travel("run", kRun, kRun, {});
  all.add_travel("jog_to_run", kJog, kRun, {{3}, {3.3f}, {3.6f}});
  all.add_travel("run_to_jog", kRun, kJog, {{3.6f}, {3.3f}, {3}});
  all.add("walk_to_run", kWalk, kJog,
          [](Score& score) { travel(score.step(hurrying(1.6f)), {{1.9f}, {2.2f}, {2.5f}}); });
  all.add_travel("run_to_walk", kJog, kWalk, {{2.35f}, {1.95f}, {1.55f}});
  all.add("run_start", kStand, kRun,
          [](Score& score) { travel(score.step(hurrying(1.15f)), {{1.8f}, {2.4f}, {2.9f}, {3.3f}, {3.6f}}); });
  all.add_travel("run_stop", kRun, kStand, {{3.5f}, {3}, {2.5f}, {1.9f}, {1.2f}, {0.6f}, {0}});
  all.add_turns("jog_curve", kJog, kJog, repeated(6, {kJog, 9}), false);
  all.add_turns("jog_turn", kJog, kJog, {{2.5f, 18}, {2.3f, 26}, {2.3f, 28}, {2.5f, 18}});
  all.add_turns("run_curve", kRun, kRun, repeated(6, {kRun, 7}), false);
  all.add_turns("run_turn", kRun, kRun, {{3.6f, 14}, {3.5f, 17}, {3.6f, 14}});
  all.add_turns("run_turn", kRun, kRun, {{3.5f, 10}, {3.1f, 22}, {2.9f, 26}, {3.1f, 22}, {3.5f, 10}});
  all.add_turns("run_turn", kRun, kRun,
                {{3.4f, 5}, {2.9f, 20}, {2.4f, 30}, {2.2f, 30}, {2.4f, 30}, {2.9f, 15}, {3.4f, 5}});

  all.add("jump", kStand, kStand, jump);
  all.add("walk_leap", kWalk, kWalk, [](Score& score) { leap_from_walk(score, kWalk); });
  all.add("run_leap", kRun, kRun, [](Score& score) { leap_from_run(score, kRun); });
  all.add("run_hurdle", kRun, kRun, [](Score& score) { hurdle(score, kRun); });
  add_climbing(all);
  add_fighting(all);
  add_stadium(all);
  return std::move(all.pieces);
}

}  // namespace gambol::detail
