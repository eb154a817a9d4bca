#include "gambol/puppet/puppet.h"

#include "gambol/draw/picture_file.h"
#include "gambol/puppet/example_drawing.h"
#include "gambol/puppet/performer.h"
#include "gambol/puppet/photo.h"
#include "gambol/puppet/puppet_export.h"
#include "gambol/puppet/puppet_file.h"
#include "gambol/rig/skinning.h"
#include "support/support.h"

namespace gambol::puppet {
namespace {

const Backdrop kNothing{Backdrop::Kind::Colour, {0, 0, 0, 0}};

Puppet cut_from(const Picture& photo) {
  Cutter cutter(photo);
  Puppet puppet = new_puppet(encode_png(photo), cutter);
  cut_figure(puppet, cutter, {});
  return puppet;
}

Gesture drag(int handle, const Vec2& from, const Vec2& to) { return {handle, Curve<Vec2>::sampled(0, 1, {from, to})}; }

/// The example, which waves its left hand as it drifts to the right.
const Puppet& waving() {
  static const Puppet puppet = [] {
    Puppet made = cut_from(example_photo(400));
    set_handles(made, suggest_handles(made, BodyPlan::Human));
    const Handles& handles = made.rig->handles;
    const int hand = handles.find("left_hand"), hips = handles.find("hips");
    const Vec2 rest = handles.points[hand].at, still = handles.points[hips].at;
    put_take(made, {"wave",
                    {{"arm", false, {drag(hand, rest, rest + Vec2(0, -90)), drag(hips, still, still)}},
                     {"drift", false, {drag(kPlace, {0, 0}, {20, 0})}}}});
    return made;
  }();
  return puppet;
}

/// An upright U of two half-clear colours, with a handle at the foot and at each tip.
Puppet prongs(float left_depth) {
  Picture art(200, 200, {0, 0, 0, 0});
  art.rectangle(50, 30, 30, 140, {255, 0, 0});
  art.rectangle(120, 30, 30, 140, {0, 0, 255});
  art.rectangle(80, 150, 40, 20, {0, 255, 0});
  Puppet puppet = cut_from(art);
  set_handles(puppet, {{{"foot", {100, 160}, true}, {"left", {65, 45}, false, 0, left_depth}, {"right", {135, 45}}}});
  put_take(puppet, {"cross", {{"", false, {drag(1, {65, 45}, {100, 45}), drag(2, {135, 45}, {100, 45})}}}});
  return puppet;
}

TEST(PuppetFile, KeepsEverythingExactly) {
  Puppet puppet = waving();
  puppet.hints = {PixelBox{1, 2, 290, 390}, {{false, 2.5f, {{0.1f, 7}, {8, 9}}}}};
  puppet.backdrop = {Backdrop::Kind::Picture, {1, 2, 3, 4}, encode_png(Picture(3, 2, {9, 99, 199}))};
  puppet.takes[0].layers.push_back(
      {"\"odd\" \xC3\xA9",
       true,
       {{0, Curve<Vec2>(KeyTimes({0.1, 0.25, 1}), {{1, 2}, {5, 3}, {2, 9}}, Interpolation::Cubic)}}});
  const std::string text = puppet_json(puppet);
  const Puppet read = parse_puppet(text);
  EXPECT_EQ(puppet_json(read), text);
  EXPECT_EQ(read.hints, puppet.hints);
  EXPECT_EQ(read.takes[0].layers[2].gestures[0].path.at(0.6), puppet.takes[0].layers[2].gestures[0].path.at(0.6));
  const ExportOptions options{.height = 200, .time = 0.7};
  EXPECT_TRUE(std::ranges::equal(draw_still(read, options).pixels(), draw_still(puppet, options).pixels()));
}

TEST(PuppetFile, WhatCouldNotBeReadBackIsNeverWritten) {
  Puppet boxed = waving(), flung = waving(), deep = waving();
  const CutHints everything{PixelBox{0, 0, 99'999'999, 99'999'999}};
  Cutter cutter(decode_photo(boxed.photo));
  EXPECT_TRUE(test::refuses([&] { cut_figure(boxed, cutter, everything); }, {"far beyond the photo"}));
  boxed.hints = everything;
  put_take(flung, {"far", {{"", false, {drag(kPlace, {0, 0}, {1e8f, 0})}}}});
  deep.rig->handles.points[0].depth = 1e7f;
  for (const Puppet* puppet : {&boxed, &flung, &deep}) EXPECT_THROW((void)puppet_json(*puppet), Error);
}

TEST(PuppetFile, TheFirstVersionAlwaysOpens) {
  const Puppet puppet = load_puppet("tests/samples/version-1.puppet");
  EXPECT_EQ(decode_photo(puppet.photo).width(), 32);
  EXPECT_EQ(puppet.hints.strokes.size(), 1U);
  // A red bar from (8, 12) to (24, 20) on a white page, which slides 4 to the right.
  const Picture still = draw_still(puppet, {.width = 32, .time = 1, .framing = Framing::Page});
  EXPECT_EQ(still.get(26, 16), (Colour{200, 30, 30}));
  EXPECT_EQ(still.get(10, 16), (Colour{255, 255, 255}));
}

TEST(Puppet, ANewCutOrRigKeepsTheTakes) {
  Puppet puppet = waving();
  const auto hand_at_end = [&] {
    return Performer(*puppet.rig, puppet.take("wave")).at(1).handles[puppet.rig->handles.find("left_hand")];
  };
  const Vec2 before = hand_at_end();
  std::vector<std::string> warnings;
  const Monitor monitor{[&](const std::string& message) { warnings.push_back(message); }};

  Cutter cutter(decode_photo(puppet.photo));
  cut_figure(puppet, cutter, {.strokes = {{false, 3, {{85, 170}, {110, 205}}}}}, monitor);
  EXPECT_GT(puppet.cutout.left, waving().cutout.left + 10);
  EXPECT_EQ(puppet.rig->handles.find("right_hand"), -1);
  EXPECT_FALSE(warnings.empty());
  EXPECT_LT((hand_at_end() - before).norm(), 0.5f);

  const Handles& old = puppet.rig->handles;
  const Handles fewer{{old.points[old.find("left_hand")], old.points[old.find("head")]}};
  set_handles(puppet, fewer, monitor);
  EXPECT_LT((hand_at_end() - before).norm(), 0.5f);
  EXPECT_NE(warnings.back().find("loses the motion of handle \"hips\""), std::string::npos);

  const std::string kept = puppet_json(puppet);
  EXPECT_THROW(set_handles(puppet, {{{"far", {1, 1}}}}), Error);
  EXPECT_THROW(cut_figure(puppet, cutter, {PixelBox{200, 280, 40, 40}}), Error);
  EXPECT_EQ(puppet_json(puppet), kept);
}

TEST(PuppetPictures, AtRestAndFullSizeTheFigureIsWhereItWasDrawn) {
  const Picture still = draw_still(waving(), {.width = 300, .framing = Framing::Page}), photo = example_photo(400);
  double sum = 0;
  for (int y = 0; y < 400; ++y)
    for (int x = 0; x < 300; ++x) sum += std::abs(still.get(x, y).g - photo.get(x, y).g);
  EXPECT_LT(sum / (300 * 400), 3);  // Resampling softens the lines.
}

TEST(PuppetPictures, TrianglesLeaveNoSeams) {
  // Half-clear paint shows both gaps and overlaps.
  Picture art(200, 200, {0, 0, 0, 0});
  art.disc(100, 100, 70, {90, 40, 200, 160});
  Puppet puppet = cut_from(art);
  set_handles(puppet, {{{"a", {60, 100}, true}, {"b", {140, 100}}}});
  put_take(puppet, {"pull", {{"", false, {drag(1, {140, 100}, {150, 117.3f})}}}});
  for (const int side : {200, 611}) {
    const Picture still =
        draw_still(puppet, {.width = side, .time = 1, .framing = Framing::Page, .backdrop = kNothing});
    for (int y = side * 4 / 10; y < side * 6 / 10; ++y)
      for (int x = side * 3 / 10; x < side * 7 / 10; ++x) ASSERT_EQ(still.get(x, y).a, 160) << x << ", " << y;
    EXPECT_GT(std::ranges::count_if(still.pixels(), [](Colour pixel) { return pixel.a > 20 && pixel.a < 140; }), side);
  }
}

TEST(PuppetPictures, TheDeeperHandleIsInFront) {
  const ExportOptions options{.width = 200, .time = 1, .framing = Framing::Page};
  EXPECT_EQ(draw_still(prongs(1), options).get(100, 45), (Colour{255, 0, 0}));
  EXPECT_EQ(draw_still(prongs(-1), options).get(100, 45), (Colour{0, 0, 255}));
}

TEST(PuppetPictures, WhiteningTakesOutTheShadow) {
  const ExportOptions options{.width = 300, .framing = Framing::Page, .whiten = true};
  const Picture still = draw_still(waving(), options);
  EXPECT_NEAR(still.get(240, 330).g, still.get(60, 60).g, 8);
  EXPECT_NEAR(still.get(185, 335).r, example_figure(400).get(185, 335).r, 15);  // The boot lies in the shadow.
}

TEST(PuppetCharacter, SkinsAsThePuppetDoesOnKeysAndBetweenThem) {
  const Puppet& puppet = waving();
  const Character character = to_character(puppet);
  const auto& rest = character.meshes[0].positions;
  const auto [top, bottom] =
      std::ranges::minmax(puppet.rig->mesh.vertices, {}, [](const Vec2& vertex) { return vertex.y(); });
  Performer performer(*puppet.rig, puppet.take());
  for (const auto& [time, tolerance] : {std::pair{0.5, 1e-5f}, {1.0, 1e-5f}, {20.5 / 30, 2e-3f}}) {
    const auto world = world_matrices(character.skeleton, sample_pose(character.skeleton, character.clip(), time));
    const std::vector<Vec3> skinned = deform(character, character.parts[0], world, {});
    const std::vector<Vec2> flat = skin(*puppet.rig, performer.at(time).transforms);
    for (std::size_t vertex = 0; vertex < flat.size(); ++vertex) {
      const Vec2 moved = (flat[vertex] - puppet.rig->mesh.vertices[vertex]) / (bottom.y() - top.y());
      ASSERT_LT((skinned[vertex] - rest[vertex] - Vec3(moved.x(), -moved.y(), 0)).norm(), tolerance) << time;
    }
  }
}

}  // namespace
}  // namespace gambol::puppet
