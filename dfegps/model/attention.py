"""Attention over packed rows that share their beginnings.

A pack stores a prefix once, however many rows start with it. Each row then adds a branch: the
tokens that no earlier row had. A branch attends to its own row only, that is to the shared prefix
and, causally, to itself. No mask over the whole pack is ever built, so time and memory follow the
rows' own lengths.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, PreTrainedModel

from dfegps.errors import UserError

_NAME = "shared_prefix"
LONGEST_BY_PRODUCTS = 1024
"""Products keep a row's attention weights for the backward pass, too many for a longer row."""
QUERY_BLOCK = 128
"""A CPU's kernels compute even what a mask hides, so a block gets only the keys up to its end."""


@dataclass(frozen=True)
class Branches:
    """Branches lie end to end in the pack. `paths` lists, row after row, where its tokens are."""

    branch_lengths: list[int]
    row_lengths: list[int]
    paths: Tensor
    offsets: Tensor
    """Where each branch starts in the pack, and below that, where each row starts in `paths`."""

    @classmethod
    def of(cls, branch_lengths: list[int], paths: list[list[int]]) -> "Branches":
        row_lengths = [len(path) for path in paths]
        offsets = [[0, *accumulate(lengths)] for lengths in (branch_lengths, row_lengths)]
        joined = torch.tensor([index for path in paths for index in path])
        return cls(branch_lengths, row_lengths, joined, torch.tensor(offsets, dtype=torch.int32))

    def to(self, device: torch.device) -> "Branches":
        return replace(self, paths=self.paths.to(device), offsets=self.offsets.to(device))


def use_shared_prefix_attention(language_model: PreTrainedModel) -> None:
    """From now on the model takes one pack at a time, with its `branches` as a keyword."""
    AttentionInterface.register(_NAME, attend)
    language_model.set_attn_implementation(_NAME)
    if language_model.config._attn_implementation != _NAME:
        raise UserError(f"{language_model.config.model_type} models cannot attend to packed rows")


def attend(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    branches: Branches,
    scaling: float | None = None,
    dropout: float = 0.0,
    sliding_window: int | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    """Takes (1, heads, tokens, width) and gives (1, tokens, heads, width), as transformers asks."""
    if options.get("softcap") is not None or options.get("s_aux") is not None:
        raise UserError("Language models with capped attention or attention sinks are unsupported")
    query, key, value = (states.squeeze(0).transpose(0, 1) for states in (query, key, value))
    key, value = key.index_select(0, branches.paths), value.index_select(0, branches.paths)
    has_flash = flash_attention_works(query.device, query.dtype, query.shape[-1])
    kernel = _all_rows_at_once if has_flash else _row_by_row
    return kernel(query, key, value, branches, scaling, dropout, sliding_window).unsqueeze(0), None


@cache
def flash_attention_works(device: torch.device, dtype: torch.dtype, width: int) -> bool:
    """Tried once on a small pack. The kernel is private to torch, exists only for some GPUs, types
    and widths, and would train on the wrong tokens without a sign if its alignment changed."""
    branches = Branches.of([4, 2], [[0, 1, 2, 3], [0, 1, 4, 5]]).to(device)
    noise = torch.randn(8, 4, width, generator=torch.Generator().manual_seed(0))
    states = noise.to(device, dtype)
    arguments = (states[2:], states[:, :2].flip(0), states[:, 2:], branches, None, 0.0, None)
    try:
        return _all_rows_at_once(*arguments).allclose(_row_by_row(*arguments), atol=0.03)
    except RuntimeError:
        return False


def _all_rows_at_once(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    branches: Branches,
    scale: float | None,
    dropout: float,
    window: int | None,
) -> Tensor:
    # FlashAttention lines a short query up with the *last* keys, which is what a branch needs.
    # torch's `varlen_attn` may pick another kernel, and does not promise that.
    return torch.ops.aten._flash_attention_forward(
        query,
        key,
        value,
        branches.offsets[0],
        branches.offsets[1],
        max(branches.branch_lengths),
        max(branches.row_lengths),
        dropout,
        is_causal=True,
        return_debug_mask=False,
        scale=scale,
        window_size_left=window - 1 if window else None,
        window_size_right=0 if window else None,
    )[0]


def _row_by_row(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    branches: Branches,
    scale: float | None,
    dropout: float,
    window: int | None,
) -> Tensor:
    outputs = []
    for branch, keys, values in zip(
        query.split(branches.branch_lengths),
        key.split(branches.row_lengths),
        value.split(branches.row_lengths),
        strict=True,
    ):
        is_short = len(keys) <= LONGEST_BY_PRODUCTS
        kernel = _by_products if is_short and uses_products(query.is_cpu, query.dtype) else _fused
        earlier = len(keys) - len(branch)
        keys, values = (states.transpose(0, 1).contiguous() for states in (keys, values))
        for block in branch.split(QUERY_BLOCK if query.is_cpu else len(branch)):
            end = earlier + len(block)
            visible = block.new_ones(len(block), end, dtype=torch.bool).tril(earlier)
            visible = visible.triu(earlier - window + 1) if window else visible
            states = block.transpose(0, 1), keys[:, :end], values[:, :end]
            outputs.append(kernel(*states, visible, scale, dropout).transpose(0, 1))
            earlier = end
    return torch.cat(outputs)


def uses_products(on_cpu: bool, dtype: torch.dtype) -> bool:
    """There, torch's fused kernel takes 2.5 times as long as two matrix products and a softmax."""
    return on_cpu and dtype == torch.bfloat16


def _fused(
    query: Tensor, key: Tensor, value: Tensor, visible: Tensor, scale: float | None, dropout: float
) -> Tensor:
    return scaled_dot_product_attention(
        query[None], key[None], value[None], visible, dropout, scale=scale, enable_gqa=True
    ).squeeze(0)


def _by_products(
    query: Tensor, key: Tensor, value: Tensor, visible: Tensor, scale: float | None, dropout: float
) -> Tensor:
    heads, length, width = query.shape
    # Heads that share their keys are stacked, so that the keys need no copies.
    stacked = (query * (scale or width**-0.5)).reshape(len(key), -1, width)
    scores = (stacked @ key.mT).view(heads, length, -1)
    scores = scores + torch.where(visible, 0.0, -torch.inf).to(scores.dtype)
    weights = torch.dropout(scores.softmax(-1), dropout, train=True)
    return (weights.view(len(key), -1, key.shape[1]) @ value).view(heads, length, -1)
