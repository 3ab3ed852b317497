#include "io/npy_array.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <cmath>

#include "io/words.hpp"

namespace netfray::io {
namespace {

// After the mark come the version, the length of the header, and the header: a Python dictionary.
std::string_view npy_header(const Input& input, std::string_view bytes) {
  const auto byte = [&](std::size_t i) { return Count{static_cast<unsigned char>(bytes[i])}; };
  if (bytes.size() >= 12 && bytes.starts_with(kNpyMark) && byte(6) >= 1 && byte(6) <= 3) {
    const Count start = byte(6) == 1 ? 10 : 12;
    Count size = 0;
    for (Count i = start - 1; i >= 8; --i) size = size << 8 | byte(i);
    if (start + size <= bytes.size()) return bytes.substr(start, size);
  }
  input.fail("the NumPy header is broken or cut short; save the array again with numpy.save");
}

// What follows the key.
std::string_view npy_field(std::string_view header, std::string_view key) {
  return trimmed(
      header.substr(std::min(header.find(':', header.rfind(key)), header.size() - 1) + 1));
}

double half_precision(Count bits) {
  const int exponent = bits >> 10 & 31;
  const double fraction = bits & 1023;
  const double size = exponent == 0   ? std::ldexp(fraction, -24)
                      : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                      : fraction == 0 ? HUGE_VAL
                                      : NAN;
  return bits >> 15 == 1 ? -size : size;
}

void append_utf8(std::string& text, Count code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((tail == 0 ? 0 : 0xFF80 >> tail) | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

}  // namespace

std::vector<Count> npy_shape(const Input& input, std::string_view bytes) {
  const std::string_view field = npy_field(npy_header(input, bytes), "shape");
  std::string tuple(field.substr(0, field.find(')')));
  std::ranges::replace_if(tuple, [](char c) { return c == '(' || c == ',' || c == 'L'; }, ' ');
  std::vector<Count> shape;
  bool sound = field.starts_with('(');
  for (std::string_view rest = tuple; sound && !trimmed(rest).empty();) {
    const std::optional<Count> size = parse_count(take_word(rest));
    sound = size && shape.size() < 64;
    shape.push_back(size.value_or(0));
  }
  if (!sound) input.fail("the NumPy header has no shape; save the array again with numpy.save");
  return shape;
}

NpyArray::NpyArray(const Input& input, std::string_view bytes) : shape_(npy_shape(input, bytes)) {
  const std::string_view header = npy_header(input, bytes);
  by_columns_ = npy_field(header, "fortran_order").starts_with("True");
  std::string_view type = npy_field(header, "descr");  // such as '<f8'
  if (type.starts_with('['))
    input.fail("the array has named fields; save plain columns, or write it as CSV");
  type = type.substr(0, type.find_first_of("'\"", 1));
  if (type.size() >= 3) {
    big_endian_ = type[1] == '>';
    kind_ = type[2];
    width_ = std::min<Count>(parse_count(type.substr(3)).value_or(0), bytes.size()) *
             (kind_ == 'U' ? 4 : 1);
  }
  if (kind_ == 'O') {
    input.fail(
        "the array holds pickled Python objects, which are never loaded; save numbers or text, and "
        "a sparse matrix with scipy.sparse.save_npz");
  }
  const bool is_number = has("biuf", {&kind_, 1}) && std::has_single_bit(width_) && width_ <= 8 &&
                         (kind_ != 'f' || width_ > 1);
  if (!is_number && (!is_text() || width_ == 0))
    input.fail("the array has the type {}; save it with astype(float)",
               in_quotes(type.substr(!type.empty())));

  data_ = bytes.substr(header.data() + header.size() - bytes.data());
  double due = width_;
  for (const Count size : shape_) due = std::min(due * size, 1e30);
  if (due != data_.size()) {
    input.fail("the shape ({}) calls for {} bytes, but there are {}; {}", fmt::join(shape_, ", "),
               due, data_.size(),
               due > data_.size() ? "the file is cut short" : "keep one array to a file");
  }
}

std::string_view NpyArray::item(Count position) const {
  if (by_columns_) {
    Count stored = 0;
    for (Count axis = shape_.size(); axis-- > 0; position /= shape_[axis])
      stored = stored * shape_[axis] + position % shape_[axis];
    position = stored;
  }
  return data_.substr(position * width_, width_);
}

Count NpyArray::bits(std::string_view bytes) const {
  Count value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : bytes.size() - 1 - i]);
  return value;
}

std::int64_t NpyArray::signed_value(Count position) const {
  const Count unused = 64 - 8 * width_;
  return static_cast<std::int64_t>(bits(item(position)) << unused) >> unused;
}

double NpyArray::number(Count position) const {
  if (is_text()) return parse_number(text(position)).value_or(NAN);
  if (kind_ == 'i') return signed_value(position);
  const Count value = bits(item(position));
  if (kind_ != 'f') return value;
  if (width_ == 2) return half_precision(value);
  return width_ == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(value))
                     : std::bit_cast<double>(value);
}

std::string NpyArray::text(Count position) const {
  if (kind_ == 'i') return std::to_string(signed_value(position));
  if (kind_ == 'f') return fmt::to_string(number(position));
  const std::string_view bytes = item(position);
  if (!is_text()) return std::to_string(bits(bytes));
  std::string text(kind_ == 'S' ? bytes : "");
  for (Count i = 0; kind_ == 'U' && i < width_; i += 4) append_utf8(text, bits(bytes.substr(i, 4)));
  return std::string(trimmed(text.substr(0, text.find('\0'))));  // it is padded with zeros
}

}  // namespace netfray::io
