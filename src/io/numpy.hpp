#pragma once

// What the dense and the sparse arrays of NumPy and SciPy share.

#include "io/archive.hpp"
#include "io/builder.hpp"

namespace netfray::io {

/// Takes a matrix's entries. Its nodes are numbered from 0, as Python does.
class ArrayMatrix : Reader {
 public:
  ArrayMatrix(Builder& builder, Count rows, Count columns);

  void add(Count row, Count column, double value);
  void finish();

 private:
  bool bipartite_;
  std::vector<Handle> row_nodes_;
  std::vector<Handle> column_nodes_;
  Count missing_ = 0;
  bool binary_ = true;
};

/// Reads the archive's sparse matrix, and says whether it has one.
bool read_sparse(Builder& builder, ZipArchive& archive);

}  // namespace netfray::io
