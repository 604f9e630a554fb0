"""Eight float32 numbers in one register, for kernels.

LLVM vectorises a loop over classes only in runs of 32 or so, and most corpora have fewer. Lanes add to lanes, and
multiply by a float32. The functions here say in plain numpy what `register` makes a kernel do. Positions are flat, in
contiguous arrays.
"""

import operator
from typing import Any

from ..base.arrays import Array

LANES = 8


def simd_load(array: Array, at: int) -> Array:
    return array.ravel()[at : at + LANES].copy()


def simd_store(array: Array, at: int, lanes: Array) -> None:
    array.ravel()[at : at + LANES] = lanes


def prefetch(array: Array, at: int) -> None:
    """In a kernel, start loading the cache line at this position."""


def register(numba: Any) -> None:
    from llvmlite import ir

    extending, anything = numba.extending, numba.types.Any
    vector = ir.VectorType(ir.FloatType(), LANES)
    index = ir.IntType(32)
    lanes = type("Lanes", (numba.types.Type,), {})("lanes")
    extending.register_model(type(lanes))(lambda manager, kind: extending.models.PrimitiveModel(manager, kind, vector))

    def address(context: Any, builder: Any, signature: Any, arguments: Any, of: Any = vector) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.bitcast(builder.gep(array.data, [arguments[1]]), of.as_pointer())

    def load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address(context, builder, signature, arguments), align=4)

    def store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    def add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments)

    def multiply(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(vector(None), arguments[1], index(0))
        return builder.fmul(arguments[0], builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None)))

    def fetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        line = address(context, builder, signature, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [line.type, index, index, index])
        function = numba.core.cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [line, index(0), index(3), index(1)])  # for reading, to keep, data
        return context.get_dummy_value()

    for function, typer, kinds, lower in (
        (simd_load, lambda array, at: lanes, [anything] * 2, load),
        (simd_store, lambda array, at, value: numba.none, [anything] * 3, store),
        (prefetch, lambda array, at: numba.none, [anything] * 2, fetch),
        (operator.add, lambda one, other: lanes if one == other == lanes else None, [lanes, lanes], add),
        (operator.mul, lambda one, other: lanes if one == lanes else None, [lanes, numba.float32], multiply),
    ):
        extending.type_callable(function)(lambda context, typer=typer: typer)
        extending.lower_builtin(function, *kinds)(lower)
