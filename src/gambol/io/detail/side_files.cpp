#include "gambol/io/detail/side_files.h"

#include <fmt/core.h>

#include <array>
#include <span>

#include "gambol/core/detail/fence.h"
#include "gambol/core/detail/lfs.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"

namespace gambol::detail {
namespace {

namespace fs = std::filesystem;

struct PictureType {
  std::string_view extension;
  std::string_view mime_type;
};

constexpr std::array<PictureType, 14> kPictureTypes = {{{".png", "image/png"},
                                                        {".jpg", "image/jpeg"},
                                                        {".jpeg", "image/jpeg"},
                                                        {".bmp", "image/bmp"},
                                                        {".gif", "image/gif"},
                                                        {".tga", "image/x-tga"},
                                                        {".tif", "image/tiff"},
                                                        {".tiff", "image/tiff"},
                                                        {".exr", "image/x-exr"},
                                                        {".hdr", "image/x-hdr"},
                                                        {".dds", "image/x-dds"},
                                                        {".psd", "image/x-psd"},
                                                        {".webp", "image/webp"},
                                                        {".ktx2", "image/ktx2"}}};

fs::path with_slashes(std::string_view named) {
  std::string text(named);
  std::ranges::replace(text, '\\', '/');
  return text;
}

/// Follows `parts` from `home` in any case. A folder that ".." or a link leads out to is not listed.
std::optional<fs::path> descend(const fs::path& home, std::span<const fs::path> parts) {
  std::error_code ignored;
  fs::path folder = home;
  for (const fs::path& part : parts) {
    fs::path next = folder / part;
    if (!fs::exists(next, ignored) && is_inside(folder, home)) {
      require_inside_fence(folder);
      for (const auto& entry : fs::directory_iterator(folder, ignored))
        if (equal_ignoring_case(entry.path().filename().string(), part.string())) next = entry.path();
    }
    if (!fs::exists(next, ignored)) return std::nullopt;
    folder = next;
  }
  return fs::is_regular_file(folder, ignored) ? std::optional(folder) : std::nullopt;
}

}  // namespace

std::string mime_type_of(const fs::path& file, std::string_view bytes, std::string_view otherwise) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  const auto type = std::ranges::find(kPictureTypes, extension_of(file), &PictureType::extension);
  return std::string(type == kPictureTypes.end() ? otherwise : type->mime_type);
}

std::optional<fs::path> find_beside(const fs::path& model, std::string_view named) {
  constexpr std::size_t kDeepest = 16;
  std::error_code failure;
  const fs::path folder = fs::canonical(model.has_parent_path() ? model.parent_path() : ".", failure);
  if (failure) return std::nullopt;
  const fs::path relative = with_slashes(named).relative_path().lexically_normal();
  const std::vector<fs::path> parts(relative.begin(), relative.end());
  for (std::size_t count = std::min(parts.size(), kDeepest); count > 0; --count) {
    const auto found = descend(folder, std::span(parts).last(count));
    if (!found) continue;
    fs::path real = fs::canonical(*found, failure);
    if (!failure && is_inside(real, folder)) return real;
  }
  return std::nullopt;
}

std::optional<fs::path> find_named(const ReadJob& job, std::string_view named) {
  std::error_code ignored;
  const fs::path as_named = job.file.parent_path() / with_slashes(named);
  return job.options.outside_files && fs::is_regular_file(as_named, ignored) ? as_named : find_beside(job.file, named);
}

void warn_if_absent(Image& image, const ReadJob& job) {
  const bool is_pointer = is_lfs_pointer(image.bytes);
  if (is_pointer) image.bytes.clear();
  if (!image.bytes.empty()) return;
  const char* why =
      is_pointer ? "is a Git LFS pointer; run `git lfs pull`" : "is not in this file's folder or below it";
  job.monitor.warn({job.file}, fmt::format("the picture \"{}\" {}", image.path, why));
}

int add_image(std::vector<Image>& images, const ReadJob& job, std::string_view named) {
  const fs::path path = with_slashes(named);
  if (const auto known = std::ranges::find(images, path.string(), &Image::path); known != images.end())
    return static_cast<int>(known - images.begin());
  Image image{.name = path.stem().string(), .path = path.string()};
  if (const auto file = find_named(job, named)) image.bytes = read_file(*file);
  warn_if_absent(image, job);
  image.mime_type = mime_type_of(path, image.bytes);
  images.push_back(std::move(image));
  return static_cast<int>(images.size()) - 1;
}

std::string write_image(const Image& image, const fs::path& model) {
  if (image.bytes.empty()) return image.path;
  const fs::path source = with_slashes(image.path);
  // A picture that was embedded has no path to tell its type by.
  const std::string mime_type = mime_type_of(source, image.bytes, image.mime_type);
  const auto type = std::ranges::find(kPictureTypes, mime_type, &PictureType::mime_type);
  const std::string extension =
      type != kPictureTypes.end() ? std::string(type->extension) : plain_file_name(source.extension().string());
  std::string stem = source.stem().string();
  if (stem.empty()) stem = image.name.empty() ? "texture" : with_slashes(image.name).stem().string();
  for (int attempt = 1;; ++attempt) {
    const std::string name = plain_file_name(stem) + (attempt > 1 ? fmt::format("_{}", attempt) : "") + extension;
    const fs::path file = model.parent_path() / name;
    std::error_code ignored;
    if (!fs::exists(file, ignored)) write_file(file, image.bytes);
    if (fs::file_size(file, ignored) == image.bytes.size() && read_file(file) == image.bytes) return name;
  }
}

std::string plain_file_name(std::string_view name) {
  std::string plain(name.substr(0, 200));
  const auto unsafe = [](unsigned char letter) {
    return letter <= ' ' || std::string_view(R"(/\:*?"<>|#@$`')").find(static_cast<char>(letter)) != std::string::npos;
  };
  std::ranges::replace_if(plain, unsafe, '_');
  return plain;
}

}  // namespace gambol::detail
