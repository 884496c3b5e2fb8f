"""A sample of the rows that a preset trains on, for the training benchmarks."""

from dataclasses import dataclass
from pathlib import Path

from dfegps.config import Run

ROWS = 960
"""Of each dataset. They come from formalgeo7k, if DFEGPS_DATA is set."""
MOST_ROWS_EACH = 20
"""Of a problem: ten on its own picture and ten on a redrawn one. More would be more of the same."""
TRAINING_PROBLEMS = 5950


@dataclass(frozen=True)
class Sample:
    synthgeo: Path
    structure: Path
    reasoning: Path
    validation: Path

    def datasets(self, stage: int) -> tuple[Path, ...]:
        return [(self.structure, self.synthgeo), (self.structure,), (self.reasoning,)][stage - 1]


def find_sample(folder: Path) -> Sample:
    """The sample that an earlier benchmark left in its `--out`, perhaps on another machine."""
    kinds = ("synthgeo", "structure", "reasoning", "structure-validation")
    return Sample(*(next((folder.resolve() / "datasets" / kind).iterdir()) for kind in kinds))


def build_sample(run: Run) -> Sample:
    """Made by the pipeline's own code, in the preset's mix of rows."""
    from dfegps.data.corpus import prepare_corpus
    from dfegps.data.reasoning import build_reasoning
    from dfegps.data.solutions import word_solutions
    from dfegps.data.structure import build_structure
    from dfegps.synthesis.dataset import synthesize

    settings, place = run.settings, (run.settings.seed, run.workspace, run.workers)
    structure_each = min(settings.data.structure_rows, MOST_ROWS_EACH)
    reasoning_each = min(settings.data.reasoning_rows, MOST_ROWS_EACH)
    few = settings.generation.model_copy(update={"count": 2 * ROWS // structure_each})
    corpus = prepare_corpus(settings.data, run.workspace, few, run.workers)
    ids = corpus.ids("train", ROWS // structure_each)
    full_rows = (settings.data.train_problems or TRAINING_PROBLEMS) * settings.data.structure_rows
    diagrams = max(1, round(settings.synthesis.count * len(ids) * structure_each / full_rows))
    solved = corpus.ids("train", ROWS // reasoning_each)
    solutions = word_solutions(corpus, solved, run.workspace, run.workers)
    return Sample(
        synthesize(settings.synthesis.model_copy(update={"count": diagrams}), *place),
        build_structure("structure", corpus, ids, structure_each, *place),
        build_reasoning("reasoning", corpus, solutions, settings.augment, reasoning_each, *place),
        build_structure("structure-validation", corpus, corpus.ids("validation", 4), 10, *place),
    )
