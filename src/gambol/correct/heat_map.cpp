#include "gambol/correct/heat_map.h"

#include <fmt/core.h>

#include "gambol/correct/detail/heat_view.h"

namespace gambol {
namespace {

constexpr int kColumns = 4, kPanel = 300, kGap = 12, kLeft = 60, kTop = 44, kLegend = 190, kPlotHeight = 230;
constexpr int kPlotWidth = kColumns * (kPanel + kGap) - kGap, kPlotTop = kTop + 2 * (kPanel + kGap) + 26;
constexpr float kLegendLeft = kLeft + kPlotWidth + 20;
constexpr Colour kPaper{255, 255, 255}, kBackdrop{243, 244, 246}, kInk{40, 42, 48}, kRule{214, 217, 222};

Colour line_colour(std::size_t index) {
  constexpr std::array<Colour, 10> kColours = {{{31, 119, 180},
                                                {255, 127, 14},
                                                {44, 160, 44},
                                                {214, 39, 40},
                                                {148, 103, 189},
                                                {140, 86, 75},
                                                {227, 119, 194},
                                                {90, 90, 90},
                                                {170, 170, 20},
                                                {23, 190, 207}}};
  return mix(kColours[index % kColours.size()], kPaper, index / kColours.size() % 2 == 0 ? 0 : 0.5f);
}

/// The frame with the longest offset in each stretch of the shot, but not one that is next to the last.
std::vector<std::size_t> frames_to_show(const CorrectedShot& shot) {
  const std::size_t frames = shot.offsets.size(), columns = std::min<std::size_t>(kColumns, frames);
  std::vector<std::size_t> shown;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t first =
        std::max(column * frames / columns, shown.empty() ? 0 : shown.back() + frames / columns / 2);
    shown.push_back(std::ranges::max(std::views::iota(first, (column + 1) * frames / columns), {},
                                     [&](std::size_t frame) { return shot.longest_offset(frame); }));
  }
  return shown;
}

void draw_column(Picture& picture, const CorrectedShot& shot, std::size_t frame, int left, float longest) {
  const Mesh before = surface_at(shot.input, frame);
  Mesh after = before;
  std::vector<float> heat(before.positions.size());
  for (std::size_t place = 0; place < shot.vertices.size() && longest > 0; ++place) {
    after.positions[shot.vertices[place]] += shot.offsets[frame][place];
    heat[shot.vertices[place]] = shot.offsets[frame][place].norm() / longest;
  }
  const detail::HeatView view(after, heat);
  picture.paste(left, kTop, view.draw(before.positions, {}, kPanel, kBackdrop));
  picture.paste(left, kTop + kPanel + kGap, view.draw(after.positions, heat, kPanel, kBackdrop));
  picture.text(left, kTop - 24,
               fmt::format("{:.2f} s, up to {}", shot.input.times[frame], offset_text(shot.longest_offset(frame))),
               kInk, 16);
}

void draw_scale(Picture& picture, float longest) {
  constexpr int kFirstRow = kTop + kPanel + kGap;
  for (int row = 0; row < kPanel; ++row)
    picture.rectangle(kLegendLeft, kFirstRow + row, 22, 1, heat_colour(1 - static_cast<float>(row) / (kPanel - 1)));
  for (const float share : {0.0f, 0.5f, 1.0f})
    picture.text(kLegendLeft + 30, kFirstRow + (1 - share) * (kPanel - 14), offset_text(share * longest), kInk);
  picture.text(6, kTop + 4, "before", kInk);
  picture.text(6, kFirstRow + 4, "after", kInk);
}

/// 1, 2 or 5 times a power of ten, so that about `count` steps cover `range`.
double round_step(double range, double count) {
  const double power = std::pow(10, std::floor(std::log10(range / count))), rough = range / count / power;
  return power * (rough < 1.5 ? 1 : rough < 3.5 ? 2 : rough < 7.5 ? 5 : 10);
}

void draw_weights(Picture& picture, const CorrectedShot& shot, const std::vector<std::size_t>& shown) {
  const std::vector<double>& times = shot.input.times;
  const double start = times.front() - (times.size() > 1 ? 0 : 0.5),
               range = times.size() > 1 ? times.back() - start : 1;
  float low = -0.05f, high = 1.05f;
  for (const std::vector<float>& row : shot.weights)
    for (const float weight : row) {
      low = std::min(low, weight);
      high = std::max(high, weight);
    }
  const auto x_of = [&](double time) { return static_cast<float>(kLeft + kPlotWidth * (time - start) / range); };
  const auto y_of = [&](double weight) {
    return static_cast<float>(kPlotTop + kPlotHeight * (high - weight) / (high - low));
  };
  const auto for_each_tick = [](double from, double to, double count, const auto& visit) {
    const double step = round_step(to - from, count), first = std::ceil(from / step - 1e-6);
    for (int tick = 0; tick < 3 * count && (first + tick) * step <= to + 1e-6 * step; ++tick)
      visit((first + tick) * step + 0.0);
  };
  for_each_tick(low, high, 3, [&](double weight) {
    picture.line(kLeft, y_of(weight), kLeft + kPlotWidth, y_of(weight), kRule);
    picture.text(20, y_of(weight) - 7, fmt::format("{:g}", weight), kInk);
  });
  for_each_tick(start, start + range, 8, [&](double time) {
    picture.line(x_of(time), kPlotTop + kPlotHeight, x_of(time), kPlotTop + kPlotHeight + 5, kInk);
    picture.text(x_of(time) - 10, kPlotTop + kPlotHeight + 10, fmt::format("{:g} s", time), kInk);
  });
  for (std::size_t column = 0; column < shown.size(); ++column) {
    const float x = x_of(times[shown[column]]),
                middle = kLeft + (kPanel + kGap) * static_cast<float>(column) + kPanel / 2.0f;
    picture.line(x, kPlotTop, x, kPlotTop + kPlotHeight, kRule);
    picture.line(x, kPlotTop, middle, kPlotTop - kGap - 26, kRule);
  }
  picture.text(6, kPlotTop - 22, "weight", kInk);
  const float row_height = std::clamp((kPlotHeight + 30) / static_cast<float>(shot.names.size() + 1), 9.0f, 20.0f);
  for (std::size_t index = 0; index < shot.names.size(); ++index) {
    const Colour colour = line_colour(index);
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
      const std::size_t next = std::min(frame + 1, times.size() - 1);
      picture.line(x_of(times[frame]), y_of(shot.weights[frame][index]), x_of(times[next]),
                   y_of(shot.weights[next][index]), colour, times.size() > 1 ? 2 : 8);
    }
    const float top = kPlotTop + row_height * static_cast<float>(index), size = std::min(row_height, 14.0f);
    picture.line(kLegendLeft, top + size / 2, kLegendLeft + 16, top + size / 2, colour, 3);
    picture.text(kLegendLeft + 22, top, shot.names[index], kInk, size);
  }
}

}  // namespace

std::string offset_text(float metres) {
  return metres < 0.9995f ? fmt::format("{:.3g} mm", 1000 * metres) : fmt::format("{:.4g} m", metres);
}

Colour heat_colour(float share) {
  constexpr std::array<Colour, 5> kStops = {
      {{215, 219, 226}, {90, 165, 240}, {255, 230, 70}, {250, 130, 30}, {205, 20, 45}}};
  const float along = share > 0 ? std::min(share, 1.0f) * (kStops.size() - 1) : 0;
  const std::size_t stop = std::min(static_cast<std::size_t>(along), kStops.size() - 2);
  return mix(kStops[stop], kStops[stop + 1], along - static_cast<float>(stop));
}

Picture draw_heat_map(const CorrectedShot& shot) {
  Picture picture(kLeft + kPlotWidth + kLegend, kPlotTop + kPlotHeight + 40, kPaper);
  const float longest = shot.longest_offset();
  const std::vector<std::size_t> shown = frames_to_show(shot);
  for (int column = 0; column < std::ssize(shown); ++column)
    draw_column(picture, shot, shown[column], kLeft + column * (kPanel + kGap), longest);
  draw_scale(picture, longest);
  draw_weights(picture, shot, shown);
  return picture;
}

}  // namespace gambol
