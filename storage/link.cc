#include "storage/link.h"

#include <fcntl.h>
#include <postgresql/libpq-fe.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <exception>
#include <pqxx/pqxx>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/errors.h"

// Late releases of libpqxx 7 deprecate the calls that they share with libpqxx 6.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#if __has_feature(address_sanitizer) && PQXX_VERSION_MAJOR < 7
// When a connection is lost, libpqxx 6 throws before it owns libpq's result, and leaks its 2 KiB.
extern "C" const char* __lsan_default_suppressions() { return "leak:PQmakeEmptyPGresult"; }
#endif

namespace arbiter::storage {
namespace {

using Parameters = std::span<const std::reference_wrapper<const Parameter>>;

constexpr char kReadOnly[] = "25006";
constexpr size_t kMostBytesToBuffer = size_t{8} << 20U;

// Later lines may quote a row, and so a secret.
std::string FirstLine(absl::string_view message) {
  message = message.substr(0, message.find('\n'));
  return std::string(absl::StripAsciiWhitespace(absl::StripPrefix(message, "ERROR:")));
}

// The same parameters, once for each host in them. Given the whole list, libpq gives up at a host
// that accepts and then hangs up, as a proxy in front of a dead server does.
std::vector<std::string> HostByHost(const std::string& parameters) {
  auto keywords = ParseConnectionString(parameters).value_or(std::map<std::string, std::string>());
  const std::vector<std::string> hosts = absl::StrSplit(keywords["host"], ',');
  std::vector<std::string> ports = absl::StrSplit(keywords["port"], ',');
  if (ports.size() == 1) ports = std::vector(hosts.size(), ports.front());
  if (hosts.size() == 1 || ports.size() != hosts.size() || keywords.contains("hostaddr")) {
    return {parameters};
  }
  std::vector<std::string> each;
  each.reserve(hosts.size());
  for (size_t i = 0; i < hosts.size(); ++i) {
    // The last value of a keyword counts.
    each.push_back(absl::StrCat(parameters, Setting("host", hosts[i]),
                                keywords["port"].empty() ? "" : Setting("port", ports[i])));
  }
  return each;
}

class WarningTrap : public pqxx::errorhandler {
 public:
  using pqxx::errorhandler::errorhandler;

  bool operator()(const char* message) noexcept override {
    last = FirstLine(message);
    return false;
  }

  std::string last;
};

pqxx::result Run(pqxx::nontransaction& channel, const std::string& sql, Parameters parameters) {
  if (parameters.empty()) return channel.exec(sql);
#if PQXX_VERSION_MAJOR >= 7
  pqxx::params values;
  for (const Parameter& parameter : parameters) values.append(pqxx::binary_cast(parameter.bytes()));
  return channel.exec_params(sql, values);
#else
  std::vector<pqxx::binarystring> values;
  values.reserve(parameters.size());
  for (const Parameter& parameter : parameters) values.emplace_back(parameter.bytes());
  return channel.exec_params(sql, pqxx::prepare::make_dynamic_params(values.begin(), values.end()));
#endif
}

// For PostgreSQL's own digits. Taken two at a time, they compile to vector instructions, which are
// several times as fast as Abseil's table. Its string_view would prevent that, by checking each
// index.
std::string FromHex(std::span<const char> digits) {
  static_assert(std::endian::native == std::endian::little);
  std::string bytes(digits.size() / 2, '\0');
  const std::span<char> out(bytes);
  for (size_t i = 0; i < out.size(); ++i) {
    uint16_t pair = 0;
    std::memcpy(&pair, &digits[2 * i], sizeof pair);
    // A letter has bit 6 set, and its low bits are 9 short of its value.
    const uint16_t values = (pair & 0x0F0FU) + (9 * ((pair >> 6U) & 0x0101U));
    out[i] = static_cast<char>((values << 4U) | (values >> 8U));
  }
  return bytes;
}

std::string ValueOf(const pqxx::field& field) {
  constexpr pqxx::oid kBytea = 17;
  absl::string_view text(field.c_str(), field.size());
  if (field.type() != kBytea) return std::string(text);
  if (absl::ConsumePrefix(&text, "\\x")) return FromHex(text);
  return pqxx::binarystring(field).str();  // The server has bytea_output = escape.
}

// With iterators, since libpqxx 6 counts two references for each row and field that it hands out.
ResultRows RowsOf(const pqxx::result& result) {
  ResultRows rows;
  rows.reserve(result.size());
  for (auto row = result.begin(); rows.size() < static_cast<size_t>(result.size()); ++row) {
    std::vector<std::optional<std::string>> fields(row->size());
    auto field = row->begin();
    for (std::optional<std::string>& value : fields) {
      if (!field->is_null()) value = ValueOf(field);
      ++field;
    }
    rows.emplace_back(std::move(fields));
  }
  return rows;
}

// What libpq has had to hold at once: all the parameters, or one row in hexadecimal.
size_t BytesIn(Parameters parameters, const ResultRows& rows) {
  size_t most = 0;
  for (const Parameter& parameter : parameters) most += parameter.bytes().size();
  for (const ResultRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) most = std::max(most, 2 * row.String(i).size());
  }
  return most;
}

// What went wrong with a statement. A failure of the connection has no SQLSTATE.
struct Failure {
  std::string sqlstate;
  std::string message;

  // A server that has turned read-only is left too, in case another host is now the primary.
  bool EndsLink() const {
    return sqlstate.empty() || sqlstate == kReadOnly || sqlstate == "25P03" ||
           sqlstate.starts_with("08") || sqlstate.starts_with("57P");
  }

  absl::Status ToStatus() const {
    if (sqlstate == "55P03") {
      return Error(absl::StatusCode::kUnavailable, "ROW_LOCKED",
                   "another transaction holds a lock that this call needs: try again");
    }
    if (sqlstate == "23505" || sqlstate.starts_with("40")) {
      return Error(absl::StatusCode::kUnavailable, "WRITE_CONFLICT",
                   "this call lost a race with another for the same id: try again");
    }
    // Out of disk or memory, timed out, or an I/O error: no fault of the statement.
    if (EndsLink() || sqlstate.starts_with("53") || sqlstate.starts_with("57") ||
        sqlstate.starts_with("58")) {
      return Unavailable(message);
    }
    return Error(absl::StatusCode::kInternal, "STORAGE_FAILED",
                 absl::StrCat("the database refused a statement: ", message),
                 {{"sqlstate", sqlstate}});
  }
};

}  // namespace

// Transactions are begun and ended in SQL, since libpqxx's own would spend a round trip on a bare
// BEGIN, and cannot report a warning at COMMIT.
struct Link::Driver {
  Driver(const std::string& parameters, size_t host) : host(host), connection(parameters) {}

  const size_t host;
  pqxx::connection connection;
  WarningTrap warnings{connection};
  pqxx::nontransaction channel{connection};
};

absl::StatusOr<std::unique_ptr<Link>> Link::Open(const std::string& parameters,
                                                 std::atomic<size_t>& first_host,
                                                 Watchdog& watchdog) {
  const std::vector<std::string> hosts = HostByHost(parameters);
  std::vector<std::string> complaints;
  for (size_t tries = 0, first = first_host; tries < hosts.size(); ++tries) {
    const size_t host = (first + tries) % hosts.size();
    try {
      auto driver = std::make_unique<Driver>(hosts[host], host);
      const int socket = fcntl(driver->connection.sock(), F_DUPFD_CLOEXEC, 0);
      if (socket < 0) return Unavailable("this process has too many open files");
      first_host = host;
      return std::unique_ptr<Link>(new Link(std::move(driver), socket, first_host, watchdog));
    } catch (const std::exception& error) {
      complaints.push_back(FirstLine(error.what()));
    }
  }
  return Unavailable(absl::StrJoin(complaints, "; "));
}

Link::Link(std::unique_ptr<Driver> driver, int socket, std::atomic<size_t>& first_host,
           Watchdog& watchdog)
    : driver_(std::move(driver)), socket_(socket), first_host_(first_host), watchdog_(watchdog) {}

Link::~Link() { close(socket_); }

absl::StatusOr<ResultRows> Link::Send(const std::string& sql, Parameters parameters,
                                      absl::Duration limit) {
  // libpqxx 6 would silently reconnect, and run the statement outside its transaction.
  if (state_ != State::kUsable) return Unavailable("the connection was lost");

  driver_->warnings.last.clear();
  ResultRows rows;
  std::optional<Failure> failure;
  watchdog_.Watch(socket_, limit);
  try {
    rows = RowsOf(Run(driver_->channel, sql, parameters));
  } catch (const pqxx::transaction_rollback& error) {
    failure = {"40000", FirstLine(error.what())};  // libpqxx 6 gives these no SQLSTATE.
  } catch (const pqxx::sql_error& error) {
    failure = {error.sqlstate(), FirstLine(error.what())};
  } catch (const std::exception& error) {
    // Of a closed connection, libpqxx 6 says only that it has no encoding.
    failure = {"", driver_->connection.is_open() ? FirstLine(error.what()) : "it hung up"};
  }

  if (watchdog_.Release(socket_)) {
    state_ = State::kHung;
    first_host_ = driver_->host + 1;
    return Unavailable("it has stopped answering");
  }
  if (!driver_->connection.is_open() || (failure && failure->EndsLink())) state_ = State::kLost;
  if (!bloated_) bloated_ = BytesIn(parameters, rows) > kMostBytesToBuffer;
  if (!failure) return rows;
  // Links that only read would never find out, and would go on reading from a former primary.
  if (failure->sqlstate == kReadOnly) watchdog_.Distrust();
  return state_ == State::kLost ? Unavailable(failure->message) : failure->ToStatus();
}

const std::string& Link::warning() const { return driver_->warnings.last; }

std::optional<std::map<std::string, std::string>> ParseConnectionString(const std::string& text) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(text.c_str(), nullptr), PQconninfoFree);
  if (options == nullptr) return std::nullopt;
  std::map<std::string, std::string> keywords;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) keywords[option->keyword] = option->val;
  }
  return keywords;
}

std::string Setting(absl::string_view keyword, absl::string_view value) {
  return absl::StrCat(" ", keyword, "='",
                      absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

absl::Status Unavailable(absl::string_view cause) {
  return Error(absl::StatusCode::kUnavailable, "DATABASE_UNAVAILABLE",
               absl::StrCat("the database is unavailable: ", cause));
}

}  // namespace arbiter::storage
