#include <atomic>
#include <cstdlib>

#include "gambol/correct/sculpt.h"
#include "gambol/correct/set_file.h"
#include "support/support.h"

namespace {
std::atomic<long> allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace gambol {
namespace {

/// A strip of 3 by 5 vertices, a metre apart, folded along its middle row. The kept sample's mesh.
std::vector<Vec3> strip(float fold_degrees) {
  std::vector<Vec3> points;
  for (int row = -2; row <= 2; ++row)
    for (int column = 0; column < 3; ++column)
      points.push_back(rotation_about(Vec3::UnitX(), row > 0 ? radians(fold_degrees) : 0) * Vec3(column, row, 0));
  return points;
}

CorrectionSet strip_set() {
  CorrectionSet set{.rest = {.positions = strip(0)}};
  for (const std::uint32_t first : {0, 1, 3, 4, 6, 7, 9, 10})
    set.rest.add_face(std::array{first, first + 1, first + 4, first + 3});
  return set;
}

std::vector<Vec3> pushed(std::vector<Vec3> points, int vertex, const Vec3& offset) {
  points[vertex] += offset;
  return points;
}

void expect_near(const std::vector<Vec3>& found, const std::vector<Vec3>& wanted) {
  for (std::size_t vertex = 0; vertex < wanted.size(); ++vertex)
    EXPECT_LT((found[vertex] - wanted[vertex]).norm(), 1e-4f) << vertex;  // Float rounding, on offsets of 0.1.
}

TEST(Corrector, AllocatesNothingAndCopiesAreIndependent) {
  CorrectionSet set = strip_set();
  const std::vector<Vec3> sculpt = pushed(strip(90), 7, {0, 0.1f, -0.1f});
  EXPECT_TRUE(add_correction(set, "fold", strip(90), sculpt).empty());
  Corrector corrector(set), copy = corrector;
  set = {};
  std::vector<Vec3> frame = strip(90), other = strip(-90);
  const long before = allocations;
  corrector.apply(frame);
  copy.apply(other);
  EXPECT_EQ(allocations, before);
  expect_near(frame, sculpt);
  EXPECT_NEAR(corrector.weights()[0], 1, 1e-4);
  EXPECT_NEAR(copy.weights()[0], 0, 0.05);  // The same distances, but the opposite angle.
  frame.pop_back();
  EXPECT_TRUE(test::refuses([&] { corrector.apply(frame); }, {"14", "15"}));
}

TEST(Corrector, ARegionWithNothingMovedKeepsCorrectionsOutOfItsPose) {
  CorrectionSet set = strip_set();
  add_correction(set, "fold", strip(60), pushed(strip(60), 7, {0, 0, -0.1f}));
  add_correction(set, "not here", strip(120), strip(120), {.region = set.corrections[0].patches[0].region});
  std::vector<Vec3> frame = strip(120);
  Corrector(set).apply(frame);
  expect_near(frame, strip(120));
}

TEST(SetFile, TheFirstVersionStillOpens) {
  const CorrectionSet set = load_corrections("tests/samples/version-1.corrections");
  ASSERT_EQ(set.corrections.size(), 3);
  EXPECT_TRUE(set.named("muted").muted);
  EXPECT_TRUE(set.named("more").made_on.contains("fold"));
  const std::vector<Vec3> fold = pushed(strip(90), 7, {0, 0.1f, -0.1f});
  Corrector corrector(set);
  for (const auto& [time, wanted] : {std::pair(0.0, fold), std::pair(1.5, pushed(fold, 6, {-0.05f, 0, 0}))}) {
    std::vector<Vec3> frame = strip(90);
    corrector.apply(frame, {.time = time});
    expect_near(frame, wanted);
  }
  const test::Scratch scratch;
  save_corrections(set, scratch / "again");
  EXPECT_EQ(load_corrections(scratch / "again").named("more").posed, set.named("more").posed);
}

}  // namespace
}  // namespace gambol
