#include "server/http_server.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <microhttpd.h>
#include <poll.h>

#include <cstdint>
#include <optional>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/overloaded.h"
#include "base/status_macros.h"
#include "server/socket_deadlines.h"

namespace arbiter {
namespace {

constexpr char kTlsVersions[] = "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2";
// How long the last answers get to leave before the connections are closed.
constexpr absl::Duration kLinger = absl::Seconds(1);
constexpr size_t kChunkBytes = size_t{16} << 10U;

// What the server keeps for a connection.
struct Peer {
  absl::Time opened = absl::Now();
  // Whether it waits for another request, having had an answer.
  bool idle = false;
  // GnuTLS uses it for as long as the connection lasts.
  std::shared_ptr<const Identity> identity;
};

// And for a request.
struct Exchange {
  HttpRequest request;
  size_t body_limit = 0;
  bool dispatched = false;
  std::optional<HttpResponse> response;
};

const MHD_ConnectionInfo& InfoOf(MHD_Connection* connection, MHD_ConnectionInfoType type) {
  return *MHD_get_connection_info(connection, type);
}

int SocketOf(MHD_Connection* connection) {
  return InfoOf(connection, MHD_CONNECTION_INFO_CONNECTION_FD).connect_fd;
}

Peer& PeerOf(MHD_Connection* connection) {
  return *static_cast<Peer*>(InfoOf(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT).socket_context);
}

HttpRequest RequestOn(MHD_Connection* connection, const char* method, const char* path) {
  return {.method = method,
          .path = path,
          .header =
              [connection](const char* name) {
                return absl::NullSafeStringView(
                    MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name));
              },
          .abandoned =
              [socket = SocketOf(connection)] {
                pollfd hang_up{.fd = socket, .events = POLLRDHUP};
                return poll(&hang_up, 1, /*timeout=*/0) > 0;
              },
          .socket = SocketOf(connection)};
}

class Daemon final : public HttpServer {
 public:
  Daemon(Listener listener, BodyLimit body_limit, Handler handler)
      : listener_(std::move(listener)),
        body_limit_(std::move(body_limit)),
        handler_(std::move(handler)),
        deadlines_(listener_.http_timeout) {}

  ~Daemon() override {
    if (daemon_ == nullptr) return;
    {
      // The library must not be stopped while a connection is suspended.
      const absl::MutexLock lock(&mutex_);
      stopping_ = true;
      const auto is_zero = +[](int* count) { return *count == 0; };
      mutex_.Await(absl::Condition(is_zero, &suspended_));
      mutex_.AwaitWithTimeout(absl::Condition(is_zero, &unsent_), kLinger);
    }
    MHD_stop_daemon(daemon_);
  }

  absl::Status Listen() {
    ASSIGN_OR_RETURN(const int socket, listener_.address.Listen());
    const auto callback = [this](MHD_OPTION option, auto* function) {
      return MHD_OptionItem{option, reinterpret_cast<intptr_t>(function), this};
    };
    std::vector<MHD_OptionItem> options = {{MHD_OPTION_LISTEN_SOCKET, socket, nullptr},
                                           {MHD_OPTION_CONNECTION_LIMIT, kMaxConnections, nullptr},
                                           callback(MHD_OPTION_URI_LOG_CALLBACK, OnRequestLine),
                                           callback(MHD_OPTION_NOTIFY_CONNECTION, OnConnection),
                                           callback(MHD_OPTION_NOTIFY_COMPLETED, OnCompleted)};
    unsigned flags = unsigned{MHD_USE_EPOLL_INTERNAL_THREAD} | unsigned{MHD_ALLOW_SUSPEND_RESUME};
    // The library wants a certificate to start with. Secure gives each connection the current one.
    TlsPems first;
    std::string versions = kTlsVersions;
    if (listener_.certificates != nullptr) {
      flags |= unsigned{MHD_USE_TLS};
      first = listener_.certificates->current()->pems;
      options.insert(options.end(), {{MHD_OPTION_HTTPS_MEM_CERT, 0, first.certificate.data()},
                                     {MHD_OPTION_HTTPS_MEM_KEY, 0, first.key.data()},
                                     {MHD_OPTION_HTTPS_PRIORITIES, 0, versions.data()}});
    }
    options.push_back({MHD_OPTION_END, 0, nullptr});
    daemon_ = MHD_start_daemon(flags, /*port=*/0, nullptr, nullptr, OnProgress, this,
                               MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END);
    return daemon_ != nullptr ? absl::OkStatus() : listener_.address.CannotListen();
  }

  const Address& address() const override { return listener_.address; }

 private:
  static void OnConnection(void* self, MHD_Connection* connection, void** context,
                           MHD_ConnectionNotificationCode event) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
      daemon.deadlines_.Cancel(SocketOf(connection));
      return delete static_cast<Peer*>(*context);
    }
    daemon.deadlines_.Start(SocketOf(connection));
    auto peer = std::make_unique<Peer>();
    daemon.Secure(connection, *peer);
    *context = peer.release();
  }

  // The first that the library tells of a request. Time spent idle is not held against it.
  static void* OnRequestLine(void* self, const char* /*uri*/, MHD_Connection* connection) {
    if (std::exchange(PeerOf(connection).idle, false)) {
      static_cast<Daemon*>(self)->deadlines_.Start(SocketOf(connection));
    }
    return nullptr;
  }

  // The library calls this after the headers, for each piece of the body, at its end, and on
  // resuming.
  static MHD_Result OnProgress(void* self, MHD_Connection* connection, const char* path,
                               const char* method, const char* /*version*/, const char* piece,
                               size_t* piece_size, void** context) {
    Daemon& daemon = *static_cast<Daemon*>(self);
    if (*context == nullptr) {
      auto* exchange = new Exchange{.request = RequestOn(connection, method, path)};
      exchange->body_limit = daemon.body_limit_(exchange->request);
      *context = exchange;
      return MHD_YES;
    }
    Exchange& exchange = *static_cast<Exchange*>(*context);
    if (*piece_size > 0) {
      daemon.Receive({piece, std::exchange(*piece_size, 0)}, exchange);
      return MHD_YES;
    }
    return exchange.response ? daemon.Send(connection, *exchange.response)
                             : daemon.Dispatch(connection, exchange);
  }

  static void OnCompleted(void* self, MHD_Connection* connection, void** context,
                          MHD_RequestTerminationCode) {
    const std::unique_ptr<Exchange> exchange(
        static_cast<Exchange*>(std::exchange(*context, nullptr)));
    if (exchange == nullptr) return;
    if (exchange->response && exchange->response->source) exchange->response->source->Abandon();
    Daemon& daemon = *static_cast<Daemon*>(self);
    PeerOf(connection).idle = true;
    daemon.deadlines_.Start(SocketOf(connection));
    daemon.held_bytes_ -= exchange->request.body.size();
    const absl::MutexLock lock(&daemon.mutex_);
    if (exchange->dispatched) --daemon.unsent_;
  }

  void Secure(MHD_Connection* connection, Peer& peer) const {
    if (listener_.certificates == nullptr) return;
    peer.identity = listener_.certificates->current();
    auto* session = static_cast<gnutls_session_t>(
        InfoOf(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION).tls_session);
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, peer.identity->credentials.get());
    if (peer.identity->pems.ca.empty()) return;
    gnutls_certificate_server_set_request(session, GNUTLS_CERT_REQUIRE);
    static std::string purpose = GNUTLS_KP_TLS_WWW_CLIENT;
    static gnutls_typed_vdata_st for_clients{GNUTLS_DT_KEY_PURPOSE_OID,
                                             reinterpret_cast<unsigned char*>(purpose.data()), 0};
    gnutls_session_set_verify_cert2(session, &for_clients, 1, /*flags=*/0);
  }

  void Receive(absl::string_view piece, Exchange& exchange) {
    HttpRequest& request = exchange.request;
    const bool whole_so_far = request.body.size() == request.body_size;
    request.body_size += piece.size();
    const bool has_room = request.body_size <= kSmallBodyBytes || held_bytes_ < kMaxHeldBytes;
    if (whole_so_far && request.body_size <= exchange.body_limit && has_room) {
      held_bytes_ += piece.size();
      request.body.append(piece.data(), piece.size());
    } else {
      held_bytes_ -= request.body.size();
      std::string().swap(request.body);
    }
  }

  // Sets a connection aside until Resume. False once the server is stopping.
  bool Suspend(MHD_Connection* connection) {
    {
      const absl::MutexLock lock(&mutex_);
      if (stopping_) return false;
      ++suspended_;
    }
    deadlines_.Cancel(SocketOf(connection));
    MHD_suspend_connection(connection);
    return true;
  }

  void Resume(MHD_Connection* connection) {
    MHD_resume_connection(connection);
    const absl::MutexLock lock(&mutex_);
    --suspended_;
  }

  MHD_Result Dispatch(MHD_Connection* connection, Exchange& exchange) {
    if (!Suspend(connection)) return MHD_NO;
    {
      const absl::MutexLock lock(&mutex_);
      ++unsent_;
    }
    exchange.dispatched = true;
    handler_(exchange.request, [this, connection, &exchange](HttpResponse response) {
      exchange.response = std::move(response);
      Resume(connection);
    });
    return MHD_YES;
  }

  ssize_t Pull(MHD_Connection* connection, BodySource& source, std::span<char> room) {
    deadlines_.Start(SocketOf(connection));
    const std::optional<size_t> taken = source.Take(room);
    if (!taken) return MHD_CONTENT_READER_END_OF_STREAM;
    if (*taken > 0) return static_cast<ssize_t>(*taken);
    if (!Suspend(connection)) return MHD_CONTENT_READER_END_WITH_ERROR;
    source.Await([this, connection] { Resume(connection); });
    return 0;
  }

  MHD_Response* BodyOf(MHD_Connection* connection, HttpResponse& response) {
    if (response.source == nullptr) {
      return MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                             MHD_RESPMEM_MUST_COPY);
    }
    using Reader = std::function<ssize_t(std::span<char>)>;
    return MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, kChunkBytes,
        [](void* read, uint64_t /*offset*/, char* room, size_t size) {
          return (*static_cast<Reader*>(read))({room, size});
        },
        new Reader(std::bind_front(&Daemon::Pull, this, connection, std::ref(*response.source))),
        [](void* read) { delete static_cast<Reader*>(read); });
  }

  MHD_Result Send(MHD_Connection* connection, HttpResponse& response) {
    deadlines_.Start(SocketOf(connection));
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> sent(BodyOf(connection, response),
                                                                      MHD_destroy_response);
    if (sent == nullptr) return MHD_NO;
    response.headers.emplace_back("Content-Type", response.content_type);
    response.headers.emplace_back("X-Content-Type-Options", "nosniff");
    if (absl::Now() - PeerOf(connection).opened > listener_.max_connection_age) {
      response.headers.emplace_back("Connection", "close");
    }
    for (const auto& [name, value] : response.headers) {
      MHD_add_response_header(sent.get(), name, value.c_str());
    }
    return MHD_queue_response(connection, response.status, sent.get());
  }

  Listener listener_;
  const BodyLimit body_limit_;
  const Handler handler_;
  // Every connection has one, but for the time that its request is being served.
  SocketDeadlines deadlines_;
  MHD_Daemon* daemon_ = nullptr;
  // Only the library's one thread uses it.
  size_t held_bytes_ = 0;

  absl::Mutex mutex_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  int suspended_ ABSL_GUARDED_BY(mutex_) = 0;
  int unsent_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace

absl::StatusOr<absl::string_view> HttpRequest::WholeBody() const {
  if (body.size() == body_size) return body;
  return Overloaded(HttpServer::kMaxHeldBytes, "bytes of large HTTP bodies");
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Listener& listener,
                                                              BodyLimit body_limit,
                                                              Handler handler) {
  auto daemon = std::make_unique<Daemon>(listener, std::move(body_limit), std::move(handler));
  RETURN_IF_ERROR(daemon->Listen());
  return daemon;
}

}  // namespace arbiter
