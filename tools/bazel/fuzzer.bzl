"""Builds a libFuzzer program, and all that it needs, under ASan and UBSan."""

def _instrument(_settings, _attr):
    return {
        "//command_line_option:copt": [
            "-fsanitize=address,undefined,fuzzer-no-link",
            "-fno-sanitize-recover=all",
            # A dictionary supplies the words, and watching comparisons takes a quarter of the time.
            "-fno-sanitize-coverage=trace-cmp",
            # Or a hash table has another layout than in Debian 13's Abseil.
            "-DNDEBUG_SANITIZER",
            "-O1",
            "-U_FORTIFY_SOURCE",
            "-gline-tables-only",
        ],
        "//command_line_option:linkopt": [
            "-fsanitize=address,undefined,fuzzer",
            "-fsanitize-link-c++-runtime",
        ],
    }

_instrumented = transition(
    implementation = _instrument,
    inputs = [],
    outputs = ["//command_line_option:copt", "//command_line_option:linkopt"],
)

def _fuzzer(ctx):
    output = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = output, target_file = ctx.executable.binary, is_executable = True)
    return DefaultInfo(executable = output)

fuzzer = rule(
    implementation = _fuzzer,
    attrs = {
        "binary": attr.label(
            cfg = _instrumented,
            doc = "Defines LLVMFuzzerTestOneInput. It has no main, so it is tagged as manual.",
            executable = True,
        ),
    },
    executable = True,
)
