#pragma once

#include <memory>
#include <string>

#include "io/input.hpp"
#include "netfray/parameters.hpp"

namespace netfray::io {

/// A zip archive in memory, which unpacks no more than its size allows.
class ZipArchive {
 public:
  /// It may unpack to kMaxPackingRatio times its size, and `allowance` bytes more.
  ZipArchive(const Input& input, Count allowance);

  List members() const;
  bool contains(const std::string& member) const;
  /// The member's bytes, or only the first of them.
  std::string read(const std::string& member, Count most = ~Count{0});
  /// Counts bytes that are made from the members against the same limit.
  void spend(Count bytes);

 private:
  struct Opened;

  const Input& input_;
  Count limit_;
  Count spent_ = 0;
  std::shared_ptr<Opened> zip_;
};

}  // namespace netfray::io
