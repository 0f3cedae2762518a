#!/bin/bash
# Checks several labs as one job array. Each element's index is a lab's number:
#
#   sbatch slurm/check-array.sbatch                 labs 1 to 4, two at a time
#   sbatch --array=2,6 slurm/check-array.sbatch
#SBATCH --job-name=check
#SBATCH --array=1-4%2
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
#SBATCH --time=10
#SBATCH --output=check-%A_%a.log

folders=(labs/"$(printf %02d "$SLURM_ARRAY_TASK_ID")"_*)
exec bash slurm/check.sbatch "${folders[0]#*_}"
