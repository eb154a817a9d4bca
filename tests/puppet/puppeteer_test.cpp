#include "gambol/puppet/puppeteer.h"

#include <fmt/core.h>

#include <sstream>

#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"
#include "gambol/puppet/layers.h"
#include "gambol/puppet/performer.h"
#include "gambol/puppet/pose_model.h"

#include "puppet/figures.h"
#include "support/support.h"

namespace gambol::test {
namespace {

using namespace puppet;

const Rig& staged_rig() {
  static const Rig rig = build_rig(person(), suggest_handles(person(), BodyPlan::Human), {.vertices = 500});
  return rig;
}

Puppeteer new_puppeteer(const Take& take = {}) {
  static const std::string model = pose_model(staged_rig());
  Puppeteer live = Puppeteer::open(model).value();
  EXPECT_TRUE(live.set_score(take_score(take)));
  return live;
}

Gesture sweep(const char* name, double from, double to, const Vec2& by, Interpolation how = Interpolation::Linear) {
  const int handle = staged_rig().handles.find(name);
  const Vec2 rest = handle == kPlace ? Vec2::Zero() : staged_rig().handles.points[handle].at;
  return {handle, Curve<Vec2>(KeyTimes({from, (from + to) / 2, to}), {rest, rest + 0.8f * by, rest + by}, how)};
}

Take recorded_wave() {
  return {
      "wave",
      {{"one", false, {sweep("hips", 0, 2, {0, 0}), sweep("neck", 0, 2, {0, 0}), sweep("left_hand", 0, 2, {-20, -90})}},
       {"muted", true, {sweep("head", 0, 1, {40, 20})}},
       {"two",
        false,
        {sweep("right_hand", 0.5, 1.5, {20, -60}, Interpolation::Cubic), sweep("place", 0, 2, {80, 0})}}}};
}

float gap_between(const Puppeteer& live, const Posture& wanted) {
  const std::vector<Vec2> shown = skin(staged_rig(), to_transforms(live.transforms()));
  const std::vector<Vec2> filmed = skin(staged_rig(), wanted.transforms);
  float worst = 0;
  for (std::size_t vertex = 0; vertex < shown.size(); ++vertex)
    worst = std::max(worst, (shown[vertex] - filmed[vertex]).norm());
  return worst;
}

TEST(Puppeteer, PlaysATakeAsItsFilmDoes) {
  Puppeteer live = new_puppeteer(recorded_wave());
  Performer film(staged_rig(), recorded_wave());
  for (int frame = 0; frame <= 120; ++frame) {
    live.advance(frame / 60.0, 1 / 60.0f);
    ASSERT_LT(gap_between(live, film.at(frame / 60.0)), 0.05f) << frame;
  }
}

TEST(Puppeteer, ShowsAFingerAsItsLayerWillLook) {
  const Gesture drag = sweep("left_hand", 0.5, 1, {-50, 30});
  Take recorded = recorded_wave();
  recorded.layers.push_back({"three", false, {drag}});
  Performer film(staged_rig(), recorded);
  Puppeteer live = new_puppeteer(recorded_wave());
  for (int frame = 0; frame <= 120; ++frame) {
    const double time = frame / 60.0;
    const Vec2 at = drag.path.at(time);
    if (time >= 0.5) live.hold(drag.handle, at.x(), at.y());
    if (time >= 1) live.leave(drag.handle, at.x(), at.y(), 1);
    live.advance(time, 1 / 60.0f);
    ASSERT_LT(gap_between(live, film.at(time)), 0.05f) << frame;
  }
}

TEST(Puppeteer, RestsInOnePoseHoweverItGotThere) {
  Puppeteer early = new_puppeteer(recorded_wave()), late = new_puppeteer(recorded_wave());
  const int foot = staged_rig().handles.find("left_foot");
  for (int frame = 0; frame < 40; ++frame) {
    early.hold(foot, 235 + 100 * std::sin(frame / 5.0f), 470 - 3.0f * frame);
    early.advance(1, 0.03f);
  }
  for (Puppeteer* live : {&early, &late}) {
    live->leave(foot, 300, 400, 1);
    int frames = 0;
    while (live->advance(1, 0.02f)) ASSERT_LT(++frames, 100);
  }
  EXPECT_TRUE(std::ranges::equal(early.transforms(), late.transforms()));
}

TEST(Puppeteer, RefusesADamagedScoreAndKeepsItsOwn) {
  Puppeteer live = new_puppeteer(recorded_wave());
  const std::string score = take_score(recorded_wave());
  EXPECT_FALSE(live.set_score(score.substr(0, score.size() - 1)));
  for (const std::size_t word : {0, 1, 2, 3, 4, 5})
    EXPECT_FALSE(live.set_score(std::string(score).replace(4 * word, 4, "\xff\xff\xff\x7f"))) << word;
  live.advance(2, 0);
  EXPECT_EQ(live.place()[0], 80);
}

#ifdef GAMBOL_POSER_WASM
TEST(Puppeteer, InWebAssemblyPlaysAsNativeCodeDoes) {
  const Scratch scratch;
  write_file(scratch / "model", pose_model(staged_rig()));
  write_file(scratch / "score", take_score(recorded_wave()));
  const int foot = staged_rig().handles.find("left_foot");
  constexpr int kFrames = 256;  // The take ends halfway, and the figure then settles.
  const auto lift = [](int frame) { return 470 - std::min(frame, 60); };
  std::string script;
  for (int frame = 0; frame < kFrames; ++frame)
    script += fmt::format("leave {} 250 {} 1\nadvance {} 0.015625\n", foot, lift(frame), frame / 64.0);
  const gambol::detail::ProcessResult done =
      gambol::detail::run_process({"node", "tests/puppet/pose_in_wasm.mjs", GAMBOL_POSER_WASM,
                                   (scratch / "model").string(), (scratch / "score").string()},
                                  script);
  ASSERT_EQ(done.exit_code, 0) << done.errors;
  std::istringstream numbers(done.output);
  Puppeteer live = new_puppeteer(recorded_wave());
  std::vector<float> theirs(live.transforms().size());
  float worst = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    live.leave(foot, 250, static_cast<float>(lift(frame)), 1);
    live.advance(frame / 64.0, 1.0f / 64);
    for (float& value : theirs) ASSERT_TRUE(numbers >> value);
    worst = std::max(worst, gap_between(live, {to_transforms(theirs)}));
  }
  RecordProperty("largest_difference_px", std::to_string(worst));
  EXPECT_LT(worst, 1e-4f * 460);  // Of the figure's height.
}
#endif

TEST(Layers, TheTrunkIsHipsAndNeckLessWhatPinsHold) {
  Handles handles = staged_rig().handles;
  const std::vector<int> trunk = trunk_handles(handles);
  EXPECT_EQ(std::set<int>(trunk.begin(), trunk.end()), (std::set{handles.find("hips"), handles.find("neck")}));
  handles.points[handles.find("left_foot")].pinned = true;
  EXPECT_EQ(trunk_handles(handles).size(), 1);
  handles.points[handles.find("right_foot")].pinned = true;
  EXPECT_TRUE(trunk_handles(handles).empty());
}

TEST(Layers, AWholeBodyGoesOverItsLikeAndUnderTheRest) {
  Take take{"show", {{"wave", false, {sweep("left_hand", 0, 1, {0, -50})}}}};
  for (const char* name : {"walk", "run"})
    underlay(take, {name, false, {sweep("left_hand", 0, 1, {5, 0}), sweep("left_foot", 0, 1, {5, 0})}});
  EXPECT_EQ(take.layers[0].name + take.layers[1].name + take.layers[2].name, "walkrunwave");
}

}  // namespace
}  // namespace gambol::test
