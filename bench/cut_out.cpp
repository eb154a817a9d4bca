// Cutting a figure out of a 12-megapixel photo. The baselines are the steps as Animato describes them, on the same
// OpenCV: GrabCut on the whole picture, under 512 pixels for each stroke. To finish it gets only a sixteenth of the
// pixels, since all of them would take minutes.

#include "gambol/puppet/cut_out.h"

#include <benchmark/benchmark.h>

#include "bench/corpus.h"
#include "gambol/core/files.h"
#include "gambol/draw/picture_file.h"
#include "gambol/puppet/detail/cut/pixels.h"
#include "gambol/puppet/example_drawing.h"
#include "gambol/puppet/photo.h"

namespace gambol::bench {
namespace {

using namespace puppet;

/// $GAMBOL_PHOTO, the corpus's phone photo, or the example.
const std::string& photo_bytes() {
  static const std::string bytes = [] {
    const char* given = std::getenv("GAMBOL_PHOTO");
    if (given == nullptr && corpus().empty()) return encode_jpeg(example_photo(4032));
    return read_file(given != nullptr ? given : corpus() / "drawings/photo-garlic.jpg");
  }();
  return bytes;
}

/// From the middle of the photo to its side, so that it crosses the figure's edge.
CutStroke stroke_across(const Picture& photo, bool inside, int variant) {
  const Vec2 size(photo.width(), photo.height());
  const float y = 0.45f + 0.01f * (variant % 10);
  return {inside, size.y() / 150, {size.cwiseProduct(Vec2(0.5f, y)), size.cwiseProduct(Vec2(0.85f, y))}};
}

/// One iteration from a box, with the picture's longer side at most `side`.
void grab_whole(benchmark::State& state, int side) {
  const Picture photo = decode_photo(photo_bytes());
  const cv::Mat3b image = cut::colours_of(cut::resized(cut::view(photo), cut::fitted(cut::view(photo).size(), side)));
  for ([[maybe_unused]] const auto iteration : state) {
    cv::Mat labels, ground, figure;
    cv::grabCut(image, labels, cut::widened(cut::whole(image), -image.cols / 10), ground, figure, 1,
                cv::GC_INIT_WITH_RECT);
  }
}

void preview_stroke(benchmark::State& state, bool inside) {
  Cutter cutter(decode_photo(photo_bytes()));
  benchmark::DoNotOptimize(cutter.preview());
  int variant = 0;
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(cutter.preview({.strokes = {stroke_across(cutter.photo(), inside, variant++)}}));
}

/// From the file's bytes to the figure and the inpainted page.
void finish_photo(benchmark::State& state, int strokes) {
  for ([[maybe_unused]] const auto iteration : state) {
    Cutter cutter(decode_photo(photo_bytes()));
    CutHints hints;
    hints.strokes.resize(strokes);
    for (int stroke = 0; stroke < strokes; ++stroke)
      hints.strokes[stroke] = stroke_across(cutter.photo(), stroke % 2 == 0, 5 * stroke);
    benchmark::DoNotOptimize(without_figure(cutter.photo(), cutter.finish(hints)));
  }
}

void in_milliseconds(benchmark::internal::Benchmark* bench) {
  bench->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();
}

BENCHMARK_CAPTURE(grab_whole, coarse, 504)->Name("cut_stroke/baseline")->Apply(in_milliseconds);
BENCHMARK_CAPTURE(preview_stroke, inside, true)->Name("cut_stroke/inside")->Apply(in_milliseconds);
BENCHMARK_CAPTURE(preview_stroke, outside, false)->Name("cut_stroke/outside")->Apply(in_milliseconds);
BENCHMARK_CAPTURE(grab_whole, fine, 1008)->Name("cut_finish/baseline")->Apply(in_milliseconds);
BENCHMARK_CAPTURE(finish_photo, unaided, 0)->Name("cut_finish/unaided")->Apply(in_milliseconds);
BENCHMARK_CAPTURE(finish_photo, strokes, 2)->Name("cut_finish/two_strokes")->Apply(in_milliseconds);

}  // namespace
}  // namespace gambol::bench
