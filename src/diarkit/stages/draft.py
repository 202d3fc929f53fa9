"""Merge the clusters of which the built-in network is sure.

After resegmentation that leaves few and pure turns, so a costly embedder need hear only an excerpt
of each.
"""

from diarkit.algorithms.agglomeration import Limits
from diarkit.algorithms.counting import merged, reassigned
from diarkit.config.settings import SpeakerClusteringSettings
from diarkit.core.grid import to_steps
from diarkit.core.labels import Labels, compact, owners, relabel, subsegments, turns
from diarkit.features import Features
from diarkit.features.segments import SEGMENT, embedded
from diarkit.models.embedder import BuiltInEmbedder


def draft(labels: Labels, features: Features, settings: SpeakerClusteringSettings) -> Labels:
    segments = subsegments(turns(labels), to_steps(SEGMENT))
    heard = embedded(segments, labels, BuiltInEmbedder(features.embeddings), features)
    clusters = compact(owners(segments, labels))
    for threshold in (settings.draft_under / 2, settings.draft_under):
        clusters = reassigned(heard, merged(heard, clusters, threshold, Limits()))
    return relabel(segments, clusters)
