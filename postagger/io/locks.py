"""Locks that a forked child can use."""

import os
import threading
import weakref

_locks: weakref.WeakSet[threading.Lock] = weakref.WeakSet()
_listing = threading.Lock()


def fork_safe_lock() -> threading.Lock:
    """A lock that `fork` waits for.

    A child has only the thread that forked. If another one held the lock just then, the child
    would find it taken for ever, and what it guards half changed.
    """
    with _listing:
        _locks.add(lock := threading.Lock())
    return lock


_held: list[threading.Lock] = []


def _take_all() -> None:
    _listing.acquire()
    for lock in _locks:
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _listing.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
