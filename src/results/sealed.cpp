#include "results/sealed.hpp"

#include "core/files.hpp"

namespace netfray {

void write_sealed(const std::filesystem::path& file, std::string_view bytes) {
  AtomicFile out(file);
  out.write(bytes);
  out.write(sha256(bytes));
  out.commit();
}

std::optional<std::string> read_sealed(const std::filesystem::path& file) {
  constexpr std::size_t kSealSize = 64;
  if (!std::filesystem::exists(file)) return {};
  std::string bytes = read_file(file);
  if (bytes.size() < kSealSize) return {};
  const std::string seal = bytes.substr(bytes.size() - kSealSize);
  bytes.resize(bytes.size() - kSealSize);
  if (seal != sha256(bytes)) return {};
  return bytes;
}

}  // namespace netfray
