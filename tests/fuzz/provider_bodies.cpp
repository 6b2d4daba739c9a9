// The input is the body of a provider's response, tried under several statuses.
#include <cmath>

#include "completion.hpp"
#include "fuzz.hpp"
#include "message.hpp"

using namespace assize;

namespace {

template <class Success>
void inspect(const std::variant<Success, http::Complaint>& result, const http::Response& response) {
  const auto* complaint = std::get_if<http::Complaint>(&result);
  promise(complaint || response.status == 200, "only a success gives an answer");
  if (!complaint) return;
  const plugin::Answer answer = complaint->answer();
  promise(answer.outcome != ASSIZE_REPLIED, "a complaint is never a reply");
  promise(std::isfinite(answer.wait_seconds) && answer.wait_seconds >= 0, "a wait is a length of time");
}

}  // namespace

void exercise(std::string_view input) {
  for (const long status : {200, 400, 429, 503}) {
    const http::Response response{status, std::string(input)};
    inspect(openai::read_completion(response), response);
    inspect(anthropic::read_message(response), response);
  }
}
