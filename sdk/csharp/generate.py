"""Prints the C# of the API's messages and calls, from a descriptor set that has comments.

The classes are plain, and use no reflection, so that they work under Unity's IL2CPP.

Usage: generate.py DESCRIPTOR_SET
"""

import html
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2

Field = descriptor_pb2.FieldDescriptorProto
Comments = dict[tuple[int, ...], str]

VARINT, FIXED64, DELIMITED = 0, 1, 2


@dataclass(frozen=True)
class Kind:
    """How one type of field is declared, written and read."""

    name: str
    wire_type: int
    write: str
    read: str
    # The test of whether {} is worth sending, where a field has no presence.
    is_set: str = "{} != 0"
    empty: str = ""


def integer(name: str) -> Kind:
    return Kind(
        name, VARINT, "Varint({}, unchecked((long){}))", f"unchecked(({name}){{}}.Varint())"
    )


SCALARS = {
    Field.TYPE_INT32: integer("int"),
    Field.TYPE_INT64: integer("long"),
    Field.TYPE_UINT32: integer("uint"),
    Field.TYPE_UINT64: integer("ulong"),
    Field.TYPE_SINT32: Kind("int", VARINT, "ZigZag({}, {})", "(int){}.ZigZag()"),
    Field.TYPE_BOOL: Kind("bool", VARINT, "Varint({}, {} ? 1 : 0)", "{}.Varint() != 0", "{}"),
    Field.TYPE_FIXED64: Kind(
        "ulong", FIXED64, "Fixed64({}, unchecked((long){}))", "unchecked((ulong){}.Fixed64())"
    ),
    Field.TYPE_DOUBLE: Kind(
        "double",
        FIXED64,
        "Fixed64({}, BitConverter.DoubleToInt64Bits({}))",
        "BitConverter.Int64BitsToDouble({}.Fixed64())",
    ),
    Field.TYPE_STRING: Kind(
        "string", DELIMITED, "Text({}, {})", "{}.Text()", "!string.IsNullOrEmpty({})", '""'
    ),
    Field.TYPE_BYTES: Kind(
        "byte[]", DELIMITED, "Bytes({}, {})", "{}.Bytes()", "{}.Length > 0", "Array.Empty<byte>()"
    ),
}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def class_of(type_name: str) -> str:
    """ ".google.rpc.BadRequest.FieldViolation" as "BadRequestFieldViolation"."""
    return "".join(part for part in type_name.split(".") if part[:1].isupper())


def kind_of(field: Any) -> Kind:
    name = class_of(field.type_name)
    if field.type == Field.TYPE_MESSAGE:
        return Kind(name, DELIMITED, "Bytes({}, {}.ToByteArray())", f"{{}}.Inner().Rest<{name}>()")
    return integer(name) if field.type == Field.TYPE_ENUM else SCALARS[field.type]


def summary(text: str) -> str:
    return f"/// <summary>{html.escape(' '.join(text.split()), quote=False)}</summary>"


def member(field: Any, name: str, entry: Any) -> tuple[str, str, list[str]]:
    """A field's declaration, the statement that writes it, and the cases that read it."""
    kind, number = kind_of(field), field.number
    case, read = f"case {number << 3 | kind.wire_type}:", kind.read.format("reader")
    write = "writer." + kind.write
    if entry:
        key, value = (kind_of(part).name for part in entry.field)
        pair = f"new {kind.name} {{ Key = each.Key, Value = each.Value }}"
        return (
            f"Dictionary<{key}, {value}> {name} {{ get; }} = new();",
            f"foreach (var each in {name}) {write.format(number, pair)};",
            [f"{case} {{ var each = {read}; {name}[each.Key] = each.Value!; }}"],
        )
    if field.label == Field.LABEL_REPEATED:
        packed = f"case {number << 3 | DELIMITED}: for (var all = reader.Inner(); all.More;)"
        cases = [f"{case} {name}.Add({read});", f"{packed} {name}.Add({kind.read.format('all')});"]
        return (
            f"List<{kind.name}> {name} {{ get; }} = new();",
            f"foreach (var each in {name}) {write.format(number, 'each')};",
            cases[:1] if kind.wire_type == DELIMITED else cases,
        )
    if field.HasField("oneof_index") or field.type == Field.TYPE_MESSAGE:
        accessors = "get; set;"
        if field.HasField("oneof_index") and not field.proto3_optional:
            chosen = f"oneof{field.oneof_index}"
            accessors = (
                f"get => {chosen}.Field == {number} ? ({kind.name}?){chosen}.Value : null; "
                f"set {{ if (value != null || {chosen}.Field == {number}) "
                f"{chosen} = ({number}, value); }}"
            )
        return (
            f"{kind.name}? {name} {{ {accessors} }}",
            f"if ({name} is {{ }} set{number}) {write.format(number, f'set{number}')};",
            [f"{case} {name} = {read};"],
        )
    return (
        f"{kind.name} {name} {{ get; set; }}" + (kind.empty and f" = {kind.empty};"),
        f"if ({kind.is_set.format(name)}) {write.format(number, name)};",
        [f"{case} {name} = {read};"],
    )


def enum(proto: Any, scope: str, path: tuple[int, ...], comments: Comments) -> Iterator[str]:
    prefix = re.sub(r"(?<=.)([A-Z])", r"_\1", proto.name).upper() + "_"
    yield summary(comments.get(path, ""))
    yield f"public enum {class_of(f'{scope}.{proto.name}')} {{"
    for index, value in enumerate(proto.value):
        yield "  " + summary(comments.get((*path, 2, index), ""))
        yield f"  {pascal(value.name.removeprefix(prefix))} = {value.number},"
    yield "}"


def message(proto: Any, scope: str, path: tuple[int, ...], comments: Comments) -> Iterator[str]:
    full_name = f"{scope}.{proto.name}"
    name = class_of(full_name)
    entries = {f".{full_name}.{each.name}": each for each in proto.nested_type}
    writes, reads = [], []
    yield summary(comments.get(path, ""))
    access = "internal" if proto.options.map_entry else "public"
    yield f"{access} sealed partial class {name} : WireMessage {{"
    oneofs = {
        each.oneof_index
        for each in proto.field
        if each.HasField("oneof_index") and not each.proto3_optional
    }
    yield from (f"  private (int Field, object? Value) oneof{index};" for index in sorted(oneofs))
    for index, field in enumerate(proto.field):
        entry = entries.get(field.type_name)
        # C# lets no member have the name of its class.
        own = pascal(field.name) + "_" * (pascal(field.name) == name)
        declaration, write, cases = member(field, own, entry and entry.options.map_entry and entry)
        yield "  " + summary(comments.get((*path, 2, index), ""))
        yield f"  public {declaration}"
        writes.append(f"    {write}")
        reads += [f"      {case} return true;" for case in cases]
    yield f'  internal override string TypeName => "{full_name}";'
    yield from ["  internal override void WriteTo(WireWriter writer) {", *writes, "  }"]
    yield "  internal override bool ReadField(int tag, WireReader reader) {"
    yield from ["    switch (tag) {", *reads, "      default: return false;", "    }", "  }", "}"]
    for index, inner in enumerate(proto.nested_type):
        yield from message(inner, full_name, (*path, 3, index), comments)
    for index, inner in enumerate(proto.enum_type):
        yield from enum(inner, full_name, (*path, 4, index), comments)


def calls(service: str, method: Any, comment: str, messages: dict[str, Any]) -> Iterator[str]:
    request, reply = class_of(method.input_type), class_of(method.output_type)
    numbers = {field.name: field.number for field in messages[request].field}
    rpc = f'"{service}/{method.name}"'
    parameters = f"({request} request, CancellationToken cancel = default) =>"
    result, how = ("IAsyncEnumerable", "Stream") if method.server_streaming else ("Task", "Call")
    body = "request.ToByteArray()"
    # The journal's requests name the entry to read.
    if "request_id" in numbers and service != "JournalService" and not method.server_streaming:
        token = "request.ProposalToken" if "proposal_token" in numbers else "null"
        how, body = "CallWithId", f"request, {numbers['request_id']}, request.RequestId, {token}"
    yield "  " + summary(comment)
    yield f"  public {result}<{reply}> {method.name}Async{parameters}"
    yield f"    {how}<{reply}>({rpc}, {body}, cancel);"
    if "page_token" in numbers:
        yield "  " + summary(f"Each page of {method.name} in turn. Any but the last may be empty.")
        yield f"  public IAsyncEnumerable<{reply}> {method.name}PagesAsync{parameters}"
        field = numbers["page_token"]
        yield f"    Pages<{reply}>({rpc}, request, {field}, page => page.NextPageToken, cancel);"


def additions(batch_command: Any) -> Iterator[str]:
    yield "public sealed partial class Tick {"
    for field in batch_command.field:
        name, request = pascal(field.name), class_of(field.type_name)
        yield "  " + summary(f"Adds a command of {name}.")
        yield f"  public Pending<{name}Response> Add({request} request) =>"
        yield f"    Add(new BatchCommand {{ {name} = request }}, result => result.{name}!);"
    yield "}"


def api(files: list[Any]) -> Iterator[str]:
    messages = {each.name: each for file in files for each in file.message_type}
    yield from ["// <auto-generated/>", "#nullable enable", "using System;"]
    yield from (
        f"using System.{each};" for each in ("Collections.Generic", "Threading", "Threading.Tasks")
    )
    yield "namespace Arbiter.V1 {"
    for file in files:
        comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
        if file.package == "google.protobuf":
            comments = {}
        for index, proto in enumerate(file.enum_type):
            yield from enum(proto, file.package, (5, index), comments)
        for index, proto in enumerate(file.message_type):
            yield from message(proto, file.package, (4, index), comments)
        for index, service in enumerate(file.service):
            yield "public sealed partial class ArbiterClient {"
            for place, method in enumerate(service.method):
                if not method.client_streaming:
                    yield from calls(service.name, method, comments[6, index, 2, place], messages)
            yield "}"
    yield from additions(messages["BatchCommand"])
    yield "}"


if __name__ == "__main__":
    found = descriptor_pb2.FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes()).file
    # These two only declare the limits of fields.
    wanted = [
        file for file in found if not file.name.endswith(("/descriptor.proto", "/options.proto"))
    ]
    print("\n".join(api(wanted)))
