"""The fields that a header allows, by the rules in `rules.txt` or by a declared name or label."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import NamedTuple

from data.records.fields import MAPPING_TYPES, Field
from data.records.fleet import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS
from data.records.orders import ORDER_DECLARATIONS
from dispatch.importing.columns.header import Header, Roles, header_key, read_header, without_remarks
from dispatch.importing.vocabulary import Kind

# Checks that the values under such a header nearly always pass. Without values, they count as passed.
LIKELY = (
    *("", "text", "names", "counts", "times", "codes", "marks", "tags", "priorities", "numbers"),
    *("not_only_times", "not_addresses", "vehicle_types"),
)

DECLARATIONS: dict[Kind, dict[str, Field]] = {
    "deliveries": ORDER_DECLARATIONS,
    "standing_orders": ORDER_DECLARATIONS,
    "vehicles": VEHICLE_DECLARATIONS,
    "depots": DEPOT_DECLARATIONS,
    "results": {
        "cash_received": Field("cash", "Cash received"),
        "collected": Field("load", "Collected"),
        "returned": Field("quantities", "Returned"),
    },
}


class Rule(NamedTuple):
    rank: int
    field: str
    needs: Roles
    allows: Roles
    check: str


class Fit(NamedTuple):
    rule: Rule
    loose: bool  # the header has unknown words too


@cache
def rules(kind: Kind) -> list[Rule]:
    found: list[Rule] = []
    for field, form, may in _forms(kind):
        roles, _, check = form.partition("?")
        needs = frozenset(roles.split())
        found.append(Rule(len(found), field, needs, needs | {"neutral", *may.split()}, check.strip()))
    return found


def _forms(section: str) -> Iterator[tuple[str, str, str]]:
    """A field, one of its forms, and the further roles."""
    sections = _sections()
    for name, text in sections[section]:
        forms, _, may = Template(text).substitute(dict(sections["sets"])).partition("+")
        if name.startswith("@"):
            inner, pattern = name[1:].split()
            for field, form, own in _forms(inner):
                yield pattern.replace("*", field), f"{forms} {form}", f"{may} {own}"
        else:
            yield from ((name, form, may) for form in forms.split("|"))


@cache
def _sections() -> dict[str, list[tuple[str, str]]]:
    _, *parts = re.split(r"(?m)^\[(\w+)]$", Path(__file__).with_name("rules.txt").read_text("utf-8"))
    return {
        name: re.findall(r"(?m)^([^#:\n]+):(.*)$", text)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    }


@cache
def declared_rules(kind: Kind) -> dict[str, Rule]:
    """Return a rule for each declared field of one column, by the keys of its name and its label.

    A field that has rules in `rules.txt` keeps the first one's check of its values.
    """
    written = {rule.field: rule for rule in reversed(rules(kind))}
    found: dict[str, Rule] = {}
    for name, field in DECLARATIONS[kind].items():
        if field.type not in MAPPING_TYPES:
            rule = written.get(name) or Rule(len(rules(kind)), name, frozenset(), frozenset(), "")
            found |= dict.fromkeys((header_key(field.title), header_key(name)), rule)
    return found


@cache
def fields_of(kind: Kind) -> list[str]:
    """What a column can be read as, with the plain names first."""
    fields = {rule.field for rule in (*rules(kind), *declared_rules(kind).values())} - {"load"}
    return sorted(fields, key=lambda name: (name.startswith(("billing_", "pickup_")), "_" in name, name))


@lru_cache(maxsize=4096)
def fits(kind: Kind, text: str) -> list[Fit]:
    """The rules that the header allows, before its values are looked at. Those that know every word lead."""
    own = [Fit(rule, False) for rule in rules(kind) if rule.field == text][:1]
    if own and "_" in text:
        return [Fit(own[0].rule._replace(check=""), False)]
    found = list(_fits(kind, read_header(text))) or own
    if (bare := without_remarks(text)) != text:
        found += _fits(kind, read_header(bare))
    declared = declared_rules(kind).get(header_key(text))
    if declared and not any(fit.rule.field == declared.field and not fit.loose for fit in found):
        found.insert(0, Fit(declared, False))
    return sorted(found, key=lambda fit: fit.loose)


def _fits(kind: Kind, header: Header) -> Iterator[Fit]:
    roles, known = header.roles, [word for word in header if word]
    for rule in rules(kind):
        if rule.needs <= roles and all(word & rule.allows for word in known) and _apart(rule.needs, known):
            yield Fit(rule, len(known) < len(header))


def _apart(needs: Roles, words: list[Roles]) -> bool:
    """Each needed role is played by a word of its own: "From" alone is not the start of a pickup."""
    if not needs:
        return True
    role = min(needs)
    return any(
        role in word and _apart(needs - {role}, words[:at] + words[at + 1 :]) for at, word in enumerate(words)
    )
