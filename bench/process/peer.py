"""Python's multiprocessing.Pool on the "echo" workload, an item at a time."""

import multiprocessing
import os
import sys
import time


def echo(data: bytes) -> bytes:
    return data


def main() -> None:
    pairs = (word.split("=", 1) for word in sys.argv if "=" in word)
    params = {key: int(value) for key, value in pairs if value.isdigit()}
    workers = params.get("workers", max(len(os.sched_getaffinity(0)), 2))
    inputs = [b"x" * params["bytes"]] * params["items"]

    start = time.monotonic_ns()
    with multiprocessing.Pool(workers) as pool:
        outputs = pool.map(echo, inputs, chunksize=1)
    each = (time.monotonic_ns() - start) / len(inputs)

    if outputs != inputs:
        sys.exit("expected each output to equal its input")
    print("us", each / 1000)


if __name__ == "__main__":
    main()
