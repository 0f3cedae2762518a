#!/bin/bash
# Shows where a job runs and what it was given:   sbatch slurm/first-job.sbatch
#
# sbatch reads the #SBATCH lines above the first command. Its own arguments override them, so add
# what your cluster needs there:   sbatch --partition=gpu --account=course slurm/first-job.sbatch
#SBATCH --job-name=first-job
#SBATCH --gres=gpu:1
#SBATCH --time=2
#SBATCH --output=first-job-%j.log

echo "job $SLURM_JOB_ID runs on $HOSTNAME, in partition $SLURM_JOB_PARTITION"
echo "cores: $SLURM_CPUS_ON_NODE, GPUs: ${SLURM_JOB_GPUS:-none}"
nvidia-smi --list-gpus 2>/dev/null || rocm-smi --showproductname 2>/dev/null || echo "no GPU driver here"
