"""What each finding code means, with a wrong and a right example.

Each file in examples/ is both: `#ifdef WRONG` picks the version. `offlab doctor` and the tests run
them, so an example cannot drift from what the inspection really reports.
"""

from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).parent / "examples"


@dataclass(frozen=True)
class Explanation:
    code: str
    summary: str
    cause: str
    on_a_gpu: str
    question: str  # the first hint
    needs_lab: bool = False  # only a lab's reference or rules can show it, not `offlab inspect`

    @property
    def path(self) -> Path:
        return EXAMPLES / f"{self.code}.c"

    def example(self, *, wrong: bool) -> list[tuple[str, bool]]:
        """The lines of one version, each with whether it differs from the other version."""
        lines, branch = [], None
        branches = {"#ifdef WRONG": True, "#else": False, "#endif": None}
        for line in self.path.read_text(encoding="utf-8").splitlines():
            if line in branches:
                branch = branches[line]
            elif branch in (None, wrong):
                lines.append((line, branch is not None))
        return lines

    def source(self, *, wrong: bool) -> str:
        return "".join(f"{line}\n" for line, _ in self.example(wrong=wrong))


_ALL = (
    Explanation(
        "build-error",
        "the file does not compile or link",
        "The compiler refused the file, or would ignore a misspelt pragma in it. Read the first "
        "message only: the later ones often follow from it.",
        "A GPU build also refuses variable-length arrays, long double, and library calls such as "
        "rand, so these are reported on a laptop too.",
        "What does the first message expect, and what is on that line and the one before it?",
    ),
    Explanation(
        "crash",
        "the program died, or exited before it returned",
        "A signal ended the program, or it called exit or abort. The usual causes are a null "
        "pointer, an index past the end, a division by zero and a huge array on the stack.",
        "A fault in a kernel ends the whole program, usually with no line number.",
        "Which pointers and indices does that line use, and what are they at the smallest size?",
    ),
    Explanation(
        "timeout",
        "the program did not finish in time",
        "A loop never ends, or threads wait for each other: at a barrier that only some of them "
        "reach, or for a value from another team, which may not be running at all.",
        "The kernel holds the GPU until the job is killed.",
        "What makes each loop end? Does every thread of a team reach every barrier?",
    ),
    Explanation(
        "wrong-result",
        "the result differs from the serial reference",
        "The tolerance allows any valid order of summation, and NaN never passes. The report gives "
        "the smallest size that fails and the pattern: a wrong tail or border points at a loop "
        "bound, and an unchanged array at a result that was never written.",
        "The same wrong numbers, sooner.",
        "Work the smallest failing size through by hand. Which element goes wrong first?",
        needs_lab=True,
    ),
    Explanation(
        "not-offloaded",
        "no kernel ran on a device",
        "Only code inside a target construct runs on a device. `parallel for` alone uses the "
        "host's cores, and so does a target construct whose `if` clause is false.",
        "The numbers are right and the GPU is idle.",
        "Which loop does the work, and which directive sends it to the device?",
    ),
    Explanation(
        "host-compute",
        "the host did work that belongs on the device",
        "A kernel ran, but much of the work was done outside every target construct.",
        "The GPU waits for the host, and the data crosses the link to get there.",
        "Which loops run over all of the data? Is each one inside a target construct?",
    ),
    Explanation(
        "not-parallel",
        "the work was not spread over teams and threads",
        "`target` alone starts one thread. `teams` starts teams and `distribute` shares a loop "
        "among them; `parallel` starts threads in each team and `for` shares a loop among those. "
        "With `teams` but no `distribute`, every team repeats the whole loop.",
        "One GPU thread is far slower than one CPU core, and one team fills one of the GPU's "
        "many multiprocessors.",
        "There are two levels, teams and threads. What starts each, and what shares the loop?",
    ),
    Explanation(
        "unmapped-access",
        "device code used a host address",
        "A pointer has no length, so OpenMP cannot copy what it points to unless an array section "
        "says how much. Mapping a struct copies its pointers, not what they point to.",
        "An illegal memory access, which ends the program.",
        "List every pointer that the kernel follows. Where is the data behind each one mapped?",
    ),
    Explanation(
        "out-of-section",
        "device code went outside a mapped section",
        "An array section is [start : length], in elements. The second number is not an upper "
        "bound, and x[1] is one element, the second. The device has only what the section names.",
        "The kernel reads or overwrites whatever lies next to the section, often with no error.",
        "What are the lowest and highest indices that the kernel uses? Does the section hold both?",
    ),
    Explanation(
        "uninitialized-read",
        "device memory was used before anything wrote it",
        "map(from:) and map(alloc:) reserve device memory and copy nothing in. Reading it gives "
        "rubbish, as `+=` does. Copying back elements that the kernel never wrote puts rubbish "
        "over the host's good values.",
        "Fresh GPU memory is often zero, so the bug hides until memory is reused.",
        "Does the kernel read this array before writing it? Does it write every element?",
    ),
    Explanation(
        "stale-read",
        "one side used data of which the other side has a newer value",
        "While data is mapped there are two copies, and nothing keeps them alike. A map clause on "
        "data that is present already copies nothing; `target update` does. The same holds for a "
        "`declare target` global.",
        "The program computes with the old values, with no error.",
        "Which side wrote this data last, and what copies it to the side that reads it?",
    ),
    Explanation(
        "result-lost",
        "the device wrote a result that never came back",
        "map(to:), map(release:) and map(delete:) copy nothing back. A scalar with no map clause "
        "is firstprivate: the kernel changes a copy of its own.",
        "The host keeps its old values, with no error.",
        "What does the kernel write that the host needs afterwards? Which clause brings it back?",
    ),
    Explanation(
        "race",
        "threads or teams used one variable at once, and one of them wrote it",
        "A variable declared outside a parallel region is shared. Declare temporaries and inner "
        "indices inside the loop, and combine sums with a reduction that covers both the teams "
        "and the threads. When a thread reads what another wrote, as in `tile[me] = x[me];` "
        "followed by `y[me] = tile[me + 1];`, a `#pragma omp barrier` belongs between the two. "
        "A barrier works within one team only.",
        "With thousands of threads, most updates are lost, and differently in each run.",
        "Should each thread have its own copy of this variable, or should the copies be combined?",
    ),
    Explanation(
        "missing-wait",
        "a nowait region's result was used, or the function returned, before a wait",
        "`nowait` makes a target construct a task, and the host carries on at once. Only "
        "`taskwait`, the end of a `taskgroup`, a barrier or a `depend` clause orders what follows.",
        "The host reads old values, or frees memory that a copy is still using.",
        "What makes the host wait between starting this region and using its data?",
    ),
    Explanation(
        "leaked-mapping",
        "data was still mapped on return",
        "Each `target enter data` adds one to a reference count, and each `target exit data` takes "
        "one off. The device's copy stays until the count is zero.",
        "Device memory runs out, and a later map of the same address finds old data present.",
        "Pair each enter data with an exit data, on every path to a return. Which one is left?",
    ),
    Explanation(
        "excess-transfer",
        "more bytes or copies than the work needs",
        "A target construct copies its maps in and out every time, unless they are present "
        "already. A data region around a loop keeps them on the device. The default map type, "
        "tofrom, also copies inputs back and outputs in.",
        "The link to the host is far slower than the GPU's own memory, so the copies can take "
        "longer than the serial code did.",
        "For each array: must it go in, must it come back, and how many times?",
    ),
    Explanation(
        "forbidden",
        "the answer uses what the lab does not allow",
        "A lab may rule out the construct that it asks you to build by hand, or calls that have "
        "no place in an answer. Its handout says which. This is judged from the compiled code, so "
        "comments do not count and macros do not hide it.",
        "It might well work, but it skips what the lab teaches.",
        "What does the handout rule out, and what does it ask for instead?",
        needs_lab=True,
    ),
)
EXPLANATIONS = {explanation.code: explanation for explanation in _ALL}
