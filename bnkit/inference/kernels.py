"""One step of elimination as a NumPy function, made once for the step's shapes."""

import inspect
import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial, reduce
from itertools import chain
from string import ascii_letters
from typing import Any, TypeAlias

import numpy as np

from bnkit.core.floats import LOWEST_LOG
from bnkit.core.numbers import Array
from bnkit.inference.plan import CASES, Scope

Kernel: TypeAlias = Callable[..., Any]

MATRIX = 2_000  # cells from which a matrix product repays the copying that it needs
THIN = 32  # matrices with fewer multiplications than this are not worth a call to BLAS each

FEW = 200  # cells up to which a dot of more than two axes, which has no blocks, beats einsum

EVERY = slice(None)
_einsum = inspect.unwrap(np.einsum)  # with no search for other kinds of array


def float_kernel(scopes: Sequence[Scope], out: Scope, sizes: Sequence[int], cells: int) -> Kernel:
    """Multiply and sum floats, without building the product."""
    if len(scopes) == 2:
        left, right = scopes
        if quick := _without_einsum(left, right, out, cells):
            return quick
        if cells > MATRIX and not (CASES in left and CASES in right):
            return _matrix_kernel(left, right, out, sizes)
    letter, inputs = dict(zip(out, ascii_letters)), ""
    for scope in scopes:
        inputs += ","
        for v in scope:
            if v not in letter:
                letter[v] = ascii_letters[len(letter)]
            inputs += letter[v]
    return partial(_einsum, f"{inputs[1:]}->{ascii_letters[: len(out)]}")


def _without_einsum(left: Scope, right: Scope, out: Scope, cells: int) -> Kernel | None:
    """The products that a plain call does, which starts five times faster."""
    if out == left and right == out[len(out) - len(right) :]:
        return np.multiply
    if cells > FEW and (len(left) > 2 or len(right) > 2):
        return None
    if _is_dot(left, right, out):
        return np.ndarray.dot
    return (lambda a, b: b.dot(a)) if _is_dot(right, left, out) else None


def _is_dot(left: Scope, right: Scope, out: Scope) -> bool:
    """`dot` sums over the left's last axis, and the right's last but one, or its only one."""
    if len(right) < 2:
        return bool(right) and left == out + right
    return left[-1:] == right[-2:-1] and out == left[:-1] + right[:-2] + right[-1:]


def _matrix_kernel(left: Scope, right: Scope, out: Scope, sizes: Sequence[int]) -> Kernel:
    """A stack of matrix products: (batch, rows, inner) @ (batch, inner, columns)."""
    batch = [v for v in right if v in left and v in out]
    inner = [v for v in right if v in left and v not in out]
    rows = [v for v in left if v not in right and v in out]
    columns = [v for v in right if v not in left and v in out]
    b, m, k, n = (math.prod(sizes[v] for v in axes) for axes in (batch, rows, inner, columns))
    if m * k * n < THIN and b > n and CASES not in out:
        first = _grouper(left, [rows, inner, batch], sizes)
        second = _grouper(right, [inner, columns, batch], sizes)
        multiply: Kernel = partial(_einsum, "mkb,knb->mnb")
        axes = [*rows, *columns, *batch]
    else:
        first = _grouper(left, [batch, rows, inner], sizes)
        second = _grouper(right, [batch, inner, columns], sizes)
        multiply = np.matmul if inner else np.multiply
        axes = [*batch, *rows, *columns]
    shape = [-1 if v == CASES else sizes[v] for v in axes]
    order = [axes.index(v) for v in out]
    return lambda a, b: multiply(first(a), second(b)).reshape(shape).transpose(order)


def _grouper(scope: Scope, groups: list[list[int]], sizes: Sequence[int]) -> Kernel:
    """Merge each group of axes into one, having summed out the axes that are in none."""
    axes = list(chain(*groups))
    kept = [v for v in scope if v in axes]
    order = [kept.index(v) for v in axes]
    shape = [-1 if CASES in group else math.prod(sizes[v] for v in group) for group in groups]
    if len(kept) == len(scope):
        return lambda a: a.transpose(order).reshape(shape)
    alone = float_kernel([scope], tuple(kept), sizes, 0)
    return lambda a: alone(a).transpose(order).reshape(shape)


def aligner(scope: Sequence[Hashable], axes: Sequence[Hashable]) -> Kernel:
    """View a factor over `scope` so that it broadcasts over `axes`."""
    return _aligner(tuple([scope.index(v) if v in scope else None for v in axes]))


@lru_cache(1 << 10)  # a plan's many steps have few layouts
def _aligner(places: tuple[int | None, ...]) -> Kernel:
    order = [place for place in places if place is not None]
    index = (*(None if place is None else EVERY for place in places), ...)
    return lambda a: np.asarray(a).transpose(order)[index]


def product_kernel(times: Kernel, total: Kernel, scopes: Sequence[Scope], out: Scope) -> Kernel:
    """Build the whole product with `times`, and reduce it with `total`."""
    summed = [v for v in dict.fromkeys(chain(*scopes)) if v not in out]
    aligners = tuple([aligner(scope, [*summed, *out]) for scope in scopes])
    return _product_kernel(times, total, aligners, tuple(range(len(summed))))


@lru_cache(1 << 10)
def _product_kernel(
    times: Kernel, total: Kernel, aligners: tuple[Kernel, ...], summed: tuple[int, ...]
) -> Kernel:
    def kernel(*factors: Array) -> Any:
        product = reduce(times, [align(factor) for align, factor in zip(aligners, factors)])
        return total(product, axis=summed) if summed else product

    return kernel


def log_sum(logs: Array, axis: Any = None) -> Any:
    """log(sum(exp(logs))), which is -inf where all are."""
    top = np.maximum(np.max(logs, axis=axis, keepdims=True), LOWEST_LOG)
    shifted = np.asarray(logs - top)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(shifted, out=shifted).sum(axis=axis)) + np.squeeze(top, axis)
