"""Pairs of answers that share much text that the rest of the class does not have.

An answer is the set of its runs of `RUN` tokens, blind to comments, spacing and the names of
variables. Runs from the skeleton and runs that many students have are left out. Each run that
remains pairs a bounded number of students, so the cost is linear in the size of the class.
"""

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

RUN = 8
MIN_SHARED_RUNS = 60
MIN_SHARE = 0.7
MAX_TOKENS = 20_000

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|(?P<name>[^\W\d]\w*)
        |"(?:\\.|[^"\\\n])*"?|\d[\w.]*|\n|[^\s\\{}]""",
    re.DOTALL | re.VERBOSE,
)
_KEPT_WORDS = re.compile(
    """omp_.*|if|else|for|while|do|return|break|continue|switch|case|goto|sizeof|struct|static|void
    |char|int|long|unsigned|size_t|float|double|include|define|pragma|omp|target|teams|distribute
    |parallel|simd|loop|data|enter|exit|update|declare|map|to|from|tofrom|alloc|delete|release
    |reduction|collapse|private|firstprivate|shared|num_teams|num_threads|thread_limit|schedule
    |atomic|barrier|critical|nowait|depend|taskwait|device|is_device_ptr|use_device_ptr""",
    re.VERBOSE,
)

Run = tuple[str, ...]


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    share: float
    """Of the uncommon runs of the answer that has fewer."""
    first_lines: frozenset[int]
    second_lines: frozenset[int]


@dataclass(frozen=True)
class Leads:
    pairs: list[Pair]
    """The most alike first."""
    crowds: list[list[str]]
    """Groups with one long answer, too large for that answer to count as uncommon."""


def _tokens(source: str) -> tuple[list[str], list[int]]:
    tokens, lines, line = [], [], 1
    for match in _TOKEN.finditer(source):
        text = match[0]
        if text == "\n" or match["comment"]:
            line += text.count("\n")
        elif text != "const":
            tokens.append("name" if match["name"] and not _KEPT_WORDS.fullmatch(text) else text)
            lines.append(line)
            if len(tokens) == MAX_TOKENS:
                break
    return tokens, lines


def _runs(tokens: list[str]) -> list[Run]:
    return list(zip(*(tokens[i:] for i in range(RUN)), strict=False))


def _lines_with(source: str, shared: set[Run]) -> frozenset[int]:
    tokens, lines = _tokens(source)
    starts = (i for i, run in enumerate(_runs(tokens)) if run in shared)
    return frozenset(line for i in starts for line in lines[i : i + RUN])


def common_above(class_size: int) -> int:
    """A run is common when more students than this have it."""
    return max(3, min(10, class_size // 5))


def find_similar(sources: dict[str, str], skeleton: str) -> Leads:
    given = set(_runs(_tokens(skeleton)[0]))
    own = {who: frozenset(_runs(_tokens(text)[0])) - given for who, text in sorted(sources.items())}
    limit = common_above(len(own))
    holders, alike = defaultdict(list), defaultdict(list)
    for who, runs in own.items():
        alike[runs].append(who)
        for run in runs:
            holders[run].append(who)
    uncommon: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for students in holders.values():
        if len(students) <= limit:
            uncommon.update(students)
            shared.update(itertools.combinations(students, 2))
    pairs = []
    for (first, second), count in shared.items():
        share = count / min(uncommon[first], uncommon[second])
        if count >= MIN_SHARED_RUNS and share >= MIN_SHARE:
            both = {run for run in own[first] & own[second] if len(holders[run]) <= limit}
            lines = (_lines_with(sources[who], both) for who in (first, second))
            pairs.append(Pair(first, second, share, *lines))
    pairs.sort(key=lambda pair: (-pair.share, pair.first, pair.second))
    crowds = [
        who for runs, who in alike.items() if len(who) > limit and len(runs) >= MIN_SHARED_RUNS
    ]
    return Leads(pairs, crowds)
