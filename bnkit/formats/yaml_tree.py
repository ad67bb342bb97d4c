"""YAML text as plain values, with every scalar as typed (`yes`, `010`), and with its line."""

import re
from typing import Any

import yaml

from bnkit.core import limits
from bnkit.core.errors import BnkitError, TooLargeError, quoted
from bnkit.formats.plain import COLON, Pairs, PlacedList, PlacedText

_QUOTE = "Put a name that starts with one of > * & ! % @ | in quotes, as in '>50'."
_NO_SIGNS = bytes(set(range(256)) - set(b":-[{,"))
_BRACKETED = re.compile(r"\[[^][:]*")


def parse(text: str) -> Any:
    check_row_length(text)
    if len(text) > limits.YAML_VALUES and _has_too_many_values(text):
        raise _too_many_values().place("line 1")
    try:
        documents = [document for document in _compose(text) if document != ""]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise BnkitError(f"this is not YAML: {error.reason}.").place(f"line {line}") from None
    if len(documents) > 1:
        raise BnkitError("a file holds one model.").place(documents[1].place)
    if not documents:
        raise BnkitError("the file is empty.").place("line 1")
    return documents[0]


def check_row_length(text: str) -> None:
    """Refuse by its punctuation what would take seconds and gigabytes to refuse by parsing."""
    longest = limits.YAML_ROW_LENGTH
    for middle in range(longest, len(text), longest):  # any longer row lies across one of these
        start = text.rfind(":", 0, middle) + 1
        if len(text) > start + longest and text.find(":", start, start + longest + 1) < 0:
            line = text.count("\n", 0, start) + 1
            error = TooLargeError(f"a row in YAML is limited to {longest:,} characters.")
            raise error.place(f"line {line}")


def _has_too_many_values(text: str) -> bool:
    """A key and its value are two, and so are the ends of a list or of a mapping."""
    signs = text.encode(errors="replace").translate(None, _NO_SIGNS)  # one quick pass clears most
    if len(signs) + 2 * signs.count(b":") + signs.count(b"[") <= limits.YAML_VALUES:
        return False
    marks = {": ": 2, ":\n": 3, "- ": 1, "[": 2, "{": 1}
    marks |= {'":': 2, '": ': -2, '":\n': -2}  # after a quoted key, the space may be left out
    values = sum(text.count(mark) * weight for mark, weight in marks.items())
    if values <= limits.YAML_VALUES:
        values += sum(inside[0].count(",") for inside in _BRACKETED.finditer(text))
    return values > limits.YAML_VALUES


def _too_many_values() -> TooLargeError:
    return TooLargeError(f"a YAML file is limited to {limits.YAML_VALUES:,} values.")


def _compose(text: str) -> list[Any]:
    """Build from events, as yaml.compose would recurse, and expand aliases, without limit."""
    documents: list[Any] = []
    into = documents
    stack: list[tuple[list[Any], str | None, int]] = []  # where each open node lies
    anchors: dict[str, tuple[Any, int]] = {}
    size = aliased = 0  # in values, were every alias written out
    line, place = 0, "line 1"
    events: Any = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    for count, event in enumerate(events):
        if event.start_mark.line != line:
            line, place = event.start_mark.line, f"line {event.start_mark.line + 1}"
        if count > limits.YAML_VALUES:
            raise _too_many_values().place(place)
        if getattr(event, "tag", None):
            raise BnkitError(f"{quoted(event.tag)} is a YAML tag. {_QUOTE}").place(place)
        if isinstance(event, yaml.ScalarEvent):
            scalar, weight = PlacedText(event.value), 1 + len(event.value) // 8
            scalar.place, size = place, size + weight
            is_left_out = not scalar and not event.style
            if is_left_out and len(into) % 2 and stack and isinstance(stack[-1][0][-1], Pairs):
                _check_colon(into[-1])
            into.append(scalar)
            if event.anchor:
                anchors[event.anchor] = scalar, weight
        elif isinstance(event, yaml.CollectionStartEvent):
            node = Pairs() if isinstance(event, yaml.MappingStartEvent) else PlacedList()
            node.place = place
            into.append(node)
            stack.append((into, event.anchor, size))
            into, size = node.flat if isinstance(node, Pairs) else node, size + 1
            if len(stack) > limits.NESTING:
                raise TooLargeError(f"nesting is limited to {limits.NESTING}.").place(place)
        elif isinstance(event, yaml.CollectionEndEvent):
            into, anchor, before = stack.pop()
            if anchor:
                anchors[anchor] = into[-1], size - before
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise BnkitError(f"*{event.anchor} has no anchor. {_QUOTE}").place(place)
            value, added = anchors[event.anchor]
            into.append(value)
            size, aliased = size + added, aliased + added
            if aliased > limits.YAML_VALUES:
                cause = f"aliases add more than {limits.YAML_VALUES:,} values, the limit."
                raise TooLargeError(cause).place(place)
    return documents


def _check_colon(key: Any) -> None:
    """YAML reads {yes:0.15} as the key "yes:0.15" with no value."""
    if isinstance(key, PlacedText) and ":" in key:
        raise BnkitError(f"{quoted(key)} has no value. {COLON}.").place(key.place)


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> BnkitError:
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    line, first = (marks[0].line + 1, marks[-1].line + 1) if marks else (1, 1)
    began = f" that began on line {first}" if first < line else ""
    context = f" ({error.context}{began})" if error.context else ""
    lines = text.split("\n", line)[:line]
    near = {text[mark.index : mark.index + 1] for mark in marks}
    hint = ""
    if any(re.search(r"\S:[\[{]", typed) for typed in lines[-2:]):
        hint = f"{COLON}, on this line or the one before."
    elif "\t" in near:
        hint = "Indent with spaces, not tabs."
    elif near & set(">*&!%@|"):
        hint = _QUOTE
    elif "\xa0" in text:
        hint = "The file has a no-break space, which YAML does not take for a space."
    message = f"{quoted(lines[-1].strip())} is not valid YAML: {error.problem}{context}. {hint}"
    return BnkitError(message.strip()).place(f"line {line}")
