#include "gambol/core/files.h"
#include "gambol/io/io.h"
#include "gambol/puppet/handles_file.h"
#include "gambol/puppet/mocap.h"
#include "gambol/puppet/performer.h"
#include "gambol/puppet/photo.h"
#include "gambol/rig/figure.h"
#include "gambol/starter/starter.h"

#include "puppet/figures.h"
#include "support/support.h"

namespace gambol::test {
namespace {

using namespace puppet;

Handles points(std::initializer_list<Vec2> places) {
  Handles handles;
  for (const Vec2& at : places) handles.points.push_back({.at = at});
  return handles;
}

Vec2 where(const Handles& handles, const std::string& name) { return handles.points.at(handles.find(name)).at; }

float smallest_angle(const FlatMesh& mesh) {
  float least = kPi;
  for (const auto& triangle : mesh.triangles)
    for (int corner = 0; corner < 3; ++corner) {
      const auto side = [&](int ahead) -> Vec2 {
        return (mesh.vertices[triangle[(corner + ahead) % 3]] - mesh.vertices[triangle[corner]]).normalized();
      };
      least = std::min(least, std::acos(side(1).dot(side(2))));
    }
  return degrees(least);
}

/// By Euler's formula, for a mesh in one piece.
int count_holes(const FlatMesh& mesh) {
  std::set<std::pair<int, int>> edges;
  for (const auto& triangle : mesh.triangles)
    for (int corner = 0; corner < 3; ++corner) edges.insert(std::minmax(triangle[corner], triangle[(corner + 1) % 3]));
  return static_cast<int>(1 - std::ssize(mesh.vertices) + std::ssize(edges) - std::ssize(mesh.triangles));
}

/// The last triangle over a point, or -1.
int top_triangle(const Rig& rig, const std::vector<Vec2>& vertices, const Vec2& point) {
  for (int index = static_cast<int>(rig.mesh.triangles.size()) - 1; index >= 0; --index) {
    const auto& [a, b, c] = rig.mesh.triangles[index];
    if (std::min({signed_area(point, vertices[a], vertices[b]), signed_area(point, vertices[b], vertices[c]),
                  signed_area(point, vertices[c], vertices[a])}) >= -1e-3f)
      return index;
  }
  return -1;
}

Take holding(std::initializer_list<std::pair<int, Vec2>> held) {
  Take take{.layers = {{}}};
  for (const auto& [handle, at] : held) take.layers[0].gestures.push_back({handle, Curve<Vec2>::constant(at)});
  return take;
}

TEST(PuppetMesh, CoversHolesHairsAndLoosePiecesWithGoodTriangles) {
  Picture picture(420, 300, kClear);
  picture.ring(120, 150, 70, kInk, 40);
  stroke(picture, 1.5f, {{200, 150}, {400, 60}});
  picture.disc(330, 240, 15, kInk);
  const Rig rig = build_rig(picture, points({{50.25f, 150.5f}, {390, 64.5f}}));
  validate(rig);
  EXPECT_EQ(count_holes(rig.mesh), 1);
  EXPECT_GE(smallest_angle(rig.mesh), 25);
  EXPECT_EQ(rig.mesh.vertices[0], Vec2(50.25f, 150.5f));
  EXPECT_EQ(top_triangle(rig, rig.mesh.vertices, {120, 150}), -1);
  for (int y = 0; y < 300; ++y)
    for (int x = y % 7; x < 420; x += 7)
      ASSERT_TRUE(picture.get(x, y).a < 24 || top_triangle(rig, rig.mesh.vertices, Vec2(x + 0.5f, y + 0.5f)) >= 0)
          << x << ", " << y;
}

TEST(PuppetMesh, AnyShapeAtAllCanBeRiggedAndStandsStill) {
  std::vector<Picture> shapes{Picture(1, 1), Picture(300, 2), Picture(3, 200), Picture(64, 64),
                              Picture(90, 90, kClear)};
  unsigned noise = 1;
  for (Colour& pixel : shapes.back().pixels()) pixel.a = (noise = noise * 1664525 + 1013904223) >> 24 < 110 ? 255 : 0;
  for (const Picture& shape : shapes)
    for (const BodyPlan plan : {BodyPlan::Auto, BodyPlan::Human}) {
      const Rig rig = build_rig(shape, suggest_handles(shape, plan), {.vertices = 200});
      EXPECT_TRUE(plan == BodyPlan::Auto || has_human_skeleton(rig.handles));
      const std::vector<Vec2> posed = skin(rig, Performer(rig, {}).at(1).transforms);
      for (std::size_t vertex = 0; vertex < posed.size(); ++vertex)
        ASSERT_LT((posed[vertex] - rig.mesh.vertices[vertex]).norm(), 0.1f) << shape.width() << " wide";
    }
}

TEST(PuppetHandles, SnapFromJustOutsideAndAreRefusedFromFar) {
  Picture bar(300, 200, kClear);
  bar.rectangle(20, 80, 260, 40, kInk);
  const Rig rig = build_rig(bar, points({{60, 68}, {200, 100}}), {.vertices = 200});
  EXPECT_LT((rig.handles.points[0].at - Vec2(60, 80)).norm(), 1.5f);
  EXPECT_EQ(rig.handles.points[1].at, Vec2(200, 100));
  EXPECT_TRUE(refuses([&] { (void)build_rig(bar, points({{60, 10}})); }, {"handle 0", "far outside"}));
  EXPECT_TRUE(refuses([&] { (void)build_rig(bar, points({{60, 90}, {60, 90}})); }, {"same place"}));
  EXPECT_TRUE(refuses([&] { (void)suggest_handles(Picture(9, 9, kClear)); }, {"transparent"}));
}

TEST(PuppetHandles, APersonGetsASkeletonWhereItsJointsWereDrawn) {
  const Handles handles = suggest_handles(person());
  const std::map<std::string, Vec2> drawn{
      {"head", {200, 70}},        {"neck", {200, 122}},       {"hips", {200, 280}},      {"left_hand", {340, 260}},
      {"right_hand", {60, 260}},  {"left_elbow", {290, 210}}, {"left_knee", {228, 385}}, {"right_knee", {172, 385}},
      {"right_foot", {165, 470}}, {"left_toe", {270, 472}},   {"left_hip", {221, 298}}};
  for (const auto& [name, at] : drawn) EXPECT_LT((where(handles, name) - at).norm(), 18) << name;
}

TEST(PuppetHandles, AnAnimalGetsLegsAHeadAndAFloppyTail) {
  Picture dog(500, 320, kClear);
  stroke(dog, 70, {{150, 150}, {340, 150}});
  dog.disc(400, 95, 42, kInk);
  stroke(dog, 30, {{350, 140}, {400, 95}});
  for (const float x : {145.0f, 195.0f, 295.0f, 345.0f}) stroke(dog, 16, {{x, 170}, {x, 300}});
  stroke(dog, 10, {{125, 135}, {30, 50}});
  const Handles handles = suggest_handles(dog);
  EXPECT_FALSE(has_human_skeleton(handles));
  EXPECT_GT(where(handles, "leg4_foot").y(), 280);
  EXPECT_LT((where(handles, "tip1") - Vec2(30, 50)).norm(), 12);
  EXPECT_GT(handles.points[handles.find("tip1")].floppy, 0);
  EXPECT_TRUE(
      std::ranges::any_of(handles.points, [](const Handle& one) { return (one.at - Vec2(400, 95)).norm() < 30; }));
}

TEST(PuppetRig, ShoesThatTouchAreCutApart) {
  Picture picture = legless_person();
  for (const float side : {-1.0f, 1.0f}) {
    stroke(picture, 22, {{200 + 20 * side, 285}, {200 + 28 * side, 450}});
    picture.disc(200 + 27 * side, 462, 29, kInk);
  }
  EXPECT_EQ(count_holes(build_rig(picture, points({{200, 200}}), {.vertices = 200}).mesh), 1);
  EXPECT_EQ(count_holes(build_rig(picture, suggest_handles(picture), {.vertices = 200}).mesh), 0);
}

TEST(PuppetRig, DepthSaysWhichOfTwoCrossedLimbsIsInFront) {
  Picture fork(300, 300, kClear);
  stroke(fork, 24, {{100, 280}, {100, 40}, {200, 40}, {200, 280}});
  for (const float depth : {-1.0f, 1.0f}) {
    Handles handles = points({{100, 40}, {200, 40}, {100, 280}, {200, 280}});
    handles.points[2].depth = depth;
    handles.points[3].depth = -depth;
    const Rig rig = build_rig(fork, handles, {.vertices = 300});
    const Take crossed = holding({{0, {100, 40}}, {1, {200, 40}}, {2, {160, 272}}, {3, {140, 272}}});
    const std::vector<Vec2> posed = skin(rig, Performer(rig, crossed).at(0).transforms);
    for (int y = 235; y < 265; y += 3) {
      const int vertex = rig.mesh.triangles.at(top_triangle(rig, posed, Vec2(150, y)))[0];
      EXPECT_EQ(rig.mesh.vertices[vertex].x() < 150, depth > 0) << y;
    }
  }
}

TEST(PuppetHandlesFile, ReadsWhatItWritesAndNamesMistakes) {
  const Scratch scratch;
  const auto read = [&](const std::string& text) {
    write_file(scratch / "handles.json", text);
    return load_handles(scratch / "handles.json");
  };
  const Handles first = read(R"({"handles": [[1.1, 2], {"name": "tail", "at": [3, 4], "floppy": true, "depth": -2},
                                             {"at": [5, 6], "pinned": true}], "bones": [[0, "tail"]]})");
  const Handles again = read(handles_json(first));
  EXPECT_EQ(again.points[0].at, Vec2(1.1f, 2));
  EXPECT_EQ(again.points[1].floppy, 0.5f);
  EXPECT_EQ(again.points[1].depth, -2);
  EXPECT_TRUE(again.points[2].pinned);
  EXPECT_EQ(again.bones.at(0).to, 1);
  EXPECT_TRUE(refuses([&] { read(R"({"handles": [{"name": "tail", "at": [1, 2]}], "bones": [["tale", 0]]})"); },
                      {"handles.json", "bones[0]", "\"tail\""}));
  EXPECT_TRUE(refuses([&] { read(R"({"handles": [[1, 2, 3]]})"); }, {"handles[0]", "[x, y]"}));
  EXPECT_TRUE(refuses([&] { read(R"({"handles": []})"); }, {"handles.json", "no handles"}));
  EXPECT_TRUE(refuses([&] { read(R"({"gambol": 2, "handles": [[1, 2]]})"); }, {"version"}));
}

/// What a viewer would mind about a performance, in pixels.
struct Review {
  int flipped = 0;
  float missed = 0;
  float highest = 0;  ///< Of the figure's lowest point over the ground.
  float deepest = 0;
  float jump = 0;  ///< The furthest that a vertex moves in a frame, with the figure's own travel taken out.
};

Review review(const Rig& rig, const Take& take) {
  Review found;
  Performer performer(rig, take);
  const auto bottom = [](const std::vector<Vec2>& vertices) {
    return std::ranges::max(vertices, {}, [](const Vec2& vertex) { return vertex.y(); }).y();
  };
  std::vector<Vec2> before;
  for (int frame = 0; frame <= take.duration() * 30; ++frame) {
    const double time = frame / 30.0;
    std::vector<Vec2> posed = skin(rig, performer.at(time).transforms);
    for (Vec2& vertex : posed) vertex -= take.at(kPlace, time).value_or(Vec2::Zero());
    found.flipped += count_flipped(rig, posed);
    for (int handle = 0; handle < std::ssize(rig.handles.points); ++handle)
      found.missed = std::max(found.missed, (take.at(handle, time).value_or(posed[handle]) - posed[handle]).norm());
    found.highest = std::max(found.highest, bottom(rig.mesh.vertices) - bottom(posed));
    found.deepest = std::max(found.deepest, bottom(posed) - bottom(rig.mesh.vertices));
    for (std::size_t vertex = 0; vertex < before.size(); ++vertex)
      found.jump = std::max(found.jump, (posed[vertex] - before[vertex]).norm());
    before = std::move(posed);
  }
  return found;
}

const Character& library() {
  static const Character made = starter_library();
  return made;
}

Take acted(const Rig& rig, const std::string& clip, const MocapOptions& options = {}) {
  return {.layers = {mocap_layer(rig, library().skeleton, library().clip(clip), options)}};
}

const Rig& person_rig() {
  static const Rig rig = build_rig(person(), suggest_handles(person()));
  return rig;
}

TEST(PuppetMocap, AWalkKeepsItsFeetOnTheGroundAndDoesNotSlide) {
  const Rig& rig = person_rig();
  const Take take = acted(rig, "walk", {.duration = 6});
  EXPECT_NEAR(take.duration(), 6, 0.04);
  const Review found = review(rig, take);
  EXPECT_EQ(found.flipped, 0);
  EXPECT_LT(found.missed, 0.01f);
  EXPECT_LT(std::max(found.highest, found.deepest), 3);
  EXPECT_LT(found.jump, 45);  // A swinging foot covers a leg's length, 180 pixels, in a fifth of a second.

  EXPECT_GT(take.at(kPlace, 6).value_or(Vec2::Zero()).x(), 1200);

  // The body covers about 9 pixels a frame, but an ankle stays put whenever the performer's does.
  const Skeleton& skeleton = library().skeleton;
  const Frames source = sample_frames(skeleton, library().clip("walk"), 30);
  const std::vector<Vec3> ankle = joint_path(skeleton, source, require_body(skeleton).legs[kLeft].end);
  const int foot = rig.handles.find("left_foot");
  Performer performer(rig, acted(rig, "walk"));
  int planted = 0;
  for (int frame = 1; frame < source.size(); ++frame) {
    if ((ankle[frame] - ankle[frame - 1]).norm() > 1e-3f) continue;
    const Vec2 before = performer.at((frame - 1) / 30.0).handles[foot];
    EXPECT_LT((performer.at(frame / 30.0).handles[foot] - before).norm(), 0.5f) << frame;
    ++planted;
  }
  EXPECT_GT(planted, source.size() / 5);
}

TEST(PuppetMocap, ViewFacingAndTravelAreChosen) {
  const Rig& rig = person_rig();
  const auto gone = [&](const MocapOptions& options) {
    return acted(rig, "walk", options).at(kPlace, 1.5).value_or(Vec2::Zero()).x();
  };
  EXPECT_GT(gone({}), 250);
  EXPECT_FLOAT_EQ(gone({.facing = Facing::Left}), -gone({}));
  EXPECT_EQ(gone({.travel = false}), 0);
  EXPECT_LT(std::abs(gone({.view = View::Front})), 15);
  const Review front = review(rig, acted(rig, "walk", {.view = View::Front}));
  EXPECT_EQ(front.flipped, 0);
  EXPECT_LT(std::max(front.highest, front.deepest), 3);
  EXPECT_GT(review(rig, acted(rig, "jump")).highest, 25);
  EXPECT_TRUE(refuses([&] { (void)acted(build_rig(person(), points({{200, 200}}), {.vertices = 100}), "walk"); },
                      {"no human skeleton", "left_knee"}));
  EXPECT_TRUE(refuses([&] { (void)acted(rig, "walk", {.figure = 1}); }, {"no figure 1"}));
}

TEST(PuppetMocap, RealCapturesStayOnTheGroundAndNeverJump) {
  REQUIRE_CORPUS();
  const Rig& rig = person_rig();
  // A walk, a walk round a corner, stairs, and a dance with turns.
  for (const char* name : {"cmu/02_01.bvh", "cmu/16_17.bvh", "cmu/14_21.bvh", "other/05_20-mb.bvh"}) {
    const Character capture = load(corpus() / "mocap" / name);
    const Review found = review(rig, {.layers = {mocap_layer(rig, capture.skeleton, capture.clip(), {.duration = 4})}});
    EXPECT_LT(found.missed, 0.01f) << name;
    EXPECT_LT(found.deepest, 5) << name;
    EXPECT_LT(found.jump, 110) << name;
    if (name[0] != 'c') continue;
    EXPECT_LT(found.highest, 5) << name;
  }
}

TEST(PuppetMocap, EveryRealDrawingIsMeshedAndEveryPersonWalks) {
  REQUIRE_CORPUS();
  int walked = 0;
  for (const auto& file : find_files(corpus() / "drawings/*.mask.png")) {
    const std::string name = file.filename().string();
    if (name.starts_with("paper")) continue;  // The same figures as the white ones.
    Picture mask = load_photo(file);
    for (Colour& pixel : mask.pixels()) pixel.a = pixel.r;
    const Rig rig = build_rig(mask, suggest_handles(mask));
    EXPECT_GE(smallest_angle(rig.mesh), 25) << name;
    const bool is_animal = name.starts_with("alpha") && !name.starts_with("alpha-kid");
    ASSERT_EQ(has_human_skeleton(rig.handles), !is_animal) << name;
    if (is_animal) continue;
    Eigen::AlignedBox2f box;
    for (const Vec2& vertex : rig.mesh.vertices) box.extend(vertex);
    const Review found = review(rig, acted(rig, "walk", {.duration = 1.2}));
    EXPECT_EQ(found.flipped, 0) << name;
    EXPECT_LT(found.missed, 1e-4f * box.sizes().y()) << name;
    EXPECT_LT(std::max(found.highest, found.deepest), 0.02f * box.sizes().y()) << name;
    ++walked;
  }
  EXPECT_GE(walked, 10);
}

}  // namespace
}  // namespace gambol::test
