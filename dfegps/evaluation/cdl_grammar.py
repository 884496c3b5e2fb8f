"""The formalizer's reply as a Lark grammar, made from CDL's vocabulary."""

import json

from dfegps.cdl.parser import MAX_DIGITS
from dfegps.cdl.vocabulary import ATTRIBUTES, FUNCTIONS, PREDICATES, Term
from dfegps.model.prompts import cdl_headings

_RULES = rf"""
constructions: "none" | construction (", " construction)*
construction: "Shape(" (P P? P? | edge ("," edge)+) ")"
    | "Collinear(" P{{2,26}} ")"
    | "Cocircular(" P ("," P{{1,26}})? ")"
edge: P P P?
conditions: "none" | condition (", " condition)*
condition: "Equal(" sum "," sum ")" | predicate
sum: factor (("+" | "-" | "*" | "/" | "**") factor)*
factor: "-"? (NUMBER | VARIABLE | "(" sum ")" | measure | call)
P: /[A-Z][0-9']{{0,2}}/
NUMBER: /[0-9]{{1,{MAX_DIGITS // 2 - 1}}}(\.[0-9]{{1,{MAX_DIGITS // 2}}})?/
VARIABLE: /[a-zα-ω][0-9]?/ | "pi"
"""


def formalization_grammar() -> str:
    opening, middle = cdl_headings()
    calls = (
        f'"{name}(" sum ' + ('("," sum)+' if count is None else '"," sum ' * (count - 1)) + ' ")"'
        for name, count in FUNCTIONS.items()
    )
    return "\n".join(
        [
            # SentencePiece models start a reply with a space.
            f'start: " "? {json.dumps(opening)} constructions {json.dumps(middle)} conditions',
            f"predicate: {_alternatives(PREDICATES)}",
            f"measure: {_alternatives(ATTRIBUTES)}",
            f"call: {' | '.join(calls)}",
            _RULES,
        ]
    )


def _alternatives(terms: dict[str, Term]) -> str:
    return " | ".join(
        f'"{name}(" ' + ' "," '.join(" ".join("P" * size) for size in term.sizes) + ' ")"'
        for name, term in terms.items()
    )
