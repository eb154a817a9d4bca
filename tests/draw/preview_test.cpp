#include "gambol/draw/preview.h"

#include "gambol/draw/detail/camera_operator.h"
#include "gambol/draw/detail/scene_stage.h"
#include "gambol/starter/starter.h"
#include "support/support.h"

namespace gambol {
namespace {

using detail::Camera;

/// A level square round `centre`.
Mesh tile(const Vec3& centre, float side, int material) {
  Mesh mesh;
  for (const Vec2& corner : {Vec2(-1, -1), Vec2(-1, 1), Vec2(1, 1), Vec2(1, -1)})
    mesh.positions.emplace_back(centre + from_ground(corner * side / 2));
  mesh.add_face(std::array<std::uint32_t, 4>{0, 1, 2, 3}, material);
  return mesh;
}

/// Looks straight down on the origin from 10 m, with 100 pixels to a metre of the floor.
Camera overhead() {
  Camera camera{.eye = {0, 10, 0}, .focal = 1000, .distance = 10, .width = 300, .height = 300};
  camera.axes << 1, 0, 0, 0, 0, 1, 0, -1, 0;
  return camera;
}

/// Material 0 glows pure red and material 1 pure green, whatever the light. Material 2 is material 0, a third there.
Picture shoot(const std::vector<Mesh>& meshes, const Camera& camera = overhead()) {
  const Vec4 black(0, 0, 0, 1 / 3.0f);
  const std::vector<detail::Paint> paints = {
      {{.base_colour = black, .emissive = {1, 0, 0}}},
      {{.base_colour = black, .emissive = {0, 1, 0}}},
      {{.base_colour = black, .emissive = {1, 0, 0}, .alpha_mode = AlphaMode::Blend}}};
  std::vector<detail::Model> models(meshes.begin(), meshes.end());
  for (detail::Model& model : models) model.paints = paints;
  std::vector<detail::Surface> surfaces;
  std::vector<const detail::Surface*> all;
  surfaces.reserve(models.size());
  all.reserve(models.size());
  for (const detail::Model& model : models) all.push_back(&surfaces.emplace_back(model, model.mesh->positions));
  return render(all, camera, {.grid = 1000});
}

double red_area(const Picture& picture) {
  double sum = 0;
  for (const Colour& pixel : picture.pixels()) sum += detail::linear_from_srgb(pixel.r);
  return sum;
}

TEST(Render, ANearerTileHidesAFartherOneOverItsProjectedArea) {
  Mesh near = tile({0, 2, 0}, 1, 0);
  for (Vec3& corner : near.positions) corner = heading_rotation(0.4f) * corner;
  const Mesh far = tile({0, 1, 0}, 20, 1);
  const Picture picture = shoot({near, far});
  // 1 m from 8 m is 125 pixels. Rounding to 8 bits errs by a part in 200 along 500 pixels of edge.
  EXPECT_NEAR(red_area(picture), 125 * 125, 3);
  EXPECT_GT(std::ranges::count_if(picture.pixels(), [](Colour pixel) { return pixel.r > 0 && pixel.g > 0; }), 350);
  EXPECT_TRUE(std::ranges::equal(picture.pixels(), shoot({far, near}).pixels()));
}

TEST(Render, ASeeThroughTileCoversItsAlphasShare) {
  EXPECT_NEAR(red_area(shoot({tile({0, 2, 0}, 1, 2), tile({0, 1, 0}, 20, 1)})), 125 * 125 / 3.0, 60);
}

TEST(Render, AGroundThatPassesBehindTheCameraFillsAllBelowTheHorizon) {
  Camera camera{.eye = {0, 2, 0}, .focal = 100, .distance = 10, .width = 100, .height = 100};
  camera.axes << -1, 0, 0, 0, -1, 0, 0, 0, 1;
  const Picture picture = shoot({tile({0, 1, 0}, 2000, 1)}, camera);
  for (int y = 0; y < 100; ++y)
    if (y != 50) {
      EXPECT_EQ(picture.get(y, y), y > 50 ? (Colour{0, 255, 0}) : picture.get(0, 0)) << y;
    }
}

TEST(Render, AShadowHasItsCastersAreaAndContactDarkensTheFloor) {
  const Picture lit = shoot({}), high = shoot({tile({-0.8f, 1.5f, 0.6f}, 0.5f, 0)});
  int shaded = 0;
  for (int y = 0; y < 300; ++y)
    for (int x = 0; x < 300; ++x) shaded += high.get(x, y).b > 100 && high.get(x, y).b < lit.get(x, y).b - 16 ? 1 : 0;
  EXPECT_NEAR(shaded, 50 * 50, 200);  // Its edge is soft: within a pixel all round.

  // Just off the edge that faces the light, so in no cast shadow.
  const auto beside = [](float height) { return shoot({tile({0, height, 0}, 0.5f, 0)}).get(123, 140).b; };
  EXPECT_LT(beside(0.002f), beside(0.3f) - 15);
}

TEST(FramePoints, ShowsEveryPointAndTouchesTheMargin) {
  const std::vector<Vec3> points = {{0, 0, 0}, {9, 0, 2}, {4, 2, -3}, {-1, 1, 5}};
  for (const float elevation : {0.0f, 0.5f, kPi / 2}) {
    const Camera camera = detail::frame_points(points, {1, elevation}, 400, 300, 20);
    float least = INFINITY;
    for (const Vec3& point : points) {
      const Vec2 at = camera.to_pixel(camera.to_own(point));
      least = std::min({least, at.x(), at.y(), 400 - at.x(), 300 - at.y()});
    }
    EXPECT_NEAR(least, 20, 0.01);
  }
}

const Character& library() {
  static const Character made = starter_library();
  return made;
}

/// Agents in rows 2 m apart, as a solved shot holds them. They take turns through `clips`.
Character crowd(int count, const std::vector<std::string>& clips) {
  Character scene{.meshes = library().meshes, .materials = library().materials, .clips = {{.name = "crowd"}}};
  std::vector<Joint> joints;
  for (int agent = 0; agent < count; ++agent) {
    const int node = static_cast<int>(joints.size());
    const std::string name = "agent" + std::to_string(agent);
    const int row = agent / 6;
    joints.push_back({name, -1, {.translation = Vec3(2 * (agent % 6), 0, -2 * row)}});
    for (const Joint& joint : library().skeleton.joints())
      joints.push_back({name + ":" + joint.name, node + 1 + joint.parent, joint.rest, joint.tip});
    std::vector<Track>& tracks = scene.clips[0].tracks;
    tracks.resize(node + 1);
    std::ranges::copy(library().clip(clips[agent % clips.size()]).tracks, std::back_inserter(tracks));
    for (int& joint : scene.skins.emplace_back(library().skins[0]).joints) joint += node + 1;
    scene.parts.push_back({.joint = node, .skin = agent});
  }
  scene.skeleton = Skeleton(std::move(joints));
  return scene;
}

/// The box round the pixels that have the mannequin's tan.
Eigen::AlignedBox2i tan_box(const Picture& picture) {
  Eigen::AlignedBox2i box;
  for (int y = 0; y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x)
      if (picture.get(x, y).r > picture.get(x, y).b + 25) box.extend(Eigen::Vector2i(x, y));
  return box;
}

TEST(Preview, AnOverviewHoldsAWholeCrowdFromEveryView) {
  const Character scene = crowd(18, {"walk", "walk_turn_left_90", "run"});
  for (const View view : {View::ThreeQuarter, View::Side, View::Front, View::Top}) {
    const auto box = tan_box(draw_preview(scene, {.width = 480, .height = 360, .view = view, .captions = false}));
    EXPECT_TRUE(Eigen::AlignedBox2i(Eigen::Vector2i(5, 5), Eigen::Vector2i(475, 355)).contains(box));
    EXPECT_TRUE(box.sizes().x() > 0.75 * 480 || box.sizes().y() > 0.75 * 360) << box.sizes().transpose();
  }
}

TEST(Preview, FollowingAnAgentFillsThePictureWithIt) {
  const Character scene = crowd(2, {"idle", "run"});
  const auto box = tan_box(draw_preview(scene, {.time = 3, .width = 200, .height = 200, .follow = "agent1"}));
  EXPECT_GT(box.sizes().y(), 120);
  EXPECT_NEAR(box.center().x(), 100, 20);
  EXPECT_TRUE(test::refuses([&] { (void)draw_preview(scene, {.follow = "agnet1"}); }, {"agnet1", "agent1"}));
}

TEST(Preview, FollowingAFootShowsItsShoeCloseUp) {
  const Picture picture = draw_preview(library(), {.clip = "idle",
                                                   .time = 0,
                                                   .width = 100,
                                                   .height = 100,
                                                   .view = View::Side,
                                                   .follow = "RightFoot",
                                                   .captions = false});
  EXPECT_GT(std::ranges::count_if(picture.pixels(), [](Colour pixel) { return pixel.g < 110; }), 1000);
}

TEST(CameraOperator, KeepsUpWithALeapWithoutSharingItsJolts) {
  const Clip& clip = library().clip("run_leap");
  const detail::SceneStage stage(library(), &clip, "", false, {});
  const detail::CameraOperator cameras(stage, 0, clip.end(), View::Side);
  for (int tenth = 0; tenth < 10 * clip.end() - 2; ++tenth) {
    const double time = tenth / 10.0;
    const Vec3 hips = sample_pose(library().skeleton, clip, time)[0].translation;
    EXPECT_LT(on_ground(hips - cameras.drift(time)).norm(), 0.15f) << time;
    // The hips themselves reach 30 m/s².
    EXPECT_LT((cameras.drift(time) - 2 * cameras.drift(time + 0.1) + cameras.drift(time + 0.2)).norm() / 0.01f, 1)
        << time;
  }
}

TEST(Preview, RefusesAnEmptyCharacter) {
  EXPECT_TRUE(test::refuses([] { (void)draw_preview(Character()); }, {"nothing to draw"}));
}

}  // namespace
}  // namespace gambol
