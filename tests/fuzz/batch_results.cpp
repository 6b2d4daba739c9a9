// The input is a downloaded file of a batch's results, which go through the ledger.
#include <assize/http_batch.hpp>

#include <map>

#include "batches/ledger.hpp"
#include "core/lookup.hpp"
#include "fuzz.hpp"
#include "plugin/temporary_folder.hpp"

using namespace assize;

namespace {

http::Pairs results_in(std::string_view file, std::size_t piece_size) {
  http::Pairs results;
  http::ResultLines lines([&](std::string_view name, std::string_view line) {
    promise(line.find('\n') == std::string_view::npos, "a result is one line");
    results.emplace_back(name, line);
    return true;
  });
  for (std::size_t at = 0; at < file.size(); at += piece_size) lines.add(file.substr(at, piece_size));
  lines.add("\n");
  promise(lines.wants_more() != lines.is_foreign(), "only a line that is no result ends the reading");
  return results;
}

void pass_through_ledger(const http::Pairs& results) {
  static const tool::TemporaryFolder folder;
  static Observer silent;
  static Ledger ledger(folder / "store.db", silent);
  const std::vector<Ticket> ordered{"a1", "b2", "c3"};
  ledger.open({{"label"}}, ordered);
  ledger.add_results("label", results);
  ledger.close("label", Ledger::Unanswered::were_never_asked);

  std::map<Ticket, std::string> first;
  for (const auto& [ticket, line] : results) first.emplace(ticket, line);
  for (const auto& [ticket, line] : first) {
    const std::optional<Order> order = ledger.find(ticket);
    promise(order.has_value() == contains(ordered, ticket), "only what was ordered is kept");
    promise(!order || order->content == line, "a request's first result comes back whole");
  }
  ledger.forget(ordered);
  ledger.remove("label");
}

}  // namespace

void exercise(std::string_view input) {
  const http::Pairs results = results_in(input, input.size() + 1);
  promise(results == results_in(input, 1), "how the bytes arrive changes nothing");
  if (!results.empty()) pass_through_ledger(results);
}
