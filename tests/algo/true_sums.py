"""Writes ill-conditioned sums with their true results, as doubles: n, the sum of x, that of x * y, then x and y."""
import array
import math
import random
import sys
from fractions import Fraction

LEAST, MOST = 5e-324, sys.float_info.max
rng = random.Random(1)


def true_sum(numbers):
    odd = [x for x in numbers if not math.isfinite(x)]
    if odd:
        return sum(odd)
    total = Fraction(sum(n * (2**1074 // d) for n, d in (x.as_integer_ratio() for x in numbers)), 2**1074)
    try:
        return float(total)
    except OverflowError:
        return math.inf if total > 0 else -math.inf


def spread(n, low, high):
    return [math.ldexp(rng.choice((-1, 1)) * (2**52 + rng.getrandbits(52)), rng.randint(low, high) - 52) for _ in range(n)]


def hidden(rest, n, low, high):
    """`rest` among numbers that cancel."""
    numbers = spread(n // 2, low, high)
    numbers += [-x for x in numbers] + rest
    rng.shuffle(numbers)
    return numbers


def cases():
    half = 2.0**-53
    edges = [[], [-0.0], [LEAST], [-LEAST, 2.0**-1022], [1, half], [1, half, LEAST], [1 + 2 * half, half],
             [1 + 2 * half, half, -LEAST], [-1, half / 2], [-1, half / 2, LEAST], [2 - 2 * half, half], [MOST, MOST, -MOST],
             [MOST, 2.0**970], [MOST, 2.0**970, -LEAST], [-MOST, -MOST], [2.0**-1021, LEAST], [math.inf, -MOST, -MOST],
             [-math.inf, 1], [math.inf, -math.inf], [math.nan], [math.inf, -math.nan]]
    for edge in edges:
        for n, low, high in (0, 0, 0), (40, -5, 5), (3000, -5, 5), (9000, -1074, 1023):
            yield hidden([float(x) for x in edge], n, low, high)
    for low, high in (0, 0), (-24, 24), (-30, 30), (-200, 200), (-1074, -1000), (-1030, -960), (1000, 1023), (1015, 1020):
        for n in 1, 100, 513, 20000:
            yield spread(n, low, high)
            yield hidden(spread(3, low, low), n, low, high)
    for place in range(-1074, 1024, 19):
        yield spread(4, max(place - 60, -1074), place)
    for place in range(-700, 1000, 23):  # ties, and runs of ones, that a distant remainder decides
        top = spread(1, place, place)[0]
        near = rng.choice((-1, 1)) * math.ulp(top) / rng.choice((1, 2))
        yield [top, near] + spread(2, place - 370, place - rng.randint(60, 300))
        yield [top, -top] + spread(12, place - 370, place - rng.randint(0, 150))
    yield [2 - 2 * half, LEAST] * 20000  # which fills a bin
    yield [rng.choice((0.0, -0.0, x)) for x in spread(20000, -1074, 300)]
    yield spread(20000, 0, 3) + spread(20000, -500, 500) + spread(20000, 0, 3)


with open(sys.argv[1], "wb") as file:
    for x in cases():
        y = spread(len(x), -1, 0)
        array.array("d", [len(x), true_sum(x), true_sum([a * b for a, b in zip(x, y)])] + x + y).tofile(file)
