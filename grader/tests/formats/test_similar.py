import random
import re

from offlab.reports.similar import find_similar


def program(seed, statements=25):
    rng = random.Random(seed)
    return "".join(
        f"v{rng.randrange(9)}[{rng.randrange(99)}] = w {rng.choice('+-*/')} {rng.randrange(99)};\n"
        for _ in range(statements)
    )


SKELETON = program("skeleton", 60)


def pairs(added):
    leads = find_similar({who: SKELETON + text for who, text in added.items()}, SKELETON)
    return [(pair.first, pair.second) for pair in leads.pairs]


def test_a_disguised_copy_is_found_and_nothing_else():
    added = {f"s{n}": program(n) for n in range(200)}
    disguised = re.sub(r"v(\d)", r"renamed_\1", added["s7"]).replace(";\n", " ; // mine\n\n")
    added["copier"] = program("padding", 10) + "".join(reversed(disguised.partition("\n\n")))
    assert pairs(added) == [("copier", "s7")]


def test_the_shared_lines_are_those_beyond_the_skeleton():
    sources = {"a": SKELETON + program(1), "b": "\n" * 100 + SKELETON + program(1)}
    (pair,) = find_similar(sources, SKELETON).pairs
    assert (pair.share, pair.first_lines) == (1, set(range(60, 86)))
    assert pair.second_lines == set(range(160, 186))


def test_skeletons_and_short_answers_are_not_leads():
    assert pairs({"a": "", "b": "", "c": program(1, 4), "d": program(1, 4)}) == []


def test_a_common_answer_is_a_crowd_and_hides_no_pair():
    added = {f"s{n}": program("common") for n in range(20)}
    added |= dict.fromkeys("ab", program("common") + program("own"))
    assert pairs(added) == [("a", "b")]
    assert [len(crowd) for crowd in find_similar(added, "").crowds] == [20]
