#include "gambol/core/files.h"

#include "support/support.h"

namespace gambol {
namespace {

TEST(AtomicFile, LeavesTheOldFileAndNoDraftUnlessCommitted) {
  const test::Scratch folder;
  write_file(folder / "a.txt", "old");
  {
    AtomicFile abandoned(folder / "a.txt");
    abandoned.write("new");
  }
  EXPECT_EQ(read_file(folder / "a.txt"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(ReadFile, NamesAMissingFile) {
  EXPECT_TRUE(test::refuses([] { (void)read_file("no/such.bvh"); }, {"no/such.bvh", "cannot be opened"}));
}

TEST(FindFiles, MatchesAsAShellDoes) {
  const test::Scratch folder;
  for (const char* name : {"B1_a.bvh", "B10_a.bvh", "B4_a.bvh", "é.bvh", ".hidden.bvh", "x/y/deep.bvh", "take [1].bvh"})
    write_file(folder / name, "-");
  const auto names = [&](const char* pattern) {
    std::string text;
    for (const auto& file : find_files(folder / pattern)) text += file.filename().string() + ";";
    return text;
  };
  EXPECT_EQ(names("B[1-3]_*.bvh"), "B1_a.bvh;");
  EXPECT_EQ(names("B[!1]*"), "B4_a.bvh;");
  EXPECT_EQ(names("?.bvh"), "é.bvh;");
  EXPECT_EQ(names("*/*/*.bvh"), "deep.bvh;");
  EXPECT_EQ(names("**/d*.bvh"), "deep.bvh;");
  EXPECT_EQ(names("take [1].bvh"), "take [1].bvh;");
  EXPECT_EQ(names("*hidden*"), "");
}

}  // namespace
}  // namespace gambol
