#include "gambol/draw/picture.h"

#include <cmath>
#include <numbers>
#include <random>

#include "gambol/draw/detail/raster.h"
#include "support/support.h"

namespace gambol {
namespace {

using detail::GridPoint;
using std::numbers::pi;

constexpr Colour kWhite{255, 255, 255};

/// The area of white on black.
double ink(const Picture& picture) {
  double sum = 0;
  for (const Colour& pixel : picture.pixels()) sum += pixel.r / 255.0;
  return sum;
}

template <class Draw>
double ink_of(const Draw& draw) {
  Picture picture(200, 200);
  draw(picture);
  return ink(picture);
}

TEST(Picture, ShapesCoverTheirAreas) {
  // Edges are ramps one pixel wide, which err by a small part of the perimeter.
  EXPECT_NEAR(ink_of([](Picture& on) { on.disc(90.3f, 100.7f, 40, kWhite); }), pi * 40 * 40, 2);
  EXPECT_NEAR(ink_of([](Picture& on) { on.ring(90.3f, 100.7f, 40, kWhite, 3); }), 2 * pi * 40 * 3, 2);
  EXPECT_NEAR(ink_of([](Picture& on) { on.line(20, 30, 140, 120, kWhite, 6); }), 150 * 6 + pi * 9, 2);
  EXPECT_NEAR(ink_of([](Picture& on) { on.line(20, 30, 140, 120, kWhite, 0.5f); }), 150 * 0.5, 1);
  EXPECT_NEAR(ink_of([](Picture& on) { on.rectangle(10.25f, 20.5f, 30.5f, 7.75f, kWhite); }), 30.5 * 7.75, 0.2);
}

TEST(Picture, ShapesAreCutAtTheEdges) {
  EXPECT_NEAR(ink_of([](Picture& on) { on.disc(0, 0, 40, kWhite); }), pi * 40 * 40 / 4, 1);
  EXPECT_NEAR(ink_of([](Picture& on) { on.line(-1e6f, 50, 1e6f, 50, kWhite, 2); }), 400, 4);
  EXPECT_EQ(ink_of([](Picture& on) {
              on.line(NAN, 0, 5, INFINITY, kWhite);
              on.rectangle(1e30f, NAN, 5, 5, kWhite);
              on.text(-1e9f, 1e9f, "far", kWhite);
              on.set(-1, 200, kWhite);
            }),
            0);
}

TEST(Picture, BlendsAsPorterAndDuffsOver) {
  Picture picture(1, 1, {0, 0, 200, 102});
  picture.blend(0, 0, {100, 0, 0, 51});
  // Alpha 0.2 + 0.8 * 0.4 = 0.52, of which 0.2 is the red and 0.32 the blue.
  EXPECT_EQ(picture.get(0, 0), (Colour{38, 0, 123, 133}));
}

TEST(Picture, EveryLetterIsItsOwnAndStaysInItsBox) {
  std::vector<std::vector<Colour>> seen;
  for (char letter = '!'; letter <= '~'; ++letter) {
    const std::string words(1, letter);
    Picture picture(60, 60);
    picture.text(10, 10, words, kWhite, 30);
    const std::vector<Colour> pixels(picture.pixels().begin(), picture.pixels().end());
    EXPECT_EQ(std::ranges::count(seen, pixels), 0) << words;
    seen.push_back(pixels);
    EXPECT_GT(ink(picture), 5) << words;
    picture.rectangle(10, 10, std::ceil(Picture::text_width(words, 30)), 30, {});
    EXPECT_LT(ink(picture), 0.1) << words;
  }
}

TEST(Picture, AccentsAreDroppedAndBrokenTextIsBoxes) {
  const auto inked = [](std::string_view words) { return ink_of([&](Picture& on) { on.text(0, 0, words, kWhite); }); };
  EXPECT_EQ(inked("Hüfte Žára Łódź"), inked("Hufte Zara Lodz"));
  EXPECT_EQ(inked("日本"), inked("\x80\xE6"));
}

TEST(Picture, RefusesAbsurdSizes) {
  EXPECT_TRUE(test::refuses([] { Picture(0, 5); }, {"0 by 5"}));
  EXPECT_TRUE(test::refuses([] { Picture(1 << 30, 1 << 30); }, {"16384"}));
}

TEST(Rasterise, CoversTheCentresInATriangleWithItsPlanesDepth) {
  const auto plane = [](float x, float y) { return 3 + 0.01f * x - 0.02f * y; };
  const auto corner = [&](float x, float y) { return GridPoint{x, y, plane(x, y)}; };
  int count = 0;
  detail::rasterise(corner(10.2f, 20.9f), corner(480.5f, 130.1f), corner(150.7f, 460.3f), 500, 0, 500,
                    [&](int x, int y, float depth) {
                      ++count;
                      ASSERT_NEAR(depth, plane(x + 0.5f, y + 0.5f), 1e-4);
                    });
  int inside = 0;
  for (int y = 0; y < 500; ++y)
    for (int x = 0; x < 500; ++x) {
      const auto left_of = [&](double x0, double y0, double x1, double y1) {
        return (x1 - x0) * (y + 0.5 - y0) > (y1 - y0) * (x + 0.5 - x0);
      };
      inside +=
          left_of(10.2, 20.9, 480.5, 130.1) && left_of(480.5, 130.1, 150.7, 460.3) && left_of(150.7, 460.3, 10.2, 20.9)
              ? 1
              : 0;
    }
  EXPECT_NEAR(count, inside, 1);  // One centre is right on an edge.
}

TEST(Rasterise, AMeshCoversEachSampleExactlyOnce) {
  constexpr int kCells = 10, kSide = 64;
  std::mt19937 random(1);
  // On quarters, so that many edges and corners fall right on samples.
  const auto jittered = [&](int line) { return 8.0f * line - 8 + static_cast<float>(random() % 13) / 4 - 1.5f; };
  std::vector<GridPoint> points;
  points.reserve(static_cast<std::size_t>(kCells + 1) * (kCells + 1));
  for (int point = 0; point < (kCells + 1) * (kCells + 1); ++point)
    points.push_back({jittered(point % (kCells + 1)), jittered(point / (kCells + 1)), 1});
  std::vector<int> visits(static_cast<std::size_t>(kSide) * kSide);
  for (int cell = 0; cell < kCells * kCells; ++cell) {
    const int first = cell + cell / kCells, across = first + kCells + 2;
    for (const int third : {first + 1, across - 1})
      for (const int top : {0, kSide / 2})
        detail::rasterise(points[first], points[third], points[across], kSide, top, top + kSide / 2,
                          [&](int x, int y, float) { ++visits[y * kSide + x]; });
  }
  EXPECT_EQ(std::ranges::count(visits, 1), kSide * kSide);
}

}  // namespace
}  // namespace gambol
