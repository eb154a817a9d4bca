// What readers and writers do with the folder round a file.

#include "gambol/core/detail/fence.h"
#include "gambol/core/files.h"
#include "gambol/io/io.h"
#include "gambol/io/label_file.h"
#include "gambol/io/mesh_sequence.h"
#include "gambol/io/vertex_cache.h"
#include "support/support.h"

namespace gambol {
namespace {

constexpr const char* kPaintedObj = "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class FencedIo : public testing::Test {
 protected:
  void TearDown() override { detail::fence_files({}); }

  test::Scratch scratch;
};

TEST_F(FencedIo, NothingOutsideIsListedOrRemoved) {
  write_file(scratch / "out/cloth_1.obj", kPaintedObj);
  write_file(scratch / "out/walk.bvh.labels.json", "{}");
  write_file(scratch / "in/walk.amc", ":FULLY-SPECIFIED\n");
  std::filesystem::create_symlink("../in/walk.amc", scratch / "out/walk.amc");
  detail::fence_files(scratch / "in");
  EXPECT_TRUE(test::refuses([&] { (void)find_sequence(scratch / "out"); }, {"outside"}));
  EXPECT_TRUE(test::refuses([&] { (void)find_sequence(scratch / "out/cloth_#.obj"); }, {"outside"}));
  EXPECT_TRUE(test::refuses([&] { (void)load(scratch / "out/walk.amc"); }, {"outside"}));
  EXPECT_TRUE(test::refuses([&] { (void)VertexCache(scratch / "out/none.pc2"); }, {"outside"}));
  EXPECT_TRUE(test::refuses([&] { write_labels(scratch / "out/walk.bvh", {}); }, {"outside"}));
}

TEST_F(FencedIo, APictureNamedAboveTheModelIsStillLookedForBelowIt) {
  write_file(scratch / "in/a.obj", kPaintedObj);
  write_file(scratch / "in/a.mtl", "newmtl paint\nmap_Kd ../maps/oak.png\n");
  write_file(scratch / "in/Maps/Oak.png", "oak");
  detail::fence_files(scratch / "in");
  EXPECT_EQ(load(scratch / "in/a.obj").images.at(0).bytes, "oak");
}

TEST(Beside, AnEmbeddedPictureIsWrittenWithItsExtension) {
  const test::Scratch folder;
  write_file(folder / "a.obj", kPaintedObj);
  write_file(folder / "a.mtl", "newmtl paint\nmap_Kd oak.tga\nnorm dents.dds\n");
  for (const char* name : {"oak.tga", "dents.dds"}) write_file(folder / name, name);
  save(load(folder / "a.obj"), folder / "packed/a.fbx");
  save(load(folder / "packed/a.fbx"), folder / "out/a.obj");
  for (const char* name : {"oak.tga", "dents.dds"}) EXPECT_EQ(read_file(folder / "out" / name), name);
}

TEST(Beside, AGlowMapWithNoColourShinesInFull) {
  const test::Scratch folder;
  write_file(folder / "a.obj", kPaintedObj);
  write_file(folder / "lamp.png", "lamp");
  write_file(folder / "a.mtl", "newmtl paint\nmap_Ke lamp.png\n");
  EXPECT_EQ(load(folder / "a.obj").materials.at(0).emissive, Vec3(1, 1, 1));
  write_file(folder / "a.mtl", "newmtl paint\nmap_Ke lamp.png\nKe 0.5 0 0\n");
  EXPECT_EQ(load(folder / "a.obj").materials.at(0).emissive, Vec3(0.5f, 0, 0));
}

TEST(Beside, WhatIsNamedAfterAFileIsUtf8) {
  const test::Scratch folder;
  const auto file = folder / "T\xFCr.obj";  // As an old archive from Windows unpacks.
  write_file(file, "v 0 0 0\n");
  EXPECT_EQ(load(file).meshes.at(0).name, "Tür");
}

}  // namespace
}  // namespace gambol
