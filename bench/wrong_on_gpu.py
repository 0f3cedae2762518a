"""What a real GPU, with no inspection, makes of the first five labs' wrong answers.

PYTHONPATH=grader python3 bench/wrong_on_gpu.py
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from offlab.build import cpu_count, ensure_built
from offlab.judge import JudgeOptions, first_error, run_judge
from offlab.labs import Lab, select_labs
from offlab.workspace import Workspace


def main() -> None:
    ws = Workspace.find()
    labs = select_labs(ws, ["hello,saxpy,integrate,dot,jacobi"])
    build = ensure_built(ws, labs)

    def outcome(lab: Lab, answer: Path) -> str:
        result = run_judge(build, lab, answer, JudgeOptions(seed=1, timing=False, gpu_only=True))
        error = first_error(result)
        return str(error["code"] if error else result["status"])

    with ThreadPoolExecutor(cpu_count()) as pool:
        runs = {
            f"{lab.id}/{answer.name}": pool.submit(outcome, lab, answer)
            for lab in labs
            if lab.solutions
            for answer in sorted(lab.solutions.glob("wrong/*.c"))
        }
    for name, run in runs.items():
        print(f"{name:40} {run.result()}")
    print(f"{len(runs)} wrong answers:", dict(Counter(run.result() for run in runs.values())))


if __name__ == "__main__":
    main()
