#include <fmt/core.h>

#include <map>

#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/usd/usd.h"

namespace gambol::detail {
namespace usd {
namespace {

void open_header(Layer& layer, double unit, UpAxis up) {
  layer.line(fmt::format("#usda 1.0\n(\n    defaultPrim = \"Scene\"\n    metersPerUnit = {}\n    upAxis = \"{}\"", unit,
                         up == UpAxis::Y ? 'Y' : 'Z'));
}

void write_times(Layer& layer, double fps, double first, double last) {
  layer.line(fmt::format(
      "    timeCodesPerSecond = {0}\n    framesPerSecond = {0}\n    startTimeCode = {1}\n    endTimeCode = {2}", fps,
      first, last));
}

class StageWriter {
 public:
  StageWriter(const WriteJob& job, Layer& layer) : stage_{job, layer}, character_(job.character), layer_(layer) {
    if (!job.clips.empty() && job.clips.front()->fps >= 1 && job.clips.front()->fps <= 1e4)
      stage_.codes_per_second = job.clips.front()->fps;
    UniqueNames names;
    for (const Clip* clip : job.clips) clip_names_.push_back(names.claim(identifier(clip->name, "clip")));
    if (job.clips.empty() && has_morph_targets()) clip_names_.emplace_back("rest");
    static_cast<void>(top_names_.claim(std::string(kMaterialScope)));
  }

  void write() {
    write_header();
    std::vector<std::string> metadata = {"kind = \"component\""};
    if (clip_names_.size() > 1)
      metadata.insert(metadata.end(), {"prepend variantSets = \"clip\"",
                                       fmt::format("variants = {{ string clip = \"{}\" }}", clip_names_.front())});
    layer_.open("Xform", "Scene", metadata);
    write_materials(stage_, "/Scene");
    if (clip_names_.empty() && character_.skins.empty() && !character_.parts.empty())
      write_still_parts();
    else
      write_figures();
    layer_.close();
  }

  Figure write_prototype(const std::string& parent, const std::string& name) {
    Figure figure = std::move(find_figures(character_, true).front());
    clip_names_.clear();
    layer_.open("SkelRoot", name);
    write_materials(stage_, parent + "/" + name);
    write_contents(figure, parent + "/" + name);
    layer_.close();
    return figure;
  }

  void write_still(const std::string& path) {
    write_materials(stage_, path);
    write_still_parts();
  }

 private:
  [[nodiscard]] bool has_morph_targets() const {
    return std::ranges::any_of(character_.meshes, [](const Mesh& mesh) { return !mesh.morph_targets.empty(); });
  }

  void write_header() {
    const Convention& source = character_.source;
    open_header(layer_, source.converted ? 1 : source.unit, source.converted ? UpAxis::Y : source.up);
    if (!stage_.job.clips.empty()) {
      const Clip& clip = *stage_.job.clips.front();
      write_times(layer_, stage_.codes_per_second, time_code(stage_, clip.start()), time_code(stage_, clip.end()));
    }
    layer_.line(")");
  }

  [[nodiscard]] const std::string& name_of(const Part& part) const {
    const std::string& holder = character_.skeleton[part.joint].name;
    return holder.empty() ? character_.meshes[part.mesh].name : holder;
  }

  /// Where nothing moves, plain meshes serve more readers than a skeleton would.
  void write_still_parts() {
    const std::vector<Affine> world = world_matrices(character_.skeleton, character_.skeleton.rest_pose());
    for (const Part& part : character_.parts) {
      layer_.open("Mesh", top_names_.claim(identifier(name_of(part), "mesh")),
                  {"displayName = " + literal(name_of(part)), "prepend apiSchemas = [\"MaterialBindingAPI\"]"});
      layer_.line("matrix4d xformOp:transform = " + literal(world[part.joint]));
      layer_.line("uniform token[] xformOpOrder = [\"xformOp:transform\"]");
      write_geometry(stage_, character_.meshes[part.mesh]);
      layer_.close();
    }
  }

  void write_figures() {
    const std::vector<Figure> figures = find_figures(character_);
    std::vector<std::string> names;
    for (const Figure& figure : figures) {
      stage_.job.monitor.progress("writing USD",
                                  static_cast<double>(names.size()) / static_cast<double>(figures.size()));
      write_figure(figure, names.emplace_back(top_names_.claim(identifier(figure.name, "agent"))));
    }
    if (clip_names_.size() > 1) write_clip_variants(names);
    stage_.job.monitor.progress("writing USD", 1);
  }

  void write_figure(const Figure& figure, const std::string& name) {
    layer_.open("SkelRoot", name, {"displayName = " + literal(figure.name)});
    write_contents(figure, "/Scene/" + name);
    layer_.close();
  }

  void write_contents(const Figure& figure, const std::string& path) {
    write_skeleton(figure, path.substr(path.rfind('/') + 1));
    UniqueNames names;
    for (const std::string_view taken : {std::string_view("Skeleton"), kMaterialScope})
      static_cast<void>(names.claim(std::string(taken)));
    for (const Binding& binding : figure.bindings)
      write_part(figure, binding, path, names.claim(identifier(name_of(character_.parts[binding.part]), "mesh")));
  }

  void write_skeleton(const Figure& figure, const std::string& figure_name) {
    Pose rest = pose_of(figure, character_.skeleton, nullptr, 0);
    round_scales(figure, rest);
    std::vector<std::string> paths, names;
    std::vector<Affine> binds, rests;
    for (const Bone& bone : figure.bones) {
      rests.push_back(rest[paths.size()].matrix());
      paths.push_back(bone.path);
      names.push_back(bone.name);
      binds.push_back(bone.bind);
    }
    layer_.open("Skeleton", "Skeleton", {"prepend apiSchemas = [\"SkelBindingAPI\"]"});
    layer_.line("uniform token[] joints = " + literal(paths));
    layer_.line("uniform token[] jointNames = " + literal(names));
    layer_.line("uniform matrix4d[] bindTransforms = " + literal(binds));
    layer_.line("uniform matrix4d[] restTransforms = " + literal(rests));
    if (clip_names_.size() == 1) choose_clip(figure_name, clip_names_.front());
    for (std::size_t index = 0; index < clip_names_.size(); ++index) {
      const Clip* clip = stage_.job.clips.empty() ? nullptr : stage_.job.clips[index];
      layer_.open("SkelAnimation", clip_names_[index],
                  {"displayName = " + literal(clip != nullptr ? clip->name : "rest")});
      write_animation(stage_, figure, clip);
      layer_.close();
    }
    layer_.close();
  }

  void choose_clip(const std::string& figure, const std::string& clip) {
    layer_.line(fmt::format("rel skel:animationSource = </Scene/{}/Skeleton/{}>", figure, clip));
  }

  /// A skeleton plays one animation, so a variant set picks it.
  void write_clip_variants(const std::vector<std::string>& figures) {
    layer_.open_block("variantSet \"clip\" =");
    for (const std::string& clip : clip_names_) {
      layer_.open_block(literal(clip));
      for (const std::string& figure : figures) {
        layer_.open_block("over " + literal(figure));
        layer_.open_block("over \"Skeleton\"");
        choose_clip(figure, clip);
        layer_.close();
        layer_.close();
      }
      layer_.close();
    }
    layer_.close();
  }

  void write_part(const Figure& figure, const Binding& binding, const std::string& figure_path,
                  const std::string& name) {
    const Part& part = character_.parts[binding.part];
    const Mesh& mesh = character_.meshes[part.mesh];
    const Skin* skin = part.skin < 0 ? nullptr : &character_.skins[part.skin];
    const auto slots = static_cast<std::uint32_t>(skin != nullptr ? skin->joints.size() : 0);
    // The agents of a crowd refer to the first use of their mesh.
    const auto [first, is_first] = first_uses_.try_emplace({part.mesh, slots}, figure_path + "/" + name);
    std::vector<std::string> metadata = {"displayName = " + literal(name_of(part)),
                                         is_first ? R"(prepend apiSchemas = ["SkelBindingAPI", "MaterialBindingAPI"])"
                                                  : fmt::format("prepend references = <{}>", first->second)};
    layer_.open("Mesh", name, metadata);
    std::vector<std::string> paths;
    paths.reserve(binding.bones.size());
    for (const int bone : binding.bones) paths.push_back(figure.bones[bone].path);
    layer_.line(fmt::format("rel skel:skeleton = <{}/Skeleton>", figure_path));
    layer_.line("uniform token[] skel:joints = " + literal(paths));
    layer_.line("matrix4d primvars:skel:geomBindTransform = " + literal(binding.geometry));
    const bool dual = skin != nullptr && skin->method == SkinningMethod::DualQuaternion;
    layer_.line(
        fmt::format("uniform token primvars:skel:skinningMethod = \"{}\"", dual ? "dualQuaternion" : "classicLinear"));
    if (!binding.shapes.empty()) layer_.line("uniform token[] skel:blendShapes = " + literal(binding.shapes));
    if (is_first) {
      if (dual && std::ranges::any_of(mesh.dual_quaternion_shares, [](float share) { return share < 1; }))
        stage_.job.monitor.warn({stage_.job.file}, fmt::format("mesh \"{}\" mixes linear and dual-quaternion skinning, "
                                                               "and USD will skin all of it by dual quaternions",
                                                               mesh.name));
      write_influences(stage_, mesh, slots > 0, slots);
      write_geometry(stage_, mesh);
      write_shapes(stage_, mesh, first->second);
    }
    layer_.close();
  }

  Stage stage_;
  const Character& character_;
  Layer& layer_;
  std::vector<std::string> clip_names_;
  UniqueNames top_names_;
  std::map<std::pair<int, std::uint32_t>, std::string> first_uses_;  ///< By mesh and number of skin slots.
};

/// Text, crate, or a package whose first file is either.
bool recognises(std::string_view bytes) {
  return bytes.starts_with("#usda") || bytes.starts_with("PXR-USDC") ||
         (bytes.starts_with("PK\3\4") && bytes.substr(0, 256).find(".usd") != std::string_view::npos);
}

void write(const WriteJob& job) {
  if (job.character.skeleton.size() == 0) throw Error("there is nothing to write", "give it a skeleton or a mesh");
  Layer layer(job.file);
  StageWriter(job, layer).write();
  layer.commit();
}

}  // namespace

void write_header(Layer& layer, double fps, double seconds) {
  open_header(layer, 1, UpAxis::Y);
  write_times(layer, fps, 0, std::round(seconds * fps));
  layer.line(")");
}

Figure write_prototype(const WriteJob& job, Layer& layer, const std::string& parent, const std::string& name) {
  return StageWriter(job, layer).write_prototype(parent, name);
}

void write_still(const WriteJob& job, Layer& layer, const std::string& path) {
  StageWriter(job, layer).write_still(path);
}

}  // namespace usd

Format usd_format() {
  return {.name = "USD", .extensions = {".usda", ".usd"}, .recognises = usd::recognises, .write = usd::write};
}

}  // namespace gambol::detail
