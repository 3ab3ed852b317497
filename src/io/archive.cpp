#include "io/archive.hpp"

#include <zip.h>

#include <utility>

#include "io/words.hpp"

namespace netfray::io {

ZipArchive::ZipArchive(const Input& input, Count allowance)
    : input_(input), limit_(allowance + kMaxPackingRatio * input.text().size()) {
  zip_source_t* source =
      zip_source_buffer_create(input.text().data(), input.text().size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (zip_) return;
  zip_source_free(source);
  input.fail("the zip archive is broken or cut short; fetch it again, or save the data as CSV");
}

List ZipArchive::members() const {
  List names;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
    if (const char* name = zip_get_name(zip_.get(), i, 0)) names.emplace_back(name);
  }
  return names;
}

bool ZipArchive::contains(const std::string& member) const {
  return zip_name_locate(zip_.get(), member.c_str(), 0) >= 0;
}

std::string ZipArchive::read(const std::string& member, Count most) {
  zip_stat_t stated;
  if (zip_stat(zip_.get(), member.c_str(), 0, &stated) != 0)
    input_.fail("the archive lacks its part {}", in_quotes(member));
  const Count size = std::min<Count>(stated.size, most);
  spend(size);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen(zip_.get(), member.c_str(), 0), zip_fclose);
  if (!file) input_.fail("cannot unpack {}: {}", in_quotes(member), zip_strerror(zip_.get()));
  // The stated size may be false, and the checksum is only tested by a read past the end.
  std::string bytes(size, 0);
  char more = 0;
  if (std::cmp_not_equal(zip_fread(file.get(), bytes.data(), size), size) ||
      (size == stated.size && zip_fread(file.get(), &more, 1) != 0))
    input_.fail("its part {} is corrupt; fetch or save the file again", in_quotes(member));
  return bytes;
}

void ZipArchive::spend(Count bytes) {
  if (bytes > limit_ - spent_) {
    input_.fail(
        "it unpacks to more than the limit of {} MiB for its size; save it uncompressed, or as CSV",
        limit_ >> 20);
  }
  spent_ += bytes;
}

}  // namespace netfray::io
