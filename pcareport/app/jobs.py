"""Work in processes of its own, so that the page stays alive and any of it can be stopped."""

import multiprocessing
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcareport.app import work
from pcareport.app.state import State
from pcareport.app.work import DONE, Progress

MOST_IDLE = 2  # each may hold a table in memory
PATIENCE = 2.0  # seconds that a question about progress waits for news
FORGOTTEN = 5.0  # seconds after the last such question, when the work is stopped
CANCELLED = "Cancelled."
_DIED = "The analysis stopped, perhaps for lack of memory."


class Worker:
    def __init__(self, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=work.run, args=(theirs, folder))
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()


@dataclass(eq=False)
class Job:
    progress: Progress
    worker: Worker | None  # while it runs
    asked: float = field(default_factory=time.monotonic)


class Jobs:
    def __init__(self, folder: Path) -> None:
        self.folder, self._changed = folder, threading.Condition()
        self._idle, self._running = [Worker(folder)], set[Job]()

    def start(self, state: State, extension: str, known: Progress) -> Job:
        """`known` is what stands in until the job has found its own."""
        with self._changed:
            worker = self._idle.pop()  # the last one used, which has the table and the figures
            self._idle = self._idle or [Worker(self.folder)]  # a spare takes seconds to start
            self._running.add(job := Job(known, worker))
        order = state, extension, known
        threading.Thread(target=self._follow, args=(job, worker, order), daemon=True).start()
        return job

    def _follow(self, job: Job, worker: Worker, order: object) -> None:
        with suppress(EOFError, OSError):
            worker.connection.send(order)
            while job.worker:
                if worker.connection.poll(1):
                    progress = worker.connection.recv()
                    with self._changed:
                        if job.worker:
                            self._advance(job, progress, worker)
                elif time.monotonic() > job.asked + FORGOTTEN:
                    self.stop(job)
        self.stop(job, _DIED)

    def _advance(self, job: Job, progress: Progress, spare: Worker | None) -> None:
        job.progress = progress
        if progress.stage == DONE:
            job.worker = None
            self._running.discard(job)
            self._idle += filter(None, [spare])
            while len(self._idle) > MOST_IDLE:
                self._idle.pop(0).stop()
        self._changed.notify_all()

    def stop(self, job: Job, why: str = CANCELLED) -> None:
        with self._changed:
            if job.worker:
                job.worker.stop()
                self._advance(job, replace(job.progress, stage=DONE, refusal=why), None)

    def wait(self, job: Job, beyond: int) -> Progress:
        """Until the job has passed that stage, or for a while."""
        job.asked = time.monotonic()
        with self._changed:
            self._changed.wait_for(lambda: job.progress.stage > min(beyond, DONE - 1), PATIENCE)
            return job.progress

    def close(self) -> None:
        with self._changed:
            for job in list(self._running):
                self.stop(job)
            while self._idle:
                self._idle.pop().stop()
