"""The one training loop. Stages differ only in the job that they give it."""

import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from transformers import LlavaProcessor

from dfegps.errors import UserError
from dfegps.model.chat import ChatFormat
from dfegps.model.packed import PackedModel
from dfegps.seeds import seed_from
from dfegps.training.batches import Batch, batches
from dfegps.training.checkpoints import State, resume, save_checkpoint
from dfegps.training.engine import Engine, gather_by_layer
from dfegps.training.job import RESUME, Job
from dfegps.training.metrics import MetricsLog
from dfegps.training.passes import PictureInputs, Share
from dfegps.training.rows import RowAddress, count_rows, shuffled_rows
from dfegps.training.stage_model import StageModel


def rate_share(step: int, steps: int, warmup: float) -> float:
    """The share of the peak learning rate at a step from 1 to `steps`: up, then half a cosine."""
    rising = math.ceil(steps * warmup)
    if step <= rising:
        return step / rising
    return (1 + math.cos(math.pi * (step - 1 - rising) / (steps - rising))) / 2


def _cache_bytes(job: Job, picture_side: int) -> int:
    """Pixels cost little to make again, so they are kept only if a whole epoch's fit."""
    room = job.settings.feature_cache_mib * 2**20
    pixel_bytes = count_rows(job.datasets, job.settings) * 3 * picture_side**2 * 4
    return 0 if job.stage_settings.encoder_learning_rate and pixel_bytes > room else room


class Training:
    """One rank's part in a stage."""

    def __init__(
        self, job: Job, model: StageModel, processor: LlavaProcessor, device: torch.device
    ) -> None:
        self._job, self._settings = job, job.settings
        self._chat = ChatFormat(processor)
        llava, dtype = model.llava, model.llava.dtype
        if job.settings.gradient_checkpointing:
            # The other kind checks its recomputed tensors against weights that ZeRO-3 has freed.
            llava.activation_checkpointing_enable({"use_reentrant": True})
        packed = PackedModel(llava)
        gather_by_layer(packed)
        self.engine = Engine(packed, model.parameter_groups(), job.settings, device)
        frozen_encoder = llava.model.vision_tower if packed.encoder is None else None
        cache_bytes = _cache_bytes(job, llava.config.vision_config.image_size)
        self._pictures = PictureInputs(processor, frozen_encoder, device, dtype, cache_bytes)
        self._layout = (
            f"{self.engine.ranks} rank(s), ZeRO-{job.settings.zero_stage}, "
            f"offload {job.settings.offload} and {str(dtype).removeprefix('torch.')}"
        )
        self._steps = job.count_steps()
        self._validation = self._validation_shares()

    def run(self) -> State:
        state = resume(self.engine, self._layout, self._job.folder / RESUME)
        self._log = MetricsLog(self._job.folder, state.step) if self.engine.rank == 0 else None
        if state.step == 0 and self._validation:
            for share in self._validation:
                state.count_skipped(share.batch)
            self._record(state, validation_loss=self.validation_loss())
        self._take_steps(state)
        if self._log:
            self._log.close()
        if not state.step:
            reasons = " or ".join(state.skipped)
            raise UserError(f"No row can be trained on: all {state.rows_read} are {reasons}")
        return state

    def step(self, share: Share, number: int) -> float:
        stage = self._job.stage_settings
        # Seeded afresh, dropout is the same whether or not the run was interrupted.
        torch.manual_seed(seed_from(self._job.seed, "dropout", number, self.engine.rank))
        passes = self._pictures.passes(share, recurring=stage.epochs > 1)
        share_of_peak = rate_share(number, self._steps, stage.warmup)
        return self.engine.train(passes, share.batch.targets, share_of_peak)

    def validation_loss(self) -> float | None:
        shares = [share for share in self._validation if share.packs]
        if not shares:
            return None
        losses = [self.engine.evaluate(self._pictures.passes(s, recurring=True)) for s in shares]
        return self._finite(sum(losses), "validation loss") / sum(s.batch.targets for s in shares)

    def share(self, batch: Batch) -> Share:
        rank, ranks = self.engine.rank, self.engine.ranks
        pixels = partial(self._pictures.pixels, recurring=self._job.stage_settings.epochs > 1)
        return Share.of(batch, pixels, self._settings.pack_tokens, rank, ranks)

    def _shares(self, rows_read: int) -> Iterator[Share]:
        """This rank's share of each batch. The next is prepared while one is trained on."""
        stage = self._job.stage_settings
        rows = islice(self._rows(self._job.datasets, stage.epochs), rows_read, None)
        prepared = map(self.share, self._batches(rows))
        with ThreadPoolExecutor(max_workers=1) as helper:
            upcoming = helper.submit(next, prepared, None)
            while (share := upcoming.result()) is not None:
                upcoming = helper.submit(next, prepared, None)
                yield share

    def _take_steps(self, state: State) -> None:
        validate_every = math.ceil(self._steps / self._settings.validations)
        last_saved = started = time.monotonic()
        for share in islice(self._shares(state.rows_read), self._steps - state.step):
            state.count(share.batch)
            if not share.packs:
                break
            state.step += 1
            loss = self._finite(self.step(share, state.step), f"loss of step {state.step}")
            seconds = time.monotonic() - started
            state.seconds += seconds
            is_last = state.step == self._steps or share.batch.is_last
            is_validated = is_last or state.step % validate_every == 0
            validation_loss = self.validation_loss() if is_validated else None
            self._record(state, loss, validation_loss, len(share.batch.examples) / seconds)
            is_due = time.monotonic() - last_saved >= 60 * self._settings.checkpoint_minutes
            if self.engine.total(is_due) and not is_last:  # clocks differ, so the ranks vote
                save_checkpoint(self.engine, state, self._job.folder / RESUME)
                last_saved = time.monotonic()
            started = time.monotonic()

    def _finite(self, loss: float, name: str) -> float:
        if not math.isfinite(loss):
            folder = self._job.folder / RESUME
            kept = f" The last good checkpoint is kept in {folder}." if folder.exists() else ""
            raise UserError(
                f"The {name} or its gradient is not finite. "
                f"Lower the learning rates under training.stage{self._job.stage}.{kept}"
            )
        return loss

    def _record(
        self,
        state: State,
        loss: float | None = None,
        validation_loss: float | None = None,
        rows_per_second: float | None = None,
    ) -> None:
        if self._log:
            self._log.add(
                {"stage": self._job.stage}
                | state.model_dump(include={"step", "rows", "tokens", "seconds"})
                | {
                    "loss": loss,
                    "validation_loss": validation_loss,
                    "learning_rate": self.engine.learning_rate if state.step else None,
                    "rows_per_second": rows_per_second,
                }
            )

    def _validation_shares(self) -> list[Share]:
        datasets = [self._job.validation] if self._job.validation else []
        rows = islice(self._rows(datasets, epochs=1), self._settings.validation_rows)
        return [self.share(batch) for batch in self._batches(rows)]

    def _rows(self, datasets: Sequence[Path], epochs: int) -> Iterator[RowAddress]:
        return shuffled_rows(datasets, self._settings, self._job.stage, self._job.seed, epochs)

    def _batches(self, rows: Iterator[RowAddress]) -> Iterator[Batch]:
        size = self._job.stage_settings.batch_rows
        return batches(rows, self._chat, size, self._settings.max_tokens)
