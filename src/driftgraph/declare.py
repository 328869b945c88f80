"""How a setting is declared. Its option, its help and its checks all come from that one declaration."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeVar

from driftgraph.errors import InputError

Value = TypeVar("Value")
# `list` is one option with commas, and `repeated` is an option that may be given again.
Form = Literal["text", "integer", "flag", "file", "list", "repeated"]


@dataclass(frozen=True)
class Setting:
    name: str
    default: object
    help: str
    form: Form
    metavar: str | None
    choices: tuple[str, ...]
    limits: tuple[int, int] | None
    spelled: str | None
    bare: str | None
    reset: str | None

    @property
    def option(self) -> str:
        return self.spelled or "--" + self.name.replace("_", "-")

    def checked(self, value: object) -> object:
        """The value in its one stored form, from any form in which people write it. An empty text is the default."""
        if isinstance(value, str | list | tuple) and listed(value) in ([""], [self.reset or ""]):
            return ""
        if self.form == "flag":
            if value not in (True, False):
                raise InputError(f"{self.option} is on or off, and cannot be {value!r}. Give True or False.")
            return bool(value)
        if self.limits:
            low, high = self.limits
            if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
                raise InputError(f"{self.option} must be a whole number from {low} to {high:,}.")
            return int(value)
        if self.form == "file":
            return str(Path(value if isinstance(value, os.PathLike) else str(value)).resolve())
        if self.form == "text":
            return self.bare if self.bare and value is True else self._chosen(str(value))
        if isinstance(value, Mapping):
            value = [f"{name}={each}" for name, wanted in value.items() for each in listed(wanted)]
        texts = map(str, listed(value))
        parts = [part for text in texts for part in text.split(",")] if self.form == "list" else texts
        return tuple(self._chosen(part.strip()) for part in parts)

    def _chosen(self, text: str) -> str:
        if self.choices and text not in self.choices:
            raise InputError(f"{self.option} {text} is not known. Choose from: {', '.join(self.choices)}.")
        return text


def listed(given: Any) -> list[Any]:
    """Several values, or one as a list of one. A text is one value, never its letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def setting(
    default: Value,
    help: str,
    metavar: str | None = None,
    *,
    form: Form = "text",
    choices: tuple[str, ...] = (),
    limits: tuple[int, int] | None = None,
    spelled: str | None = None,
    bare: str | None = None,
    reset: str | None = None,
) -> Value:
    """A field of a frozen dataclass of settings.

    `limits` makes it a whole number, `spelled` renames its option, and `bare` is what the option alone stands for.
    The value `reset` asks for the default, as an empty text does.
    """
    form = "integer" if limits else "flag" if isinstance(default, bool) else form
    about = {"help": help, "form": form, "metavar": metavar, "choices": choices, "limits": limits}
    return field(default=default, metadata=about | {"spelled": spelled, "bare": bare, "reset": reset})


def declared(*groups: Any) -> list[Setting]:
    """The settings of these dataclasses."""
    return [Setting(each.name, each.default, **each.metadata) for group in groups for each in fields(group)]


def check_choice(what: str, given: object, known: Collection[str]) -> None:
    """None is no choice, and passes."""
    if given is not None and given not in known:
        raise InputError(f"There is no {what} {given!r}. Choose from: {', '.join(known)}.")
