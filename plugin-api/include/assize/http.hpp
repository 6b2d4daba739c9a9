// What plugins for model providers share (link Assize::http): a client that is safe by default, and the
// reading of providers' failures. Valid as C++17. libcurl does the work, and stays out of this header. It all
// blocks only in the call's `wait`, so a plugin that blocks nowhere else can be cooperative.
#pragma once

#include <assize/json.hpp>
#include <assize/plugin.hpp>
#include <atomic>
#include <cstdint>
#include <ctime>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace assize::http {

// ---- Settings ----

// A plugin lists those that it offers among its own. The functions below read them.
namespace setting {
inline constexpr assize_setting base_url{"base_url", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES,
                                         "The API's address: HTTPS, or plain HTTP on loopback."};
inline constexpr assize_setting query{"query", ASSIZE_SETTING_TABLE, ASSIZE_CHANGES_SCORES,
                                      "Parameters for the address, such as api-version."};
inline constexpr assize_setting model{"model", ASSIZE_SETTING_TEXT, ASSIZE_CHANGES_SCORES,
                                      "The model to ask."};
inline constexpr assize_setting api_key_env{"api_key_env", ASSIZE_SETTING_TEXT, ASSIZE_NAMES_SECRETS,
                                            "The environment variable that holds the key."};
inline constexpr assize_setting api_key_command{
    "api_key_command", ASSIZE_SETTING_LIST, 0,
    "A program that prints a short-lived key, with its arguments."};
inline constexpr assize_setting api_key_header{"api_key_header", ASSIZE_SETTING_TEXT, 0,
                                               "The header that carries the key."};
inline constexpr assize_setting headers{"headers", ASSIZE_SETTING_TABLE, ASSIZE_CHANGES_SCORES,
                                        "Further headers, which hold no secret."};
inline constexpr assize_setting headers_env{"headers_env", ASSIZE_SETTING_TABLE, ASSIZE_NAMES_SECRETS,
                                            "Further headers, each with the variable that holds its value."};
inline constexpr assize_setting extra_body{"extra_body", ASSIZE_SETTING_TABLE, ASSIZE_CHANGES_SCORES,
                                           "Further fields of the request, sent as they are."};
inline constexpr assize_setting ca_file{"ca_file", ASSIZE_SETTING_TEXT, 0,
                                        "A PEM file of further certificate authorities to trust."};
inline constexpr assize_setting client_certificate{
    "client_certificate", ASSIZE_SETTING_TEXT, 0,
    "A PEM file with this client's certificate, for mutual TLS."};
inline constexpr assize_setting client_key{
    "client_key", ASSIZE_SETTING_TEXT, 0,
    "A PEM file with its private key, if that is in a file of its own."};
}  // namespace setting

// Throws MissingPrerequisite if the text setting is absent or empty.
std::string required(const plugin::Settings& settings, const char* name);

// The request's fields as the user fixed them: `extra_body`, and those of the `numbers` settings that are
// set. Throws BadSetting for a field that is given twice, or that is one of `reserved`.
json::Value fixed_fields(const plugin::Settings& settings, std::initializer_list<const char*> numbers,
                         std::initializer_list<const char*> reserved);

// ---- Asking ----

using Pairs = std::vector<std::pair<std::string, std::string>>;

// An address that requests may go to. Making one connects to nothing.
class Endpoint {
 public:
  // Appends to the base's path as much of `path` as it does not already end in. Throws MissingPrerequisite
  // unless the address is HTTPS, or HTTP on loopback, and BadSetting if it holds credentials.
  Endpoint(const std::string& base_url, std::string_view path, const Pairs& query = {});
  Endpoint(const plugin::Settings& settings, std::string_view path);

  const std::string& url() const { return url_; }
  bool is_encrypted() const { return url_.compare(0, 6, "https:") == 0; }

 private:
  std::string url_;
};

struct Response {
  long status = 0;
  std::string body;
  double wait_seconds = 0;
  std::optional<bool> should_retry{};  // the header x-should-retry
};

// The server's response, whatever its status, or the call's answer when there is none.
using Result = std::variant<Response, plugin::Answer>;

// A request's body: `head`, then `bytes` bytes of an open file from `offset`, then `tail`.
struct Upload {
  std::string head{};
  int file = -1;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::string tail{};
  std::string type = "application/json";
};

// A request to another path of the endpoint's server, whose bodies may be larger than memory.
struct Transfer {
  std::string path;  // relative to the endpoint's, as a link on a page is
  Pairs query{};
  std::optional<Upload> body{};  // makes it a POST
  bool deletes = false;

  // Takes the body of a success, piece by piece and of any size. Giving false fails the transfer.
  std::function<bool(std::string_view)> take{};
};

// Keeps a connection alive for each call that runs at once. It sends a request once, follows no redirect,
// keeps to the call's deadline and cancellation, and reads at most ASSIZE_MAX_REPLY_BYTES. HTTPS goes through
// the proxy that the environment names. When a key from api_key_command is refused, the result is an answer
// with ASSIZE_ADAPTED, and the next request has a new key. Any thread may use it.
class Client {
 public:
  // The key goes in `key_header` unless the settings name another; in Authorization it is a bearer token.
  // The settings' headers replace those of `usual_headers` that have the same name.
  Client(const Endpoint& endpoint, const plugin::Settings& settings,
         const std::string& key_header = "Authorization", const Pairs& usual_headers = {});
  ~Client();

  Result post(const std::string& json_body, const plugin::Call& call);

  // `path` takes the place of the endpoint's.
  Result get(const std::string& path, const plugin::Call& call);

  Result transfer(const Transfer& transfer, const plugin::Call& call);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// ---- Reading ----

// The seconds that the headers retry-after-ms and Retry-After (a number or a date) ask for; 0 if neither
// does.
double wait_seconds(const std::string& retry_after_ms, const std::string& retry_after, std::time_t now);

// A provider's account of a failure, from any of the shapes in which they come.
struct Complaint {
  long status = 0;    // of the response, or as the error inside a 200 gives it
  std::string codes;  // its type and codes, joined
  std::string param;
  std::string message;
  double wait_seconds = 0;
  std::optional<bool> should_retry{};

  // Whether any of the phrases, given in lower case, appears in its codes or message.
  bool says(std::initializer_list<std::string_view> phrases) const;

  // Whether it rejects the request as invalid, and not for its content.
  bool rejects_request() const;

  // Whether it does so because of a field by any of these names.
  bool rejects(std::initializer_list<std::string_view> fields) const;

  // The call's answer: a refusal, or a failure with the hint that fits.
  plugin::Answer answer() const;

  // Stops the lane, because the provider rejects a value that the user chose.
  plugin::Answer blame(std::string_view setting_name) const;
};

// `error` is the object that describes the failure.
Complaint read_complaint(const Response& response, const json::Value& error);

// The JSON object of a success. An error inside a 200, or a body that is no object, is a complaint.
std::variant<json::Value, Complaint> read_body(const Response& response);

// Lenient readers for providers' fields: empty or 0 for a value of another type.
std::string_view text_of(const json::Value& value);
std::uint64_t count_of(const json::Value& value);

// The text of a content that is a string or a list of parts. Parts of other types, such as thinking, are left
// out.
std::string text_of_content(const json::Value& content);

// ---- Prompts that a server cut short ----

// Whether a count of prompt tokens shows that the server read only part of the messages.
bool was_cut(plugin::Call::Messages sent, std::uint64_t tokens_read);

// Whether Ollama's counts show that a call outgrew its window. An unknown window, 0, may be any power of two.
bool outgrew(std::uint64_t window, std::uint64_t tokens_read, std::uint64_t tokens_written);

// Some servers drop part of a prompt to fit their context window, and answer as usual. This keeps such an
// answer from becoming a score. Any thread may use it.
class PromptGuard {
 public:
  // Appends the user's and the assistant's messages as {"role", "content"} objects, with commas between.
  // `with_system` puts the system message at the start of the first, and `padded` adds a line to the last.
  void append_turns(std::string& body, const plugin::Call& call, bool with_system = false,
                    bool padded = false) const;

  // `perhaps` when the only sign is a count that a whole prompt could have by chance. A padded prompt settles
  // that, since its count grows only if it is whole.
  enum class Cut { no, perhaps, yes };

  // Turns a reply to a prompt that was cut into a failure. It asks Ollama, once, for its window's size.
  Cut check(plugin::Answer& answer, bool from_ollama, Client& client, const plugin::Call& call);

 private:
  std::uint64_t ollama_window(std::string_view model, Client& client, const plugin::Call& call);

  std::atomic<bool> is_ollama_{false};
  std::atomic<bool> has_asked_{false};
  std::atomic<std::uint64_t> window_{0};
};

}  // namespace assize::http
