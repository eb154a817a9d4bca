#include <fmt/core.h>

#include <cstring>

#include "gambol/core/detail/lfs.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/gltf/reader.h"
#include "gambol/io/formats/gltf/uri.h"

namespace gambol::detail::gltf {
namespace {

constexpr int kDeepestJson = 200;  // Copying and printing JSON recurse.
constexpr std::array<std::string_view, 2> kMeshopt = {"EXT_meshopt_compression", "KHR_meshopt_compression"};

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split_glb(std::string_view bytes) {
  const auto need = [&](std::size_t length) {
    if (length > bytes.size())
      throw Error({.place = fmt::format("byte {}", bytes.size())},
                  fmt::format("the file is cut short: it should have at least {} bytes", length),
                  "copy or export it again");
  };
  const auto word = [&](std::size_t at) -> std::size_t {
    need(at + 4);
    std::uint32_t value = 0;
    std::memcpy(&value, bytes.data() + at, 4);
    return value;
  };
  if (word(4) != 2) throw Error(fmt::format("this is GLB version {}", word(4)), "export it again as glTF 2.0");
  need(word(8));
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= word(8); at += 8 + word(at)) {
    need(at + 8 + word(at));
    const std::string_view chunk = bytes.substr(at + 8, word(at));
    if (word(at + 4) == kJsonChunk && chunks.json.empty()) chunks.json = chunk;
    if (word(at + 4) == kBinaryChunk && chunks.binary.empty()) chunks.binary = chunk;
  }
  if (chunks.json.empty()) damaged("the GLB has no JSON chunk");
  return chunks;
}

void check_depth(std::string_view json) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '\\')
      ++at;
    else if (json[at] == '"')
      quoted = !quoted;
    else if (!quoted && (json[at] == ']' || json[at] == '}'))
      --depth;
    else if (!quoted && (json[at] == '[' || json[at] == '{') && ++depth > kDeepestJson)
      damaged(fmt::format("its JSON is nested more than {} deep", kDeepestJson));
  }
}

Json parse_json(const std::string& json) {
  check_depth(json);
  try {
    return Json::parse(json, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    damaged(fmt::format("its JSON is not valid ({})", message.substr(message.find("] ") + 2, 200)));
  }
}

void check_version(const Json& root) {
  const Json& version = member(member(root, "asset"), "version");
  const std::string given = version.is_string() ? version.get<std::string>() : version.dump();
  if (version.is_null()) throw Error("this JSON has no asset.version, so it is not glTF", "give a glTF 2.0 file");
  if (!given.starts_with('2'))
    throw Error(fmt::format("this is glTF {}", given.substr(0, 20)), "export it again as glTF 2.0");
}

const Json& meshopt_of(const Json& object) {
  const Json& extensions = member(object, "extensions");
  return member(extensions, kMeshopt[extensions.contains(kMeshopt[0]) ? 0 : 1]);
}

std::vector<std::string_view> read_buffers(GltfDocument& document, std::string_view binary, const ReadJob& job) {
  std::vector<std::string_view> buffers;
  std::map<std::string, std::string_view> fetched;
  for_each_entry(document.root, "buffers", [&](const Json& buffer, int index) {
    const std::string uri = text(buffer, "uri");
    std::string_view& bytes = buffers.emplace_back();
    if (member(meshopt_of(buffer), "fallback") == true) return;  // Only for readers that cannot unpack.
    if (uri.empty()) {
      if (index == 0) bytes = binary;
      return;
    }
    if (!fetched.contains(uri)) {
      auto found = fetch(uri, job);
      if (!found)
        throw Error(fmt::format("its data file \"{}\" is not in this file's folder or below it", decode_percent(uri)),
                    "copy it there, or convert with --outside-files if it is elsewhere");
      refuse_lfs_pointer(*found, job.file.parent_path() / decode_percent(uri));
      fetched[uri] = document.storage.emplace_back(std::move(*found));
    }
    bytes = fetched[uri];
  });
  return buffers;
}

void read_views(GltfDocument& document, const std::vector<std::string_view>& buffers) {
  const auto slice = [&](const Json& place) {
    const int buffer = index_among(member(place, "buffer"), buffers.size(), "buffer");
    const std::size_t offset = whole(place, "byteOffset"), length = whole(place, "byteLength");
    if (offset + length > buffers[buffer].size())
      throw Error(
          fmt::format("it ends at byte {} of buffer {}, which has {}", offset + length, buffer, buffers[buffer].size()),
          "the data is cut short: copy or export it again");
    return buffers[buffer].substr(offset, length);
  };
  Accessors budget(document);
  for_each_entry(document.root, "bufferViews", [&](const Json& view, int) {
    const Json& packed = meshopt_of(view);
    if (packed.is_null()) return document.views.push_back(slice(view));
    budget.spend(whole(packed, "count") * std::min<std::size_t>(whole(packed, "byteStride"), 256) / 4);
    document.views.emplace_back(document.storage.emplace_back(unpack_meshopt(packed, slice(packed))));
  });
  for (const std::string_view name : kMeshopt) forget_extension(document.root, name);
}

}  // namespace

std::optional<std::string> fetch(const std::string& uri, const ReadJob& job) {
  if (auto bytes = decode_data_uri(uri)) return bytes;
  for (const std::string& name : {decode_percent(uri), uri})  // Some exporters escape nothing.
    if (const auto file = find_named(job, name)) return read_file(*file);
  return std::nullopt;
}

void parse(ReadJob& job, GltfDocument& document) {
  Chunks chunks;
  if (job.bytes.starts_with(kGlbMagic)) {
    chunks = split_glb(document.storage.emplace_back(std::move(job.bytes)));
    job.bytes = chunks.json;
  }
  document.root = parse_json(decode_text(std::move(job.bytes)));
  check_version(document.root);
  read_views(document, read_buffers(document, chunks.binary, job));
  unpack_draco(document);
  // The writer copies accessors and textures that nothing else reads, so they are checked here.
  for_each_entry(document.root, "accessors", [&](const Json& accessor, int) {
    std::ignore = locate(document, accessor, shape_of(accessor));
    if (accessor.contains("sparse")) std::ignore = sparse_parts(document, accessor);
  });
}

}  // namespace gambol::detail::gltf
