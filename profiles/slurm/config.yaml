# snakemake --profile profiles/slurm. See docs/cluster.md for what to change.
executor: slurm
jobs: 100
retries: 2
latency-wait: 30
default-resources:
  mem_mb: 1000
  runtime: 10
  # slurm_account: my-account
  # slurm_partition: my-partition
# Each level of jobs costs a round of polling, so short jobs are submitted together.
groups:
  build_chain: exact
  learn_policy: exact
  solve_exactly: exact
  draw_figure: figures
  draw_animation: figures
group-components:
  figures: 4
