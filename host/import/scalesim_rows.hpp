#pragma once

#include <string>
#include <vector>

#include "import/remarks.hpp"
#include "import/scalesim_columns.hpp"

namespace chiplane::scalesim {

/// A row of a topology that gives a layer.
struct Row {
  std::string place;
  std::string name;  // may be empty, or repeat
  bool is_gemm = false;
  std::map<Column, Count> numbers;  // the required ones, and any others that the row has
};

/// Remarks on the rows and cells that it does not use. Throws `InputError`.
std::vector<Row> read_rows(std::string_view text, const std::string& source, Remarks& remarks);

}  // namespace chiplane::scalesim
