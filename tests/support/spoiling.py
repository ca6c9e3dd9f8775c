"""Shows that a row's evidence can fail."""


def note_when_spoiled(result, params, **values):
    """The note of the row with these params, which must turn suspect with its samples' values."""
    (before,) = result.rows(**params)
    for sample in result.samples(**params):
        sample.update(values)
    (after,) = result.rows(**params)
    assert (before.status, after.status) == ("ok", "suspect")
    return after.note
