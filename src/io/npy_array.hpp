#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace netfray::io {

/// The shape in the header that begins these bytes of a .npy file.
std::vector<Count> npy_shape(const Input& input, std::string_view bytes);

/// Views the bytes of a .npy file of numbers or of text. Objects are refused, never unpickled.
class NpyArray {
 public:
  NpyArray(const Input& input, std::string_view bytes);

  const std::vector<Count>& shape() const { return shape_; }
  Count size() const { return data_.size() / width_; }
  bool is_text() const { return kind_ == 'U' || kind_ == 'S'; }
  bool is_boolean() const { return kind_ == 'b'; }

  /// Items go by their position in row-major order, however they are stored.
  double number(Count position) const;
  /// A whole number keeps all its digits.
  std::string text(Count position) const;

 private:
  std::string_view item(Count position) const;
  Count bits(std::string_view bytes) const;
  std::int64_t signed_value(Count position) const;

  std::vector<Count> shape_;
  std::string_view data_;
  char kind_ = 0;
  Count width_ = 0;
  bool big_endian_ = false;
  bool by_columns_ = false;
};

}  // namespace netfray::io
