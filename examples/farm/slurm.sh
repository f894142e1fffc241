#!/bin/sh
# Renders an animation, or one large still, on a Slurm cluster. From a folder that all the nodes share:
#
#     shards=$(sbatch --parsable --array=1-16 slurm.sh clip.lua)
#     sbatch --dependency="afterok:$shards" slurm.sh clip.lua
#
# Each task of the array traces its share of the frames, or its tile of a still, and the second job
# joins them. Give both the same arguments.
# Set RTLUA if rtlua is not on the nodes' PATH.
#
#SBATCH --job-name=rtlua
#SBATCH --requeue
#SBATCH --open-mode=append

# With --resume, a task that is requeued goes on where it stopped. With exec, Slurm's SIGTERM
# reaches rtlua itself, which then writes a checkpoint.
exec "${RTLUA:-rtlua}" --resume ${SLURM_ARRAY_TASK_ID:+--shard slurm --tile slurm} "$@"
