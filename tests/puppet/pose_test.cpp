#include <fmt/core.h>

#include <sstream>

#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"
#include "gambol/puppet/performer.h"
#include "gambol/puppet/pose_model.h"
#include "gambol/puppet/poser.h"

#include "puppet/figures.h"
#include "support/allocations.h"
#include "support/support.h"

namespace gambol::test {
namespace {

using namespace puppet;

struct Rigged {
  explicit Rigged(const Picture& picture, const Handles& handles)
      : rig(build_rig(picture, handles, {.vertices = 700})), model(pose_model(rig)) {}
  [[nodiscard]] Poser poser() const { return Poser::open(model).value(); }  // NOLINT(*-unchecked-optional-access)
  [[nodiscard]] std::vector<Vec2> vertices(const Poser& poser) const {
    return skin(rig, to_transforms(poser.transforms()));
  }
  [[nodiscard]] Vec2 rest(int handle) const { return rig.handles.points[handle].at; }

  Rig rig;
  std::string model;
};

Vec2 handle_at(const Poser& poser, std::size_t handle) {
  return {poser.handles()[2 * handle], poser.handles()[2 * handle + 1]};
}
void hold(Poser& poser, int handle, const Vec2& at) { poser.hold(handle, at.x(), at.y()); }

/// Hands, feet, head and belly.
const Rigged& by_points() {
  static const Rigged made(person(), {.points = {{.at = {60, 260}},
                                                 {.at = {340, 260}},
                                                 {.at = {165, 470}},
                                                 {.at = {235, 470}},
                                                 {.at = {200, 70}},
                                                 {.at = {200, 240}}}});
  return made;
}

const Rigged& by_bones() {
  static const Rigged made = [] {
    Handles handles = suggest_handles(person());
    handles.points[handles.find("head")].floppy = 0.5f;
    return Rigged(person(), handles);
  }();
  return made;
}

Picture bar() {
  Picture picture(400, 100, kClear);
  stroke(picture, 20, {{20, 50}, {380, 50}});
  return picture;
}

TEST(Poser, TwoHandlesCarryTheFigureRigidly) {
  for (const Rigged* rigged : {&by_points(), &by_bones()})
    for (const float angle : {0.4f, 3.0f}) {
      const Eigen::Isometry2f motion = Eigen::Translation2f(300, -80) * Eigen::Rotation2Df(angle);
      Poser poser = rigged->poser();
      for (const int handle : {0, 4}) hold(poser, handle, motion * rigged->rest(handle));
      poser.settle();
      const std::vector<Vec2> posed = rigged->vertices(poser);
      for (std::size_t vertex = 0; vertex < posed.size(); ++vertex)
        ASSERT_LT((posed[vertex] - motion * rigged->rig.mesh.vertices[vertex]).norm(), 0.5f) << angle;
    }
}

TEST(Poser, AFigureFollowsATurnAsItIsMade) {
  const Rigged& rigged = by_points();
  Poser poser = rigged.poser();
  Eigen::Isometry2f motion;
  for (int frame = 1; frame <= 90; ++frame) {  // A quarter turn in a second, and half a second's rest.
    motion = Eigen::Rotation2Df(kPi / 2 * std::min(static_cast<float>(frame) / 60, 1.0f));
    for (const int handle : {4, 5}) hold(poser, handle, motion * rigged.rest(handle));
    poser.step(1.0f / 60);
  }
  for (int handle = 0; handle < 4; ++handle)
    EXPECT_LT((handle_at(poser, handle) - motion * rigged.rest(handle)).norm(), 2);
}

TEST(Poser, EverySubsetOfHandlesIsMetWithNothingFlipped) {
  const Rigged& rigged = by_points();
  const std::array<Vec2, 6> pulls{Vec2(-25, -90), Vec2(20, -110), Vec2(-60, -20),
                                  Vec2(70, -25),  Vec2(25, 0),    Vec2(0, 0)};
  Poser poser = rigged.poser();
  for (int subset = 0; subset < 64; ++subset) {
    for (int handle = 0; handle < 6; ++handle) {
      poser.release(handle);
      if (subset >> handle & 1) hold(poser, handle, rigged.rest(handle) + pulls[handle]);
    }
    poser.step(0.1f, 200);
    const std::vector<Vec2> posed = rigged.vertices(poser);
    EXPECT_EQ(count_flipped(rigged.rig, posed), 0) << subset;
    for (int handle = 0; handle < 6; ++handle) {
      if ((subset >> handle & 1) == 0) continue;
      // A few roundings of floats near 500.
      EXPECT_LT((posed[nearest_vertex(rigged.rig, rigged.rest(handle))] - rigged.rest(handle) - pulls[handle]).norm(),
                1e-3f);
    }
  }
}

TEST(Poser, AStraightArmOnAPinReachesWhatItCanAndPointsAtTheRest) {
  const Rigged arm(bar(), {.points = {{.at = {30, 50}, .pinned = true}, {.at = {200, 50}}, {.at = {370, 50}}},
                           .bones = {{0, 1}, {1, 2}}});
  for (const Vec2& reach : {Vec2(250, 0), Vec2(200, 200), Vec2(0, 339), Vec2(300, -400), Vec2(5000, 100)}) {
    Poser poser = arm.poser();
    hold(poser, 2, arm.rest(0) + reach);
    poser.settle();
    EXPECT_LT((handle_at(poser, 0) - arm.rest(0)).norm(), 1e-3f);
    for (const int end : {0, 2}) EXPECT_NEAR((handle_at(poser, end) - handle_at(poser, 1)).norm(), 170, 0.01f);
    const Vec2 nearest = arm.rest(0) + reach * std::min(340 / reach.norm(), 1.0f);
    EXPECT_LT((handle_at(poser, 2) - nearest).norm(), reach.norm() < 340 ? 0.01f : 1) << reach.transpose();
  }
}

TEST(Poser, BonesKeepTheirLengthThroughAWildDrag) {
  const Rigged& rigged = by_bones();
  const Handles& handles = rigged.rig.handles;
  Poser poser = rigged.poser();
  for (const char* foot : {"left_foot", "right_foot"}) hold(poser, handles.find(foot), rigged.rest(handles.find(foot)));
  for (int frame = 0; frame < 240; ++frame) {
    const float angle = static_cast<float>(frame) / 15;
    hold(poser, handles.find("left_hand"), Vec2(300, 200) + 350 * Vec2(std::sin(angle), std::sin(1.3f * angle)));
    poser.step(1.0f / 60);
    for (const auto [from, to] : handles.bones)
      ASSERT_NEAR((handle_at(poser, from) - handle_at(poser, to)).norm(), (rigged.rest(from) - rigged.rest(to)).norm(),
                  0.01f)
          << frame;
  }
}

TEST(Poser, AFloppyHandleTrailsOvershootsAndComesToRest) {
  const Rigged tail(bar(), {.points = {{.at = {30, 50}}, {.at = {150, 50}}, {.at = {370, 50}, .floppy = 0.7f}}});
  Poser poser = tail.poser();
  std::vector<float> lags;
  for (int frame = 0; frame < 300; ++frame) {
    const float risen = 60 * smoothstep(static_cast<float>(frame) / 12);
    poser.place(0, risen);
    poser.step(1.0f / 60);
    EXPECT_NEAR(handle_at(poser, 1).y(), 50 + risen, 0.01f);
    lags.push_back(handle_at(poser, 2).y() - 50 - risen);
  }
  EXPECT_LT(lags[5], -5);
  EXPECT_GT(std::ranges::max(lags), 5);
  EXPECT_NEAR(lags.back(), 0, 0.01f);
}

TEST(Poser, SettlesAlikeWhateverCameBeforeAndAllocatesNothing) {
  Poser fresh = by_bones().poser(), used = fresh;
  const long before = allocations;
  for (int frame = 0; frame < 40; ++frame) {
    used.hold(frame % 9, static_cast<float>(frame * 37 % 400), static_cast<float>(frame * 91 % 500));
    used.release((frame + 6) % 9);
    used.step(0.02f);
  }
  for (Poser* poser : {&fresh, &used}) {
    for (int handle = 0; handle < 9; ++handle) poser->release(handle);
    poser->hold(0, 210, 290);
    poser->hold(5, 300, 400);
    poser->settle();
  }
  EXPECT_EQ(allocations, before);
  EXPECT_TRUE(std::ranges::equal(fresh.transforms(), used.transforms()));
}

TEST(Poser, RefusesDamagedBytesAndUnusableHolds) {
  const std::string& model = by_bones().model;
  for (const std::size_t size : {std::size_t{0}, std::size_t{23}, std::size_t{24}, model.size() - 1})
    EXPECT_FALSE(Poser::open(model.substr(0, size)));
  for (const std::size_t word : {0, 1, 2, 3, 4, 5, 8, 300}) {
    std::string damaged = model;
    damaged.replace(4 * word, 4, "\xff\xff\xff\x7f");
    EXPECT_FALSE(Poser::open(damaged)) << word;
  }
  Poser poser = by_bones().poser();
  EXPECT_FALSE(poser.hold(99, 0, 0));
  EXPECT_FALSE(poser.hold(0, std::nanf(""), 0));
  EXPECT_FALSE(poser.place(0, INFINITY));
}

TEST(Poser, WebAssemblyPosesAsNativeCodeDoes) {
#ifdef GAMBOL_POSER_WASM
  const Scratch scratch;
  write_file(scratch / "model", by_bones().model);
  Poser poser = by_bones().poser();
  std::string script;
  std::vector<std::vector<Vec2>> wanted;
  for (int frame = 0; frame < 120; ++frame) {
    const int held = frame / 10 * 5 % 17, freed = (held + 2) % 17;
    const Vec2 at = by_bones().rest(held) + Vec2(frame % 10 * 6, frame % 10 * -4);
    hold(poser, held, at);
    poser.release(freed);
    poser.place(static_cast<float>(3 * frame), 0);
    frame % 50 == 49 ? poser.settle() : poser.step(1.0f / 64);
    script += fmt::format("hold {} {} {}\nrelease {}\nplace {} 0\n{}\n", held, at.x(), at.y(), freed, 3 * frame,
                          frame % 50 == 49 ? "settle" : "step 0.015625");
    wanted.push_back(by_bones().vertices(poser));
  }
  const gambol::detail::ProcessResult done = gambol::detail::run_process(
      {"node", "tests/puppet/pose_in_wasm.mjs", GAMBOL_POSER_WASM, (scratch / "model").string()}, script);
  ASSERT_EQ(done.exit_code, 0) << done.errors;
  std::istringstream numbers(done.output);
  std::vector<float> transforms(poser.transforms().size());
  float worst = 0;
  for (const std::vector<Vec2>& native : wanted) {
    for (float& value : transforms) ASSERT_TRUE(numbers >> value);
    const std::vector<Vec2> posed = skin(by_bones().rig, to_transforms(transforms));
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex)
      worst = std::max(worst, (posed[vertex] - native[vertex]).norm());
  }
  RecordProperty("largest_difference_px", std::to_string(worst));
  EXPECT_LT(worst, 1e-4f * 460);  // Of the figure's height.
#else
  ASSERT_FALSE(in_ci()) << "CI must build the WebAssembly kernel";
  GTEST_SKIP() << "no clang++ for wasm32-wasi";
#endif
}

Gesture line(int handle, double from, double to, const Vec2& start, const Vec2& end) {
  return {handle, Curve<Vec2>(KeyTimes({from, to}), {start, end})};
}

TEST(PuppetTake, ALaterLayerWinsWhileItLastsUnlessItIsMuted) {
  Take take{.layers = {{.gestures = {line(0, 1, 5, {0, 0}, {40, 0})}},
                       {.gestures = {line(0, 2, 3, {0, 7}, {0, 9}), line(kPlace, 4, 6, {0, 0}, {2, 2})}}}};
  EXPECT_EQ(take.at(0, 0.5), std::nullopt);
  EXPECT_EQ(take.at(1, 2), std::nullopt);
  EXPECT_EQ(take.at(0, 1.5), Vec2(5, 0));
  EXPECT_EQ(take.at(0, 2.5), Vec2(0, 8));
  EXPECT_EQ(take.at(0, 3.125), Vec2(21.25f / 2, 4.5f));  // Half of the way back.
  EXPECT_EQ(take.at(0, 4), Vec2(30, 0));
  EXPECT_EQ(take.at(0, 9), Vec2(40, 0));
  EXPECT_EQ(take.duration(), 6);
  take.layers[1].muted = true;
  EXPECT_EQ(take.at(0, 2.5), Vec2(15, 0));
  EXPECT_EQ(take.at(kPlace, 5), std::nullopt);
  EXPECT_EQ(take.duration(), 5);
  EXPECT_TRUE(refuses([&] { validate(take, 0); }, {"moves handle 0"}));
}

TEST(PuppetTake, TheRecorderKeepsPausesAndSeparateGrabs) {
  Recorder recorder;
  recorder.move(2, 1, {0, 0});
  recorder.move(2, 1.125, {10, 0});
  recorder.move(2, 3, {20, 0});
  recorder.release(2, 3.5);
  recorder.move(2, 5, {20, 5});
  const Take take{.layers = {recorder.finish("arm", 6)}};
  EXPECT_EQ(take.layers[0].gestures.size(), 2);
  EXPECT_EQ(take.at(2, 1.0625), Vec2(5, 0));
  EXPECT_EQ(take.at(2, 2.5), Vec2(10, 0));
  EXPECT_EQ(take.at(2, 4), Vec2(20, 0));
  EXPECT_EQ(take.at(2, 5.5), Vec2(20, 5));
  EXPECT_EQ(take.duration(), 6);
}

TEST(Performer, GivesTheSamePostureInAnyOrderOfTimes) {
  const Rigged& rigged = by_bones();
  const int hand = rigged.rig.handles.find("left_hand");
  const Take take{.layers = {{.gestures = {line(0, 0, 5, rigged.rest(0), rigged.rest(0) + Vec2(30, 0)),
                                           line(hand, 0, 5, rigged.rest(hand), {300, 120}),
                                           line(kPlace, 2, 3, {0, 0}, {500, 0})}}}};
  Performer forwards(rigged.rig, take), shuffled(rigged.rig, take);
  for (const double time : {4.9, 0.3, 4.01}) (void)shuffled.at(time);
  for (const double time : {0.0, 1.234, 2.507, 3.1}) EXPECT_EQ(forwards.at(time).handles, shuffled.at(time).handles);
  const Vec2 wanted = take.at(hand, 2.507).value_or(Vec2::Zero()) + Vec2(253.5f, 0);
  EXPECT_LT((forwards.at(2.507).handles[hand] - wanted).norm(), 1e-3f);
}

}  // namespace
}  // namespace gambol::test
