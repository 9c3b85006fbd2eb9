"""The cases of clrs-bench that the manual shows. `cases.py gpu` and `cases.py cpu` print their names."""

import sys

GPU_TABLES = {
    "sorts": {
        "rows of 9": "sort-f32/9",
        "rows of 64": "sort-f32/64",
        "rows of 200": "sort-f32/200",
        "rows of 4,096": "sort-f32/4096",
        "rows of 32,768": "sort-f32/32768",
        "rows of 9, in a pitch of 16": "pitched-f32/9",
        "columns of 1,000": "interleaved-f32/1000",
        "rows of 64, with 4-byte values": "pairs-f32/64",
        "argsort of rows of 100": "argsort-f32/100",
        "argsort of rows of 4,096": "argsort-f32/4096",
        "rows of 0 to 64, by `offsets`": "ragged-f32/64",
        "one row of 2^24": "sortrows1-f32/16777216",
        "one row of 2^24, with 64-bit indices": "indexedrows1-f32/16777216",
        "one row of 2^28": "sortrows1-f32/268435456",
        "one row of 2^27, 64-bit": "sortrows1-f64/134217728",
        "one row of 2^28, 16-bit": "sortrows1-u16/268435456",
        "one row of 2^28, 8-bit": "sortrows1-u8/268435456",
    },
    "selections": {
        "top 8 of 256": "top8-f32/256",
        "top 100 of 32,768": "top100-f32/32768",
        "top 4,096 of 131,072": "top4096-f32/131072",
        "top 100 of one row of 2^28": "top100-f32/268435456",
        "median of 25": "median-f32/25",
        "median of 4,096": "median-f32/4096",
        "median of 100,000": "median-f32/100000",
        "median of 1,000 frames": "columnmedian-f32/1000",
        "median of columns of 100,000": "columnmedian-f32/100000",
        "median of 25 frames, with a mask": "maskedstack-f32/25",
        "3 quantiles of 60 frames, with NaNs": "stackquantiles-f32/60",
        "3 quantiles of 4,096 normal keys": "bell.quantiles-f32/4096",
    },
    "robust": {
        "MAD of 25 frames": "stackmad-f32/25",
        "MAD of 60 frames": "stackmad-f32/60",
        "MAD of 200 frames": "stackmad-f32/200",
        "MAD of 4,096 frames": "stackmad-f32/4096",
        "MAD of rows of 1,000": "mad-f32/1000",
        "MAD of rows of 100,000": "mad-f32/100000",
        "MAD of one image of 2^26": "imagemad-f32/67108864",
        "clipping 25 frames": "stackclip-f32/25",
        "clipping 60 frames": "stackclip-f32/60",
        "clipping 200 frames": "stackclip-f32/200",
        "clipping 4,096 frames": "stackclip-f32/4096",
        "clipping rows of 1,000": "clip-f32/1000",
        "clipping rows of 100,000": "clip-f32/100000",
        "clipping one image of 2^26": "imageclip-f32/67108864",
    },
    "filters": {
        "3×3": "image-f32/3",
        "5×5": "image-f32/5",
        "5×5, skipping one NaN in 20": "nanimage-f32/5",
        "7×7, 8-bit": "image-u8/7",
        "15×15": "image-f32/15",
        "31×31": "image-f32/31",
        "97×97": "image-f32/97",
        "a disc of radius 96": "disc-f32/193",
        "the least key of 45×45": "least-f32/45",
        "a signal, in windows of 1,001": "signal-f32/1001",
        "a signal, in windows of 5,001": "sliding-f32/5001",
    },
    "small": {
        "sort 10,000 rows of 0 to 15, by `offsets`": "tiny-f32/10000",
        "the same for 100,000 rows": "tiny-f32/100000",
        "the same, with `longest`": "tinybounded-f32/100000",
        "top 50 of one row of 131,072": "top50rows1-f32/131072",
        "the same for 64 rows": "top50rows64-f32/131072",
        "top 2,048 of those 64 rows": "top2048rows64-f32/131072",
    },
}

CPU_TABLE = {
    "sort rows of 9": "sort-f32/9",
    "sort rows of 100": "sort-f32/100",
    "sort rows of 4,096": "sort-f32/4096",
    "sort rows of 2^20": "sort-f32/1048576",
    "argsort rows of 100": "argsort-f32/100",
    "argsort rows of 10,000": "argsort-f32/10000",
    "top 8 of 1,000": "top8-f32/1000",
    "top 100 of 32,768": "top100-f32/32768",
    "median of 9": "median-f32/9",
    "median of 4,096": "median-f32/4096",
    "3×3 median filter, 8-bit": "image-u8/3",
    "5×5 median filter": "image-f32/5",
    "7×7 median filter, 8-bit": "image-u8/7",
    "51×51 median filter, 8-bit": "image-u8/51",
    "running median of 101, 64-bit": "running-f64/101",
    "running median of 10,001, 64-bit": "running-f64/10001",
}

# The points of the plots, by series.
GPU_PLOTS = {
    "sort-f32": (3, 9, 16, 25, 40, 64, 100, 200, 1000, 3000, 4096, 32768),
    "median-f32": (3, 9, 25, 64, 129, 1000, 4096, 16384, 100000),
    "top8-f32": (128, 256, 1000, 32768),
    "image-f32": (3, 5, 7, 9, 11, 15, 21, 31, 51, 97, 193),
}
CPU_PLOTS = {
    "sort-f32": (3, 9, 25, 64, 100, 256, 1000, 4096, 32768, 1048576),
    "argsort-f32": (3, 9, 25, 64, 100, 256, 1000, 10000, 1048576),
    "image-u8": (3, 5, 7, 11, 15, 21, 51),
}


def names(tables: list[dict[str, str]], plots: dict[str, tuple[int, ...]]) -> list[str]:
    points = [f"{series}/{length}" for series, lengths in plots.items() for length in lengths]
    return list(dict.fromkeys([*points, *[case for table in tables for case in table.values()]]))


if __name__ == "__main__":
    print(*{"gpu": names(list(GPU_TABLES.values()), GPU_PLOTS), "cpu": names([CPU_TABLE], CPU_PLOTS)}[sys.argv[1]])
