"""Sixteen floats at a time, for Numba kernels.

LLVM turns each operation into whatever the processor has (AVX-512, AVX2, NEON). Unlike a loop that the
compiler may or may not vectorize, this keeps sums in registers and fixes the order of additions.
Offsets count elements from the start of a C-contiguous array, and are not checked.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# A kernel works on arrays that its caller allocates. Without reference counts it compiles and runs much faster.
kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
# A part of a kernel, which is compiled into it and never called from Python.
inlined = njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


class _Floats(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


@register_model(_Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_floats = _Floats()


def padded_rows(rows: int, columns: int) -> np.ndarray:
    """A zero matrix whose rows are a whole number of vectors long and start on a cache line."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    return memory[skip : skip + rows * width].reshape(rows, width)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(data, [args[1]])


def _shuffle(builder: Any, one: Any, other: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(one, other, ir.Constant(ir.VectorType(_INT, LANES), list(lanes)))


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        return builder.load(address, align=4, typ=_VECTOR)

    return _floats(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        builder.store(args[2], address, align=4)

    return types.void(array, types.intp, _floats), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """`value` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), args[0], _INT(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _floats(types.float32), emit


@intrinsic
def fma(_: Any, one: Any, other: Any, addend: Any) -> Any:
    """`one * other + addend`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), args)

    return _floats(_floats, _floats, _floats), emit


def _lanewise(operation: Any) -> Any:
    def typer(_: Any, one: Any, other: Any) -> Any:
        return _floats(_floats, _floats), lambda context, builder, signature, args: operation(builder, *args)

    return intrinsic(typer)


add = _lanewise(ir.IRBuilder.fadd)
multiply = _lanewise(ir.IRBuilder.fmul)
divide = _lanewise(ir.IRBuilder.fdiv)
smaller = _lanewise(lambda builder, one, other: builder.select(builder.fcmp_ordered("<", one, other), one, other))
larger = _lanewise(lambda builder, one, other: builder.select(builder.fcmp_ordered(">", one, other), one, other))


@intrinsic(prefer_literal=True)
def fold(_: Any, one: Any, other: Any, half: Any) -> Any:
    """Halve each run of `2 * half` lanes by adding its halves. The first vector's runs come before the second's."""
    firsts = [lane for lane in range(2 * LANES) if not lane & half.literal_value]
    seconds = [lane + half.literal_value for lane in firsts]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*(_shuffle(builder, args[0], args[1], lanes) for lanes in (firsts, seconds)))

    return _floats(_floats, _floats, half), emit


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of all lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for step in (8, 4, 2, 1):
            sums = builder.fadd(sums, _shuffle(builder, sums, sums, [lane ^ step for lane in range(LANES)]))
        return builder.extract_element(sums, _INT(0))

    return types.float32(_floats), emit
