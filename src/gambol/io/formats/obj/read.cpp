#include <fmt/core.h>

#include <map>
#include <set>

#include "gambol/core/text.h"
#include "gambol/io/detail/line_reader.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/detail/srgb.h"
#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/obj/obj.h"

namespace gambol::detail {
namespace obj {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// Where an object or group begins.
struct Section {
  std::string name;
  std::size_t face = 0;
  std::uint32_t vertex = 0;
};

/// One of the file's three numbered lists, as its faces use it.
struct Numbering {
  std::string_view noun;
  std::vector<std::uint32_t> picks;  ///< By corner; kNone where a corner has none.
  std::size_t needed = 0;
  long neediest_line = 0;
};

/// The values that some corners pick, in the file's order. Corners that pick none get `otherwise(corner)`.
template <class T>
Attribute<T> picked(const std::vector<T>& values, std::span<const std::uint32_t> picks, auto otherwise) {
  std::vector<std::uint32_t> used(picks.begin(), picks.end());
  std::erase(used, kNone);
  if (used.empty()) return {};
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  Attribute<T> attribute;
  for (const std::uint32_t index : used) attribute.values.push_back(values[index]);
  for (std::size_t corner = 0; corner < picks.size(); ++corner) {
    if (picks[corner] == kNone) attribute.values.push_back(otherwise(corner));
    attribute.indices.push_back(picks[corner] == kNone ? attribute.values.size() - 1
                                                       : std::ranges::lower_bound(used, picks[corner]) - used.begin());
  }
  return attribute;
}

/// Drops the indices where every corner picks its own vertex's value.
template <class T>
Attribute<T> per_vertex_if_possible(Attribute<T> attribute, const Mesh& mesh) {
  if (attribute.values.size() == mesh.positions.size() && attribute.indices == mesh.corners) attribute.indices.clear();
  return attribute;
}

class Reader {
 public:
  explicit Reader(ReadJob& job)
      : job_(job), text_(std::move(job.bytes), job.file, {.comment = '#', .continuations = true}) {}

  Character read() {
    while (text_.next_line()) read_statement(lower_case(text_.word()));
    if (positions_.empty()) throw Error("there is no vertex in it", "export the mesh again as Wavefront OBJ");
    text_.warn_if_unfinished(job_.monitor);
    check(vertex_numbers_, positions_.size());
    check(uv_numbers_, uvs_.size());
    check(normal_numbers_, normals_.size());
    if (!skipped_.empty())
      job_.monitor.warn({job_.file}, "these statements are not read: " +
                                         listed(std::vector<std::string>(skipped_.begin(), skipped_.end())));
    finish_colours();
    build_meshes();
    for (const std::string& named : libraries_) read_library(named);
    return std::move(character_);
  }

 private:
  void read_statement(const std::string& keyword) {
    if (keyword == "v") return read_vertex();
    if (keyword == "vt") return read_uv();
    if (keyword == "vn") return read_normal();
    if (keyword == "f" || keyword == "fo") return read_polygon();
    if (keyword == "l") return read_line();
    if (keyword == "p") return read_points();
    if (keyword == "o") return begin(objects_);
    if (keyword == "g") return begin(groups_);
    if (keyword == "usemtl") return use_material(std::string(text_.rest()));
    if (keyword == "mtllib") return void(libraries_.emplace(text_.rest()));
    if (keyword != "s" && keyword != "mg" && skipped_.size() < 100) skipped_.insert(quoted_word(keyword));
  }

  void read_vertex() {
    positions_.push_back({text_.real("a vertex's x"), text_.real("a vertex's y"), text_.real("a vertex's z")});
    Vec4 more = Vec4::Ones();
    int count = 0;
    while (count < 4 && !text_.at_line_end()) more[count++] = text_.real("a vertex's colour");
    if (count < 3) return;  // A lone fourth number is a weight for free-form curves.
    colours_.resize(positions_.size(), Vec4::Constant(-1));
    colours_.back() = more.cwiseMax(0);
  }

  void read_uv() {
    const float u = text_.real_or_zero("a texture coordinate");
    uvs_.emplace_back(u, 1 - (text_.at_line_end() ? 0 : text_.real_or_zero("a texture coordinate")));
  }

  void read_normal() {
    normals_.push_back(
        {text_.real_or_zero("a normal's x"), text_.real_or_zero("a normal's y"), text_.real_or_zero("a normal's z")});
  }

  void pick(Numbering& numbering, std::string_view word, std::size_t so_far) {
    const auto number = parse_integer(word);
    if (!number || *number == 0)
      text_.fail(fmt::format("{} is not the number of a {}", quoted_word(word), numbering.noun),
                 "count from 1, or back from -1");
    const long index = *number > 0 ? *number - 1 : static_cast<long>(so_far) + *number;
    if (index < 0)
      text_.fail(fmt::format("{} {} is used, but only {} come before it", numbering.noun, *number, so_far),
                 "mend the line, or export the file again");
    if (std::cmp_greater_equal(index, numbering.needed)) {
      numbering.needed = index + 1;
      numbering.neediest_line = text_.line_number();
    }
    numbering.picks.push_back(index);
  }

  void add_corner(std::string_view word) {
    const auto field = [&] {
      const std::string_view head = word.substr(0, word.find('/'));
      word.remove_prefix(std::min(word.size(), head.size() + 1));
      return head;
    };
    const auto pick_if_given = [&](Numbering& numbering, std::string_view number, std::size_t so_far) {
      if (number.empty() || number == "0") return numbering.picks.push_back(kNone);
      pick(numbering, number, so_far);
    };
    pick(vertex_numbers_, field(), positions_.size());
    pick_if_given(uv_numbers_, field(), uvs_.size());
    pick_if_given(normal_numbers_, word, normals_.size());
  }

  void end_face() {
    const std::uint32_t first = faces_.empty() ? 0 : faces_.back().first + faces_.back().size;
    faces_.push_back({first, static_cast<std::uint32_t>(vertex_numbers_.picks.size() - first), material_});
    vertices_at_last_face_ = positions_.size();
  }

  void read_polygon() {
    if (text_.at_line_end()) return job_.monitor.warn(text_.where(), "a face with no corners is left out");
    while (!text_.at_line_end()) add_corner(text_.word());
    end_face();
    if (faces_.back().size < 3 && text_.line_is_unfinished())
      text_.fail("the last face has fewer than three corners", "the file seems cut off: export or copy it again");
  }

  void read_line() {
    for (std::string_view from = text_.word(); !text_.at_line_end(); from = text_.word()) {
      add_corner(from);
      add_corner(text_.peek());
      end_face();
    }
  }

  void read_points() {
    for (; !text_.at_line_end(); end_face()) add_corner(text_.word());
  }

  void begin(std::vector<Section>& sections) {
    if (!sections.empty() && sections.back().face == faces_.size()) sections.pop_back();
    sections.push_back({std::string(text_.rest()), faces_.size(), vertices_at_last_face_});
  }

  void use_material(const std::string& name) {
    material_ = -1;
    if (name.empty() || name == "(null)") return;
    const auto [entry, added] = material_numbers_.emplace(name, static_cast<int>(character_.materials.size()));
    if (added) character_.materials.push_back({.name = name, .base_colour = {0.8f, 0.8f, 0.8f, 1}});
    material_ = entry->second;
  }

  /// Faces may come before the vertices that they use, so this waits for the end.
  void check(Numbering& numbering, std::size_t count) const {
    if (numbering.needed <= count) return;
    const FilePosition where{job_.file, numbering.neediest_line};
    const std::string cause =
        fmt::format("{} {} is used, but the file has {}", numbering.noun, numbering.needed, count);
    if (count > 0) throw Error(where, cause, "export the file again");
    job_.monitor.warn(where, cause + "; it is read without them");
    std::ranges::fill(numbering.picks, kNone);
  }

  void finish_colours() {
    if (colours_.empty()) return;
    colours_.resize(positions_.size(), Vec4::Constant(-1));
    const bool bytes = std::ranges::any_of(colours_, [](const Vec4& colour) { return colour.maxCoeff() >= 2; });
    for (Vec4& colour : colours_) {
      if (colour.w() < 0) {
        colour.setOnes();
        continue;
      }
      for (int channel = 0; channel < 3; ++channel) colour[channel] = from_srgb(colour[channel] / (bytes ? 255 : 1));
      if (colour.w() > 1) colour.w() /= 255;
    }
  }

  /// The sections that can be meshes of their own with no vertex shared or moved, then one that marks the end.
  [[nodiscard]] std::vector<Section> separable_sections() const {
    const std::vector<Section>& sections = objects_.empty() ? groups_ : objects_;
    const std::vector<std::uint32_t>& corners = vertex_numbers_.picks;
    std::vector<std::uint32_t> least_from(corners);
    for (std::size_t corner = corners.size(); corner > 1; --corner)
      least_from[corner - 2] = std::min(least_from[corner - 2], least_from[corner - 1]);

    std::vector<Section> kept(1);
    std::uint32_t used = 0, corner = 0;
    for (const Section& section : sections) {
      if (section.face == 0) kept[0].name = section.name;
      if (section.face == 0 || section.face == faces_.size()) continue;
      for (; corner < faces_[section.face].first; ++corner) used = std::max(used, corners[corner] + 1);
      if (used <= least_from[corner])
        kept.push_back({section.name, section.face, std::clamp(section.vertex, used, least_from[corner])});
    }
    if (kept[0].name.empty() || (kept.size() == 1 && sections.size() > 1 && objects_.empty()))
      kept[0].name = job_.stem();
    kept.push_back({{}, faces_.size(), static_cast<std::uint32_t>(positions_.size())});
    return kept;
  }

  [[nodiscard]] Mesh cut_out(const Section& from, const Section& to) const {
    Mesh mesh{.positions = {positions_.begin() + from.vertex, positions_.begin() + to.vertex}};
    if (!colours_.empty()) mesh.colours.values = {colours_.begin() + from.vertex, colours_.begin() + to.vertex};
    if (from.face == to.face) {
      if (normals_.size() == positions_.size()) mesh.normals.values = normals_;  // A point cloud.
      return mesh;
    }
    const std::uint32_t first = faces_[from.face].first;
    for (std::size_t index = from.face; index < to.face; ++index) {
      const Face& face = faces_[index];
      mesh.add_face(std::span(vertex_numbers_.picks).subspan(face.first, face.size), face.material);
    }
    for (std::uint32_t& vertex : mesh.corners) vertex -= from.vertex;

    const auto own = [&](const Numbering& all) { return std::span(all.picks).subspan(first, mesh.corners.size()); };
    auto uvs = picked(uvs_, own(uv_numbers_), [](std::size_t) { return Vec2(0, 1); });
    if (!uvs.empty()) mesh.uv_sets.push_back(per_vertex_if_possible(std::move(uvs), mesh));
    std::vector<Vec3> smooth;
    const auto smooth_normal = [&](std::size_t corner) {
      if (smooth.empty()) smooth = vertex_normals(mesh, mesh.positions);
      return smooth[mesh.corners[corner]];
    };
    mesh.normals = per_vertex_if_possible(picked(normals_, own(normal_numbers_), smooth_normal), mesh);
    return mesh;
  }

  void build_meshes() {
    const std::vector<Section> sections = separable_sections();
    std::vector<Joint> holders;
    UniqueNames names;
    for (int index = 0; index + 1 < std::ssize(sections); ++index) {
      const std::string& name = sections[index].name;
      holders.push_back({.name = names.claim(name.empty() ? fmt::format("node{}", index) : name)});
      character_.meshes.push_back(cut_out(sections[index], sections[index + 1]));
      character_.meshes.back().name = holders.back().name;
      character_.parts.push_back({.joint = index, .mesh = index});
    }
    character_.skeleton = Skeleton(std::move(holders));
  }

  /// `named` is one name that may hold spaces, or several names.
  void read_library(const std::string& named) {
    if (character_.materials.empty()) return;
    if (const auto whole = find_named(job_, named)) return read_materials(*whole, job_, character_);
    bool found = false;
    for (Words names(named, job_.file, 0); !names.at_line_end();)
      if (const auto library = find_named(job_, names.word())) {
        read_materials(*library, job_, character_);
        found = true;
      }
    if (found) return;
    // Both files were renamed, and the line inside was not.
    if (const auto twin = find_beside(job_.file, job_.file.stem().string() + ".mtl"))
      return read_materials(*twin, job_, character_);
    job_.monitor.warn({job_.file}, fmt::format("the material library {} is not in this file's folder, so its "
                                               "materials are grey",
                                               quoted_word(named)));
  }

  const ReadJob& job_;
  LineReader text_;
  Character character_;
  std::vector<Vec3> positions_;
  std::vector<Vec4> colours_;  ///< Negative where a vertex has none.
  std::vector<Vec2> uvs_;
  std::vector<Vec3> normals_;
  Numbering vertex_numbers_{"vertex"};
  Numbering uv_numbers_{"texture coordinate"};
  Numbering normal_numbers_{"normal"};
  std::vector<Face> faces_;
  std::uint32_t vertices_at_last_face_ = 0;
  std::vector<Section> objects_;
  std::vector<Section> groups_;
  std::map<std::string, int> material_numbers_;
  int material_ = -1;
  std::set<std::string> libraries_;
  std::set<std::string> skipped_;
};

}  // namespace

Character read(ReadJob& job) { return Reader(job).read(); }

}  // namespace obj

Format obj_format() { return {.name = "OBJ", .extensions = {".obj"}, .read = obj::read, .write = obj::write}; }

}  // namespace gambol::detail
