"""Exercises with fresh numbers. One function gives a task, its solution and every format."""

from evalxai.tasks.task import Step, Task, need, show, table, task_type

__all__ = ["Step", "Task", "need", "show", "table", "task_type"]
