"""Each SDK, packaged and then installed outside the checkout, as a game would have it."""

import os
import tarfile
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.python.harness import Argument, run

CHECKOUT = Path("package-lock.json").resolve().parent
TOOLS = Path(os.environ["ARBITER_SDK_TOOLS"])

# Puts a program's source into the game's folder, and gives the command that runs it.
Game = Callable[[str], list[Argument]]

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <UseAppHost>false</UseAppHost>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
  </PropertyGroup>
  <ItemGroup><ProjectReference Include="../package/Arbiter.Client.csproj" /></ItemGroup>
</Project>
"""


def package(language: str, folder: Path) -> Path:
    return Path(run("env", f"--chdir={CHECKOUT}", "sdk/build.sh", language, folder).strip())


def written(path: Path, source: str) -> Path:
    path.write_text(source)
    return path


@pytest.fixture(scope="session")
def typescript(tmp_path_factory: pytest.TempPathFactory) -> Game:
    game = tmp_path_factory.mktemp("typescript")
    (game / "package.json").write_text('{"type": "module"}')
    # Its dependencies are copies of the checkout's, since a test has no registry.
    names = ("@bufbuild/protobuf", "@connectrpc/connect", "@connectrpc/connect-web", "uuid")
    copies = [game / f"{Path(name).name}.tgz" for name in names]
    for name, copy in zip(names, copies):
        with tarfile.open(copy, "w:gz") as tarball:
            tarball.add(CHECKOUT / "node_modules" / name, "package")
    npm = ("npm", "install", "--offline", "--ignore-scripts", f"--prefix={game}")
    run(*npm, package("typescript", game), *copies, env={"HOME": str(game)})
    return lambda source: ["node", written(game / "game.js", source)]


@pytest.fixture(scope="session")
def python(tmp_path_factory: pytest.TempPathFactory) -> Game:
    game = tmp_path_factory.mktemp("python")
    run(TOOLS / "bin/python", "-m", "venv", "--system-site-packages", "--without-pip", game)
    wheel = package("python", game)
    assert "google/" not in run(TOOLS / "bin/python", "-m", "zipfile", "--list", wheel)
    run(game / "bin/python", "-m", "pip", "install", "--no-index", wheel)
    return lambda source: [game / "bin/python", "-Iu", written(game / "game.py", source)]


@pytest.fixture(scope="session")
def csharp(tmp_path_factory: pytest.TempPathFactory) -> Game:
    folder = tmp_path_factory.mktemp("csharp")
    run("tar", "--extract", "--file", package("csharp", folder), "--directory", folder)
    game = folder / "game"
    game.mkdir()
    (game / "Game.csproj").write_text(PROJECT)
    dotnet: list[Argument] = [CHECKOUT / "tools/dev/dotnet.sh", TOOLS]

    def built(source: str) -> list[Argument]:
        written(game / "Game.cs", source)
        run(*dotnet, "build", game, "--source", folder, "--output", folder / "out")
        return [*dotnet, folder / "out/Game.dll"]

    return built
