// What the glTF and BVH writers do with characters that were built or changed in code.

#include "gambol/core/files.h"
#include "gambol/io/io.h"
#include "gambol/rig/skinning.h"
#include "support/support.h"

namespace gambol {
namespace {

Character through(const Character& character, const std::string& name) {
  const test::Scratch folder;
  save(character, folder / name);
  return load(folder / name);
}

Character two_joints() { return {.skeleton = Skeleton({{.name = "root"}, {.name = "arm", .parent = 0}})}; }

TEST(GltfWriter, SplitVerticesGoAfterTheMeshesOwn) {
  Character character = two_joints();
  Mesh& mesh = character.meshes.emplace_back();
  mesh.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {2, 0, 0}};
  mesh.add_face(std::array<std::uint32_t, 4>{0, 1, 2, 3});
  mesh.add_face(std::array<std::uint32_t, 3>{1, 4, 2});
  mesh.uv_sets.push_back({.values = {{0, 0}, {1, 1}}, .indices = {0, 0, 0, 0, 1, 1, 0}});
  character.parts = {{.joint = 1}, {.joint = 1}};
  const Character read = through(character, "a.glb");
  std::vector<Vec3> wanted = mesh.positions;
  wanted.push_back(mesh.positions[1]);
  EXPECT_EQ(read.meshes[0].positions, wanted);
  EXPECT_EQ(read.meshes[0].uv_sets[0].values[1], Vec2(0, 0));
  EXPECT_EQ(read.meshes[0].uv_sets[0].values[5], Vec2(1, 1));
  EXPECT_EQ(read.meshes[0].faces.size(), 3U);
  EXPECT_EQ(read.parts.size(), 2U);
}

TEST(GltfWriter, BakesWhatKeysCannotSayAndKeepsLabelsAndContacts) {
  Character character = two_joints();
  Clip clip{.name = "swing",
            .fps = 8,
            .tracks = std::vector<Track>(2),
            .labels = {{"jump", -0.5, 0.5, 0.25}},
            .contacts = {{1, 0, 1}}};
  clip.tracks[0].translation = Curve<Vec3>::procedural([](double time) { return Vec3(time * time, 0, 0); }, -1, 2);
  clip.tracks[1].translation = Curve<Vec3>::sampled(-1, 1, {{0, 0, 0}, {0, 4, 0}});
  clip.tracks[1].translation.extrapolate(Extrapolation::Constant, Extrapolation::Oscillate);
  character.clips = {clip};
  const Clip read = through(character, "a.gltf").clip("swing");  // A second later: glTF starts at 0.
  EXPECT_EQ(read.tracks[0].translation.at(2.5), Vec3(2.25, 0, 0));
  EXPECT_EQ(read.tracks[1].translation.at(1.25), Vec3(0, 3, 0));
  EXPECT_EQ(read.fps, 8);
  EXPECT_EQ(read.labels.at(0).peak, 1.25);
  EXPECT_EQ(read.contacts.at(0).joint, 1);
  EXPECT_EQ(read.contacts.at(0).to, 2);
}

TEST(GltfWriter, ACrowdSharesOneMeshAndKeepsItsSourcesTexture) {
  REQUIRE_CORPUS();
  const Character fox = load(test::corpus() / "characters/gltf/Fox.glb");
  Character crowd = fox;
  crowd.skins = {};
  crowd.parts = {};
  crowd.clips = {{.name = "shot"}};
  crowd.materials[0].base_colour = {1, 0.5f, 0.25f, 1};
  std::vector<Joint> joints;
  for (int agent = 0; agent < 2; ++agent) {
    const int first = static_cast<int>(joints.size()) + 1;
    joints.push_back({.name = std::to_string(agent), .rest = {.translation = Vec3(100 * agent, 0, 0)}});
    for (Joint joint : fox.skeleton.joints()) {
      joint.name.insert(0, joints[first - 1].name + ":");
      joint.parent += first;
      joints.push_back(joint);
    }
    for (int& joint : crowd.skins.emplace_back(fox.skins[0]).joints) joint += first;
    crowd.parts.push_back({.joint = fox.parts[0].joint + first, .skin = agent});
    std::vector<Track>& tracks = crowd.clips[0].tracks;
    tracks.resize(first);
    tracks.insert(tracks.end(), fox.clips[agent].tracks.begin(), fox.clips[agent].tracks.end());
  }
  crowd.skeleton = Skeleton(joints);
  const Character read = through(crowd, "crowd.glb");
  EXPECT_EQ(read.skeleton.names(), crowd.skeleton.names());
  ASSERT_EQ(read.meshes.size(), 1U);
  EXPECT_EQ(read.materials[0].base_colour, crowd.materials[0].base_colour);
  EXPECT_EQ(read.images.at(read.materials[0].base_colour_texture.image).bytes, fox.images[0].bytes);
  const std::vector<Mesh> posed = posed_meshes(read, &read.clip(), 0.3);
  for (int agent = 0; agent < 2; ++agent) {
    const std::vector<Vec3> alone = posed_meshes(fox, &fox.clips[agent], 0.3)[0].positions;
    for (std::size_t vertex = 0; vertex < alone.size(); ++vertex)  // Float rounding on a fox 150 units long.
      ASSERT_LT((posed[agent].positions[vertex] - alone[vertex] - Vec3(100 * agent, 0, 0)).norm(), 1e-3f);
  }
}

TEST(BvhWriter, AnEditChangesOnlyItsOwnNumbersAndAddsTheChannelsThatItNeeds) {
  const test::Scratch folder;
  write_file(folder / "a.bvh",
             "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 3 Yrotation Xrotation Zrotation\n"
             "JOINT b { OFFSET 0 50.123456789 0 CHANNELS 1 Xrotation } }\n"
             "MOTION Frames: 2 Frame Time: 1\n370.123456789 100 0 5\n380 100 0 6\n");
  Character character = load(folder / "a.bvh", {.unit = 0.5, .up = UpAxis::Z});
  character.clips[0].tracks[1].translation =
      Curve<Vec3>::sampled(0, 1, {character.skeleton[1].rest.translation, {1, 2, 3}});
  save(character, folder / "b.bvh");
  const std::string text = read_file(folder / "b.bvh");
  EXPECT_NE(text.find("OFFSET 0 50.123456789 0\n\t\tCHANNELS 4 Xposition Yposition Zposition Xrotation"), text.npos)
      << text;
  EXPECT_TRUE(text.ends_with("370.123456789 100 0 0 50.123455 0 5\n380 100 0 2 4 6 6\n")) << text;
}

}  // namespace
}  // namespace gambol
