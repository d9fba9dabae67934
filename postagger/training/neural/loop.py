"""The one training loop, for every neural kind."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from postagger.columns import COLUMNS
from postagger.errors import PostaggerError
from postagger.io.notices import log, progress
from postagger.model.schema import Epoch
from postagger.sentence import Sentence, count_words
from postagger.settings import Settings
from postagger.tagging.numbering import tag_numbers
from postagger.training.examples import Example, augmented, make_batches
from postagger.training.networks.base import Network, has_bfloat16
from postagger.training.neural.checkpoint import Checkpoint, Tensors

_LEARNING_RATES = {"sgd": 1.0, "momentum": 0.2, "adagrad": 0.05, "adam": 5e-3, "adamw": 5e-3}
_WARM_UP = 0.04
_DECAYS: dict[str, Callable[[float], float]] = {
    "linear": lambda done: 1 - done,
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
    "exponential": lambda done: math.pow(0.02, done),
    "none": lambda done: 1.0,
}


class TrainingData:
    """An epoch comes in pools, each of which fits in memory."""

    words: int
    model_labelled_words: int | None = None
    # Tells one teacher's labels from another's, when a run is resumed.
    key = ""

    def pools(self, rng: random.Random) -> Iterator[Sequence[Example]]:
        raise NotImplementedError

    def common_words(self) -> Counter[str]:
        """The words outside the corpus that earn an embedding, with their counts."""
        return Counter()


class GoldData(TrainingData):
    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.words = sum(len(example.forms) for example in examples)

    def pools(self, rng: random.Random) -> Iterator[Sequence[Example]]:
        yield self.examples


class Trainer:
    def __init__(self, network: Network, data: TrainingData, settings: Settings) -> None:
        self.network, self.data, self.settings = network, data, settings
        self.batch_size = settings.batch_size or min(1000, max(100, data.words // 60))
        fewest, most = network.epoch_range
        wanted = round(settings.updates * self.batch_size / data.words)
        self.epochs = settings.epochs or min(most, max(fewest, wanted))
        self.optimizer = _make_optimizer(network, settings)
        self.peak_rates = [group["lr"] for group in self.optimizer.param_groups]
        self.history: list[Epoch] = []
        self.best: Tensors = {}

    def fit(self, dev: Sequence[Sentence], checkpoint: Checkpoint | None) -> list[Epoch]:
        """Train, and leave the network with the weights of its best epoch, or else its last."""
        if checkpoint is not None and checkpoint.resume:
            self._restore(checkpoint)
        with progress("Training", (self.epochs - len(self.history)) * self.data.words) as advance:
            while len(self.history) < self.epochs and not self._out_of_patience():
                started = time.perf_counter()
                record = self._train_epoch(advance)
                right, labelled = self._score(dev)
                record.dev = right.total() / max(labelled.total(), 1) if dev else None
                self.history.append(record)
                if self._best_epoch() == len(self.history):
                    weights = self.network.trainable().items()
                    self.best = {name: value.detach().clone() for name, value in weights}
                if checkpoint is not None:
                    self._save(checkpoint)
                log.info(
                    "epoch %d/%d  loss %.4f%s  gradient norm %.2f  %.1f s",
                    *(record.epoch, self.epochs, record.loss),
                    "".join(f"  dev {c} {right[c] / n:.2%}" for c, n in (+labelled).items()),
                    *(record.gradient_norm, time.perf_counter() - started),
                )
        if self._is_better_than_last(best := self._best_epoch(), count_words(dev)):
            log.info("Keeping epoch %d, the best on the dev set.", best)
            self.network.load_state_dict(self.best, strict=False)
        self.network.eval()
        return self.history

    def _best_epoch(self) -> int:
        """Ties go to the later epoch, as does every epoch when there is no dev set."""
        return max(self.history, key=lambda past: (past.dev or 0, past.epoch)).epoch

    def _is_better_than_last(self, epoch: int, dev_words: int) -> bool:
        """The epoch that ends the schedule is usually the best, whatever a small dev set says."""
        own, last = self.history[epoch - 1].dev or 0, self.history[-1].dev or 0
        standard_error = math.sqrt(own * (1 - own) / max(dev_words, 1))
        return own - last > (standard_error / 2 if len(self.history) == self.epochs else 0)

    def _out_of_patience(self) -> bool:
        patience = self.settings.patience
        return bool(self.history and 0 < patience <= len(self.history) - self._best_epoch())

    def _train_epoch(self, advance: Callable[[float], None]) -> Epoch:
        epoch = len(self.history)
        # Seeding each epoch afresh lets a resumed run repeat an unbroken one.
        rng = random.Random(f"{self.settings.seed} {epoch}")
        torch.manual_seed(rng.getrandbits(32))
        self.network.train()
        losses, norms, words = [], [], 0
        for pool in self.data.pools(rng):
            pool = augmented(pool, self.settings.augment, rng)
            for batch in make_batches(pool, self.network.length_of, self.batch_size, rng):
                size = sum(len(example.forms) for example in batch)
                self._set_rate((epoch + (words + size / 2) / self.data.words) / self.epochs)
                loss, norm = self._update(batch)
                losses.append(loss)
                norms.append(norm)
                words += size
                advance(size)
        return Epoch(
            epoch=epoch + 1, loss=float(np.mean(losses)), gradient_norm=float(np.mean(norms))
        )

    def _set_rate(self, done: float) -> None:
        factor = min(1.0, done / _WARM_UP) * _DECAYS[self.settings.decay](done)
        for group, peak in zip(self.optimizer.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak * factor

    def _update(self, batch: Sequence[Example]) -> tuple[float, float]:
        loss = self._loss(batch)
        self.optimizer.zero_grad()
        loss.backward()
        limit = self.settings.clip or math.inf
        norm = float(torch.nn.utils.clip_grad_norm_(self.network.parameters(), limit, foreach=True))
        if not math.isfinite(norm):
            raise PostaggerError("Training diverged. Lower --learning-rate, or set --clip.")
        self.optimizer.step()
        return loss.item(), norm

    def _scores(self, sentences: list[list[str]]) -> list[dict[str, Tensor]]:
        device = self.network.device
        halved = self.batch_size >= self.network.least_bfloat16_batch and has_bfloat16(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            stages: list[dict[str, Tensor]] = self.network(sentences)
        return stages

    def _loss(self, batch: Sequence[Example]) -> Tensor:
        """Cross-entropy per word, averaged over columns and stages."""
        tags = self.network.tensor(np.concatenate([each.tags for each in batch])).long()
        weights = self.network.tensor(np.concatenate([each.weights for each in batch])).float()
        losses = [
            -(scores.float().log_softmax(1).gather(1, tags[:, index]) * weights[:, index]).sum()
            * COLUMNS[column].loss_weight
            for stage in self._scores([example.forms for example in batch])
            for index, (column, scores) in enumerate(stage.items())
        ]
        return torch.stack(losses).mean() / len(tags)

    @torch.no_grad()
    def _score(self, dev: Sequence[Sentence]) -> tuple[Counter[str], Counter[str]]:
        """For each column, the words that are right and those that have a label."""
        self.network.eval()
        ordered = sorted(dev, key=len)
        step = max(1, len(dev) * 1000 // max(1, count_words(dev)))
        right, labelled = Counter[str](), Counter[str]()
        for start in range(0, len(ordered), step):
            batch = ordered[start : start + step]
            for column, scores in self._scores([each.forms for each in batch])[-1].items():
                gold = tag_numbers(batch, column, self.network.tagsets[column])
                right[column] += int((scores.argmax(1).cpu().numpy() == gold).sum())
                labelled[column] += int((gold >= 0).sum())
        return right, labelled

    def _save(self, checkpoint: Checkpoint) -> None:
        is_over = len(self.history) == self.epochs
        state = {} if is_over else self.optimizer.state_dict()["state"]
        groups: dict[str, Tensors] = {f"optimizer{index}": each for index, each in state.items()}
        groups["last"] = dict(self.network.trainable())
        if self._best_epoch() < len(self.history):
            groups["best"] = self.best
        checkpoint.save(groups, self.history)

    def _restore(self, checkpoint: Checkpoint) -> None:
        groups, self.history = checkpoint.load()
        last = groups.pop("last")
        self.best = groups.pop("best", last)
        self.network.load_state_dict(last, strict=False)
        state = {int(name.removeprefix("optimizer")): each for name, each in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
        log.info("Resuming after epoch %d.", len(self.history))


def _make_optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    name = settings.optimizer
    rate = settings.learning_rate or _LEARNING_RATES[name]
    groups = network.parameter_groups(rate)
    if name == "adamw":
        return torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
        )
    # The others add the decay to the gradient, where AdamW's scale would swamp it.
    penalty = settings.weight_decay * 1e-4
    if name == "adam":
        return torch.optim.Adam(groups, betas=(0.9, 0.98), weight_decay=penalty, fused=True)
    if name == "adagrad":
        return torch.optim.Adagrad(groups, weight_decay=penalty)
    return torch.optim.SGD(groups, momentum=0.9 if name == "momentum" else 0, weight_decay=penalty)
