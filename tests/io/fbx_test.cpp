#include <random>

#include "gambol/core/files.h"
#include "gambol/io/formats/fbx/read.h"
#include "support/support.h"

namespace gambol::detail::fbx {
namespace {

std::vector<std::filesystem::path> real_files() {
  auto files = find_files(test::corpus() / "characters/fbx/ufbx/*_7?00_*.fbx");
  for (const auto& file : find_files(test::corpus() / "characters/fbx/pab/*.fbx")) files.push_back(file);
  return files;
}

void expect_same(const Node& a, const Node& b) {
  ASSERT_EQ(a.name, b.name);
  ASSERT_EQ(a.values.size(), b.values.size()) << a.name;
  ASSERT_EQ(a.children.size(), b.children.size()) << a.name;
  EXPECT_EQ(a.numbers<double>(), b.numbers<double>()) << a.name;
  EXPECT_EQ(a.numbers<std::int64_t>(), b.numbers<std::int64_t>()) << a.name;
  for (std::size_t index = 0; index < a.values.size(); ++index) EXPECT_EQ(a.text(index), b.text(index));
  for (std::size_t index = 0; index < a.children.size(); ++index) expect_same(a.children[index], b.children[index]);
}

Character read_bytes(std::string bytes) {
  const std::filesystem::path file = "made.fbx";
  const Monitor monitor;
  const LoadOptions options;
  ReadJob job{.file = file, .bytes = std::move(bytes), .monitor = monitor, .options = options};
  Character character = read_fbx(job);
  validate(character);
  return character;
}

/// Anything but a result or an Error fails the test.
bool is_refused(std::string bytes) {
  try {
    read_bytes(std::move(bytes));
    return false;
  } catch (const Error&) {
    return true;
  }
}

/// A skinned, morphed, textured triangle, with a curve of each kind.
Character small_character() {
  Character character;
  character.skeleton = Skeleton({{.name = "hip"},
                                 {.name = "knee", .parent = 0, .rest = {{0, -0.4f, 0}}, .tip = Vec3(0, -0.4f, 0)},
                                 {.name = "skin"}});
  Mesh mesh{.name = "skin", .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .influences_per_vertex = 1};
  mesh.add_face(std::array{0U, 1U, 2U}, 0);
  mesh.influences = {{0, 1}, {1, 1}, {1, 1}};
  mesh.colours.values = {{0.2f, 0.4f, 0.6f, 0.5f}, Vec4::Ones(), Vec4::Zero()};
  mesh.morph_targets = {{.name = "bulge", .offsets = {{0, 0, 0}, {0, 0, 0.1f}, {0, 0, 0}}, .weight = 0.25f}};
  character.meshes = {mesh};
  character.skins = {{.joints = {0, 1}, .inverse_binds = {Affine::Identity(), Affine::Identity()}}};
  character.parts = {{.joint = 2, .skin = 0}};
  character.images = {{.name = "cloth", .mime_type = "image/png", .bytes = "\x89PNG and so on"}};
  character.materials = {{.name = "cloth",
                          .base_colour = {0.5f, 0.25f, 1, 0.75f},
                          .metallic = 0.25f,
                          .roughness = 0.5f,
                          .alpha_mode = AlphaMode::Mask,
                          .double_sided = true,
                          .base_colour_texture = {0},
                          .metallic_roughness_texture = {0}}};
  const KeyTimes times(std::vector{0.5, 0.75, 2.0});
  Clip clip{.name = "kick", .fps = 25, .tracks = std::vector<Track>(3)};
  clip.tracks[0].translation = Curve<Vec3>(times, {{0, 1, 0}, {0, 1, 1}, {2, 1, 1}});
  clip.tracks[1].rotation = Curve<Quat>::procedural(
      [](double time) { return rotation_about(Vec3::UnitY(), 5 * static_cast<float>(time)); }, 0.5, 2);
  clip.tracks[2].weights = Curve<Weights>(times, {{0}, {1}, {0.5f}}, Interpolation::Step);
  character.clips = {clip};
  return character;
}

std::string small_file() {
  const test::Scratch scratch;
  save(small_character(), scratch / "small.fbx");
  return read_file(scratch / "small.fbx");
}

TEST(FbxTree, RealFilesComeBackWhole) {
  REQUIRE_CORPUS();
  ASSERT_GE(real_files().size(), 17U);
  for (const auto& file : real_files()) {
    const std::string bytes = read_file(file);
    const Tree tree = parse(bytes);
    if (tree.binary)
      EXPECT_TRUE(serialise(tree) == bytes) << file;
    else
      expect_same(parse(serialise(tree)).root, tree.root);
  }
}

TEST(FbxTree, AnEditedTreeKeepsUnknownNodes) {
  Tree tree = parse(small_file());
  tree.root.add("StudioNotes", "keep me", 7).add("Marks", Value::array(std::vector<double>(100, 0.5)));
  const std::string bytes = serialise(tree);
  EXPECT_EQ(bytes.size() % 16, 0U);
  const Character character = read_bytes(bytes);
  const auto& document = dynamic_cast<const FbxDocument&>(*character.document);
  expect_same(document.tree.root, tree.root);
  const Scene scene(document.tree, bytes.size());
  EXPECT_EQ(scene.find(document.models[character.skeleton.require("knee")])->name, "knee");
  EXPECT_EQ(scene.find(document.takes[0])->name, "kick");
}

TEST(Fbx, KeysAndMaterialsSurviveARoundTrip) {
  const Character character = read_bytes(small_file());
  const Clip& clip = character.clip("kick");
  EXPECT_EQ(clip.fps, 25);
  const Curve<Vec3>& translation = clip.tracks[0].translation;
  ASSERT_EQ(translation.size(), 3U);
  EXPECT_EQ(translation.interpolation(), Interpolation::Linear);
  EXPECT_EQ(translation.times()[1], 0.75);
  EXPECT_EQ(translation.values()[2], Vec3(200, 100, 100));
  EXPECT_EQ(clip.tracks[2].weights.interpolation(), Interpolation::Step);
  EXPECT_EQ(clip.tracks[2].weights.at(1.9), Weights{1});
  EXPECT_LT(clip.tracks[1].rotation.at(1.234).angularDistance(rotation_about(Vec3::UnitY(), 5 * 1.234f)), 1e-3f);
  EXPECT_TRUE(character.skeleton[1].tip->isApprox(Vec3(0, -40, 0)));

  const Mesh& mesh = character.meshes.at(0);
  EXPECT_TRUE(mesh.colours.at(0, 0).isApprox(Vec4(0.2f, 0.4f, 0.6f, 0.5f)));
  EXPECT_EQ(mesh.morph_targets.at(0).weight, 0.25f);
  const Material& material = character.materials.at(0);
  EXPECT_EQ(material.base_colour, Vec4(0.5f, 0.25f, 1, 0.75f));
  EXPECT_EQ(std::pair(material.metallic, material.roughness), std::pair(0.25f, 0.5f));
  EXPECT_TRUE(material.alpha_mode == AlphaMode::Mask && material.double_sided);
  EXPECT_EQ(character.images.at(material.metallic_roughness_texture.image).bytes, "\x89PNG and so on");
  EXPECT_EQ(character.images.size(), 1U);
}

TEST(FbxEuler, AnglesGiveBackTheRotationInEveryOrder) {
  for (int code = 0; code < 6; ++code) {
    const EulerOrder order = euler_order(code);
    for (const double tilt : {-90.0, -89.999, 0.0, 40.0, 90.0, 135.0, 450.0}) {
      Triple angles = {370, -200, 15};
      angles[order[1]] = tilt;
      Quatd rotation = Quatd::Identity();
      for (const int axis : order)
        rotation = Eigen::AngleAxisd(angles[axis] * std::numbers::pi / 180, Vec3d::Unit(axis)) * rotation;
      EXPECT_LT((to_vector(to_euler(rotation, angles, order)) - to_vector(angles)).norm(), 1e-6) << code << " " << tilt;
      EXPECT_LT(from_euler(to_euler(rotation, {}, order), order).angularDistance(rotation), 1e-9)
          << code << " " << tilt;
    }
  }
}

TEST(Fbx, EveryTruncationIsRefused) {
  const std::string bytes = small_file();
  const std::size_t nodes_end = bytes.size() - parse(bytes).footer.size();
  for (std::size_t size = 1; size < nodes_end; size += 3) ASSERT_TRUE(is_refused(bytes.substr(0, size))) << size;
}

TEST(Fbx, AnArrayThatLiesAboutItsLengthIsRefused) {
  Node node{.name = "Vertices", .values = {Value::array(std::vector<double>(100))}};
  node.values[0].integer = UINT32_MAX;
  EXPECT_TRUE(test::refuses([&] { (void)node.numbers<double>(); }, {"Vertices", "does not unpack"}));
}

TEST(Fbx, DamagedFilesAreReadOrRefused) {
  REQUIRE_CORPUS();
  const auto folder = test::corpus() / "characters/fbx/ufbx";
  std::mt19937 random(1);
  int refused = 0;
  for (const std::string& whole : {small_file(), read_file(folder / "maya_anim_layers_7500_binary.fbx"),
                                   read_file(folder / "maya_blend_inbetween_7500_ascii.fbx")})
    for (int trial = 0; trial < 500; ++trial) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] = trial % 2 == 0 ? static_cast<char>(random()) : "09-e\x7f\xff"[random() % 6];
      refused += is_refused(bytes) ? 1 : 0;
    }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace gambol::detail::fbx
