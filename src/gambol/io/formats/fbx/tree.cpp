#include "gambol/io/formats/fbx/tree.h"

#include <fmt/core.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace gambol::detail::fbx {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are copied as they lie in the file");

std::int64_t truncated(double number) { return std::abs(number) < 9e18 ? static_cast<std::int64_t>(number) : 0; }

/// The output grows with what the stream really holds, so a length that lies allocates nothing.
std::string inflated(std::string_view packed, std::size_t expected) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string out;
  int status = inflateInit(&stream);
  while (status == Z_OK && out.size() <= expected) {
    const std::size_t done = out.size();
    const std::size_t room = std::min({expected + 1 - done, done + 4 * packed.size() + 64, std::size_t{1} << 30});
    out.resize(done + room);
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + done);
    stream.avail_out = static_cast<uInt>(room);
    status = inflate(&stream, Z_NO_FLUSH);
    out.erase(out.end() - stream.avail_out, out.end());
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END || out.size() != expected)
    damaged({}, fmt::format("a compressed array does not unpack to the {} bytes that it claims", expected));
  return out;
}

template <class Stored, class T>
std::vector<T> converted(const std::string& bytes) {
  std::vector<T> result(bytes.size() / sizeof(Stored));
  for (std::size_t index = 0; index < result.size(); ++index) {
    Stored entry;
    std::memcpy(&entry, bytes.data() + index * sizeof(Stored), sizeof(Stored));
    if constexpr (std::integral<T> && std::floating_point<Stored>)
      result[index] = truncated(entry);
    else
      result[index] = static_cast<T>(entry);
  }
  return result;
}

}  // namespace

std::size_t entry_size(char type) {
  if (type == 'b' || type == 'c') return 1;
  if (type == 'i' || type == 'f') return 4;
  return type == 'l' || type == 'd' ? 8 : 0;
}

Value Value::of_type(char type, std::int64_t integer, std::string bytes) {
  Value value;
  value.type = type;
  value.integer = integer;
  value.bytes = std::move(bytes);
  return value;
}

template <class T>
Value Value::array(const std::vector<T>& entries) {
  const char type = std::integral<T> ? (sizeof(T) == 4 ? 'i' : 'l') : (sizeof(T) == 4 ? 'f' : 'd');
  const std::string_view plain(reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(T));
  if (plain.size() <= 128) return of_type(type, std::ssize(entries), std::string(plain));
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                plain.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  Value value = of_type(type, std::ssize(entries), packed.substr(0, size));
  value.deflated = true;
  return value;
}

template Value Value::array(const std::vector<std::int32_t>&);
template Value Value::array(const std::vector<std::int64_t>&);
template Value Value::array(const std::vector<float>&);
template Value Value::array(const std::vector<double>&);

std::int64_t Value::to_integer() const {
  if (type == 'W') return bytes.empty() ? 0 : bytes[0];
  return is_real() ? truncated(real) : integer;
}

std::string Value::array_bytes() const {
  return deflated && integer > 0 ? inflated(bytes, integer * entry_size(type)) : deflated ? std::string() : bytes;
}

const Node& Node::operator[](std::string_view child) const {
  static const Node none;
  const auto found = std::ranges::find(children, child, &Node::name);
  return found == children.end() ? none : *found;
}

std::string_view Node::text(std::size_t index) const {
  return index < values.size() && values[index].is_text() ? std::string_view(values[index].bytes) : std::string_view();
}

std::int64_t Node::integer(std::size_t index, std::int64_t otherwise) const {
  const bool usable = index < values.size() && (values[index].is_number() || values[index].type == 'W');
  return usable ? values[index].to_integer() : otherwise;
}

double Node::real(std::size_t index, double otherwise) const {
  return index < values.size() && values[index].is_number() ? values[index].to_real() : otherwise;
}

template <class T>
std::vector<T> Node::numbers() const {
  if (values.empty() || !values[0].is_array()) {
    std::vector<T> result;
    for (const Value& value : values)
      if (value.is_number())
        result.push_back(std::integral<T> ? static_cast<T>(value.to_integer()) : static_cast<T>(value.to_real()));
    return result;
  }
  try {
    const std::string bytes = values[0].array_bytes();
    switch (values[0].type) {
      case 'i':
        return converted<std::int32_t, T>(bytes);
      case 'l':
        return converted<std::int64_t, T>(bytes);
      case 'f':
        return converted<float, T>(bytes);
      case 'd':
        return converted<double, T>(bytes);
      default:
        return converted<std::uint8_t, T>(bytes);
    }
  } catch (const Error& error) {
    throw error.within({.place = "array " + name});
  }
}

template std::vector<std::int64_t> Node::numbers() const;
template std::vector<float> Node::numbers() const;
template std::vector<double> Node::numbers() const;

bool is_fbx(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return bytes.starts_with(kBinaryMagic.substr(0, 18)) || bytes.starts_with("; FBX ") ||
         bytes.starts_with("FBXHeaderExtension:");
}

Tree parse(std::string_view bytes) {
  return bytes.starts_with(kBinaryMagic.substr(0, 18)) ? parse_binary(bytes) : parse_ascii(bytes);
}

std::string serialise(const Tree& tree) { return tree.binary ? serialise_binary(tree) : serialise_ascii(tree); }

void require_version(std::int64_t version) {
  if (version >= 7000 && version < 8000) return;
  throw Error(
      fmt::format("this is FBX version {}.{} ({}), and Gambol reads 7.x", version / 1000, version / 100 % 10, version),
      "open it in Maya, 3ds Max, MotionBuilder or Autodesk's FBX Converter and re-export it as FBX 2011 to 2020");
}

void damaged(FilePosition where, std::string cause) {
  throw Error(std::move(where), std::move(cause), "the file is damaged or cut short: export or copy it again");
}

}  // namespace gambol::detail::fbx
