#include "gambol/puppet/detail/kernel/model.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace gambol::puppet::kernel {
namespace {

static_assert(std::endian::native == std::endian::little, "the bytes are little-endian");

/// Four lanes are what SSE2, NEON and WebAssembly share. With no wider ones, sums have the same order on all of them.
using Lanes = float __attribute__((vector_size(16)));

Lanes load(const float* values) {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

struct Header {
  std::uint32_t magic = 0x534f5047;  // "GPOS"
  std::uint32_t version = 1;
  std::int32_t handles = 0;
  std::int32_t bones = 0;
  std::int32_t pivots = 0;
  std::int32_t clusters = 0;
};

/// The stored members, in their order.
void each_part(auto& model, auto visit) {
  const auto list = [&](auto& items) { visit(items.data(), items.size() * sizeof items[0]); };
  visit(&model.centre, sizeof model.centre);
  visit(&model.size, sizeof model.size);
  list(model.handles);
  list(model.bones);
  list(model.pivots);
  list(model.stiffness);
  list(model.forces.values);
  list(model.turns.values);
  list(model.transforms.values);
}

bool is_sound(const Model& model) {
  const auto is_handle = [&](int index) { return index >= 0 && index < static_cast<int>(model.handles.size()); };
  const auto is_bone = [&](const BoneFacts& bone) {
    return is_handle(bone.from) && is_handle(bone.to) && bone.length > 0 && bone.stiffness > 0;
  };
  return model.size > 0 && std::all_of(model.bones.begin(), model.bones.end(), is_bone);
}

}  // namespace

Matrix::Matrix(int least_rows, int column_count)
    : rows((least_rows + kBlock - 1) / kBlock * kBlock),
      columns(column_count),
      values(std::size_t{2} * rows * columns) {}

void Matrix::set(int row, int column, Point value) {
  const int real = 2 * kBlock * (row / kBlock * columns + column) + row % kBlock;
  values[real] = value.x;
  values[real + kBlock] = value.y;
}

void Matrix::multiply(const Point* input, Point* output) const {
  const float* entry = values.data();
  for (int row = 0; row < rows; row += kBlock) {
    Lanes low_x{}, high_x{}, low_y{}, high_y{};
    for (int column = 0; column < columns; ++column, entry += std::ptrdiff_t{2} * kBlock) {
      const float x = input[column].x, y = input[column].y;
      const Lanes low_real = load(entry), high_real = load(entry + 4);
      const Lanes low_imaginary = load(entry + 8), high_imaginary = load(entry + 12);
      low_x += low_real * x - low_imaginary * y;
      high_x += high_real * x - high_imaginary * y;
      low_y += low_real * y + low_imaginary * x;
      high_y += high_real * y + high_imaginary * x;
    }
    for (int lane = 0; lane < 4; ++lane) {
      output[row + lane] = {low_x[lane], low_y[lane]};
      output[row + lane + 4] = {high_x[lane], high_y[lane]};
    }
  }
}

Model::Model(int handle_count, int bone_count, int pivot_count, int cluster_count)
    : clusters(cluster_count),
      handles(handle_count),
      bones(bone_count),
      pivots(pivot_count),
      stiffness(handles.size() * handles.size()),
      forces(handle_count, clusters),
      turns(clusters, clusters + handle_count),
      transforms(3 * pivot_count, clusters + handle_count) {}

std::optional<Model> Model::read(std::string_view bytes) {
  Header header;
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  if (header.magic != Header{}.magic || header.version != Header{}.version) return std::nullopt;
  if (std::min({header.handles, header.pivots, header.clusters}) < 1 || header.bones < 0 ||
      std::max({header.handles, header.bones, header.pivots, header.clusters}) > kMostOfAnything)
    return std::nullopt;
  Model model(header.handles, header.bones, header.pivots, header.clusters);
  std::size_t expected = 0;
  each_part(model, [&](void*, std::size_t size) { expected += size; });
  if (bytes.size() != expected) return std::nullopt;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(float)) {
    float value = 0;  // An index reads as a tiny number.
    std::memcpy(&value, bytes.data() + at, sizeof value);
    if (!std::isfinite(value)) return std::nullopt;
  }
  each_part(model, [&](void* part, std::size_t size) {
    std::copy_n(bytes.begin(), size, static_cast<char*>(part));
    bytes.remove_prefix(size);
  });
  if (!is_sound(model)) return std::nullopt;
  return model;
}

std::string Model::bytes() const {
  std::string result;
  const auto append = [&](const void* part, std::size_t count) {
    std::copy_n(static_cast<const char*>(part), count, std::back_inserter(result));
  };
  const Header header{.handles = static_cast<int>(handles.size()),
                      .bones = static_cast<int>(bones.size()),
                      .pivots = static_cast<int>(pivots.size()),
                      .clusters = clusters};
  append(&header, sizeof header);
  each_part(*this, append);
  return result;
}

}  // namespace gambol::puppet::kernel
