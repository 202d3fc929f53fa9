"""The best one-to-one pairing of speakers, by the Hungarian method (shortest augmenting paths).

scipy has this too, but importing it takes longer than scoring nine hours of meetings.
"""

import numpy as np
from numpy.typing import NDArray


def best_pairs(gain: NDArray[np.float64]) -> list[tuple[int, int]]:
    """The (row, column) pairs with the largest total gain. Pairs that gain nothing are left out."""
    rows, columns = gain.shape
    if rows > columns:
        return sorted((row, column) for column, row in best_pairs(gain.T))
    owner = np.full(columns + 1, -1)  # each column's row; the extra column starts every path
    row_price, column_price = np.zeros(rows), np.zeros(columns)
    for row in range(rows):
        column = columns
        owner[column] = row
        slack, came_from = np.full(columns, np.inf), np.zeros(columns, int)
        seen = np.zeros(columns, bool)
        while (last := owner[column]) >= 0:
            cost = -gain[last] - row_price[last] - column_price
            closer = ~seen & (cost < slack)
            slack[closer], came_from[closer] = cost[closer], column
            # Ties are many, since most pairs gain nothing, and a free column ends the search.
            column = int(np.where(seen, np.inf, slack + 1e-10 * (owner[:-1] >= 0)).argmin())
            step = slack[column]
            row_price[[row, *owner[:-1][seen]]] += step
            column_price[seen] -= step
            slack -= step
            seen[column] = True
        while column != columns:  # a free column is reached: shift each row along the path
            owner[column], column = owner[came_from[column]], came_from[column]
    pairs = [(row, column) for column, row in enumerate(owner[:-1].tolist()) if row >= 0]
    return sorted(pair for pair in pairs if gain[pair] > 0)
