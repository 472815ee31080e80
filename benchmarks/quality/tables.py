"""Markdown tables, with 95% intervals."""

import random
from math import sqrt
from statistics import fmean, quantiles

Z = 1.96


def share(hits, total):
    """With Wilson's interval, which holds for small samples."""
    if not total:
        return "0 of 0"
    middle = (hits + Z**2 / 2) / (total + Z**2)
    half = Z * sqrt(hits * (total - hits) / total + Z**2 / 4) / (total + Z**2)
    return f"{hits} of {total}, {hits / total:.0%} ({max(middle - half, 0) * 100:.0f} to {(middle + half) * 100:.0f})"


def mean(values, unit="%"):
    """Of shares or their differences, with a bootstrap interval."""
    draw = random.Random(0)
    cuts = quantiles([fmean(draw.choices(values, k=len(values))) for _ in range(4000)], n=40)
    return f"{fmean(values) * 100:.0f}{unit} ({cuts[0] * 100:.0f} to {cuts[-1] * 100:.0f})"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) + "\n"
