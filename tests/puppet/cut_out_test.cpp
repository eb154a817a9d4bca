#include "gambol/puppet/cut_out.h"

#include "gambol/puppet/example_drawing.h"
#include "support/support.h"

namespace gambol::puppet {
namespace {

constexpr Colour kPaper = {236, 232, 222}, kPen = {30, 30, 70};

Picture cut(const Picture& photo, const CutHints& hints = {}) {
  return with_figure_in_alpha(photo, Cutter(photo).finish(hints));
}

bool holds(const Picture& picture, int x, int y) { return picture.get(x, y).a > 127; }

double overlap(const Picture& a, const Picture& b) {
  double both = 0, either = 0;
  for (int y = 0; y < a.height(); ++y)
    for (int x = 0; x < a.width(); ++x) {
      both += holds(a, x, y) && holds(b, x, y) ? 1 : 0;
      either += holds(a, x, y) || holds(b, x, y) ? 1 : 0;
    }
  return both / either;
}

/// A line drawing: a round body at (200, 170) on two stick legs, with a loop of an arm on its left.
Picture line_drawing() {
  Picture page(400, 400, kPaper);
  page.ring(200, 170, 70, kPen, 3);
  page.line(175, 235, 160, 340, kPen, 4);
  page.line(225, 235, 240, 340, kPen, 4);
  page.line(140, 135, 70, 170, kPen, 4);
  page.line(70, 170, 140, 205, kPen, 4);
  return page;
}

Picture speckled(int width, int height, Colour dark, Colour light) {
  Picture picture(width, height);
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      picture.set(x, y, mix(dark, light, ((x / 3 * 7919 + y / 3 * 104729) * 2654435761U >> 24) / 255.0f));
  return picture;
}

TEST(CutOut, FindsTheExampleOnItsTableWithASoftEdgeAndNoRimOfPaper) {
  const Picture found = cut(example_photo(1200));
  EXPECT_GT(overlap(found, example_figure(1200)), 0.98);
  // Its whole outline is in dark pen, and the paper is above 150 even in the shadow.
  int soft = 0, pale = 0;
  for (const Colour pixel : found.pixels()) {
    soft += pixel.a > 20 && pixel.a < 235 ? 1 : 0;
    pale += pixel.a > 20 && pixel.a < 235 && pixel.g > 90 ? 1 : 0;
  }
  EXPECT_GT(soft, 3000);
  EXPECT_LT(pale, soft / 100);
}

TEST(CutOut, AnOutlineWithAGapIsFilledAndALooseHeadIsKept) {
  Picture page = line_drawing();
  page.rectangle(262, 162, 16, 16, kPaper);
  page.ring(200, 62, 30, kPen, 3);
  const Picture found = cut(page);
  EXPECT_TRUE(holds(found, 200, 170));
  for (int y = 62; y < 110; ++y)
    EXPECT_TRUE(std::ranges::any_of(found.pixels().subspan(400 * y, 400), [](Colour pixel) { return pixel.a > 127; }))
        << y;
  EXPECT_FALSE(holds(found, 200, 300));
  EXPECT_FALSE(holds(found, 285, 170));
}

TEST(CutOut, FeetThatTouchLeaveTheGapBetweenTheLegsOpen) {
  Picture page(400, 400, kPaper);
  page.disc(200, 120, 75, {200, 60, 60});
  for (const float side : {-1.0f, 1.0f}) {
    page.line(200 + 32 * side, 180, 200 + 32 * side, 340, {40, 120, 60}, 26);
    page.disc(200 + 22 * side, 345, 23, kPen);
  }
  const Picture found = cut(page);
  EXPECT_FALSE(holds(found, 200, 260));
  EXPECT_TRUE(holds(found, 168, 260) && holds(found, 232, 260));
}

TEST(CutOut, ALineOfGroundStaysBehind) {
  Picture page = line_drawing();
  page.line(15, 344, 385, 340, kPen, 3);
  EXPECT_GT(overlap(cut(page), cut(line_drawing())), 0.98);
}

TEST(CutOut, ChalkOnABoardIsFound) {
  Picture board = line_drawing();
  for (Colour& pixel : board.pixels())
    pixel = {static_cast<std::uint8_t>(255 - pixel.r), static_cast<std::uint8_t>(275 - pixel.g), 50};
  EXPECT_GT(overlap(cut(board), cut(line_drawing())), 0.97);
}

TEST(CutOut, ABoxChoosesAmongFigures) {
  Picture page = line_drawing();
  page.ring(345, 60, 30, kPen, 3);
  EXPECT_FALSE(holds(cut(page), 345, 60));
  const Picture boxed = cut(page, {PixelBox{300, 10, 200, 100}});
  EXPECT_TRUE(holds(boxed, 345, 60));
  EXPECT_FALSE(holds(boxed, 200, 170));
  EXPECT_TRUE(test::refuses([&] { cut(page, {PixelBox{10, 10, 80, 80}}); }, {"blank"}));
  EXPECT_TRUE(test::refuses([&] { cut(page, {PixelBox{400, 0, 9, 9}}); }, {"400 by 400"}));
}

TEST(Strokes, ATapOutsideOpensTheGapUnderAnArmAndNoMore) {
  ASSERT_TRUE(holds(cut(line_drawing()), 120, 160));
  const Picture found = cut(line_drawing(), {.strokes = {{false, 4, {{105, 170}}}}});
  EXPECT_FALSE(holds(found, 120, 160));
  EXPECT_TRUE(holds(found, 105, 152));
  EXPECT_TRUE(holds(found, 200, 170));
}

TEST(Strokes, AStrokeInsideFillsAnOutlineThatIsWideOpen) {
  Picture page = line_drawing();
  page.rectangle(245, 125, 40, 90, kPaper);
  ASSERT_FALSE(holds(cut(page), 200, 130));
  const Picture found = cut(page, {.strokes = {{true, 4, {{190, 160}, {205, 180}}}}});
  EXPECT_TRUE(holds(found, 200, 130));
  EXPECT_FALSE(holds(found, 300, 170));
}

TEST(Strokes, ATapInsideFillsABodyThatThePictureCutsOff) {
  Picture bust(400, 200);
  bust.paste(0, 0, line_drawing());
  const Picture found = cut(bust, {.strokes = {{true, 4, {{200, 160}}}}});
  EXPECT_TRUE(holds(found, 240, 195));
  EXPECT_FALSE(holds(found, 300, 195));
}

TEST(Strokes, AStrokeOutsideTakesAwayWhatLiesAgainstTheFigure) {
  Picture page = line_drawing();
  page.line(282, 170, 370, 170, {220, 40, 40}, 24);
  ASSERT_TRUE(holds(cut(page), 350, 170));
  const Picture found = cut(page, {.strokes = {{false, 4, {{286, 170}, {320, 170}}}}});
  EXPECT_GT(overlap(found, cut(line_drawing())), 0.98);
}

TEST(Strokes, ColoursFindAToyOnARug) {
  Picture photo = speckled(1500, 1200, {20, 50, 20}, {150, 210, 130}), truth(1500, 1200, {0, 0, 0, 0});
  for (Picture* picture : {&photo, &truth}) {
    picture->disc(700, 560, 260, {210, 70, 150});
    picture->line(700, 560, 1100, 900, {240, 150, 40}, 120);
  }
  EXPECT_GT(overlap(cut(photo, {PixelBox{400, 260, 800, 740}}), truth), 0.98);
  // The box cuts off nothing, and the strokes say that the orange is not the toy's.
  const Picture pink = cut(photo, {PixelBox{400, 260, 800, 740}, {{false, 10, {{980, 800}, {1080, 880}}}}});
  EXPECT_FALSE(holds(pink, 930, 760));
  EXPECT_TRUE(holds(pink, 600, 480));
}

TEST(Strokes, GoingBackAndForthGivesWhatAFreshCutDoes) {
  const CutStroke open{false, 4, {{105, 170}}}, tail{true, 5, {{260, 200}, {330, 260}}},
      leg{false, 6, {{150, 300}, {180, 300}}};
  Cutter cutter(line_drawing());
  const Picture first = cutter.preview().picture;
  for (const CutHints& hints : {CutHints{.strokes = {open, leg}}, CutHints{PixelBox{50, 50, 300, 300}, {leg}},
                                CutHints{.strokes = {open, leg, tail}}})
    EXPECT_FALSE(std::ranges::equal(cutter.preview(hints).picture.pixels(), first.pixels()));
  const CutHints last{.strokes = {open, tail}};
  EXPECT_TRUE(
      std::ranges::equal(cutter.finish(last).figure.pixels(), Cutter(line_drawing()).finish(last).figure.pixels()));
  EXPECT_TRUE(std::ranges::equal(cutter.preview().picture.pixels(), first.pixels()));
}

TEST(Strokes, TheyEraseAndRestoreArtworkWithAlpha) {
  const Picture art = example_figure(400);
  const CutStroke across{false, 4, {{105, 290}, {148, 290}}};
  EXPECT_FALSE(holds(cut(art, {.strokes = {across}}), 120, 332));
  EXPECT_EQ(overlap(cut(art, {.strokes = {across, {true, 40, {{125, 290}, {120, 332}}}}}), art), 1);
}

TEST(CutOut, AnySizeGivesAFigureOrAnError) {
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 3}, {1, 3000}, {3000, 2}, {9, 9}, {24, 17}})
    for (const Picture& photo :
         {Picture(width, height, kPaper), speckled(width, height, kPen, kPaper), Picture(width, height, {0, 0, 0, 0})})
      for (const CutHints& hints :
           {CutHints{}, CutHints{PixelBox{0, 0, 1, 1}, {{true, 1e9f, {{-1e9f, 0}, {1e9f, 1}}}}}})
        try {
          EXPECT_EQ(without_figure(photo, Cutter(photo).finish(hints)).width(), width);
        } catch (const Error& error) {
          EXPECT_NE(error.cause().find("blank"), std::string::npos) << error.what();
        }
}

TEST(Inpainting, ShadingGoesOnThroughTheHoleAndTheFiguresShadowDoesNot) {
  const auto paper = [](int x) { return mix({150, 146, 140}, kPaper, x / 600.0f); };
  Picture photo(600, 600);
  for (int y = 0; y < 600; ++y)
    for (int x = 0; x < 600; ++x) photo.set(x, y, paper(x));
  photo.disc(310, 310, 150, {0, 0, 0, 60});
  photo.disc(300, 300, 150, {200, 40, 40});
  Cutout cutout{Picture(320, 320, {0, 0, 0, 0}), 140, 140};
  cutout.figure.disc(160, 160, 150, {200, 40, 40});
  const Picture page = without_figure(photo, cutout);
  int worst = 0;
  for (int y = 0; y < 600; ++y)
    for (int x = 0; x < 600; ++x) worst = std::max(worst, std::abs(page.get(x, y).g - paper(x).g));
  EXPECT_LE(worst, 6);  // The shadow takes a quarter of the light.
}

TEST(Inpainting, RuledLinesGoOnThroughTheHole) {
  Picture ruled(600, 600, kPaper);
  for (int line = 0; line < 20; ++line) ruled.line(0, 30.0f * line, 600, 30.0f * line + 30, {130, 160, 220}, 2);
  Picture photo = ruled;
  photo.disc(300, 300, 120, kPen);
  const Picture page = without_figure(photo, Cutter(photo).finish());
  for (int y = 225; y < 400; y += 30) EXPECT_LT(page.get(300, y).r + 50, page.get(300, y + 15).r) << y;
}

}  // namespace
}  // namespace gambol::puppet
