#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/e2e/harness.h"

namespace arbiter::e2e {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> ShellBlocks(const std::string& path) {
  std::vector<std::string> blocks;
  bool inside = false;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      inside = line == "```sh";
      if (inside) blocks.emplace_back();
    } else if (inside) {
      absl::StrAppend(&blocks.back(), line, "\n");
    }
  }
  return blocks;
}

// tests/tools shows that each of these words of ./dev becomes the program that stands in for it
// here.
TEST(Readme, ItsCommandsWork) {
  const ScratchFolder folder;
  Server server({"--data-dir", folder.path() / "data"});
  const std::string arbiter = Arbiter({}).front();

  std::vector<std::string> outputs;
  for (const std::string& block : ShellBlocks("README.md")) {
    const std::string script =
        absl::StrReplaceAll(block, {{"./dev serve\n", "echo serving;"},
                                    {"./dev test\n", "echo testing"},
                                    {"./dev grpcurl", Tool("grpcurl")},
                                    {"./dev arbiter", arbiter},
                                    {"./dev demo", arbiter + " demo"},
                                    {"127.0.0.1:50051", server.address()},
                                    {"127.0.0.1:8080", server.http_address()}});
    const Exit exit =
        Program({"/bin/bash", "-ec", script}, {"ARBITER_SERVER=" + server.address(), "no_proxy=*"})
            .Wait();
    EXPECT_EQ(exit.code, 0) << block << exit.err;
    outputs.push_back(exit.out);
  }
  EXPECT_THAT(outputs, ElementsAre("serving\ntesting\n",
                                   AllOf(HasSubstr("barbed_dirk"), HasSubstr("\"faces\"")),
                                   AllOf(HasSubstr("ivy used flame_wave on hulk, wisp"),
                                         HasSubstr("Exact odds"), HasSubstr("Briar hulk"))));
  server.Stop();
}

}  // namespace
}  // namespace arbiter::e2e
