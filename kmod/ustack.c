// SPDX-License-Identifier: GPL-2.0
/*
 * A stack is given up in its task's last context switch, where nothing can be
 * freed. So it waits for the next new thread, and is freed with the session.
 */
#include <linux/hash.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "ustack.h"

#define BUCKET_BITS	10
#define MAX_STACKS	4096

struct bucket {
	raw_spinlock_t lock;
	struct hlist_head head;
};

struct fncost_ustacks {
	size_t stack_bytes;
	atomic_t nr;
	struct bucket spare;
	struct bucket buckets[1 << BUCKET_BITS];
};

struct fncost_ustacks *fncost_ustacks_create(size_t frame_bytes)
{
	struct fncost_ustacks *stacks = kvzalloc(sizeof(*stacks), GFP_KERNEL);

	if (!stacks)
		return NULL;
	stacks->stack_bytes = sizeof(struct fncost_ustack) + FNCOST_USTACK_FRAMES * frame_bytes;
	raw_spin_lock_init(&stacks->spare.lock);
	for (size_t i = 0; i < ARRAY_SIZE(stacks->buckets); i++)
		raw_spin_lock_init(&stacks->buckets[i].lock);
	return stacks;
}

static void free_bucket(struct bucket *bucket)
{
	struct fncost_ustack *stack;
	struct hlist_node *next;

	hlist_for_each_entry_safe(stack, next, &bucket->head, node)
		kvfree(stack);
}

void fncost_ustacks_destroy(struct fncost_ustacks *stacks)
{
	if (!stacks)
		return;
	free_bucket(&stacks->spare);
	for (size_t i = 0; i < ARRAY_SIZE(stacks->buckets); i++)
		free_bucket(&stacks->buckets[i]);
	kvfree(stacks);
}

static struct bucket *bucket_of(struct fncost_ustacks *stacks, const struct task_struct *task)
{
	return &stacks->buckets[hash_ptr(task, BUCKET_BITS)];
}

static void put(struct bucket *bucket, struct fncost_ustack *stack, const struct task_struct *task)
{
	unsigned long flags;

	stack->task = task;
	stack->top = NULL;
	raw_spin_lock_irqsave(&bucket->lock, flags);
	hlist_add_head(&stack->node, &bucket->head);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
}

/* A spare stack's task is NULL. */
static struct fncost_ustack *look_up(struct bucket *bucket, const struct task_struct *task,
				     bool take)
{
	struct fncost_ustack *stack;
	unsigned long flags;

	/* A task adds its stack itself, so this cannot miss it. */
	if (hlist_empty(&bucket->head))
		return NULL;
	raw_spin_lock_irqsave(&bucket->lock, flags);
	hlist_for_each_entry(stack, &bucket->head, node)
		if (stack->task == task)
			break;
	if (stack && take)
		hlist_del(&stack->node);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
	return stack;
}

struct fncost_ustack *fncost_ustack_find(struct fncost_ustacks *stacks,
					 const struct task_struct *task)
{
	return look_up(bucket_of(stacks, task), task, false);
}

struct fncost_ustack *fncost_ustack_get(struct fncost_ustacks *stacks)
{
	struct fncost_ustack *stack = fncost_ustack_find(stacks, current);

	if (likely(stack))
		return stack;
	stack = look_up(&stacks->spare, NULL, true);
	if (!stack && atomic_add_unless(&stacks->nr, 1, MAX_STACKS)) {
		stack = kvzalloc(stacks->stack_bytes, GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN);
		if (!stack)
			atomic_dec(&stacks->nr);
	}
	if (stack)
		put(bucket_of(stacks, current), stack, current);
	return stack;
}

void fncost_ustack_release(struct fncost_ustacks *stacks, const struct task_struct *task)
{
	struct fncost_ustack *stack = look_up(bucket_of(stacks, task), task, true);

	if (stack)
		put(&stacks->spare, stack, NULL);
}
