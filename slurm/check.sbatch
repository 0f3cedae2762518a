#!/bin/bash
# Checks one lab on a GPU node, with CMake and Clang alone. From the course's folder:
#
#   sbatch slurm/check.sbatch saxpy             the report goes to check-JOBID.log
#   sbatch slurm/check.sbatch saxpy other.c
#
# The file is read when the job starts, not when it is submitted.
#SBATCH --job-name=check
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=10
#SBATCH --output=check-%j.log

# If your cluster keeps its compilers in modules, load them here: module load cmake llvm
set -euo pipefail

lab=${1:-}
folders=(labs/[0-9]*_"$lab")
if [[ ! -d ${folders[0]} ]]; then
  echo "usage, from the course's folder: sbatch slurm/check.sbatch LAB [FILE.c]" >&2
  exit 2
fi

# Build here, on the node: CMake looks for a GPU, and the login node has none.
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
cmake -S . -B "$build" >/dev/null || exit 2
cmake --build "$build" --parallel "${SLURM_CPUS_PER_TASK:-1}" --target "check-$lab" >&2 || exit 2

# Its exit status becomes the job's: COMPLETED if the lab passes, FAILED if not.
"$build/bin/check-$lab" "${2:-${folders[0]}/$lab.c}"
