"""Prints docs/api.md from a descriptor set that has comments.

Usage: api_reference.py DESCRIPTOR_SET
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

PACKAGE = ".arbiter.v1."
Field = descriptor_pb2.FieldDescriptorProto

INTRODUCTION = """\
# API reference

<!-- Generated from the comments in proto/arbiter/v1/. Edit those, and run ./dev api-reference. -->

The package is `arbiter.v1`. Every RPC is served over gRPC, and all but `Play` also as \
`POST /arbiter.v1.Service/Method` with JSON. JSON takes a field's name as it is here or in \
lowerCamelCase, and gives it in lowerCamelCase, with 64-bit integers as strings. \
[Errors](errors.md) lists the reasons for which a call fails.

Unless its row says otherwise, a string holds up to 128 bytes and a list up to 1,000 elements.
"""


def link(type_name: str) -> str:
    if not type_name.startswith(PACKAGE):
        return type_name.lstrip(".").removeprefix("google.protobuf.")
    name = type_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.replace('.', '').lower()})"


def table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + "\n"


def members(
    parent: Any, field: str, path: tuple[int, ...]
) -> Iterator[tuple[Any, tuple[int, ...]]]:
    """The elements of one of a descriptor's lists, each with its path in the file."""
    number = parent.DESCRIPTOR.fields_by_name[field].number
    for index, member in enumerate(getattr(parent, field)):
        yield member, (*path, number, index)


class Reference:
    def __init__(self, files: descriptor_pb2.FileDescriptorSet) -> None:
        self.pool = descriptor_pool.DescriptorPool()
        self.factory = message_factory.MessageFactory(self.pool)
        # By the id of a descriptor, which `self.commented` keeps alive.
        self.comments: dict[int, str] = {}
        self.commented: list[Any] = []
        self.types: dict[str, Any] = {}
        self.services: list[Any] = []
        for file in files.file:
            self.pool.AddSerializedFile(file.SerializeToString())
            if f".{file.package}." == PACKAGE:
                places = file.source_code_info.location
                comments = {tuple(place.path): place.leading_comments for place in places}
                self.index(file, (), PACKAGE, comments)
                self.services.extend(file.service)

    def index(
        self, parent: Any, path: tuple[int, ...], scope: str, comments: dict[tuple[int, ...], str]
    ) -> None:
        types = ("message_type", "nested_type", "enum_type")
        for field in (*types, "service", "method", "field", "oneof_decl", "value"):
            if field not in parent.DESCRIPTOR.fields_by_name:
                continue
            for member, place in members(parent, field, path):
                self.commented.append(member)
                self.comments[id(member)] = comments.get(place, "")
                if field in types:
                    self.types[scope + member.name] = member
                self.index(member, place, f"{scope}{member.name}.", comments)

    def comment(self, member: Any) -> str:
        text = " ".join(self.comments[id(member)].split())
        if not text:
            sys.exit(f"{member.name} has no comment")
        pieces = re.split(r"(`[^`]*`)", text)
        pieces[::2] = [re.sub(r"([<*])", r"\\\1", prose) for prose in pieces[::2]]
        return "".join(pieces).replace("|", r"\|")

    def option(self, member: Any, name: str) -> Any:
        """The value of one of Arbiter's own options, which Python's descriptors do not know."""
        extension = self.pool.FindExtensionByName(PACKAGE[1:] + name)
        options = self.factory.GetPrototype(extension.containing_type)
        if extension.message_type:
            self.factory.GetPrototype(extension.message_type)
        options.RegisterExtension(extension)
        return options.FromString(member.options.SerializeToString()).Extensions[extension]

    def limits(self, field: Any) -> str:
        rules = self.option(field, "rules")
        unit = " s" if field.type_name == ".google.protobuf.Duration" else ""
        limits = [
            (rules.required, "required"),
            (rules.HasField("min"), f"at least {rules.min:,.16g}{unit}"),
            (rules.HasField("max"), f"at most {rules.max:,.16g}{unit}"),
            (rules.max_bytes, f"up to {rules.max_bytes:,} bytes"),
            (rules.max_items, f"up to {rules.max_items:,} elements"),
            (rules.refers_to, f"an id in the pack's `{rules.refers_to}`"),
        ]
        return ", ".join(words for applies, words in limits if applies)

    def type_of(self, field: Any) -> str:
        named = self.types.get(field.type_name)
        if getattr(named and named.options, "map_entry", False):
            return "map of " + " to ".join(map(self.type_of, self.types[field.type_name].field))
        name = link(field.type_name) or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
        if field.label == Field.LABEL_REPEATED:
            return f"list of {name}"
        return f"optional {name}" if field.proto3_optional else name

    def service(self, service: Any) -> Iterator[str]:
        yield f"### {service.name}\n\n{self.comment(service)}\n"
        rows = [
            [
                f"`{method.name}`",
                "stream of " * method.client_streaming + link(method.input_type),
                "stream of " * method.server_streaming + link(method.output_type),
                self.comment(method),
            ]
            for method in service.method
        ]
        yield table(["RPC", "Request", "Reply", "What it does"], rows)

    def message(self, message: Any) -> Iterator[str]:
        if message.field:
            rows = [
                [f"`{field.name}`", self.type_of(field), self.comment(field), self.limits(field)]
                for field in message.field
            ]
            yield table(["Field", "Type", "Meaning", "Limits"], rows)
        for index, oneof in enumerate(message.oneof_decl):
            fields = [
                f"`{field.name}`"
                for field in message.field
                if field.HasField("oneof_index") and field.oneof_index == index
                if not field.proto3_optional
            ]
            if fields:
                count = "Exactly" if self.option(oneof, "required") else "At most"
                yield f"{self.comment(oneof)} {count} one is set of {', '.join(fields)}.\n"

    def enum(self, enum: Any) -> Iterator[str]:
        rows = [[f"`{value.name}`", self.comment(value)] for value in enum.value]
        yield table(["Value", "Meaning"], rows)

    def reachable(self) -> set[str]:
        """The types that an RPC can carry. The others describe what is stored."""
        methods = [method for service in self.services for method in service.method]
        waiting = [name for method in methods for name in (method.input_type, method.output_type)]
        found = set()
        while waiting:
            name = waiting.pop()
            if name in self.types and name not in found:
                found.add(name)
                waiting += [field.type_name for field in getattr(self.types[name], "field", [])]
        return {name for name in found if not getattr(self.types[name].options, "map_entry", False)}

    def blocks(self) -> Iterator[str]:
        services = sorted(self.services, key=lambda service: str(service.name))
        yield INTRODUCTION
        yield "## Services\n"
        yield ", ".join(link(PACKAGE + service.name) for service in services) + "\n"
        for service in services:
            yield from self.service(service)
        yield "## Messages and enums\n"
        for name in sorted(self.reachable()):
            named = self.types[name]
            yield f"### {name.removeprefix(PACKAGE)}\n\n{self.comment(named)}\n"
            yield from self.message(named) if hasattr(named, "field") else self.enum(named)


if __name__ == "__main__":
    descriptors = descriptor_pb2.FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes())
    print("\n".join(Reference(descriptors).blocks()), end="")
