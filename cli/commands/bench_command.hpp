#pragma once

namespace CLI {
class App;
}

namespace pmns::cli {

/// Adds the `bench` and `choose` subcommands.
void add_bench_commands(CLI::App& app);

}  // namespace pmns::cli
