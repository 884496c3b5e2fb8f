"""What the models are asked, what they are taught to answer, and how answers are read back.

The section headings are those of the paper's released models, so that one grader reads both.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from dfegps.cdl.parser import split_statements
from dfegps.cdl.perturb import perturb
from dfegps.cdl.wording import FINAL_ANSWER

Mode = Literal["question_only", "own_cdl", "gold_cdl", "predicted_cdl", "calibrated_cdl"]
"""Solve from the question alone; write the CDL first; from gold CDL; from a formalizer's CDL; or
from a formalizer's CDL after correcting it."""
MODES: tuple[Mode, ...] = get_args(Mode)
MODES_GIVEN_CDL: tuple[Mode, ...] = ("gold_cdl", "predicted_cdl", "calibrated_cdl")

OPTION_LETTERS = "ABCD"
SOLUTION = "Solution is:"
DESCRIPTION = "The description is:"

_HEADING = re.compile(
    rf"The (?:calibrated? )?(construction|image)_cdl is:|{SOLUTION}|{DESCRIPTION}|{FINAL_ANSWER}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Formalization:
    """The statements of a picture, as text: a model's may not parse."""

    construction_cdl: tuple[str, ...] = ()
    image_cdl: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class StructureTask:
    parts: tuple[str, ...]
    """The kinds of CDL asked for: "construction", "image" or both."""
    describe: bool
    calibrate: bool

    @property
    def name(self) -> str:
        return "+".join(
            ["describe"] * self.describe + [*self.parts] + ["calibrate"] * self.calibrate
        )


BOTH = ("construction", "image")
STRUCTURE_TASKS = tuple(
    StructureTask(parts, describe, calibrate)
    for parts in (BOTH, BOTH[:1], BOTH[1:])
    for describe in (False, True)
    for calibrate in (False, True)
)
FORMALIZE = StructureTask(BOTH, describe=False, calibrate=False)
"""What evaluation asks of the formalizer."""
ALIGN = StructureTask(BOTH, describe=True, calibrate=False)
"""The task of stage 2."""


def structure_prompt(task: StructureTask) -> str:
    wanted = " and ".join(f"{part}_cdl" for part in task.parts)
    start = "Describe the diagram, then write its" if task.describe else "Write the diagram's"
    return f"{start} {wanted}." + " Then check and correct what you wrote." * task.calibrate


def structure_turn(
    task: StructureTask, cdl: Formalization, description: str, rng: random.Random
) -> tuple[str, str]:
    """A prompt and its target.

    The draft before a calibration is right three times in four, as a trained formalizer's is.
    Otherwise the model would learn to write errors, or never to mend them.
    """
    sections = [f"{DESCRIPTION}\n{description}"] if task.describe else []
    if task.calibrate:
        draft = cdl
        if rng.random() < 0.25:
            draft = Formalization(*perturb(cdl.construction_cdl, cdl.image_cdl, rng))
        sections.append(cdl_sections(draft, task.parts))
    sections.append(cdl_sections(cdl, task.parts, calibrated=task.calibrate))
    return structure_prompt(task), "\n".join(sections)


def cdl_sections(cdl: Formalization, parts: Sequence[str] = BOTH, calibrated: bool = False) -> str:
    statements = {"construction": cdl.construction_cdl, "image": cdl.image_cdl}
    adjective = "calibrate " if calibrated else ""
    return "\n".join(
        f"The {adjective}{part}_cdl is:\n{', '.join(statements[part]) or 'none'}" for part in parts
    )


def cdl_headings() -> tuple[str, str]:
    """The text before a formalization's ConsCDL, and the text between that and its ImgCDL."""
    opening, middle, _ = cdl_sections(Formalization(("|",), ("|",))).split("|")
    return opening, middle


def read_formalization(text: str) -> Formalization:
    """The last CDL of each kind in a response, so a calibration overrides its draft."""
    found: dict[str, tuple[str, ...]] = {}
    headings = list(_HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    for heading, end in zip(headings, ends, strict=False):
        if heading[1]:
            found[heading[1].lower()] = tuple(split_statements(text[heading.end() : end]))
    return Formalization(found.get("construction", ()), found.get("image", ()))


_INSTRUCTIONS: dict[Mode, str] = {
    "question_only": "Solve the problem step by step.",
    "own_cdl": "Write the diagram's construction_cdl and image_cdl, then solve step by step.",
    "gold_cdl": "The CDL above is correct. Use it to solve the problem step by step.",
    "predicted_cdl": "The CDL above may have errors. Use it to solve the problem step by step.",
    "calibrated_cdl": "The CDL above may have errors. Correct it, then solve step by step.",
}


def solving_prompt(
    mode: Mode, question: str, cdl: Formalization | None = None, options: Sequence[str] = ()
) -> str:
    """`cdl` is needed by MODES_GIVEN_CDL, and unused by the others."""
    lines = [f"Question: {question}"]
    lines += [f"{letter}. {text}" for letter, text in zip(OPTION_LETTERS, options, strict=False)]
    if mode in MODES_GIVEN_CDL:
        if cdl is None:
            raise ValueError(f"mode {mode!r} needs CDL")
        lines.append(cdl_sections(cdl))
    ending = "the letter of the right option" if options else "the answer"
    lines.append(f'{_INSTRUCTIONS[mode]} End with "{FINAL_ANSWER}" and {ending}.')
    return "\n".join(lines)


def solving_target(mode: Mode, solution: str, cdl: Formalization, letter: str | None = None) -> str:
    """`solution` ends with its final answer, which `letter` replaces in a four-choice row."""
    if letter:
        steps, _, value = solution.rpartition(FINAL_ANSWER)
        solution = f"{steps}Option {letter} is {value.strip()}.\n{FINAL_ANSWER} {letter}"
    sections = [f"{SOLUTION}\n{solution}"]
    if mode in ("own_cdl", "calibrated_cdl"):
        sections.insert(0, cdl_sections(cdl, calibrated=mode == "calibrated_cdl"))
    return "\n".join(sections)
