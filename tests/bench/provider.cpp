// bench-provider LATENCY_MS PASSING FAILING [PEM] is a chat completions server on loopback that costs next to
// nothing. It answers with the message FAILING (a JSON object) when the request holds the word FLAWED, and
// otherwise with PASSING. Given a file with a certificate and its key, it speaks TLS.
//
// It prints its port. For each byte on standard input it prints how many requests it has answered and the CPU
// seconds that it has used, and when that input ends it exits.
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <strings.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <deque>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "support/files.hpp"

namespace {

using assize::Descriptor;
using Clock = std::chrono::steady_clock;

void require(bool done, const char* step) {
  if (!done) throw std::runtime_error(fmt::format("cannot {}: {}", step, std::strerror(errno)));
}

class Connection {
 public:
  Connection(Descriptor socket, SSL_CTX* context) : socket_(std::move(socket)) {
    if (context == nullptr) return;
    tls_.reset(SSL_new(context));
    SSL_set_fd(tls_.get(), socket_.get());
    SSL_set_accept_state(tls_.get());
  }

  // False once the client has gone.
  bool receive() {
    std::array<char, 65536> piece;
    do {
      const auto size = tls_ ? SSL_read(tls_.get(), piece.data(), piece.size())
                             : ::read(socket_.get(), piece.data(), piece.size());
      if (size <= 0) return tls_ && tls_is_waiting(static_cast<int>(size));
      received_.append(piece.data(), static_cast<std::size_t>(size));
    } while (tls_ && SSL_has_pending(tls_.get()) == 1);
    return true;
  }

  // The body of the next request, once all of it is here.
  std::optional<std::string> next_body() {
    constexpr std::string_view blank_line = "\r\n\r\n", length_header = "\r\ncontent-length:";
    const std::size_t head = received_.find(blank_line);
    if (head == std::string::npos) return std::nullopt;
    const char* length =
        ::strcasestr(received_.c_str(), length_header.data());  // NOLINT(*-stringview-data-usage)
    const std::size_t size = length ? std::strtoul(length + length_header.size(), nullptr, 10) : 0;
    const std::size_t start = head + blank_line.size();
    if (received_.size() < start + size) return std::nullopt;
    std::string body = received_.substr(start, size);
    received_.erase(0, start + size);
    return body;
  }

  // A client waits for each response, and one is far smaller than a socket's buffer: it goes whole.
  bool send(const std::string& response) {
    const auto sent = tls_ ? SSL_write(tls_.get(), response.data(), static_cast<int>(response.size()))
                           : ::write(socket_.get(), response.data(), response.size());
    return sent == std::ssize(response);
  }

 private:
  bool tls_is_waiting(int result) const {
    const bool waiting = SSL_get_error(tls_.get(), result) == SSL_ERROR_WANT_READ;
    ERR_clear_error();
    return waiting;
  }

  Descriptor socket_;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls_{nullptr, SSL_free};
  std::string received_;
};

struct Script {
  std::chrono::milliseconds latency;
  std::string passing;
  std::string failing;

  std::string response_to(std::string_view request) const {
    constexpr std::size_t bytes_a_token = 4;
    const std::string& message = request.find("FLAWED") == std::string_view::npos ? passing : failing;
    const std::size_t read = request.size() / bytes_a_token, written = message.size() / bytes_a_token;
    const std::string body =
        fmt::format(R"({{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"gpt-4o-mini",)"
                    R"("choices":[{{"index":0,"finish_reason":"stop","message":{}}}],)"
                    R"("usage":{{"prompt_tokens":{},"completion_tokens":{},"total_tokens":{}}}}})",
                    message, read, written, read + written);
    return fmt::format("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
                       body.size(), body);
  }
};

class Server {
 public:
  Server(Script script, const char* pem) : script_(std::move(script)) {
    if (pem != nullptr) {
      tls_.reset(SSL_CTX_new(TLS_server_method()));
      SSL_CTX_set_read_ahead(tls_.get(), 1);
      require(SSL_CTX_use_certificate_chain_file(tls_.get(), pem) == 1 &&
                  SSL_CTX_use_PrivateKey_file(tls_.get(), pem, SSL_FILETYPE_PEM) == 1,
              "load the certificate");
    }
    const int on = 1;
    ::setsockopt(listener_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);  // connections inherit it
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    require(::bind(listener_.get(), generic, size) == 0 && ::listen(listener_.get(), SOMAXCONN) == 0 &&
                ::getsockname(listener_.get(), generic, &size) == 0,
            "listen");
    watch(listener_.get());
    watch(STDIN_FILENO);
    fmt::print("{}\n", ntohs(address.sin_port));
  }

  void run() {
    std::array<epoll_event, 256> events{};
    while (true) {
      const int count = ::epoll_wait(epoll_.get(), events.data(), events.size(), answer_those_due());
      for (int i = 0; i < count; ++i) {
        const int descriptor = events.at(i).data.fd;
        if (descriptor == listener_.get()) {
          accept();
        } else if (descriptor != STDIN_FILENO) {
          serve(descriptor);
        } else if (!report()) {
          return;
        }
      }
    }
  }

 private:
  struct Delayed {
    Clock::time_point due;
    std::weak_ptr<Connection> connection;
    std::string response;
  };

  void watch(int descriptor) {
    epoll_event event{.events = EPOLLIN, .data = {.fd = descriptor}};
    require(::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event) == 0, "watch a descriptor");
  }

  void accept() {
    const int socket = ::accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK);
    require(socket >= 0, "accept a connection");
    connections_[socket] = std::make_shared<Connection>(Descriptor(socket), tls_.get());
    watch(socket);
  }

  void serve(int socket) {
    const std::shared_ptr<Connection> connection = connections_.at(socket);
    if (!connection->receive()) connections_.erase(socket);
    while (const std::optional<std::string> body = connection->next_body()) {
      delayed_.push_back({Clock::now() + script_.latency, connection, script_.response_to(*body)});
    }
  }

  // Gives the milliseconds until the next is due, or -1.
  int answer_those_due() {
    for (; !delayed_.empty(); delayed_.pop_front()) {
      const Delayed& next = delayed_.front();
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(next.due - Clock::now()).count();
      if (left > 0) return static_cast<int>(left);
      if (const auto connection = next.connection.lock(); connection && connection->send(next.response))
        ++answered_;
    }
    return -1;
  }

  bool report() const {
    char asked = 0;
    if (::read(STDIN_FILENO, &asked, 1) != 1) return false;
    fmt::print("{} {}\n", answered_, static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    return true;
  }

  Script script_;
  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls_{nullptr, SSL_CTX_free};
  Descriptor listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  Descriptor epoll_{::epoll_create1(0)};
  std::unordered_map<int, std::shared_ptr<Connection>> connections_;
  std::deque<Delayed> delayed_;
  std::size_t answered_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4 && argc != 5)
    throw std::runtime_error("usage: bench-provider LATENCY_MS PASSING FAILING [PEM]");
  std::signal(SIGPIPE, SIG_IGN);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Server({std::chrono::milliseconds(std::stoi(argv[1])), argv[2], argv[3]}, argv[4]).run();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
