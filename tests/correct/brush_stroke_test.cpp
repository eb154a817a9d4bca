#include "gambol/correct/brush_stroke.h"

#include "gambol/core/files.h"
#include "gambol/correct/correct_files.h"
#include "gambol/correct/revising.h"
#include "gambol/correct/sculpt.h"
#include "support/support.h"

namespace gambol {
namespace {

constexpr std::uint32_t kSheetSide = 21, kSheetMiddle = kSheetSide * kSheetSide / 2;

/// A square from -1 to 1 in the plane z = `depth`, facing +Z, with a vertex every 0.1.
Mesh square_sheet(float depth = 0) {
  Mesh mesh;
  for (std::uint32_t row = 0; row < kSheetSide; ++row)
    for (std::uint32_t column = 0; column < kSheetSide; ++column) {
      const std::uint32_t at = row * kSheetSide + column;
      mesh.positions.emplace_back(0.1f * column - 1, 0.1f * row - 1, depth);
      if (row > 0 && column > 0) mesh.add_face(std::array{at - kSheetSide - 1, at - kSheetSide, at, at - 1});
    }
  return mesh;
}

std::vector<Vec3> brushed(const Mesh& mesh, std::vector<Vec3> shape, const SculptBrush& brush,
                          const std::vector<Vec3>& points) {
  BrushStroke stroke(mesh, std::move(shape), brush);
  for (const Vec3& point : points) stroke.move_to(point);
  return {stroke.shape().begin(), stroke.shape().end()};
}

double cubic_falloff(double distance, double radius) {
  const double share = std::min(distance / radius, 1.0);
  return 1 - 3 * share * share + 2 * share * share * share;
}

TEST(BrushStroke, GrabFollowsTheLastPointByItsFalloff) {
  const Mesh sheet = square_sheet();
  const Vec3 end(0.1f, 0, 0.4f);
  const auto shape = brushed(sheet, sheet.positions, {SculptTool::Grab, 0.55f, 0.5f}, {Vec3::Zero(), {9, 9, 9}, end});
  for (std::size_t vertex = 0; vertex < shape.size(); ++vertex) {
    const Vec3& start = sheet.positions[vertex];
    const auto share = static_cast<float>(0.5 * cubic_falloff(start.norm(), 0.55));
    EXPECT_LT((shape[vertex] - start - share * end).norm(), 1e-6f) << vertex;  // Float rounding.
  }
}

TEST(BrushStroke, InflateDabsEvenlyHoweverItsWayIsDivided) {
  const Mesh sheet = square_sheet();
  std::vector<Vec3> many;
  for (int step = 0; step <= 35; ++step) many.emplace_back(0.01f * step, 0, 0);
  for (const float strength : {0.01f, -0.01f})
    for (const auto& points : {many, {many.front(), many.back()}}) {
      const auto shape = brushed(sheet, sheet.positions, {SculptTool::Inflate, 0.4f, strength}, points);
      for (std::size_t vertex = 0; vertex < shape.size(); ++vertex) {
        double rise = 0;
        for (const float x : {0.0f, 0.1f, 0.2f, 0.3f})
          rise += strength * 0.02 * cubic_falloff((sheet.positions[vertex] - Vec3(x, 0, 0)).norm(), 0.4);
        // Of rises up to 6e-4. What has risen is a hair further from the next dab.
        EXPECT_NEAR(shape[vertex].z(), rise, 1e-7) << vertex;
        EXPECT_EQ(shape[vertex].head<2>(), sheet.positions[vertex].head<2>());
      }
    }
}

TEST(BrushStroke, SmoothFlattensASpikeAndHoldsTheBorder) {
  const Mesh sheet = square_sheet();
  std::vector<Vec3> spiked = sheet.positions;
  spiked[kSheetMiddle].z() = spiked[0].z() = 0.1f;
  const auto shape = brushed(sheet, spiked, {SculptTool::Smooth, 1000, 1}, {Vec3::Zero()});
  // A walk that stays put half the time is back after three steps with a chance of 1/8 + 3 * 1/2 * 4/64.
  EXPECT_NEAR(shape[kSheetMiddle].z(), 0.1 * (1.0 / 8 + 3.0 / 32), 1e-6);
  for (std::uint32_t vertex = 0; vertex < kSheetSide; ++vertex) EXPECT_EQ(shape[vertex], spiked[vertex]);
}

TEST(BrushStroke, DoesNotTearSeams) {
  const Mesh sheet = square_sheet();
  Mesh split;
  for (const Face& face : sheet.faces) {
    const auto first = static_cast<std::uint32_t>(split.positions.size());
    for (std::uint32_t corner = 0; corner < 4; ++corner)
      split.positions.push_back(sheet.positions[sheet.corners[face.first + corner]]);
    split.add_face(std::array{first, first + 1, first + 2, first + 3});
  }
  const auto sculpted = [](const Mesh& mesh) {
    std::vector<Vec3> shape = mesh.positions;
    for (const SculptTool tool : {SculptTool::Grab, SculptTool::Inflate, SculptTool::Smooth})
      shape = brushed(mesh, shape, {tool, 0.5f, 1}, {Vec3::Zero(), {0.2f, 0, 0.2f}});
    return shape;
  };
  const auto whole = sculpted(sheet), pieces = sculpted(split);
  EXPECT_GT(whole[kSheetMiddle].z(), 0.1f);
  for (std::size_t corner = 0; corner < pieces.size(); ++corner)
    EXPECT_LT((pieces[corner] - whole[sheet.corners[corner]]).norm(), 1e-5f) << corner;  // Sums in another order.
}

TEST(BrushStroke, ConnectedSparesALayerBehind) {
  const Mesh layers = joined_surface(std::array{square_sheet(), square_sheet(-0.1f)});
  const std::size_t behind = kSheetMiddle + kSheetSide * kSheetSide;
  for (const bool connected : {false, true}) {
    const auto shape =
        brushed(layers, layers.positions, {.radius = 0.5f, .connected = connected}, {{0, 0, 0}, {0, 0, 1}});
    EXPECT_NEAR(shape[kSheetMiddle].z(), 1, 1e-6);
    EXPECT_NEAR(shape[behind].z(), connected ? -0.1 : cubic_falloff(0.1, 0.5) - 0.1, 1e-6);
  }
}

TEST(BrushStroke, RefusesWhatIsUnusable) {
  const Mesh sheet = square_sheet();
  EXPECT_TRUE(test::refuses([&] { brushed(sheet, {Vec3::Zero()}, {}, {}); }, {"1 vertices", "441"}));
  EXPECT_TRUE(test::refuses([&] { brushed(sheet, sheet.positions, {.radius = 0}, {}); }, {"radius of 0"}));
  EXPECT_TRUE(test::refuses([&] { brushed(sheet, sheet.positions, {.strength = 2}, {}); }, {"strength of 2"}));
  EXPECT_TRUE(test::refuses([&] { brushed(sheet, sheet.positions, {}, {{NAN, 0, 0}}); }, {"not a usable number"}));
}

TEST(Revising, FindsSculptedFramesAndRenamesWhatOthersRestOn) {
  CorrectionSet set{.rest = square_sheet()};
  const auto bent = [rest = set.rest.positions](std::size_t frame) {
    std::vector<Vec3> shape = rest;
    for (Vec3& point : shape) point.z() = 0.1f * frame * square(point.x());
    return shape;
  };
  const auto sculpt = [&](const std::string& name, std::size_t frame) {
    std::vector<Vec3> shown = bent(frame);
    Corrector(set).apply(shown);
    add_correction(set, name, bent(frame), brushed(set.rest, shown, {.radius = 0.5f}, {{0, 0, 0}, {0, 0, 0.05f}}),
                   {.base = SculptBase::Corrected});
  };
  sculpt("first", 2);
  sculpt("second", 4);
  EXPECT_EQ(sculpted_frames(set, {.times = {0, 1, 2, 3}, .positions = bent}), (std::vector{2, -1}));

  EXPECT_TRUE(test::refuses([&] { rename_correction(set, "first", "second"); }, {"already", "second"}));
  EXPECT_TRUE(test::refuses([&] { rename_correction(set, "first", " "); }, {"empty"}));
  const std::vector<float> weights = set.named("second").made_on.at("first");
  rename_correction(set, set.corrections[0].name, "fold");
  EXPECT_EQ(set.corrections[0].name, "fold");
  EXPECT_EQ(set.named("second").made_on, (std::map<std::string, std::vector<float>>{{"fold", weights}}));
}

TEST(CorrectFile, AnObjHasItsNoteFromTheMomentItIsThere) {
  const test::Scratch scratch;
  CorrectionSet set{.rest = square_sheet()};
  Mesh bent = set.rest;
  for (Vec3& point : bent.positions) point.z() = 0.2f * square(point.x());
  add_correction(set, "fold", bent.positions,
                 brushed(set.rest, bent.positions, {.radius = 0.5f}, {{0, 0, 0}, {0, 0, 0.05f}}));
  save({.skeleton = Skeleton({{.name = "sheet"}}), .meshes = {bent}, .parts = {Part()}}, scratch / "in.obj");

  std::string first_seen;
  const Monitor watcher{.on_progress = [&](std::string_view stage, double fraction) {
    if (stage == "Writing" && fraction == 1) first_seen = read_file(scratch / "out.obj");
  }};
  correct_file(set, scratch / "in.obj", scratch / "out.obj", {}, watcher);
  EXPECT_TRUE(first_seen.ends_with("\n# Corrected by: \"fold\" \n"));
  EXPECT_EQ(read_file(scratch / "out.obj"), first_seen);
}

}  // namespace
}  // namespace gambol
