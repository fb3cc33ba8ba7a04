# SPDX-License-Identifier: GPL-2.0
# A whole configuration, or two entries to add to yours. The rules rely on the job's name.
rule_files:
  - fncost.rules.yml

scrape_configs:
  - job_name: fncost
    scrape_interval: 1m
    sample_limit: 100
    static_configs:
      - targets:
          - 127.0.0.1:9477
