#include <hwy/targets.h>

#include <mutex>
#include <set>

#include "gambol/graph/detail/transition_map.h"
#include "gambol/graph/library_files.h"
#include "gambol/graph/motion_graph.h"
#include "gambol/starter/starter.h"
#include "support/support.h"

namespace gambol {
namespace {

SourceClip starter_clip(const char* name) {
  static const Character starter = starter_library();
  return {name, {}, starter.skeleton, starter.clip(name)};
}

TEST(TransitionMap, EveryInstructionSetFindsTheMinimaOfAPlainLoop) {
  const Library library =
      build_library({starter_clip("walk_turn_left_90"), starter_clip("walk_leap"), starter_clip("walk_to_run")});
  const detail::TransitionMap map(library);
  const std::vector<int>& rows = map.rows();
  // Rounding decides between pairs that all but tie, so each side is checked against the other with this much room.
  constexpr float kLimit = 0.2f, kTie = 2e-3f;
  const auto lowest_neighbour = [&](int row, int column) {
    float lowest = INFINITY;
    for (const int a : {rows[row - 1], rows[row], rows[row + 1]})
      for (const int b : {rows[column - 1], rows[column], rows[column + 1]})
        if (a >= 0 && b >= 0 && (a != rows[row] || b != rows[column])) lowest = std::min(lowest, map.distance(a, b));
    return lowest;
  };
  std::set<std::pair<int, int>> certain, possible;
  for (int row = 1; row + 1 < std::ssize(rows); ++row)
    for (int column = row + 1; column + 1 < std::ssize(rows); ++column) {
      if (rows[row] < 0 || rows[column] < 0 || map.distance(rows[row], rows[column]) > kLimit + kTie) continue;
      const float margin = std::min(lowest_neighbour(row, column), kLimit) - map.distance(rows[row], rows[column]);
      if (margin > kTie) certain.emplace(rows[row], rows[column]);
      if (margin > -kTie) possible.emplace(rows[row], rows[column]);
    }
  ASSERT_GT(certain.size(), 20U);

  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::mutex guard;
    std::set<std::pair<int, int>> found;
    map.find_minima(kLimit, [&](std::span<const detail::TransitionMap::Minimum> minima) {
      const std::scoped_lock lock(guard);
      for (const auto& [a, b, distance] : minima) {
        EXPECT_TRUE(found.emplace(a, b).second);
        EXPECT_NEAR(distance, map.distance(a, b), kTie);
      }
    });
    EXPECT_TRUE(std::ranges::includes(found, certain) && std::ranges::includes(possible, found))
        << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(MotionGraph, EveryNodeLeadsToEveryOtherAndNoActionIsCut) {
  const MotionGraph graph(load_library({.starter = true}));
  const Library& library = graph.library();
  std::vector<std::vector<int>> forward(library.size()), backward(library.size());
  int nodes = 0, some_node = 0;
  for (int frame = 0; frame < library.size(); ++frame) {
    if (!graph.is_node(frame)) continue;
    ++nodes;
    some_node = frame;
    if (graph.continues(frame)) forward[frame].push_back(frame + 1);
    for (const Transition& transition : graph.leaving(frame)) {
      forward[frame].push_back(transition.settled());
      EXPECT_EQ(library.frames[transition.to - 1].clip, library.frames[transition.settled()].clip);
      EXPECT_FALSE(library.frames[frame].in_action || library.frames[transition.to - 1].in_action);
    }
    for (const int next : forward[frame]) backward[next].push_back(frame);
  }
  for (const auto* links : {&forward, &backward}) {
    std::vector<int> reached = {some_node};
    std::set<int> seen = {some_node};
    for (std::size_t next = 0; next < reached.size(); ++next)
      for (const int frame : (*links)[reached[next]])
        if (seen.insert(frame).second) reached.push_back(frame);
    EXPECT_EQ(std::ssize(reached), nodes);
  }
  for (const Action& action : library.actions) EXPECT_TRUE(graph.is_kept(action.peak));
}

TEST(Library, StairsKeepTheirRiseAndStayOffALevelFloor) {
  const MotionGraph graph(build_library({starter_clip("walk"), starter_clip("stairs_up_start"),
                                         starter_clip("stairs_up"), starter_clip("stairs_up_stop")}));
  const Library& library = graph.library();
  const LibraryClip& stairs = *std::ranges::find(library.clips, "stairs_up", &LibraryClip::name);
  float rise = 0, run = 0;
  int kept = 0;
  for (int frame = stairs.first + 10; frame < stairs.first + stairs.count - 10; ++frame) {
    rise += library.frames[frame].rise;
    run += library.frames[frame].step.move.y();
    kept += graph.is_kept(frame) ? 1 : 0;
    EXPECT_FALSE(graph.is_level_node(frame));
    EXPECT_NEAR(library.poses[frame][0].translation.y(), library.figure.skeleton[0].rest.translation.y(), 0.15f);
  }
  // The clip is made on steps of 0.17 by 0.28 m, and this is not a whole number of them.
  EXPECT_NEAR(rise / run, 0.17f / 0.28f, 0.08f);
  EXPECT_EQ(kept, stairs.count - 20);
}

TEST(Library, TheUsersLabelsWin) {
  SourceClip leap = starter_clip("walk_leap"), walk = starter_clip("walk");
  leap.clip.labels = {{"jump", 0.5, 1.0, 0.7}};
  walk.clip.labels = {{"run", 0, 99}, {"sad", 0, 99}};
  const Library library = build_library({leap, walk}, {.mirror = false});
  ASSERT_EQ(library.actions.size(), 1U);
  EXPECT_EQ(library.actions[0].peak, 21);
  const LibraryFrame& last = library.frames.back();
  EXPECT_TRUE(last.has(kRun) && !last.has(kWalk) && last.has(library.find_label("sad")) && !last.in_action);
}

TEST(Library, AMirroredRealClipIsTheReflectionWhateverItsZeroPose) {
  REQUIRE_CORPUS();
  for (const char* file : {"mocap/cmu/16_17.bvh", "mocap/other/accad/Male1_B9_WalkToTurnLeft90.bvh"}) {
    const Library library = load_library({{{.files = test::corpus() / file}}});
    const Figure& figure = library.figure;
    const std::vector<int> twins = mirror_joints(figure.skeleton, figure.body);
    float worst = 0;
    for (int frame = 0; frame < library.clips[0].count; ++frame) {
      const Pose own = to_world(figure.skeleton, library.poses[frame]);
      const Pose other = to_world(figure.skeleton, library.poses[library.clips[1].first + frame]);
      for (const int joint : landmark_joints(figure.body))
        worst = std::max(
            worst, (own[joint].translation - other[twins[joint]].translation.cwiseProduct(Vec3(-1, 1, 1))).norm());
    }
    EXPECT_LT(worst, 0.04f) << file;  // The performers' two sides differ by a centimetre or two a bone.
  }
}

}  // namespace
}  // namespace gambol
