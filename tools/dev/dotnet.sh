#!/usr/bin/env bash
# Runs the dotnet of a conda-forge prefix, with no server left behind. Usage: dotnet.sh PREFIX ARGUMENTS
export DOTNET_ROOT=$1/lib/dotnet DOTNET_CLI_HOME=$1/home HOME=$1/home DOTNET_NOLOGO=1 \
  DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false \
  NuGetAudit=false TMPDIR=/tmp
mkdir -p "$HOME"
exec "$DOTNET_ROOT/dotnet" "${@:2}"
