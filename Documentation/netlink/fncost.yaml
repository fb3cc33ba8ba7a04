# SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note
---
name: fncost
protocol: genetlink-legacy
version: 1
uapi-header: fncost.h

doc: |
  Per-CPU call counts and sampled costs of kernel functions.

  A client creates a session, adds the addresses of functions, attaches and
  enables it, and then reads totals, which only grow. A session belongs to the
  socket that made it, and ends when that one closes. Another socket can only
  read its totals, and only with its key.

  Every command needs CAP_PERFMON or CAP_SYS_ADMIN in the initial user
  namespace, and every refusal carries an extack message. Dumps leave out
  zeros, and send no IPI.

definitions:
  - {type: const, name: max-sessions, value: 16}
  - {type: const, name: max-sites, value: 262144}
  - {type: const, name: max-events, value: 6}
  - {type: const, name: max-event-codes, value: 24}
  - {type: const, name: max-sample-every, value: 1048576}
  - {type: const, name: max-dilate-ns, value: 2000}
  - {type: const, name: max-cpus-len, value: 32768}
  - {type: const, name: octave-buckets, value: 8}
  - {type: const, name: octaves, value: 48}
  - {type: const, name: max-stack-depth, value: 96}
  - {type: const, name: min-profile-ns, value: 20000}
  -
    type: enum
    name: site-state
    entries:
      - {name: attached, doc: "Counted and, in a sampling session, timed."}
      - {name: unsampled, doc: Counted; its return cannot be hooked safely.}
      - {name: untraceable, doc: ftrace refused the address or uprobes the instruction.}
      - {name: duplicate, doc: An earlier site is the same function.}
      - {name: return-path, doc: Not counted; every timed return runs it.}
      - {name: unloaded, doc: Its module is gone. The totals stay.}
      - {name: direct, doc: "Counted by a direct call, and not by the callback."}
  -
    type: enum
    name: quantity
    entries:
      - {name: cpu-ns, doc: "On the CPU, without interrupts and probes."}
      - {name: sleep-ns, doc: Blocked.}
      - {name: wait-ns, doc: Runnable but waiting for a CPU.}
      - {name: event, doc: The event in slot 0. Slot n is this number plus n.}
  -
    type: enum
    name: loss
    entries:
      - {name: unsafe-context, doc: "In an NMI, suspend or hotplug, or RCU was not watching."}
      - {name: no-frame, doc: Too many timed calls were open.}
      - {name: no-memory, doc: The table of the CPU was full.}
      - {name: task-exited, doc: The call never returned.}
      - {name: spanned, doc: The session was enabled or disabled during the call.}
      - {name: left-scope, doc: The task moved to a CPU outside the session.}
      - {name: pmu, doc: An event was not counting.}
      - {name: unbalanced, doc: Calls returned out of order.}
      - {name: throttled, doc: Timed calls in hard interrupts had used up their share of the CPU.}
  -
    type: enum
    name: opener
    doc: The kind of instruction under a uprobe, on which its cost depends.
    entries:
      - {name: emulated, doc: "One that the kernel carries out itself, such as a branch."}
      - {name: stepped, doc: One that runs out of line and traps again.}
      - {name: hint, doc: "A NOP or a landing pad, which only some kernels emulate."}
  -
    type: enum
    name: charge
    doc: What uprobes add to a timed call. It is charged each of these once for ...
    entries:
      - {name: counted, doc: every call in it that was only counted;}
      - {name: timed, doc: being timed;}
      - {name: callee, doc: every timed call that it made;}
      - {name: jump, doc: a timed tail call that it made;}
      - {name: stepped, doc: "a stepped opener, its own or that of a call only counted;"}
      - {name: hint, doc: "and, in the same way, a hint."}
  -
    type: enum
    name: stack-kind
    entries:
      - {name: user, doc: In user space.}
      - name: return
        doc: |
          On the first instruction after a system call. Unless the overflow is an
          NMI, this has the time of the kernel's way out, with interrupts off.
      - {name: lost, doc: "In the kernel, but the table of the CPU was full."}
      - {name: throttled, doc: "No samples, but the times that perf stopped the event for a tick."}
      - {name: kernel, doc: "In the kernel, at the given addresses."}
  -
    type: struct
    name: site-status
    members:
      - {name: site, type: u32}
      - {name: state, type: u32, enum: site-state}
  -
    type: struct
    name: count
    members:
      - {name: site, type: u32}
      - {name: reserved, type: u32}
      - {name: calls, type: u64}
  -
    type: struct
    name: moments
    doc: |
      Sums of w * x and w * x * x over the samples, where w is the number of
      calls that a sample stands for. Each lo and hi pair is a 128-bit two's
      complement number. Inclusive cost leaves out nested calls of the same
      function, and self cost every callee that is a site of the session.
    members:
      - {name: quantity, type: u32}
      - {name: reserved, type: u32}
      - {name: inclusive-lo, type: u64}
      - {name: inclusive-hi, type: u64}
      - {name: inclusive-sq-lo, type: u64}
      - {name: inclusive-sq-hi, type: u64}
      - {name: self-lo, type: u64}
      - {name: self-hi, type: u64}
      - {name: self-sq-lo, type: u64}
      - {name: self-sq-hi, type: u64}
  -
    type: struct
    name: bucket
    doc: |
      Calls by the sum of their CPU, sleep and wait times. Indices 0 to 7 start
      at that many nanoseconds, and the others at
      (8 + index % 8) << (index / 8 - 1).
    members:
      - {name: index, type: u32}
      - {name: reserved, type: u32}
      - {name: weight, type: u64}
  -
    type: struct
    name: edge
    doc: |
      The direct calls that the samples of one function made to another, with
      the weights of those samples. An edge is sent once for each CPU that saw
      it; add them up.
    members:
      - {name: caller, type: u32}
      - {name: callee, type: u32}
      - {name: calls, type: u64}
      - {name: cpu-ns-lo, type: u64}
      - {name: cpu-ns-hi, type: u64}
      - {name: sleep-ns-lo, type: u64}
      - {name: sleep-ns-hi, type: u64}
      - {name: wait-ns-lo, type: u64}
      - {name: wait-ns-hi, type: u64}
  -
    type: struct
    name: lost
    members:
      - {name: reason, type: u32, enum: loss}
      - {name: reserved, type: u32}
      - {name: calls, type: u64}
  -
    type: struct
    name: wakeup-bucket
    doc: |
      Wake-ups by the time until the task ran on that CPU, and the sum of those
      times. The index is that of a bucket.
    members:
      - {name: cpu, type: u32}
      - {name: index, type: u32}
      - {name: wakeups, type: u64}
      - {name: ns, type: u64}
  -
    type: struct
    name: uprobe
    members:
      - {name: offset, type: u64, doc: "Of a function's first instruction, in the file."}
      - {name: opener, type: u32, enum: opener}
      - {name: timed, type: u32, doc: "1 if its return may be hooked, else 0."}
  -
    type: struct
    name: price
    members:
      - {name: charge, type: u32, enum: charge}
      - {name: quantity, type: u32}
      - {name: thousandths, type: s32, doc: Of a nanosecond or an event.}

attribute-sets:
  -
    name: fncost
    attributes:
      - {name: pad, type: pad}
      - {name: session, type: u32}
      - name: cpus
        type: string
        doc: A list such as "0-3,8". The default is every possible CPU.
        checks: {max-len: max-cpus-len}
      - name: pid
        type: s32
        doc: Count only this process and its descendants.
        checks: {min: 1}
      - name: new-children
        type: flag
        doc: With pid, count only the processes that it starts from now on.
      - name: cgroup-fd
        type: s32
        doc: Count only this cgroup2 directory and those below it.
        checks: {min: 0}
      - {name: sampling, type: flag, doc: Time calls as well as count them.}
      - name: sample-every
        type: u32
        doc: The mean gap between samples. By default it follows the call rate.
        checks: {min: 1, max: max-sample-every}
      - name: dilate-ns
        type: u32
        doc: Spin this long in each probe that runs in a task. Excludes sampling.
        checks: {min: 1, max: max-dilate-ns}
      - {name: event, type: nest, nested-attributes: event, multi-attr: true}
      - name: addresses
        type: binary
        sub-type: u64
        doc: The starts of functions. Sites are numbered from 0 as they are added.
      - {name: count-ps, type: u64, doc: The measured cost of counting a call.}
      - {name: sample-ps, type: u64, doc: What timing a call adds to that.}
      - {name: no-sampling, type: string, doc: Why the session only counts.}
      - name: no-wait-time
        type: flag
        doc: The wait for a CPU that follows a sleep is counted as sleep.
      - {name: site-status, type: binary, struct: site-status, multi-attr: true}
      - {name: count, type: binary, struct: count, multi-attr: true}
      - {name: sample, type: nest, nested-attributes: sample, multi-attr: true}
      - {name: edge, type: binary, struct: edge, multi-attr: true}
      - {name: entries, type: u64, doc: Calls that were to be timed.}
      - {name: exits, type: u64, doc: Those that were.}
      - name: in-flight
        type: s64
        doc: Those still open. Tasks migrate, so some CPUs' share is negative.
      - {name: lost, type: binary, struct: lost, multi-attr: true}
      - name: busy-ns
        type: u64
        doc: Time not idle, summed over online CPUs, from an arbitrary start.
      - name: user-ns
        type: u64
        doc: Their time in user space, which most kernels only sample at the tick.
      - name: read-key
        type: u64
        doc: A secret with which any socket may read the session's totals.
      - {name: wakeup-bucket, type: binary, struct: wakeup-bucket, multi-attr: true}
      - name: wakeups-lost
        type: u64
        doc: |
          Wake-ups that were not timed, on any CPU, because a task with the same
          low 16 bits of its PID was woken before they ended.
      - name: file-fd
        type: s32
        doc: A program or library, open for reading.
        checks: {min: 0}
      - {name: uprobes, type: binary, doc: An array of struct uprobe.}
      - name: price
        type: binary
        struct: price
        multi-attr: true
        doc: To subtract from timed calls in user space. The default is 0.
      - name: no-cpu-time
        type: flag
        doc: |
          The session has uprobes, whose cost on this kernel varies too much to
          be subtracted. Its CPU times, events and buckets mean nothing.
      - name: allow-direct
        type: flag
        doc: |
          Count by direct calls where that is possible. Until the session ends,
          BPF trampolines and live patches may fail to attach to those functions.
      - {name: direct-ps, type: u64, doc: The measured cost of counting by a direct call.}
      - name: no-sharing-check
        type: flag
        doc: |
          The module cannot tell that another tracer shares a function, whose
          times, and its callers', then include that tracer's. The client has to
          look in tracefs's enabled_functions.
      - name: profile-event
        type: nest
        nested-attributes: event
        multi-attr: true
        doc: Total the stacks at this event's overflows. Its slot is 0.
      - name: profile-ns
        type: u32
        doc: >-
          The mean time between two overflows on a busy CPU, or four times what a sample
          takes if that is more. Each period is drawn at random.
        checks: {min: min-profile-ns, max: 1000000000}
      - {name: stack, type: nest, nested-attributes: stack, multi-attr: true}
      - {name: sites, type: binary, doc: "An array of u32, the numbers of sites in ascending order."}
      - name: steal-ns
        type: u64
        doc: >-
          Their time in which the hypervisor ran something else. It is a part of busy-ns,
          unless it kept a CPU from waking up.
      - name: error-ps
        type: u64
        doc: How far the calibration's rounds differed about the cost of a probe in a timed call.
      - {name: read-ps, type: u64, doc: The time that it takes to read one event.}
  -
    name: event
    doc: |
      What one slot counts on some CPUs, as in struct perf_event_attr. The slots
      must run from 0, and each must cover every online CPU of the session.
    attributes:
      - {name: pad, type: pad}
      - {name: slot, type: u32, checks: {max: 5}}
      - {name: cpus, type: string, checks: {max-len: max-cpus-len}}
      - {name: type, type: u32}
      - {name: config, type: u64}
      - {name: config1, type: u64}
      - {name: config2, type: u64}
  -
    name: sample
    attributes:
      - {name: pad, type: pad}
      - {name: site, type: u32}
      - {name: samples, type: u64}
      - {name: weight, type: u64, doc: The sum of w.}
      - {name: weight-sq, type: u64, doc: The sum of w * w.}
      - {name: moments, type: binary, struct: moments, multi-attr: true}
      - {name: bucket, type: binary, struct: bucket, multi-attr: true}
      -
        name: missed
        type: u64
        doc: |
          The sum of w over the samples that were drawn but not taken, if any.
          They are not like the rest, so a mean is biased unless this is small.
          If all were missed, samples and weight are 0.
      -
        name: bytes
        type: u64
        doc: |
          The sum of w times the result, if that is above 0, for a function that
          is known to return a size, such as vfs_read().
  -
    name: stack
    doc: The samples of one stack on one CPU. The idle task has none, but in its softirqs.
    attributes:
      - {name: pad, type: pad}
      - {name: kind, type: u32, enum: stack-kind}
      - {name: samples, type: u64}
      - {name: weight, type: u64, doc: The events that the samples stand for.}
      - name: addresses
        type: binary
        doc: >-
          An array of u64, of the interrupted instruction and then the return addresses.
          On arm64 and POWER the second may be the link register, which names the caller
          only if it is in another function.

operations:
  list:
    -
      name: self-test
      doc: Prove and price the probes on the module's own functions.
      attribute-set: fncost
      do:
        reply: &probes
          attributes: [count-ps, sample-ps, no-sampling, no-wait-time, no-cpu-time,
                       direct-ps, no-sharing-check, error-ps]
    -
      name: busy-get
      doc: |
        Read how busy CPUs have been. The reply is empty if the kernel does not know.
        One that samples idle time at the tick, as 7.3 does, knows it only while
        some session exists, and starts afresh with the first.
      attribute-set: fncost
      do:
        request: {attributes: [cpus]}
        reply: {attributes: [busy-ns, user-ns, steal-ns]}
    -
      name: session-new
      doc: Create a session, with its scope and what it measures.
      attribute-set: fncost
      do:
        request:
          attributes: [cpus, pid, new-children, cgroup-fd, sampling, sample-every,
                       dilate-ns, event, allow-direct, profile-event, profile-ns]
        reply: {attributes: [session, read-key]}
    -
      name: session-del
      doc: Detach and free a session.
      attribute-set: fncost
      do:
        request: &session {attributes: [session]}
    -
      name: sites-add
      doc: |
        Add functions, before attach. A sampling session takes interrupts out
        of its samples only if irq_enter_rcu and irq_exit_rcu are among them.
      attribute-set: fncost
      do:
        request: {attributes: [session, addresses]}
    -
      name: attach
      doc: |
        Attach to all sites in one batch, skipping those that ftrace refuses. A
        session with a profile and no sampling needs no sites.
      attribute-set: fncost
      do:
        request: {attributes: [session, price]}
        reply: *probes
    -
      name: enable
      doc: Start counting. This patches no code.
      attribute-set: fncost
      do:
        request: *session
    -
      name: disable
      doc: Stop counting, and keep the totals.
      attribute-set: fncost
      do:
        request: *session
    -
      name: sites-get
      doc: List the sites whose state is not "attached".
      attribute-set: fncost
      dump:
        request: *session
        reply: {attributes: [site-status]}
    -
      name: counts-get
      doc: Read each site's calls, summed over the given CPUs.
      attribute-set: fncost
      dump:
        request: &read {attributes: [session, cpus, read-key]}
        reply: {attributes: [count]}
    -
      name: samples-get
      doc: Read each site's samples, summed over the CPUs on which they returned.
      attribute-set: fncost
      dump:
        request: *read
        reply: {attributes: [sample]}
    -
      name: edges-get
      doc: Read the caller edges.
      attribute-set: fncost
      dump:
        request: *read
        reply: {attributes: [edge]}
    -
      name: ledger-get
      doc: Read the account of timed calls, where entries = exits + in-flight + lost.
      attribute-set: fncost
      do:
        request: *read
        reply: {attributes: [entries, exits, in-flight, lost]}
    -
      name: wakeups-start
      doc: |
        Time the wake-ups of the tasks in scope, from now until the session ends.
        This comes before attach, and needs neither that nor enable.
      attribute-set: fncost
      do:
        request: *session
    -
      name: wakeups-get
      doc: Read each CPU's histogram of the time from wake-up to running.
      attribute-set: fncost
      dump:
        request: *session
        reply: {attributes: [wakeup-bucket, wakeups-lost]}
    -
      name: uprobes-add
      doc: |
        Add functions of a file, before attach, numbered as in sites-add. This
        needs CAP_SYS_ADMIN, and the file cannot be written until the session
        ends. The kernel only refuses an instruction that some process has
        mapped, so map the file while attaching. A sampling session with
        uprobes times every call of those marked, and no kernel function.
      attribute-set: fncost
      do:
        request: {attributes: [session, file-fd, uprobes]}
    -
      name: stacks-get
      doc: Read the stack totals. As with perf, CAP_PERFMON thus shows kernel addresses.
      attribute-set: fncost
      dump:
        request: *read
        reply: {attributes: [stack]}
    -
      name: sample-only
      doc: |
        After attach, stop drawing samples of all kernel sites but these, for good.
        The rest are still counted, and timed where a sample calls them. It takes
        up to 16,382 sites. Every call of a uprobe's function is timed regardless.
      attribute-set: fncost
      do:
        request: {attributes: [session, sites]}
    -
      name: events-try
      doc: |
        Open events together as a session would, on the first of the CPUs that is
        online, and close them again. It fails with perf's error, or with ENOSPC if
        one finds no counter.
      attribute-set: fncost
      do:
        request: {attributes: [cpus, event]}
        reply: {attributes: [read-ps]}
