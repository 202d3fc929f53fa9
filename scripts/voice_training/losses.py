"""What the networks are trained to do. Each loss is a mean over the batch."""

from torch import Tensor
from torch.nn import functional
from voice_training.scenes import Batch

SCALE = 30
NEIGHBOURS = 0.1  # the cosine that two people in one scene may have
GLIMPSE = 8  # steps


def activity(logits: Tensor, batch: Batch) -> dict[str, Tensor]:
    detection = functional.binary_cross_entropy_with_logits
    return {
        "speech": 5 * detection(logits[..., 0], batch.speech.amax(1)),
        "overlap": 8 * detection(logits[..., 1], batch.speech.amin(1)),
    }


def identification(
    vectors: Tensor, centres: Tensor, margin: Tensor, batch: Batch
) -> dict[str, Tensor]:
    """Additive-margin softmax (Wang et al. 2018), and a penalty on hearing the room."""
    embeddings, weights = _people(vectors, batch)
    cosines = embeddings.flatten(0, 1) @ functional.normalize(centres).T
    own = batch.identity.view(-1, 1)
    cosines = cosines.scatter(1, own, cosines.gather(1, own) - margin)
    errors = functional.cross_entropy(SCALE * cosines, own[:, 0], reduction="none")
    # What two people of one scene have in common is the room.
    shared = ((embeddings[:, 0] * embeddings[:, 1]).sum(1) - NEIGHBOURS).relu().square()
    return {"voice": _mean(errors, weights.flatten()), "room": 8 * _mean(shared, weights.amin(1))}


def imitation(vectors: Tensor, taught: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Cosine distances from the teacher's embeddings: of each person, and of every glimpse."""
    (ours, weights), (theirs, _) = _people(vectors, batch), _people(taught, batch)
    glimpses = (functional.avg_pool1d(each.mT, GLIMPSE, 2) for each in (vectors, taught))
    spoken = functional.avg_pool1d(batch.speech.amax(1), GLIMPSE, 2)
    return {
        "person": 20 * _mean(1 - (ours * theirs).sum(2), weights),
        "glimpse": 10 * _mean(1 - functional.cosine_similarity(*glimpses, eps=1e-4), spoken),
    }


def _people(vectors: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """Each person's embedding where they are alone, and its weight: in full from 1 s of speech."""
    alone = batch.inside * (1 - batch.speech.flip(1))
    weights = (((alone * batch.speech).sum(2) - 3) / 9).clamp(0, 1)
    return functional.normalize(alone @ vectors, dim=-1, eps=1e-4), weights


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1e-3)
