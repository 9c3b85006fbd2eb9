"""clrs.h and clrs_gen.h, as far as the package uses them. A test compiles these against the headers.

Every name is the header's, without its `clrs_` or `CLRS_`.
"""

from ctypes import Structure, c_char_p, c_size_t, c_ssize_t, c_uint32, c_void_p
from enum import IntEnum

MAX_AXES = 5
HOST_MARK = 0x686F7374


class Status(IntEnum):
    OK = 0
    INVALID_ARGUMENT = -20001
    OUT_OF_BOUNDS = -20002
    OVERLAP = -20003


class Operation(IntEnum):
    SORT = 1
    ARGSORT = 2
    SELECT = 3
    MEDIAN = 4
    REARRANGE = 5
    QUANTILE = 6


class Layout(IntEnum):
    PACKED = 0
    INTERLEAVED = 1
    STRIDED = 2


Type = IntEnum("Type", "I8 U8 I16 U16 I32 U32 I64 U64 F16 BF16 F32 F64")

# The members of these stand behind a prefix in the headers, such as CLRS_METHOD_.
Method = IntEnum("Method", "LINEAR LOWER HIGHER NEAREST MIDPOINT", start=0)
Border = IntEnum("Border", "REFLECT NEAREST MIRROR WRAP CONSTANT SHRINK", start=0)
GenWhat = IntEnum("GenWhat", "SORT MEDIAN SELECT TOPK ARRAY BUNDLE DIAGRAM")
GenNetwork = IntEnum("GenNetwork", "BEST BUBBLE SHELL ODD_EVEN BATCHER", start=0)
GenMedian = IntEnum("GenMedian", "MEAN LOWER UPPER", start=0)
GenLanguage = IntEnum("GenLanguage", "OPENCL C CUDA GLSL HLSL WGSL METAL JSON", start=0)


def _fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class View(Structure):
    _fields_ = (
        ("buffer", c_void_p),
        ("offset", c_size_t),
        *_fields(c_ssize_t, "element_stride array_stride group_stride"),
        ("layout", c_uint32),
        ("reserved", c_uint32 * 3),
    )


class Job(Structure):
    _fields_ = (
        *_fields(c_size_t, "struct_size length count group_size value_size rank k"),
        *_fields(c_uint32, "type descending network median skip_nan offset_type"),
        *_fields(View, "keys keys_out values values_out indices_out lengths offsets ends skipped"),
        ("longest", c_size_t),
        ("quantiles", c_void_p),
        *_fields(c_uint32, "method result_type index_type reserved"),
    )


class Grid(Structure):
    _fields_ = (
        *_fields(c_void_p, "buffer host"),
        ("offset", c_size_t),
        ("strides", c_ssize_t * MAX_AXES),
        *_fields(c_uint32, "layout reserved"),
    )


class FilterJob(Structure):
    _fields_ = (
        *_fields(c_size_t, "struct_size axes"),
        *_fields(c_size_t * MAX_AXES, "shape window"),
        ("origin", c_ssize_t * MAX_AXES),
        *_fields(c_size_t, "rank min_count"),
        *_fields(c_void_p, "footprint fill"),
        *_fields(Grid, "keys keys_out"),
        *_fields(c_uint32, "type border has_rank median skip_nan result_type"),
    )


class GenOptions(Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        *_fields(c_char_p, "type name payload less"),
        *_fields(c_uint32, "what length network median lanes align rank"),
        *_fields(c_uint32, "has_rank descending skip_nan no_nan runtime_count in_vector language"),
    )
