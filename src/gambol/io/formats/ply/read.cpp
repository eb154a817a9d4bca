// Not through assimp, whose version 5.2.5 misreads every binary file whose first vertex starts with the byte 10,
// makes up the rest of a file that is cut off, and never returns from one cut off in its header.

#include <fmt/core.h>

#include <bit>

#include "gambol/core/text.h"
#include "gambol/io/detail/format.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/srgb.h"
#include "gambol/io/formats/ply/write.h"

namespace gambol::detail {
namespace {

constexpr const char* kExportAgain = "export or copy the file again";

struct Type {
  std::string_view old_name;
  std::string_view name;
  std::size_t bytes;
};

constexpr std::array<Type, 8> kTypes = {{{"char", "int8", 1},
                                         {"uchar", "uint8", 1},
                                         {"short", "int16", 2},
                                         {"ushort", "uint16", 2},
                                         {"int", "int32", 4},
                                         {"uint", "uint32", 4},
                                         {"float", "float32", 4},
                                         {"double", "float64", 8}}};

struct Property {
  std::string name;
  const Type* type = nullptr;
  const Type* length_type = nullptr;  ///< Null unless it is a list.
  std::vector<double> values;
  std::vector<std::uint32_t> lengths;
};

struct Element {
  std::string name;
  int count = 0;
  std::vector<Property> properties;

  [[nodiscard]] const Property* find(std::initializer_list<std::string_view> names, bool list = false) const {
    for (const Property& property : properties)
      if ((property.length_type != nullptr) == list && std::ranges::count(names, property.name) > 0) return &property;
    return nullptr;
  }
};

class Parser {
 public:
  explicit Parser(ReadJob& job) : job_(job) {}

  void parse() {
    if (!job_.bytes.starts_with("ply")) job_.bytes = without_mark(std::move(job_.bytes));
    const std::size_t body = read_header();
    bytes_ = std::string_view(job_.bytes).substr(body);
    if (order_) return read_body();
    text_.emplace(job_.bytes, job_.file, LineReader::Syntax());
    while (text_->next_line() && text_->word() != "end_header") {
    }
    read_body();
    text_->warn_if_unfinished(job_.monitor);
  }

  std::vector<Element> elements;
  std::vector<std::string> textures;

 private:
  static std::string without_mark(std::string bytes) {
    return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : decode_text(std::move(bytes));
  }

  static const Type* read_type(Words& line) {
    const std::string word = lower_case(line.word());
    for (const Type& type : kTypes)
      if (word == type.name || word == type.old_name) return &type;
    line.fail(quoted_word(word) + " is not a type of number", "use one such as float or uchar");
  }

  void read_header_line(LineReader& line) {
    const std::string keyword = lower_case(line.word());
    if (keyword == "comment" && equal_ignoring_case(line.word(), "TextureFile"))
      if (const std::string_view name = line.rest(); !name.empty()) textures.emplace_back(name);
    if (keyword == "element") {
      elements.push_back({lower_case(line.word()), line.integer("an element's count")});
      if (elements.back().count < 0) line.fail("an element's count is negative", kExportAgain);
    }
    if (keyword == "format" && line.peek() != "ascii") {
      if (line.peek() != "binary_little_endian" && line.peek() != "binary_big_endian")
        line.fail(quoted_word(line.peek()) + " is not a format of PLY", kExportAgain);
      order_ = line.peek() == "binary_big_endian" ? std::endian::big : std::endian::little;
    }
    if (keyword != "property") return;
    if (elements.empty()) line.fail("a property comes before any element", kExportAgain);
    Property& property = elements.back().properties.emplace_back();
    if (line.peek() == "list") {
      line.word();
      property.length_type = read_type(line);
    }
    property.type = read_type(line);
    property.name = lower_case(line.word());
  }

  /// Returns where the body starts: after one line end of the header's own kind, since data may look like one.
  std::size_t read_header() {
    constexpr std::string_view kEnd = "end_header";
    const std::string& bytes = job_.bytes;
    std::size_t end = bytes.find(kEnd);
    while (end != std::string::npos && end > 0 && bytes[end - 1] != '\n' && bytes[end - 1] != '\r')
      end = bytes.find(kEnd, end + 1);
    if (end == std::string::npos || end == 0)
      throw Error("it has no end_header, so it is cut off or not PLY", kExportAgain);
    for (LineReader header(bytes.substr(0, end), job_.file, {}); header.next_line();) read_header_line(header);
    const std::size_t line_end = bytes.find(bytes[end - 1], end);
    return line_end == std::string::npos ? bytes.size() : line_end + 1;
  }

  [[nodiscard]] std::optional<double> next_binary(const Type& type) {
    if (bytes_.size() < type.bytes) return std::nullopt;
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < type.bytes; ++byte)
      bits = bits << 8 | static_cast<unsigned char>(bytes_[order_ == std::endian::big ? byte : type.bytes - 1 - byte]);
    bytes_.remove_prefix(type.bytes);
    if (type.name == "float64") return std::bit_cast<double>(bits);
    if (type.name == "float32") return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const std::uint64_t sign = type.name.starts_with('u') ? 0 : std::uint64_t{1} << (8 * type.bytes - 1);
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
  }

  [[nodiscard]] std::optional<double> next_text(const Property& property) {
    if (text_->at_line_end() && !text_->next_line()) return std::nullopt;
    const bool is_position = property.name == "x" || property.name == "y" || property.name == "z";
    const bool exact = is_position || !property.type->name.starts_with("float");
    return exact ? text_->number(property.name) : text_->real_or_zero(property.name);
  }

  void read_row(Element& element, int row) {
    for (Property& property : element.properties) {
      const auto next = [&](const Type& type) {
        if (const auto value = order_ ? next_binary(type) : next_text(property)) return *value;
        throw Error(fmt::format("it is cut off at {} {} of {}", quoted_word(element.name), row + 1, element.count),
                    kExportAgain);
      };
      const double length = property.length_type != nullptr ? next(*property.length_type) : 1;
      if (!(length >= 0 && length <= std::numeric_limits<int>::max()))
        throw Error(fmt::format("{} {} has a list of length {}", quoted_word(element.name), row + 1, length),
                    kExportAgain);
      if (property.length_type != nullptr) property.lengths.push_back(static_cast<std::uint32_t>(length));
      for (int entry = 0; entry < static_cast<int>(length); ++entry) property.values.push_back(next(*property.type));
    }
    if (text_ && !text_->at_line_end())
      text_->fail("this line has more numbers than the header gives it", kExportAgain);
  }

  void read_body() {
    for (Element& element : elements)
      for (int row = 0; row < element.count && !element.properties.empty(); ++row) read_row(element, row);
  }

  ReadJob& job_;
  std::optional<std::endian> order_;  ///< None for text.
  std::optional<LineReader> text_;
  std::string_view bytes_;
};

/// Not finite where the number is not, or is too large.
float to_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                              : std::numeric_limits<float>::quiet_NaN();
}

float finite_or_zero(double value) { return std::isnan(to_float(value)) ? 0 : to_float(value); }

std::vector<Vec3> read_vectors(const Element& element, const std::string& prefix, float (*convert)(double)) {
  const Property *x = element.find({prefix + "x"}), *y = element.find({prefix + "y"}),
                 *z = element.find({prefix + "z"});
  std::vector<Vec3> vectors;
  for (int row = 0; x != nullptr && y != nullptr && row < element.count; ++row)
    vectors.emplace_back(convert(x->values[row]), convert(y->values[row]), z != nullptr ? convert(z->values[row]) : 0);
  return vectors;
}

std::vector<Vec4> read_colours(const Element& element) {
  const std::array channels = {element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
                               element.find({"blue", "b", "diffuse_blue"}), element.find({"alpha", "diffuse_alpha"})};
  if (channels[0] == nullptr) return {};
  std::vector<Vec4> colours(element.count, Vec4::Ones());
  for (int channel = 0; channel < 4; ++channel)
    for (int row = 0; channels[channel] != nullptr && row < element.count; ++row) {
      const std::string_view type = channels[channel]->type->name;
      const float full = type.starts_with("float") ? 1 : type == "uint16" ? 65535 : 255;
      const float value = std::clamp(finite_or_zero(channels[channel]->values[row]) / full, 0.0f, 1.0f);
      colours[row][channel] = channel < 3 ? from_srgb(value) : value;
    }
  return colours;
}

void read_vertices(const Element& element, Mesh& mesh) {
  mesh.positions = read_vectors(element, "", to_float);
  mesh.normals.values = read_vectors(element, "n", finite_or_zero);
  mesh.colours.values = read_colours(element);
  const Property *u = element.find({"s", "u", "texture_u", "texture_s"}),
                 *v = element.find({"t", "v", "texture_v", "texture_t"});
  if (u == nullptr || v == nullptr) return;
  Attribute<Vec2>& uvs = mesh.uv_sets.emplace_back();
  for (int row = 0; row < element.count; ++row)
    uvs.values.emplace_back(finite_or_zero(u->values[row]), 1 - finite_or_zero(v->values[row]));
}

std::uint32_t vertex_number(double value, const Mesh& mesh) {
  if (!(value >= 0 && value < static_cast<double>(mesh.positions.size())))
    throw Error(
        fmt::format("face {} uses vertex {}, but there are {}", mesh.faces.size(), value, mesh.positions.size()),
        kExportAgain);
  return static_cast<std::uint32_t>(value);
}

/// A strip starts anew after -1, and every second triangle of it is wound backwards.
void add_strips(std::span<const double> list, Mesh& mesh) {
  for (std::size_t at = 0, run = 0; at < list.size(); ++at) {
    run = list[at] == -1 ? 0 : run + 1;
    if (run < 3) continue;
    std::array corners = {vertex_number(list[at - 2], mesh), vertex_number(list[at - 1], mesh),
                          vertex_number(list[at], mesh)};
    if (run % 2 == 0) std::swap(corners[0], corners[1]);
    mesh.add_face(corners);
  }
}

void read_faces(const Element& element, Mesh& mesh) {
  const Property* lists = element.find({"vertex_indices", "vertex_index"}, true);
  if (lists == nullptr) return;
  std::span<const double> rest = lists->values;
  std::vector<std::uint32_t> corners;
  for (const std::uint32_t length : lists->lengths) {
    corners.clear();
    if (element.name == "tristrips")
      add_strips(rest.first(length), mesh);
    else
      for (const double value : rest.first(length)) corners.push_back(vertex_number(value, mesh));
    if (!corners.empty()) mesh.add_face(corners);
    rest = rest.subspan(length);
  }
  const Property* uvs = element.find({"texcoord"}, true);
  if (uvs == nullptr || uvs->values.size() != 2 * mesh.corners.size()) return;
  mesh.uv_sets.assign(1, {});
  for (std::uint32_t corner = 0; corner < mesh.corners.size(); ++corner) {
    mesh.uv_sets[0].values.emplace_back(finite_or_zero(uvs->values[2 * corner]),
                                        1 - finite_or_zero(uvs->values[2 * corner + 1]));
    mesh.uv_sets[0].indices.push_back(corner);
  }
}

Character read(ReadJob& job) {
  Parser parser(job);
  parser.parse();
  Mesh mesh{.name = job.stem()};
  const auto vertices = std::ranges::find(parser.elements, "vertex", &Element::name);
  if (vertices != parser.elements.end()) read_vertices(*vertices, mesh);
  if (mesh.positions.empty()) throw Error("there is no vertex in it", kExportAgain);
  for (const Element& element : parser.elements) {
    if (element.name == "face" || element.name == "tristrips")
      read_faces(element, mesh);
    else if (element.name != "vertex" && element.count > 0)
      job.monitor.warn({job.file}, fmt::format("the element {} is not read", quoted_word(element.name)));
  }
  Character character{.skeleton = Skeleton({{.name = mesh.name}}), .parts = {Part()}};
  if (!parser.textures.empty() && !mesh.uv_sets.empty()) {
    if (parser.textures.size() > 1)
      job.monitor.warn(
          {job.file},
          fmt::format("it has {} pictures, and the first is put on every face; export it as OBJ to keep them all",
                      parser.textures.size()));
    const int image = add_image(character.images, job, parser.textures.front());
    character.materials.push_back({.name = mesh.name, .base_colour_texture = {image}});
    for (Face& face : mesh.faces) face.material = 0;
  }
  character.meshes.push_back(std::move(mesh));
  return character;
}

bool recognises(std::string_view bytes) { return bytes.starts_with("ply\n") || bytes.starts_with("ply\r"); }

}  // namespace

Format ply_format() {
  return {.name = "PLY", .extensions = {".ply"}, .recognises = recognises, .read = read, .write = write_ply};
}

}  // namespace gambol::detail
