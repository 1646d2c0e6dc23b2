#include "import/scalesim.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "config/message.hpp"
#include "import/scalesim_rows.hpp"

namespace chiplane {
namespace scalesim {
namespace {

/// A layer, and the input that it alone reads.
struct Task {
  Shape input;
  Layer layer;
};

Count number_or(const Row& row, Column column, Count fallback) {
  const auto number = row.numbers.find(column);
  return number == row.numbers.end() ? fallback : number->second;
}

Task gemm_task(const Row& row) {
  return {{row.numbers.at(Column::M), 1, row.numbers.at(Column::K)},
          {.op = Op::Dense, .shape = {.channels = row.numbers.at(Column::N)}}};
}

/// SCALE-Sim has no padding, but rounds the number of windows up, so the last may overhang.
Count overhang(Count size, Count kernel, Count stride) {
  return round_up(size - kernel, stride) - (size - kernel);
}

Task conv_task(const Row& row, Remarks& remarks) {
  using enum Column;
  Shape input{row.numbers.at(Height), row.numbers.at(Width), row.numbers.at(Channels)};
  const Count stride = row.numbers.at(Stride);
  Layer conv{.op = Op::Conv,
             .shape = {.channels = row.numbers.at(Filters)},
             .window = {.kernel = {row.numbers.at(FilterHeight), row.numbers.at(FilterWidth)},
                        .stride = {stride, number_or(row, StrideAcross, stride)}}};
  Window& window = conv.window;
  if (window.kernel.y > input.height || window.kernel.x > input.width) {
    config::refuse_at(row.place,
                      fmt::format("the filter of {} x {} is larger than the input of {} x {}; "
                                  "this format's input includes any padding",
                                  window.kernel.y, window.kernel.x, input.height, input.width));
  }
  window.pad_after = {overhang(input.height, window.kernel.y, window.stride.y),
                      overhang(input.width, window.kernel.x, window.stride.x)};
  if (window.pad_after != Pair{0, 0}) {
    remarks.add("SCALE-Sim rounds an output's size up, so the last windows read zeros in",
                config::quote(row.name));
  }
  if (row.name.find("DP") != std::string::npos) {
    remarks.add("DP in a name means depthwise, with Num Filter filters for each channel",
                config::quote(row.name));
    conv.groups = input.channels;
    conv.shape.channels *= input.channels;
  } else if (window.kernel.x == input.width && input.width > kMaxWindow) {
    // A matrix product in disguise: a whole row is the same bytes as one position's channels.
    input = {input.height, 1, input.width * input.channels};
    window.kernel.x = 1;
  }
  return {input, conv};
}

/// The batch that all rows have, if they agree.
std::optional<Count> common_batch(const std::vector<Row>& rows) {
  const Count first = number_or(rows.front(), Column::Batch, 1);
  const bool is_common = std::ranges::all_of(
      rows, [&](const Row& row) { return number_or(row, Column::Batch, 1) == first; });
  return is_common ? std::optional(first) : std::nullopt;
}

/// Numbers the rows that share a name, from the second on.
class Names {
 public:
  explicit Names(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      uses_.emplace(row.name, 0);
    }
  }

  std::string of_layer(const std::string& wanted) {
    Count& uses = uses_[wanted];
    return ++uses == 1 && !wanted.empty()
               ? wanted
               : fresh(fmt::format("{}.{}", wanted.empty() ? "layer" : wanted, uses));
  }

  std::string fresh(std::string name) {
    while (!uses_.emplace(name, 1).second) {
      name += '_';
    }
    return name;
  }

 private:
  std::map<std::string, Count> uses_;
};

}  // namespace
}  // namespace scalesim

Model read_scalesim_topology(const TextWorkload& file, const WorkloadOptions& options) {
  using namespace scalesim;
  Remarks remarks;
  const std::vector<Row> rows = read_rows(file.text, file.source, remarks);
  refuse_onnx_options(options);
  if (options.input_size) {
    config::refuse_at("--set",
                      "workload.input_size: each row of a SCALE-Sim topology has its own input");
  }
  const std::optional<Count> batch = common_batch(rows);
  ModelBuilder builder = TextWorkload::start(file.name, options.batch.value_or(batch.value_or(1)));
  builder.assume(
      "As in SCALE-Sim, the rows are independent: each gets its input from the host, and sends its "
      "output back.");
  if (!batch) {
    builder.assume(
        "The rows' batch sizes differ, so each sample of workload.batch holds a row's whole "
        "batch.");
  }

  Names names(rows);
  for (const Row& row : rows) {
    Task task = row.is_gemm ? gemm_task(row) : conv_task(row, remarks);
    task.input.planes = batch ? 1 : number_or(row, Column::Batch, 1);
    task.layer.name = names.of_layer(row.name);
    append_at(
        row.place, builder,
        {.name = names.fresh(task.layer.name + ".input"), .op = Op::Input, .shape = task.input});
    append_at(row.place, builder, std::move(task.layer));
  }
  remarks.assume_in(builder);
  return file.finish(std::move(builder));
}

}  // namespace chiplane
