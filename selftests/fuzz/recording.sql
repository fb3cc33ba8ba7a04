-- SPDX-License-Identifier: GPL-2.0
-- Makes unit/recording-v1.sql a recording that every command has something to say about.
UPDATE meta SET value = 'wall' WHERE key = 'target';
UPDATE functions SET offset = 160 * id, module = NULL;
DELETE FROM options;
INSERT INTO facts VALUES (0, 'kernel.arch', 'x86_64'), (0, 'kernel.release', '6.12.0');

CREATE TEMP TABLE n AS
	WITH RECURSIVE up(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM up WHERE i < 23) SELECT i FROM up;
INSERT INTO runs SELECT i, iif(i < 4, 'survey', iif(i < 20, 'model', 'bare')), 0,
	iif(i < 20, 0, NULL), 0.1 + i % 5 / 1e3, 0.1 + i % 5 / 1e3, 0.1, 0.001, 20, i < 4 FROM n;
INSERT INTO run_params SELECT i, name, value FROM n, run_params;
INSERT INTO run_metrics SELECT i, name, 30 + i % 3 FROM n, run_metrics;
INSERT INTO run_events SELECT i, slot, name FROM n, run_events WHERE i < 4;
INSERT INTO ledgers SELECT i, -1, 30, 30, 0 FROM n WHERE i < 20;
INSERT INTO counts SELECT i, cpu, function, calls + 10 * (i % (5 - function)) FROM n, counts
	WHERE cpu = -1 AND i < 20;
CREATE TEMP TABLE copy AS SELECT * FROM samples WHERE cpu = -1;
UPDATE copy SET run = 1;
INSERT INTO samples SELECT * FROM copy;
UPDATE copy SET run = 2;
INSERT INTO samples SELECT * FROM copy;

-- The scheduler's tables are read by position, and spare columns are skipped.
CREATE TEMP VIEW ten AS SELECT 9, 8, 7, 6, 5, 4, 3, 2, 1, 10;
CREATE TABLE sched_runs AS SELECT 0 run, 17 version, 250 jiffies;
CREATE TABLE sched_cpus AS SELECT 0 run, 0 cpu, 0 core, 0 package, 0 node, 0 partial, *
	FROM ten, ten AS b;
CREATE TABLE sched_domains AS SELECT 0 run, 0 cpu, 0 level, 'MC' name, '3' mask, 0 partial, *
	FROM ten, ten AS b, ten AS c, ten AS d, ten AS e;
CREATE TABLE sched_tasks AS SELECT 0 run, 7 tid, 7 pid, 'sh' comm, * FROM ten;
CREATE TABLE sched_wakeups AS SELECT 0 run, 0 cpu, 64 low_ns, 128 high_ns, 3 wakeups, 300 sum_ns;
